"""A panel for each side, with a row for each of its units."""

from ....core import View
from ....render import CARD, FADED, INK, RULE, Canvas, shortened, width_of
from ...vocabulary import STRANGERS
from .. import phrases
from ..naming import SIDE_LETTERS, title
from .symbols import HIGHLIGHT, SIDE_COLOURS, draw_hull, draw_vitae, mixed, shape_of

HEADING, NOTES, PADDING, GAP = 20, 14, 4, 6
TALLEST_ROW, TWO_LINES = 36, 29
NAME_X, BAR_X, BAR_WIDTH, NOTES_X = 44, 150, 44, 232
STILL_TO_PLAY = ("fielded", "waiting", "reserved", "aboard", "banished")


def draw_panels(canvas: Canvas, view: View, x: float, y: float, width: float, height: float) -> None:
    """Draw each side's panel. The rows share the height, so that any number of units fits."""
    sides = phrases.sides_shown(view)
    notes = {side: "" if side == STRANGERS else _notes(view["fleets"][side]) for side in sides}
    frames = {side: HEADING + PADDING + (NOTES if notes[side] else 0) for side in sides}
    row = min((height + GAP - GAP * len(sides) - sum(frames.values())) / max(len(view["units"]), 1), TALLEST_ROW)
    for side in sides:
        units = [unit for unit in view["units"] if unit["owner"] == side]
        tall, acts = frames[side] + row * len(units), side == view["to_act"]
        canvas.box(x, y, width, tall, CARD, SIDE_COLOURS[side] if acts else RULE, 5, 1 + acts)
        _draw_heading(canvas, view, side, x, y, width)
        line = shortened(notes[side], width - 16, 11)
        canvas.text((x + 8, y + HEADING + NOTES / 2 + 1), line, 11, SIDE_COLOURS[side])
        for place, unit in enumerate(units):
            _draw_row(canvas, view, unit, x, y + frames[side] - PADDING / 2 + place * row, width, row)
        y += tall + GAP


def _notes(fleet: View) -> str:
    """Return the notes for a fleet's panel. Hired mercenaries are left to their hosts' rows."""
    captives = [mercenary for mercenary in fleet["mercenaries"] if mercenary["service"] != "hired"]
    return ", ".join(filter(None, (*phrases.fleet_notes(fleet), phrases.mercenaries(captives))))


def _draw_heading(canvas: Canvas, view: View, side: int, x: float, y: float, width: float) -> None:
    wealth = "" if side == STRANGERS else "{omnium} Omnium    {percentage}%".format(**view["fleets"][side])
    name, middle = f"{SIDE_LETTERS[side]}  {phrases.fleet_name(view, side)}", y + HEADING / 2
    canvas.box(x, y, width, HEADING, SIDE_COLOURS[side], radius=5)
    canvas.text((x + 8, middle), shortened(name, width - 24 - width_of(wealth, 13), 13), 13, CARD)
    canvas.text((x + width - 8, middle), wealth, 13, CARD, "rm")


def _draw_row(canvas: Canvas, view: View, unit: View, x: float, y: float, width: float, height: float) -> None:
    fielded, roomy, question = unit["status"] == "fielded", height >= TWO_LINES, view["question"]
    size, middle = min(int(height) - 2, 12), y + (height / 2 - 6 if roomy and fielded else height / 2)
    ink, colour = INK if unit["status"] in STILL_TO_PLAY else mixed(FADED, CARD, 0.7), SIDE_COLOURS[unit["owner"]]
    if question and unit["id"] in (question["unit"], question["other"]):
        fill = mixed(HIGHLIGHT, CARD, 0.55) if unit["id"] == question["unit"] else "#ffe4d6"
        canvas.box(x + 3, y, width - 6, height, fill, radius=3)
    draw_hull(canvas, (x + 13, middle + 1), size / 2, shape_of(unit), colour if fielded else mixed(colour, CARD, 0.3))
    canvas.text((x + 23, middle), unit["id"], size, ink)
    canvas.text((x + NAME_X, middle), shortened(title(unit["card"]), BAR_X - NAME_X - 3, size), size, ink)
    start, small = NOTES_X if fielded else BAR_X, min(size, 10.5)
    notes = shortened(", ".join(phrases.unit_notes(view, unit)), width - start - 5, small)
    canvas.text((x + start, middle), notes, small, INK if fielded else FADED)
    if fielded:
        draw_vitae(canvas, unit, x + BAR_X, middle - 3, BAR_WIDTH, 6)
        canvas.text((x + NOTES_X - 6, middle), str(unit["vitae"]), small, INK, "rm")
    if fielded and roomy:
        arms = ", ".join(map(_weapon, unit["weapons"]))
        canvas.text((x + NAME_X, middle + 13), shortened(arms, width - NAME_X - 5, 10), 10, FADED)
    if not unit["hex"]:
        canvas.target(unit["action"], x, round(y), width, round(height))


def _weapon(weapon: View) -> str:
    terms = filter(None, (f"range {weapon['range']}", phrases.readiness(weapon)))
    return f"{title(weapon['name'])} ({', '.join(terms)})"
