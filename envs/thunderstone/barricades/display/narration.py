"""The words for Barricades' own events, its ending and its score sheet."""

from collections.abc import Sequence
from typing import Any

from ....core import Event, ScoreSheet, Variant
from ...display import narration
from ...display.card_text import counted, title
from .. import siege
from ..state import DEFEATS, FACE_NAMES, LOCATION_NAMES, LOCATIONS, Barricades
from .text import NUMERALS

OTHER_FACES = {"dagger": "a Dagger, for its discards", "wound": "a Wound", "blank": "a blank"}


def words(variant: Variant, kind: str, value: Any) -> str:
    match kind:
        case "place":
            return title(LOCATION_NAMES[value])
        case "face" if value[0] >= LOCATIONS:
            return OTHER_FACES[FACE_NAMES[value[0]]]
        case "face":
            aimed, struck = (title(LOCATION_NAMES[place]) for place in value)
            return f"an attack on the {struck}" + f", since the {aimed} is a ruin" * (aimed != struck)
        case "walls":
            return counted(value, "wall")
        case "threat":
            return NUMERALS[value]
        case "dice":
            return f"{value} Guardian {'Die' if value == 1 else 'Dice'}"
        case "keys":
            return f"{value}, and weakens the Guardian"
        case "parts":
            return narration.xp_parts(variant, value, "the Threat Level")
        case "vp":
            return ""  # they decide nothing
    return narration.words(variant, kind, value)


def ending(s: Barricades, variant: Variant) -> str:
    if s.truncated:
        cause = f"The limit of {counted(variant.options.turns, 'round')} is reached"
    elif s.defeats == DEFEATS:
        cause = f"The Guardian falls at Threat Level {NUMERALS[variant.options.threat]}"
    else:
        cause = "A Champion has forfeited" if siege.strength_left(s, variant.kit) else "The Village is in ruins"
    standing = sum(not siege.is_ruined(s, variant.kit, place) for place in range(LOCATIONS))
    left = f", with {standing} of the {LOCATIONS} places standing" * bool(standing)
    return f"{cause}: {s.defeats} of the {DEFEATS} defeats in {counted(s.rounds, 'round')}{left}."


def score_sheet(s: Barricades, variant: Variant, _events: Sequence[Event]) -> ScoreSheet:
    """The team wins or loses together, so the sheet tells how each Champion fared, and has no total."""
    fields = {"Monsters slain in the rooms": "kills", "Unspent XP": "xp", "Wounds": "wounds"}
    fields |= {"Savant Rank": "rank"} if variant.options.prestige else {}
    rows = [
        (label, [int(getattr(player, field)) for player in s.players[: s.seats]]) for label, field in fields.items()
    ]
    return ScoreSheet([*rows, ("Cards owned", [int(player.owned.count) for player in s.players[: s.seats]])])
