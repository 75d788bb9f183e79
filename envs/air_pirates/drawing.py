"""An Air Pirates view as a picture: the table where dice are thrown, and each captain's airship."""

from ..core import Variant, View, plain_words
from ..render import (
    BLUE,
    BRASS,
    CARD,
    CHALK,
    FADED,
    FELT,
    GREEN,
    INK,
    MARK,
    MARKED,
    PAPER,
    PART_WIDTH,
    RED,
    RULE,
    Canvas,
    Point,
    happened,
    last_view,
    seat_name,
    shortened,
    worded,
)
from .components import SECTION_NAMES
from .narration import FLAGS, section_text
from .state import THROWS
from .text import battle_dice, role, skirmish_result, stage
from .wording import HIDDEN

WIDTH, GAP = PART_WIDTH, 12  # of a part, and between parts
HEAD, ROW, SHORT_ROW, FOOT, SHIP_HEIGHT = 34, 68, 32, 66, 168
DICE_X, DIE, DIE_STEP = 214, 38, 44
SECTION_WIDTH, SECTION_HEIGHT = 80, 54
PAINT = {"red": RED, "green": GREEN, "blue": BLUE, "black": INK}
FLAG_PAINT = dict(zip(FLAGS, ("#c8641b", "#1f7f86", "#7b4b9e", "#7a5634"), strict=True))
HULL = "#e6d3ae"
PIPS = ((0, 0), (-1, -1), (1, 1), (1, -1), (-1, 1), (-1, 0), (1, 0))  # an odd face adds the first to its pairs
BUILDING = ("Match a section's colours to build it, and again to stock it.", "A black die counts as any colour.")
FIGHTING = ("Each side hides one of its three dice.", "The lower total takes a hit.")


def picture(view: View, variant: Variant) -> Canvas:
    seats, step = len(view["ships"]), SHIP_HEIGHT + GAP
    height = HEAD + 2 * ROW + SHORT_ROW * (seats - 2) + FOOT
    beside = max(seats - 1, 2)  # ships beside the table. A last one may lie under it
    sheet = Canvas(2 * WIDTH + 3 * GAP, GAP + max(step * beside, height + GAP + step * (seats - beside)))
    _draw_table(sheet.part("The table", "board", GAP, GAP, WIDTH, height, needed=True), view)
    for place in range(seats):
        seat = (view["seat"] + place) % seats
        x, y = (WIDTH + 2 * GAP, GAP + step * place) if place < beside else (GAP, height + 2 * GAP)
        ship = sheet.part(f"player_{seat}'s airship", "rival" if place else "own", x, y, WIDTH, SHIP_HEIGHT, not place)
        _draw_ship(ship, view, variant, seat)
    return sheet


def _draw_table(canvas: Canvas, view: View) -> None:
    canvas.box(0, 0, WIDTH, canvas.height, FELT, radius=12)
    canvas.text((12, 18), stage(view), 15, CARD, bold=True)
    if view["build_dice"]:
        for throw in range(THROWS):
            made = throw <= view["throws"][view["to_act"]]
            canvas.disc((WIDTH - 150 + 15 * throw, 18), 5, CHALK if made else None, CHALK)
    elif view["passes"]:
        canvas.text((WIDTH - 12, 18), "One more pass shows the dice", 12, CHALK, "rm")
    # Only two rows have room for dice, so that a phone shows the viewer's ship under a table of four.
    seats, y = range(len(view["ships"])), HEAD
    wanted = dict.fromkeys([view["attacker"], view["defender"], view["to_act"], view["seat"], *seats])
    tall = [seat for seat in wanted if seat is not None][:2]
    for seat in seats:
        _draw_captain(canvas, view, seat, y, seat in tall)
        y += ROW if seat in tall else SHORT_ROW
    _draw_foot(canvas, view, canvas.height - FOOT)


def _draw_captain(canvas: Canvas, view: View, seat: int, y: float, is_tall: bool) -> None:
    ship, status, acts = view["ships"][seat], role(view, seat), seat == view["to_act"]
    rating, before = ship["damage_rating"], last_view(view)["ships"][seat]["damage_rating"]
    box = 8, y, WIDTH - 16, ROW - 6 if is_tall else SHORT_ROW - 4
    canvas.box(*box, RULE if status == "out" else CARD, MARK if acts else None, 8, 2.5)
    canvas.disc((24, y + 15), 7, FLAG_PAINT[FLAGS[seat]])
    canvas.text((36, y + 15), shortened(seat_name(view, seat), 154 if is_tall else 128, 14), 14, bold=True)
    left, middle = (23, y + 34) if is_tall else (174, y + 15)
    for point in range(len(ship["sections"])):
        at = (left + 14 * point, middle)
        canvas.disc(at, 5.5, RED if point < rating else None, RED, 1.5)
        if min(rating, before) <= point < max(rating, before):
            canvas.disc(at, 8, None, MARK, 2.5)
    canvas.note("Red dots are a ship's damage rating: the hits that shoot it down. Each section adds 1.", *box)
    canvas.target(f"attack-{(seat - view['seat']) % len(view['ships'])}", *box)
    if is_tall:
        change = f" ({rating - before:+})" * (rating != before)
        canvas.text((17, y + 50), f"Damage rating {rating}{change}", 11, INK if change else FADED)
    canvas.text((DICE_X - 26, y + 50) if is_tall else (WIDTH - 16, y + 15), status.capitalize(), 11, RED, "rm", True)
    moves = [action for who, action in happened(view, "move") if who == seat]
    if not view["build_dice"]:
        _draw_hand(canvas, view, seat, y + 24)
    elif acts:
        _draw_throw(canvas, view, moves, y + 24)
    elif moves:
        claim = "No claim" if moves[-1] == "pass" else plain_words(moves[-1].removeprefix("claim-"))
        canvas.box(WIDTH - 104, y + 5, 90, 19, MARKED, MARK, 9)
        canvas.text((WIDTH - 59, y + 14.5), claim, 11, INK, "mm")


def _draw_throw(canvas: Canvas, view: View, moves: list[str], y: float) -> None:
    if moves and moves[-1].startswith("reroll") and (before := last_view(view)["build_dice"]):
        canvas.text((DICE_X + DIE_STEP, y + 27), f"was {', '.join(before)}", 11, INK, "mm")
    for index, color in enumerate(view["build_dice"]):
        x = DICE_X + DIE_STEP * index
        with canvas.arriving():
            canvas.box(x - DIE / 2, y - DIE / 2, DIE, DIE, PAINT[color], radius=7)
            canvas.text((x, y), color, 11, CARD, "mm")
        if view["phase"] == "reroll":
            canvas.text((x, y + 27), f"die {index + 1}", 11, FADED, "mm")


def _draw_hand(canvas: Canvas, view: View, seat: int, y: float) -> None:
    dice = battle_dice(view, seat)
    changes = [(was, now) for who, was, now, *_ in happened(view, "spend", since="reveal") if who == seat]
    changed = next((index for index, die in enumerate(dice) if changes and die == (changes[-1][1], False)), None)
    for index, (value, hidden) in enumerate(dice):
        x = DICE_X + DIE_STEP * index
        if index == changed:
            with canvas.arriving():
                _draw_die(canvas, (x, y), DIE, value, MARKED)
            canvas.text((x, y + 27), f"was {changes[-1][0]}", 11, INK, "mm")
        else:
            _draw_die(canvas, (x, y), DIE, value, INK if hidden or not value else CARD)
        if hidden and value:
            canvas.text((x, y + 27), "hidden", 11, FADED, "mm")
        if seat == view["seat"]:
            canvas.target(f"hide-{HIDDEN[index]}", x - DIE_STEP / 2, y - DIE_STEP / 2, DIE_STEP, DIE_STEP)
    if known := sum(value or 0 for value, _ in dice):
        canvas.text((WIDTH - 29, y), f"{known}{'' if dice[-1][0] else '+?'}", 15, INK, "mm", bold=True)


def _draw_die(canvas: Canvas, at: Point, side: float, value: int | None, fill: str) -> None:
    (x, y), ink = at, CARD if fill == INK else INK
    edge, line = (MARK, 2.5) if fill == MARKED else (INK, 1)
    canvas.box(x - side / 2, y - side / 2, side, side, fill, edge, side / 6, line)
    if not value:
        canvas.text(at, "?", side / 2, ink, "mm")
    for across, down in PIPS[1 - value % 2 : value + 1 - value % 2] if value else ():
        canvas.disc((x + side / 4 * across, y + side / 4 * down), side / 11, ink)


def _draw_foot(canvas: Canvas, view: View, y: float) -> None:
    """The last skirmish, with the dice that it has just turned over marked. Before the first, a hint."""
    if not (last := view["last_skirmish"]):
        canvas.paragraph((WIDTH / 2, y + 22), BUILDING if view["build_dice"] else FIGHTING, 18, 12, CHALK, "mm")
        return
    result = worded(view, f"Last skirmish: {skirmish_result(last)}")
    canvas.text((WIDTH / 2, y + 12), shortened(result, WIDTH - 24, 13), 13, CARD, "mm")
    canvas.text((WIDTH / 2, y + 43), "against", 12, CHALK, "mm")
    turned_over = {seat: die for seat, die, _ in happened(view, "reveal")}
    for side, x in (("attacker", 24), ("defender", 226)):
        seat, dice = last[side], last[f"{side}_dice"]
        canvas.disc((x, y + 43), 7, FLAG_PAINT[FLAGS[seat]], CARD)
        marked = dice.index(turned_over[seat]) if turned_over.get(seat) in dice else None
        for index, value in enumerate(dice):
            _draw_die(canvas, (x + 24 + 28 * index, y + 43), 25, value, MARKED if index == marked else CARD)
        canvas.text((x + 110, y + 43), str(sum(dice)), 16, CARD, "mm", bold=True)


def _draw_ship(canvas: Canvas, view: View, variant: Variant, seat: int) -> None:
    sections, out = view["ships"][seat]["sections"], role(view, seat) == "out"
    flag, hull = (FADED, RULE) if out else (FLAG_PAINT[FLAGS[seat]], HULL)
    canvas.polygon([(300, 68), (WIDTH, 2), (WIDTH - 10, 68), (WIDTH, 134)], flag)
    canvas.box(84, 120, 184, 46, flag, radius=16)
    canvas.box(0, 2, 354, 136, hull, flag, 44, 2)
    name = seat_name(view, seat) + ", out" * out
    canvas.text((176, 152), shortened(name, 168, 13), 13, CARD, "mm", bold=True)
    before = last_view(view)["ships"][seat]["sections"]
    for index, section in enumerate(SECTION_NAMES):
        x, y = (53 + 83 * index, 12) if index < 3 else (12 + 83 * (index - 3), 69)
        changed = sections.get(section) != before.get(section)
        _draw_section(canvas, variant, (x, y), section, sections.get(section), changed)
        canvas.note(section_text(variant, section), x, y, SECTION_WIDTH, SECTION_HEIGHT)
        if seat == view["seat"]:
            canvas.target(f"claim-{section}", x, y, SECTION_WIDTH, SECTION_HEIGHT)


def _draw_section(canvas: Canvas, variant: Variant, at: Point, section: str, stock: int | None, changed: bool) -> None:
    (left, y), entry, built = at, variant.components.section(section), stock is not None
    x, ink = left + SECTION_WIDTH / 2, INK if built else FADED
    fill, edge = (MARKED, MARK) if changed else (CARD, BRASS) if built else (None, PAPER)
    canvas.box(left, y, SECTION_WIDTH, SECTION_HEIGHT, fill, edge, 10, 2 if changed else 1.5)
    canvas.text((x, y + 11), plain_words(section), 11, ink, "mm")
    for index, color in enumerate(entry.needs):
        centre = x + 17 * (index - (len(entry.needs) - 1) / 2)
        canvas.box(centre - 7.5, y + 19.5, 15, 15, PAINT[color], radius=3)
        canvas.text((centre, y + 27), color[0].upper(), 11, CARD, "mm")
    canvas.text((x, y + 43), f"{stock} {entry.resource}" if built else entry.resource, 11, ink, "mm", bold=bool(stock))
