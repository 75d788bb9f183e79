"""An Air Pirates position as plain data."""

from itertools import compress
from typing import Any

from ..core import Variant, View, is_in
from ..render import seat_or_none
from .battle import is_fighting
from .components import COLOR_NAMES, SECTION_NAMES
from .state import NOT_HIDDEN, AirPirates, Hand, Phase, Ship, Skirmish

PHASE_NAMES = tuple(phase.name.lower() for phase in Phase)


def view(s: AirPirates, _variant: Variant, seat: int) -> View:
    # A function as captain gets a view at each move, and reading a field is what takes the time: read each once.
    over, phase, all_ships, last = s.over, int(s.phase), s.ships, s.last
    ships = [all_ships[other] for other in range(s.seats)]
    hand = ships[seat].hand if is_fighting(s, seat) else None
    shows_build_dice = phase in (Phase.REROLL, Phase.CLAIM) and not over
    return {
        "phase": "over" if over else PHASE_NAMES[phase],
        "seat": seat,
        "to_act": seat_or_none(s.to_act),
        "throws": [int(ship.throws) for ship in ships],
        "build_dice": [COLOR_NAMES[die] for die in _ints(s.build_dice)] if shows_build_dice else None,
        "ships": [_ship(ship) for ship in ships],
        "attacker": None if over else seat_or_none(s.attacker),
        "defender": None if over else seat_or_none(s.defender),
        "my_dice": None if hand is None else _all_three(hand),
        "my_hidden": None if hand is None or hand.hidden == NOT_HIDDEN else int(hand.hidden),
        "showing": [
            _showing(ship.hand) if phase == Phase.SPEND and is_fighting(s, other) else None
            for other, ship in enumerate(ships)
        ],
        "passes": 0 if over else int(s.passes),
        "last_skirmish": _skirmish(last) if last.fought else None,
        "winner": next(other for other in range(s.seats) if is_in(s, other)) if s.seats_in == 1 else None,
    }


def _ints(field: Any) -> list[int]:
    return field.tolist()


def _ship(ship: Ship) -> View:
    stocks = zip(SECTION_NAMES, _ints(ship.stock), strict=True)
    return {"sections": dict(compress(stocks, _ints(ship.active))), "damage_rating": int(ship.damage_rating)}


def _showing(hand: Hand) -> list[int]:
    return [int(hand.low), int(hand.high)]


def _all_three(hand: Hand) -> list[int]:
    return sorted(_ints(hand.rolled) if hand.hidden == NOT_HIDDEN else [*_showing(hand), int(hand.hidden)])


def _skirmish(last: Skirmish) -> View:
    return {
        "attacker": int(last.attacker),
        "defender": int(last.defender),
        "attacker_dice": _ints(last.attacker_dice),
        "defender_dice": _ints(last.defender_dice),
        "loser": seat_or_none(last.loser),
    }
