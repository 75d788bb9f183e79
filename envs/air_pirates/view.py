"""An Air Pirates position as plain data."""

from ..core import Variant, View, is_in
from ..render import seat_or_none
from .battle import is_fighting
from .components import COLOR_NAMES, SECTION_NAMES
from .rules import is_building
from .state import NOT_HIDDEN, AirPirates, Hand, Phase, Ship, Skirmish


def view(s: AirPirates, _variant: Variant, seat: int) -> View:
    seats, hand, fights = range(s.seats), s.ships[seat].hand, is_fighting(s, seat)
    return {
        "phase": "over" if s.over else Phase(s.phase).name.lower(),
        "seat": seat,
        "to_act": seat_or_none(s.to_act),
        "throws": [int(s.ships[other].throws) for other in seats],
        "build_dice": [COLOR_NAMES[die] for die in s.build_dice] if is_building(s) and not s.over else None,
        "ships": [_ship(s.ships[other]) for other in seats],
        "attacker": None if s.over else seat_or_none(s.attacker),
        "defender": None if s.over else seat_or_none(s.defender),
        "my_dice": _all_three(hand) if fights else None,
        "my_hidden": int(hand.hidden) if fights and hand.hidden != NOT_HIDDEN else None,
        "showing": [
            [int(s.ships[other].hand.low), int(s.ships[other].hand.high)]
            if s.phase == Phase.SPEND and is_fighting(s, other)
            else None
            for other in seats
        ],
        "passes": 0 if s.over else int(s.passes),
        "last_skirmish": _skirmish(s.last) if s.last.fought else None,
        "winner": next(other for other in seats if is_in(s, other)) if s.seats_in == 1 else None,
    }


def _ship(ship: Ship) -> View:
    sections = {name: int(ship.stock[index]) for index, name in enumerate(SECTION_NAMES) if ship.active[index]}
    return {"sections": sections, "damage_rating": int(ship.damage_rating)}


def _all_three(hand: Hand) -> list[int]:
    return sorted(map(int, hand.rolled if hand.hidden == NOT_HIDDEN else (hand.low, hand.high, hand.hidden)))


def _skirmish(last: Skirmish) -> View:
    return {
        "attacker": int(last.attacker),
        "defender": int(last.defender),
        "attacker_dice": list(map(int, last.attacker_dice)),
        "defender_dice": list(map(int, last.defender_dice)),
        "loser": seat_or_none(last.loser),
    }
