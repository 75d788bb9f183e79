"""The move that a person means by what they type."""

import re
from collections.abc import Iterable, Mapping

from ...support import InputError, canonical, unknown


def keys_of(moves: Mapping[str, str]) -> dict[str, str]:
    """Number the moves from 1, or from 0 where the first is the card 0, so that a card's key is its own number."""
    return {str(key): name for key, name in enumerate(moves, 0 if next(iter(moves), "") == "zero" else 1)}


def legal_lines(moves: Mapping[str, str]) -> list[str]:
    return [f"{key}. {moves[name]}  [{name}]" for key, name in keys_of(moves).items()]


def move_typed(line: str, moves: Mapping[str, str], commands: Iterable[str] = ()) -> str:
    """`moves` maps names to words.

    A line is a key, a name, the words, the words up to a colon or a bracket, or a key followed by one of those.
    """
    keys, spelled = keys_of(moves), "-".join(canonical(line).split())
    if spelled in moves or spelled in keys:
        return keys.get(spelled, spelled)
    if spelled.isdecimal() and moves:
        raise InputError(f"Type a number from {min(map(int, keys))} to {max(map(int, keys))}.")
    whole = [key for key, name in keys.items() if _plain(moves[name]) == _plain(line)]
    found = whole or [key for key, name in keys.items() if _plain(_head(moves[name])) == _plain(line)]
    if not found and (numbered := re.fullmatch(r"(\d+)[.):]\s*(.*)", line.strip())) and numbered[1] in keys:
        name = keys[numbered[1]]
        if _plain(numbered[2]) in map(_plain, ("", name, moves[name], _head(moves[name]), f"{moves[name]} {name}")):
            return name
        raise InputError(f"Those are not the words of move {numbered[1]}. Give the number alone.")
    if len(found) > 1:
        raise InputError(f"Those words fit moves {' and '.join(found)}. Type one's number.")
    if not found:
        raise unknown("move", spelled[:40], [*moves, *commands])
    return keys[found[0]]


def _head(words: str) -> str:
    return re.split(r"[:(]", words)[0]


def _plain(words: str) -> list[str]:
    return re.findall(r"\w+", words.casefold())
