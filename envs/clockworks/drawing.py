"""A Clockworks view as a picture: the clock on the left, the rounds played on the right."""

from ..core import Variant, View
from ..render import BLUE, BRASS, CARD, FADED, GREEN, INK, PAPER, RED, RULE, Canvas, Point, around
from .narration import seat_text
from .state import SEATS
from .text import describe_character, headline, outcome, seat_name
from .wording import power

WIDTH, HEIGHT = 960, 640
CENTRE, RING = (318, 320), 232
SEAT_WIDTH, SEAT_HEIGHT = 176, 116
PANEL_X = 650
PAINT = {"red": RED, "orange": "#d9701a", "yellow": "#e8c52c", "green": GREEN, "cyan": "#4cc3d2", "blue": BLUE}


def picture(view: View, variant: Variant) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    canvas.disc(CENTRE, RING, None, RULE, 2)
    canvas.disc(CENTRE, 100, CARD, BRASS, 4)
    for seat in range(SEATS):
        canvas.disc(around(CENTRE, 86, _bearing(seat)), 4, INK if view["standing"][seat] else RULE)
        _draw_seat(canvas, view, variant, seat)
    if view["arrow"] is not None:
        _draw_arrow(canvas, _bearing(view["arrow"]))
    _draw_panel(canvas, view, variant)
    return canvas


def _bearing(seat: int) -> float:
    """Seat 2 is at the top."""
    return (seat - 2) / SEATS


def _draw_arrow(canvas: Canvas, turns: float) -> None:
    neck = around(CENTRE, 46, turns)
    canvas.line([around(CENTRE, -28, turns), neck], INK, 9)
    canvas.polygon([around(CENTRE, 80, turns), around(neck, 17, turns - 0.25), around(neck, 17, turns + 0.25)], INK)
    canvas.disc(CENTRE, 10, BRASS)


def _draw_seat(canvas: Canvas, view: View, variant: Variant, seat: int) -> None:
    x, y = around(CENTRE, RING, _bearing(seat))
    left, top, color, standing = x - SEAT_WIDTH / 2, y - SEAT_HEIGHT / 2, view["colors"][seat], view["standing"][seat]
    ink, is_ours = INK if standing else FADED, seat == view["seat"]
    canvas.box(
        left, top, SEAT_WIDTH, SEAT_HEIGHT, CARD if standing else PAPER, INK if is_ours else RULE, 8, 1 + is_ours
    )
    _draw_token(canvas, (left + 22, top + 23), 13, seat, color)
    canvas.text((left + 43, top + 16), seat_name(view, variant, seat), 15, ink)
    canvas.text((left + 43, top + 33), color, 12, FADED)
    canvas.note(seat_text(view, variant, seat), left, top, SEAT_WIDTH, SEAT_HEIGHT)
    who = describe_character(view, variant, seat)
    canvas.text((left + 10, top + 57), who[0] if who else "" if is_ours else "personality unknown", 14, ink)
    canvas.text((left + 10, top + 75), ", ".join(who[1:]), 12, FADED)
    status = (
        "OUT" if not standing else f"Special: {power(variant, color)}" if view["specials"][seat] else "Special spent"
    )
    canvas.text((left + 10, top + 100), status, 13, ink if standing else RED)


def _draw_token(canvas: Canvas, at: Point, radius: float, seat: int, color: str) -> None:
    canvas.disc(at, radius, PAINT[color])
    canvas.text(at, str(seat), radius * 1.2, INK if color in ("yellow", "cyan") else CARD, "mm")


def _draw_panel(canvas: Canvas, view: View, variant: Variant) -> None:
    canvas.box(PANEL_X - 12, 20, 308, 600, CARD, RULE, 8)
    canvas.text((PANEL_X, 48), "Clockworks", 24)
    canvas.text((PANEL_X, 78), headline(view, variant), 13, FADED)
    if variant.seats == 1:
        canvas.text((PANEL_X, 110), f"Serial: {view['serial'] or 'hidden'}", 15)
        canvas.text((PANEL_X + 284, 110), f"Strikes: {view['strikes']} of {variant.options.strikes}", 15, INK, "rm")
    for seat in range(SEATS):
        _draw_token(canvas, (PANEL_X + 30 + seat * 25, 154), 10, seat, view["colors"][seat])
    for row, played in enumerate(view["rounds"]):
        y = 184 + row * 27
        canvas.text((PANEL_X, y), str(row + 1), 12, FADED)
        for seat, card in enumerate(played["cards"]):
            if card != ".":
                x, hit = (
                    PANEL_X + 30 + seat * 25,
                    seat == played["removed"] or (played["strike"] and seat == view["seat"]),
                )
                canvas.box(x - 10, y - 11, 20, 22, INK if hit else PAPER, RULE, 3)
                canvas.text((x, y), card, 14, CARD if hit else INK, "mm")
        canvas.text((PANEL_X + 174, y), outcome(view, variant, played), 12, FADED)
