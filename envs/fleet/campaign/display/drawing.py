"""A campaign's view as a picture: the battle in hand, and below it the totals, the last card and the strangers."""

from ....core import Variant, View
from ....render import BRASS, CARD, FADED, INK, RED, RULE, TEAL, Canvas, shortened, width_of, wrapped
from ...display.drawing.battle import HEIGHT, MAP_TOP, MAP_WIDTH, MARGIN, WIDTH, draw_battle
from ...display.drawing.symbols import SIDE_COLOURS, mixed
from ...display.naming import SIDE_LETTERS
from ..components.schema import CampaignComponents
from . import phrases
from .hex_map import LivingChart

BAND, HEADING, PADDING, GAP, LINE = 124, 20, 8, 6, 15
TOTALS_WIDTH, CARD_WIDTH, CARD_LINES = 340, 294, 6
STRANGERS_WIDTH = WIDTH - 2 * (MARGIN + GAP) - TOTALS_WIDTH - CARD_WIDTH
BAR_X, BAR_WIDTH = 64, 262
NO_CARD = "A unit that ends a round beside a site marked ? draws an Exploration."
TOP, BODY = HEIGHT + 2, BAND - HEADING - MARGIN


def picture(view: View, variant: Variant) -> Canvas:
    canvas, in_sidebar = Canvas(WIDTH, HEIGHT + BAND), view["campaign"]["sidebar"] is not None
    if in_sidebar:
        canvas.box(MARGIN, MAP_TOP, MAP_WIDTH, HEIGHT - MAP_TOP - 62, mixed(TEAL, CARD, 0.2), TEAL, 5, 2)
        canvas.text((MARGIN + PADDING, MAP_TOP + 16), shortened(phrases.sidebar(view)[0], MAP_WIDTH - 16, 16), 16)
    draw_battle(canvas, view, "Sidebar" if in_sidebar else "Fleet campaign", phrases.headline(view), LivingChart)
    _draw_totals(canvas, view, MARGIN)
    _draw_latest_card(canvas, view, variant.components, MARGIN + TOTALS_WIDTH + GAP)
    x = WIDTH - MARGIN - STRANGERS_WIDTH
    _draw_frame(canvas, x, STRANGERS_WIDTH, *(("Sidebar", TEAL) if in_sidebar else ("Strangers", SIDE_COLOURS[-1])))
    lines = phrases.sidebar(view) if in_sidebar else phrases.strangers(view) or ["None on the map"]
    _draw_lines(canvas, lines, x, STRANGERS_WIDTH, BODY)
    return canvas


def _draw_frame(canvas: Canvas, x: float, width: float, heading: str, colour: str) -> None:
    canvas.box(x, TOP, width, HEADING + BODY, CARD, RULE, 5)
    canvas.box(x, TOP, width, HEADING, colour, radius=5)
    canvas.text((x + PADDING, TOP + HEADING / 2), shortened(heading, width - 2 * PADDING, 12), 12, CARD)


def _draw_lines(canvas: Canvas, lines: list[str], x: float, width: float, height: float) -> None:
    """Draw lines of text, shrunk to share the height and, a little, to fit the width."""
    line = min((height - 4) / max(len(lines), 1), LINE)
    room = width - 2 * PADDING
    for place, words in enumerate(lines):
        size = min(next((size for size in (11, 10, 9) if width_of(words, size) <= room), 8.5), int(line) - 1)
        canvas.text((x + PADDING, TOP + HEADING + 3 + (place + 0.5) * line), shortened(words, room, size), size)


def _draw_totals(canvas: Canvas, view: View, x: float) -> None:
    """A bar for each seat, paler for this battle's share, and a line across them at the threshold."""
    campaign = view["campaign"]
    seats, threshold = campaign["seats"], campaign["threshold"]
    _draw_frame(canvas, x, TOTALS_WIDTH, f"{phrases.chapter(view)}. Threshold {threshold}%", INK)
    scale = BAR_WIDTH / max(1.25 * threshold, *(legacy["total"] for legacy in seats), 10)
    row = min((BODY - 4) / len(seats), 36)
    for seat, legacy in enumerate(seats):
        y, colour = TOP + HEADING + 2 + row * (seat + 0.5) - 5, SIDE_COLOURS[seat]
        canvas.text((x + PADDING, y + 4), f"{SIDE_LETTERS[seat]}  {legacy['total']}%", 14, colour)
        for length, fill in (
            (BAR_WIDTH, mixed(RULE, CARD, 0.5)),
            (scale * legacy["total"], mixed(colour, CARD, 0.5)),
            (scale * (legacy["total"] - legacy["this_battle"]), colour),
        ):
            if length > 0:
                canvas.box(x + BAR_X, y - 3, length, 7, fill, radius=1)
        mark = x + BAR_X + scale * threshold
        canvas.line([(mark, y - 5), (mark, y + 6)], INK, 2)
        notes = shortened(phrases.legacy_notes(view, legacy), TOTALS_WIDTH - BAR_X - 4, 10)
        canvas.text((x + BAR_X, y + 11), notes, 10, FADED)


def _draw_latest_card(canvas: Canvas, view: View, components: CampaignComponents, x: float) -> None:
    name, effects = phrases.latest_card(view, components)
    drawn = view["campaign"]["latest_card"]
    colour = FADED if not drawn else RED if drawn["outcome"] == "terrible-day" else BRASS
    _draw_frame(canvas, x, CARD_WIDTH, name, colour)
    _draw_lines(
        canvas, list(wrapped(effects or NO_CARD, CARD_WIDTH - 2 * PADDING, 11, CARD_LINES)), x, CARD_WIDTH, BODY - LINE
    )
    canvas.text((x + PADDING, TOP + HEADING + BODY - 10), phrases.cards_left(view), 10, FADED)
