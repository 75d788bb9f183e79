"""The words for Air Pirates' events and ending, and for what each section does."""

from typing import Any

from ..core import ScoreSheet, Variant, plain_words
from ..render import finishing_order, listed, ordinal
from .components import COLOR_NAMES, RESOURCE_NAMES, SECTION_NAMES
from .state import AirPirates

FLAGS = ("orange", "teal", "purple", "brown")  # by seat; none is a colour of the dice
EFFECTS = {"ammunition": "adds 1 to", "crew": "rerolls", "engine": "turns over", "orders": "makes a 6 of"}


def words(_variant: Variant, kind: str, value: Any) -> str:
    match kind:
        case "section":
            return SECTION_NAMES[value].replace("-", " ")
        case "resource":
            return RESOURCE_NAMES[value]
        case "colors":
            return ", ".join(COLOR_NAMES[color] for color in value)
        case "total":
            return f"{' + '.join(map(str, value))} = {sum(map(int, value))}"
    return ", ".join(map(str, value))


def ending(s: AirPirates, _variant: Variant) -> str:
    if s.seats_in > 1:
        return "No ship was built: a draw."
    winner, *fallen = finishing_order(s)
    others = f", ahead of {listed(f'player_{seat}' for seat in fallen)}" * (len(fallen) > 1)
    return f"One ship is left: player_{winner} wins with a damage rating of {s.ships[winner].damage_rating}{others}."


def score_sheet(s: AirPirates, _variant: Variant, _events: object) -> ScoreSheet:
    ships = s.ships[: s.seats]
    places = [max(int(place), 1) for place in s.lost_in_place[: s.seats]]
    rows = [
        ("Place", list(map(ordinal, places))),
        ("Skirmishes won", [str(ship.log.skirmishes_won) for ship in ships]),
        ("Sections built", [ship.log.sections for ship in ships]),
        ("Damage taken", [ship.damage_rating - ship.log.sections for ship in ships]),
    ]
    tie = "Captains who built nothing share a place." * (len(set(places)) < len(places))
    return ScoreSheet(rows, ("Damage rating", [ship.damage_rating for ship in ships]), tie)


def badge(_s: AirPirates, _variant: Variant, seat: int) -> str:
    return FLAGS[seat]


def section_text(variant: Variant, name: str) -> str:
    section = variant.components.section(name)
    stocks = 0 if section.blank else section.stocks
    return (
        f"{plain_words(name)}: claim it with {', '.join(section.needs)}; black is any colour. "
        f"The first claim adds 1 to the damage rating, and each later one stocks {stocks} "
        f"{section.resource}. In a skirmish, one {EFFECTS[section.resource]} your lower showing die."
    )
