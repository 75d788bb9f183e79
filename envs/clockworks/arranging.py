"""Fixing parts of a deal through `reset(options=...)`, from values as people type them."""

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core import InputError
from ..support import choose_name, whole_number
from .components import COLOR_NAMES, SEAT_NAMES, SYMBOLS, check_characters
from .rules import is_module
from .serial import seat_characters
from .state import BASE, NEW_CHARACTERS, NO_CHARACTER, SEATS, Clockworks, Kit

KEYS = ("serial", "colors", "arrow", "characters")
STORED_NAMES = [*SYMBOLS, *(f"new-{number + 1}" for number in range(NEW_CHARACTERS))]


def arrange(s: Clockworks, kit: Kit, options: Mapping[str, Any]) -> None:
    # Checkers pass keys of their own, so unknown ones are allowed; a near miss is most likely a slip.
    for key in options.keys() - set(KEYS):
        if meant := difflib.get_close_matches(str(key).lower(), KEYS, n=1, cutoff=0.8):
            raise InputError(f"Unknown reset option {key!r}. Did you mean {meant[0]!r}?")
    if options.get("colors") is not None:
        s.board.colors = read_colors(options["colors"])
    if options.get("arrow") is not None:
        s.board.arrow = read_seat(options["arrow"])
    if is_module(s) and options.get("serial") is not None:
        s.serial = read_serial(options["serial"])
        seat_characters(s.serial, s.characters)
    if not is_module(s) and options.get("characters") is not None:
        s.characters = [_read_character(name, kit) for name in _one_for_each_seat("characters", options["characters"])]


def arrangement(s: Clockworks) -> dict[str, Any]:
    return {"characters": [None if who == NO_CHARACTER else STORED_NAMES[who] for who in s.characters]}


def read_serial(serial: object) -> list[int]:
    if not isinstance(serial, str):
        raise InputError(f"A serial is text such as 'AB1CD5', not {serial!r}.")
    if len(serial := serial.strip()) != SEATS:
        raise InputError(f"A serial has {SEATS} characters, but {serial!r:.40} has {len(serial)}.")
    return [SYMBOLS.index(character) for character in check_characters(serial)]


def read_colors(colors: object) -> list[int]:
    names = [choose_name("colour", name, COLOR_NAMES) for name in _one_for_each_seat("colours", colors)]
    if missing := [name for name in COLOR_NAMES if name not in names]:
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"The colour {repeated!r} is repeated. Each seat has its own; missing: {', '.join(missing)}.")
    return [COLOR_NAMES.index(name) for name in names]


def read_seat(seat: object) -> int:
    if isinstance(seat, str):
        try:
            seat = int(seat)
        except ValueError:
            name = "-".join(seat.split())
            return SEATS - 1 if name.lower() == "bottom" else SEAT_NAMES.index(choose_name("seat", name, SEAT_NAMES))
    return whole_number("The arrow's seat", seat, 0, SEATS - 1)


def _read_character(name: object, kit: Kit) -> int:
    if name is None:
        return NO_CHARACTER
    if name in STORED_NAMES[BASE : BASE + kit.new_character_count]:
        return STORED_NAMES.index(str(name))
    if len(text := str(name).strip()) != 1:
        raise InputError(f"A character is one letter or digit, or None for any other player, not {name!r}.")
    return SYMBOLS.index(check_characters(text))


def _one_for_each_seat(what: str, given: object) -> Sequence[Any]:
    values = given.replace(",", " ").split() if isinstance(given, str) else given
    if not isinstance(values, Sequence | np.ndarray) or len(values) != SEATS:
        raise InputError(f"Give {SEATS} {what}, clockwise from the bottom-left seat, not {given!r:.120}.")
    return list(values)
