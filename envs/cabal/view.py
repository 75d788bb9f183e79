"""A Cabal position as plain data."""

from ..core import Variant, View, is_in
from .components import COMPASS, PLACE_NAMES, PRIZE_NAMES
from .state import NOTHING, PARTS, Cabal, Card, Icon, Phase, Prize

ITEMS = (Prize.LENS, Prize.KEY, Prize.MAP)


def view(s: Cabal, variant: Variant, seat: int) -> View:
    name_of = variant.components.location_name
    city = [_card(card) for card in s.city[: s.laid]]
    return {
        "phase": "over" if s.over else Phase(s.phase).name.lower(),
        "roll": int(s.roll),
        "health": int(s.health),
        "strength": int(s.strength),
        "knowledge": int(s.knowledge),
        "hours": int(s.hours),
        "parts": [part + 1 for part in range(PARTS) if s.owned[part]],
        "items": [PRIZE_NAMES[item] for item in ITEMS if s.owned[item]],
        "pawn": list(city[s.pawn]["at"]),
        "steps_left": 0 if s.over else int(s.steps_left),
        "city": city,
        "sectors_left": int(s.sectors.count),
        "locations_left": int(s.locations.count),
        "discards": [name_of(card) for card in s.discards.cards[: s.discards.count]],
        "drawn": None if s.drawn == NOTHING else name_of(s.drawn),
        "won": bool(s.over and is_in(s, seat)),
    }


def _card(card: Card) -> View:
    return {
        "at": [int(card.x), int(card.y)],
        "sector": int(card.sector),
        "exits": "".join(letter for letter, shows in zip(COMPASS, card.face.exits, strict=True) if shows),
        "icon": None if card.face.icon == Icon.NONE else Icon(card.face.icon).name.lower(),
        "place": None if card.place == NOTHING else PLACE_NAMES[card.place],
    }
