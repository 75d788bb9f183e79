"""A Cabal view as text."""

from ..core import Variant, View, plain_words
from ..render import plural
from .components import PLACE_NAMES
from .state import HALL, PARTS
from .wording import place_name

SHORT_NAMES = dict(zip(PLACE_NAMES, [*(f"P{n + 1}" for n in range(PARTS)), "Lib", "Hive", "Mkt"], strict=True))
PROMPTS = {
    "setup": "Rolled {roll}: put it on knowledge or on strength",
    "turn": "Move or act",
    "map": "The Map allows {steps_left} more",
    "place": "Take the offer or pass",
    "event": "Pay or suffer",
}
CELL_WIDTH = 9


def headline(view: View) -> str:
    if view["phase"] != "over":
        return PROMPTS[view["phase"]].format(**view)
    if view["won"]:
        return "Won: the Antikytheria is whole"
    return "Lost: " + ("out of health" if not view["health"] else "forfeited" if view["hours"] else "out of time")


def extent(view: View) -> tuple[range, range]:
    """The city's columns from west to east, and its rows from north to south."""
    xs, ys = zip(*(card["at"] for card in view["city"]), strict=True)
    return range(min(xs), max(xs) + 1), range(max(ys), min(ys) - 1, -1)


def text(view: View, _variant: Variant) -> str:
    cards = {tuple(card["at"]): card for card in view["city"]}
    columns, rows = extent(view)
    drawn = plain_words(view["drawn"]) if view["drawn"] else "none"
    lines = [
        headline(view),
        "Hours {hours}   Health {health}   Strength {strength}   Knowledge {knowledge}".format(**view),
        f"Parts: {_listed(view['parts'])}   Items: {_listed(view['items'])}   Drawn: {drawn}",
        f"Decks: {plural(view['sectors_left'], 'sector')}, {plural(view['locations_left'], 'location')}",
    ]
    for y in rows:
        cells = [_cell(cards.get((x, y)), [x, y] == view["pawn"]) for x in columns]
        lines += ["".join(strips).rstrip() for strips in zip(*cells, strict=True)]
    found = sorted((card["place"] for card in view["city"] if card["place"]), key=PLACE_NAMES.index)
    legend = ["@ pawn", "^>v< exits", *(f"{SHORT_NAMES[place]} {place_name(place)}" for place in found)]
    return "\n".join([*lines, ", ".join(legend)])


def _listed(things: list[object]) -> str:
    return " ".join(map(str, things)) or "none"


def _cell(card: View | None, has_pawn: bool) -> list[str]:
    if card is None:
        return [" " * CELL_WIDTH] * 3
    label = "Hall" if card["sector"] == HALL else SHORT_NAMES.get(card["place"]) or card["icon"] or ""
    label = f"@{label}" if has_pawn else label
    north, east, south, west = (
        arrow if letter in card["exits"] else wall for letter, arrow, wall in zip("NESW", "^>v<", "-|-|", strict=True)
    )
    return [f"+{north:-^7}+", f"{west}{label:^7}{east}", f"+{south:-^7}+"]
