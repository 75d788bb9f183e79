"""A Clockworks position as plain data."""

from ..core import Variant, View
from ..render import seat_or_none
from .components import COLOR_NAMES, SYMBOLS
from .rules import chair, first_shown, is_module
from .state import NO_CARD, NO_CHARACTER, Clockworks, Round

CARD_SIGNS = {0: "0", 1: "1", 2: "S", NO_CARD: "."}


def view(s: Clockworks, variant: Variant, seat: int) -> View:
    revealed, names = variant.kit.reveal, variant.components.character_names
    first = first_shown(s, variant.kit)
    return {
        "seat": chair(s, seat),
        "arrow": int(s.board.arrow) if s.board.players_left > 1 else None,
        "colors": [COLOR_NAMES[color] for color in s.board.colors],
        "standing": [bool(stands) for stands in s.board.standing],
        "specials": [bool(unspent) for unspent in s.board.specials],
        "serial": "".join(SYMBOLS[symbol] for symbol in s.serial) if revealed and is_module(s) else None,
        "characters": [names[who] if revealed and who != NO_CHARACTER else None for who in s.characters],
        "strikes": int(s.strikes),
        "rounds": [_blank_round() for _ in range(first)]
        + [_round(played) for played in s.rounds[first : s.rounds_played]],
        "over": bool(s.over),
    }


def _blank_round() -> View:
    return {"cards": "", "removed": None, "strike": False, "arrow": None}


def _round(played: Round) -> View:
    return {
        "cards": "".join(CARD_SIGNS[card] for card in played.cards),
        "removed": seat_or_none(played.removed),
        "strike": bool(played.strike),
        "arrow": seat_or_none(played.arrow),
    }


def color_of(s: Clockworks, _variant: Variant, seat: int) -> str:
    return COLOR_NAMES[s.board.colors[chair(s, seat)]]
