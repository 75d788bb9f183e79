"""A battle's view as a picture: the turn, the map, each side's ships, and a key."""

from ....core import Variant, View
from ....render import Canvas, shortened, worded
from ..naming import SIDE_LETTERS
from ..notes import unit_note
from ..questions import headline
from . import hex_map, panels, turn
from .symbols import PANEL

# Where the parts lie on the sheet: the fleets beside the map, two to a column, and the turn and the key below.
GAP, TOP = 8, 36
FLEETS_X, FLEET_ROW = hex_map.WIDTH + 2 * GAP, (hex_map.HEIGHT + GAP) // 2
TURN_Y = TOP + hex_map.HEIGHT + GAP
FOOT = TURN_Y + turn.HEIGHT + GAP


def picture(view: View, variant: Variant) -> Canvas:
    sheet = new_sheet(view, variant, FOOT)
    draw_battle(sheet, view, variant, hex_map.Chart, turn.scores_of(view))
    add_key(sheet, view)
    return sheet


def new_sheet(view: View, variant: Variant, height: int) -> Canvas:
    """Return a sheet with the question at its top."""
    sheet = Canvas(FLEETS_X + (variant.seats + 1) // 2 * (PANEL + GAP), height)
    sheet.text((GAP, TOP / 2), shortened(worded(view, headline(view, variant)), sheet.width - 2 * GAP, 15), 15)
    return sheet


def draw_battle(
    sheet: Canvas, view: View, variant: Variant, chart: type[hex_map.Chart], scores: turn.Scores, stage: str = ""
) -> None:
    """Add the turn, the map, and the ships of each side that has a score, the viewer's own first."""
    notes = {unit["id"]: unit_note(view, variant.components, unit) for unit in view["units"]}
    part = sheet.part("Turn", "board", GAP, TURN_Y, PANEL, turn.HEIGHT, needed=True)
    turn.draw_turn(part, view, variant, stage, scores, notes)
    off_map = (view["question"] or {}).get("asks") in ("deploy", "upkeep")  # these are about the fleet as a whole
    part = sheet.part("Map", "board", GAP, TOP, hex_map.WIDTH, hex_map.HEIGHT, needed=not off_map)
    chart(part, view, variant.components, notes).draw()
    for side in sorted(sides := sorted(scores), key=lambda side: side != view["seat"]):
        (column, row), own = divmod(sides.index(side), 2), side == view["seat"]
        place = FLEETS_X + column * (PANEL + GAP), TOP + row * FLEET_ROW, PANEL, panels.fleet_height(view, side)
        part = sheet.part(f"Fleet {SIDE_LETTERS[side]}", "own" if own else "rival", *place, needed=off_map and own)
        panels.draw_fleet(part, view, variant, side, notes)


def add_key(sheet: Canvas, view: View) -> None:
    panels.draw_key(sheet.part("Key", "extra", FLEETS_X, TURN_Y, PANEL, panels.KEY_HEIGHT), view)
