"""An Air Pirates view as a picture: one airship a row, with its sections and dice."""

from ..core import Variant, View
from ..render import BLUE, BRASS, CARD, FADED, GREEN, INK, PAPER, RED, RULE, Canvas, Point, seat_name
from .components import SECTION_NAMES
from .narration import section_text
from .state import MAX_STOCK, SECTIONS
from .text import battle_dice, headline, last_skirmish, role
from .wording import HIDDEN

WIDTH, TOP, ROW, FOOT = 960, 64, 150, 40
HULL_X, SECTION_WIDTH, DICE_X, DIE = 50, 94, 806, 44
PAINT = {"red": RED, "green": GREEN, "blue": BLUE, "black": INK}
HULL = "#e6d3ae"
PIPS = ((0, 0), (-1, -1), (1, 1), (1, -1), (-1, 1), (-1, 0), (1, 0))  # an odd face adds the first to its pairs


def picture(view: View, variant: Variant) -> Canvas:
    height = TOP + ROW * len(view["ships"]) + FOOT
    canvas = Canvas(WIDTH, height)
    canvas.text((20, 34), "Air Pirates", 24)
    canvas.text((WIDTH - 20, 36), headline(view), 16, INK, "rm")
    for seat in range(len(view["ships"])):
        _draw_ship(canvas, view, variant, seat, TOP + ROW * seat)
        _draw_dice(canvas, view, seat, TOP + ROW * seat + 78)
    canvas.text((20, height - 24), last_skirmish(view), 14, FADED)
    return canvas


def _draw_ship(canvas: Canvas, view: View, variant: Variant, seat: int, y: float) -> None:
    ship, status, acts = view["ships"][seat], role(view, seat), seat == view["to_act"]
    canvas.box(16, y, WIDTH - 32, ROW - 8, PAPER if status == "out" else CARD, INK if acts else RULE, 8, 1 + acts)
    canvas.text((30, y + 18), seat_name(view, seat), 16, FADED if status == "out" else INK)
    canvas.text((200, y + 18), f"Damage rating {ship['damage_rating']}", 14)
    for point in range(len(ship["sections"])):
        canvas.disc((330 + 17 * point, y + 18), 6, RED if point < ship["damage_rating"] else None, RED, 1.5)
    canvas.text((DICE_X + DIE + 6, y + 18), status.upper(), 14, RED, "mm")
    stern = HULL_X + SECTIONS * SECTION_WIDTH
    canvas.polygon([(stern - 20, y + 84), (stern + 52, y + 42), (stern + 40, y + 84), (stern + 52, y + 126)], BRASS)
    canvas.box(HULL_X - 24, y + 34, stern - HULL_X + 48, 100, HULL, BRASS, 48, 2)
    for index, section in enumerate(SECTION_NAMES):
        x = HULL_X + SECTION_WIDTH * (index + 0.5)
        _draw_section(canvas, variant, (x, y + 84), section, ship["sections"].get(section))
        canvas.note(section_text(variant, section), x - 46, y + 44, 92, 80)
        if seat == view["seat"]:
            canvas.target(f"claim-{section}", x - 46, y + 44, 92, 80)
    canvas.target(f"attack-{(seat - view['seat']) % len(view['ships'])}", 16, y, WIDTH - 32, ROW - 8)


def _draw_section(canvas: Canvas, variant: Variant, at: Point, section: str, stock: int | None) -> None:
    (x, y), entry, ink = at, variant.components.section(section), FADED if stock is None else INK
    canvas.box(x - 44, y - 38, 88, 76, HULL if stock is None else CARD, ink, 6)
    canvas.text((x, y - 26), section, 12, ink, "mm")
    for index, color in enumerate(entry.needs):
        centre = (x + 17 * (index - (len(entry.needs) - 1) / 2), y - 7)
        canvas.disc(centre, 7, PAINT[color])
        canvas.text(centre, color[0].upper(), 10, CARD, "mm")
    canvas.text((x, y + 12), "not built" if stock is None else f"{stock} {entry.resource}", 12, ink, "mm")
    for unit in range(MAX_STOCK if stock is not None else 0):
        canvas.box(x - 32 + 11 * unit, y + 24, 9, 7, INK if unit < (stock or 0) else None, FADED, 1)


def _draw_dice(canvas: Canvas, view: View, seat: int, y: float) -> None:
    for index, color in enumerate(view["build_dice"] if view["build_dice"] and seat == view["to_act"] else []):
        x = DICE_X + (DIE + 6) * index
        canvas.box(x - DIE / 2, y - DIE / 2, DIE, DIE, PAINT[color], radius=7)
        canvas.text((x, y), color, 13, CARD, "mm")
        canvas.text((x, y + 34), str(index + 1), 12, FADED, "mm")
    for index, (value, hidden) in enumerate(battle_dice(view, seat)):
        x, ink = DICE_X + (DIE + 6) * index, CARD if hidden else INK
        canvas.box(x - DIE / 2, y - DIE / 2, DIE, DIE, INK if hidden else CARD, INK, 7, 1.5)
        if seat == view["seat"]:
            canvas.target(f"hide-{HIDDEN[index]}", x - DIE / 2 - 3, y - DIE / 2 - 3, DIE + 6, DIE + 6)
        canvas.text((x, y), "" if value else "?", 22, ink, "mm")
        canvas.text((x, y + 34), "hidden" * hidden, 12, FADED, "mm")
        for across, down in PIPS[1 - value % 2 : value + 1 - value % 2] if value else ():
            canvas.disc((x + 11 * across, y + 11 * down), 4, ink)
