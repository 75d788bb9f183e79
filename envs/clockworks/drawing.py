"""A Clockworks view as a picture: six seats round the clock, the viewer's cards, the habits, and the rounds."""

from ..core import Variant, View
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
    around,
    happened,
    shortened,
    width_of,
    worded,
    wrapped,
)
from .state import SEATS
from .text import describe_character, headline, outcome, seat_name
from .wording import describe, habit, power, power_label

WIDTH, GAP = PART_WIDTH, 12  # of a part, and between parts
TABLE_HEIGHT, HAND_HEIGHT, HABITS_HEIGHT, ROUND_HEIGHT = 336, 80, 336, 22
CENTRE, DIAL = (186, 168), 56
SEAT_WIDTH, SEAT_HEIGHT = 118, 100
CORNERS = ((127, 6), (249, 64), (249, 172), (127, 230), (5, 172), (5, 64))  # of the seats, clockwise from the top
PAINT = {"red": RED, "orange": "#d9701a", "yellow": "#e8c52c", "green": GREEN, "cyan": "#4cc3d2", "blue": BLUE}
EMPTY_SEAT = "#44685b"


def picture(view: View, variant: Variant) -> Canvas:
    most_rounds = SEATS + (variant.options.strikes if variant.seats == 1 else 0)
    height, x, y = 14 + ROUND_HEIGHT * (most_rounds + 1), WIDTH + 2 * GAP, TABLE_HEIGHT + 2 * GAP
    sheet = Canvas(x + WIDTH + GAP, y + height + GAP)
    _draw_table(sheet.part("The table", "board", GAP, GAP, WIDTH, TABLE_HEIGHT, needed=True), view, variant)
    viewer = seat_name(view, variant, view["seat"])
    _draw_hand(sheet.part(f"{viewer}'s cards", "own", GAP, y, WIDTH, HAND_HEIGHT, needed=True), view, variant)
    _draw_habits(sheet.part("What each player does", "rival", x, GAP, WIDTH, HABITS_HEIGHT), view, variant)
    _draw_rounds(sheet.part("The rounds so far", "extra", x, y, WIDTH, height), view, variant)
    return sheet


def _place(view: View, seat: int) -> int:
    """Counted clockwise from the top. The viewer sits at the bottom."""
    return (seat - view["seat"] + SEATS // 2) % SEATS


def _ink_on(color: str) -> str:
    return INK if color in ("yellow", "cyan") else CARD


def _draw_table(canvas: Canvas, view: View, variant: Variant) -> None:
    canvas.box(0, 0, WIDTH, TABLE_HEIGHT, FELT, radius=12)
    canvas.paragraph((12, 22), wrapped(headline(view, variant), 108, 15, 2), 18, 15, CARD, bold=True)
    if variant.seats == 1:
        canvas.text((WIDTH - 12, 22), f"Strikes: {view['strikes']} of {variant.options.strikes}", 13, CARD, "rm")
        canvas.text((WIDTH - 12, 40), f"Serial {view['serial'] or 'hidden'}", 12, CHALK, "rm")
    canvas.disc(CENTRE, DIAL, CARD, BRASS, 3)
    hit = _draw_last_spin(canvas, view)
    for seat in range(SEATS):
        canvas.disc(around(CENTRE, DIAL - 10, _place(view, seat) / SEATS), 3, INK if view["standing"][seat] else RULE)
        _draw_seat(canvas, view, variant, seat, seat == hit)
    if view["arrow"] is not None:
        turns = _place(view, view["arrow"]) / SEATS
        canvas.arrow([around(CENTRE, -14, turns), around(CENTRE, DIAL - 15, turns)], INK, 5)
    canvas.disc(CENTRE, 6, BRASS)
    canvas.note(
        "Each 1 turns the arrow one player clockwise, past those who are out. After a hit it moves on to the next.",
        CENTRE[0] - DIAL, CENTRE[1] - DIAL, 2 * DIAL, 2 * DIAL,
    )  # fmt: skip


def _draw_last_spin(canvas: Canvas, view: View) -> int | None:
    """Mark the way that the arrow has just gone, and return the seat that it stopped on."""
    if not (spun := happened(view, "spin")):
        return None
    ((spins, _), start), last = spun[-1], view["rounds"][-1]
    stop, way = last["arrow"] if last["removed"] is None else last["removed"], -1 if spins < 0 else 1
    if steps := (stop - start) * way % SEATS or SEATS * bool(spins):
        turns = [(_place(view, start) + way * step / 4) / SEATS for step in (*range(4 * steps - 1), 4 * steps)]
        canvas.arrow([around(CENTRE, DIAL - 22, turn) for turn in turns], MARK, 3)
    return stop


def _draw_seat(canvas: Canvas, view: View, variant: Variant, seat: int, was_hit: bool) -> None:
    (x, y), color, standing = CORNERS[_place(view, seat)], view["colors"][seat], view["standing"][seat]
    ink, faded = (INK, FADED) if standing else (CHALK, CHALK)
    canvas.box(x, y, SEAT_WIDTH, SEAT_HEIGHT, CARD if standing else EMPTY_SEAT, MARK if was_hit else None, 8, 3)
    canvas.box(x + 4, y + 4, SEAT_WIDTH - 8, 22, PAINT[color], radius=5)
    label, badge, _ = seat_name(view, variant, seat).partition(f" ({color})")
    name = shortened(label, SEAT_WIDTH - 10 - width_of(badge, 11.5), 11.5) + badge
    canvas.text((x + SEAT_WIDTH / 2, y + 15), name, 11.5, _ink_on(color), "mm", bold=True)
    who, *more = describe_character(view, variant, seat) or ["" if seat == view["seat"] else "Habits unknown"]
    canvas.text((x + 8, y + 38), shortened(who, SEAT_WIDTH - 12, 12), 12, ink)
    canvas.text((x + 8, y + 53), shortened("".join(more[:1]), SEAT_WIDTH - 12, 11), 11, faded)
    if not standing:
        canvas.text((x + 8, y + 80), "Out", 16, CARD, bold=True)
    elif view["specials"][seat]:
        canvas.box(x + 7, y + 70, 66, 22, PAPER, PAINT[color], 5, 1.5)
        canvas.text((x + 40, y + 81), power_label(variant, color), 11, INK, "mm")
    else:
        canvas.text((x + 8, y + 81), "No special", 11, FADED)
    card = view["rounds"][-1]["cards"][seat] if view["rounds"] else "."
    if card != ".":
        _draw_sign(canvas, (x + SEAT_WIDTH - 19, y + 79), 28, card, MARKED if happened(view, "spin") else PAPER)
    played = f" Last round's card: {'the special' if card == 'S' else card}." * (card != ".")
    canvas.note(
        f"{seat_name(view, variant, seat)}: {_habits(view, variant, seat)}{played}", x, y, SEAT_WIDTH, SEAT_HEIGHT
    )


def _habits(view: View, variant: Variant, seat: int) -> str:
    color = view["colors"][seat]
    special = f"The {color} special {power(variant, color) if view['specials'][seat] else 'is spent'}."
    return f"{habit(view, variant, seat)} {special}".strip()


def _draw_sign(canvas: Canvas, at: Point, height: float, sign: str, fill: str) -> None:
    canvas.box(at[0] - height * 0.42, at[1] - height / 2, height * 0.84, height, fill, FADED, 3)
    canvas.text(at, sign, height * 0.64, CARD if fill == INK else INK, "mm", bold=True)


def _draw_hand(canvas: Canvas, view: View, variant: Variant) -> None:
    seat = view["seat"]
    color, label = view["colors"][seat], power_label(variant, view["colors"][seat])
    cards = [("zero", "0", "No spin"), ("one", "1", "One spin"), ("special", "S", label)]
    for index, (action, sign, meaning) in enumerate(cards):
        box = 126 * index, 0, 120, HAND_HEIGHT
        held = view["standing"][seat] and (action != "special" or view["specials"][seat])
        fill, ink = (None, FADED) if not held else (PAINT[color], _ink_on(color)) if sign == "S" else (CARD, INK)
        canvas.box(*box, fill, FADED if held else RULE, 10, 1.5)
        canvas.text((box[0] + 60, 30), sign, 30, ink, "mm", bold=True)
        canvas.text((box[0] + 60, 61), meaning if held or not view["standing"][seat] else "Spent", 13, ink, "mm")
        canvas.target(action, *box)
        if action == "special":
            canvas.note(f"{describe(view, variant, action)}. It can be played once a game.", *box)


def _draw_habits(canvas: Canvas, view: View, variant: Variant) -> None:
    canvas.box(0, 0, WIDTH, HABITS_HEIGHT, CARD, RULE, 10)
    seats = [(view["seat"] + 1 + offset) % SEATS for offset in range(SEATS)]
    texts = [f"{seat_name(view, variant, seat)}: {_habits(view, variant, seat)}" for seat in seats]
    entries = [wrapped(text, WIDTH - 32, 11, 4) for text in texts]
    y, gap = 16, min((HABITS_HEIGHT - 18 - 13 * sum(map(len, entries))) // (SEATS - 1), 24)
    for seat, lines in zip(seats, entries, strict=True):
        standing = view["standing"][seat]
        canvas.box(8, y - 6, 7, 13 * len(lines) - 1, PAINT[view["colors"][seat]] if standing else RULE, radius=3)
        y = canvas.paragraph((23, y), lines, 13, 11, INK if standing else FADED) + gap


def _draw_rounds(canvas: Canvas, view: View, variant: Variant) -> None:
    canvas.box(0, 0, WIDTH, canvas.height, CARD, RULE, 10)
    canvas.text((12, 18), "Round", 11, FADED)
    for seat, color in enumerate(view["colors"]):
        canvas.disc((62 + 24 * seat, 18), 9, PAINT[color])
        canvas.text((62 + 24 * seat, 18), color[0].upper(), 11, _ink_on(color), "mm")
    names = [seat_name(view, variant, seat) for seat in range(SEATS)]
    for number, played in enumerate(view["rounds"], 1):
        y = 19 + ROUND_HEIGHT * number
        canvas.text((28, y), str(number), 12, FADED, "mm")
        for seat, card in enumerate(played["cards"]):
            if card != ".":
                hit = seat == played["removed"] or (played["strike"] and seat == view["seat"])
                _draw_sign(canvas, (62 + 24 * seat, y), 20, card, INK if hit else PAPER)
        canvas.text((202, y), shortened(worded(view, outcome(played, names)), WIDTH - 210, 12), 12)
