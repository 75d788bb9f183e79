"""A campaign's view as a picture: the battle in hand, with the totals, the cards just drawn and the strangers."""

from ....core import Variant, View
from ....render import BRASS, CARD, FADED, INK, RED, RULE, TEAL, Canvas, happened, shortened, worded, wrapped
from ...display.drawing.battle import FLEETS_X, FOOT, GAP, TURN_Y, add_key, draw_battle, new_sheet
from ...display.drawing.panels import KEY_HEIGHT
from ...display.drawing.symbols import HEADING, PADDING, PANEL, SIDE_COLOURS, VOID, draw_frame, mixed
from ...display.drawing.turn import scores_of
from ...display.naming import SIDE_LETTERS
from ...vocabulary import STRANGERS
from ..components.schema import CampaignComponents
from ..vocabulary import When
from . import phrases
from .card_text import drawn_text
from .hex_map import LivingChart

BAND, LINE, ROW = 190, 14, 30  # the room at the foot of the sheet, a line of text, and a seat's total
BAR_X, BAR_WIDTH = 66, 296
NO_CARD = "Every third round brings an Event. A ship that ends a round beside a site marked ? draws an Exploration."
THRESHOLD = "A fleet whose total is under the threshold after this battle is out. The picture marks it with a line."


def picture(view: View, variant: Variant) -> Canvas:
    sheet, campaign = new_sheet(view, variant, FOOT + BAND), view["campaign"]
    if fight := campaign["sidebar"]:
        stakes = f"{phrases.sidebar(view)[1]}. These points count for nothing else."
        scores = {party["side"]: (party["percentage"], stakes) for party in (fight["attacker"], fight["defender"])}
        draw_battle(sheet, view, variant, LivingChart, scores, "Sidebar")
    else:
        draw_battle(sheet, view, variant, LivingChart, scores_of(view), f"Battle {campaign['chapter']}")
    _draw_totals(sheet.part("Campaign", "board", GAP, FOOT, PANEL, HEADING + ROW * variant.seats + 6), view)
    y = _draw_cards(sheet, view, variant.components, TURN_Y + KEY_HEIGHT + GAP)
    if fight:
        _draw_lines(sheet, "Sidebar", TEAL, [(line, INK) for line in phrases.sidebar(view)], y)
    elif strangers := phrases.strangers(view):
        _draw_lines(sheet, "Strangers", SIDE_COLOURS[STRANGERS], [(line, INK) for line in strangers], y)
    add_key(sheet, view)
    return sheet


def _draw_lines(sheet: Canvas, name: str, colour: str, paragraphs: list[tuple[str, str]], y: int) -> int:
    """Add a panel that is as high as its paragraphs, each of which has a colour. Return where the next one goes."""
    lines = [(line, ink) for words, ink in paragraphs for line in wrapped(words, PANEL - 2 * PADDING, 11.5, 6)]
    part = sheet.part(name, "board", FLEETS_X, y, PANEL, HEADING + LINE * len(lines) + 8)
    draw_frame(part, name, colour)
    for row, (line, ink) in enumerate(lines):
        part.text((PADDING, HEADING + 11 + LINE * row), line, 11.5, ink, bold=ink != INK)
    return y + part.height + GAP


def _draw_totals(canvas: Canvas, view: View) -> None:
    """A bar for each seat, paler for this battle's share, and a line across them at the threshold."""
    seats, threshold = view["campaign"]["seats"], view["campaign"]["threshold"]
    draw_frame(canvas, phrases.chapter(view), VOID, f"Threshold {threshold}%")
    canvas.note(THRESHOLD, 0, 0, PANEL, canvas.height)
    scale = BAR_WIDTH / max(1.25 * threshold, *(legacy["total"] for legacy in seats), 10)
    for seat, legacy in enumerate(seats):
        y, colour = HEADING + 11 + ROW * seat, SIDE_COLOURS[seat]
        canvas.text((PADDING, y + 6), f"{SIDE_LETTERS[seat]} {legacy['total']}%", 15, colour, bold=True)
        for length, fill in (
            (BAR_WIDTH, mixed(RULE, CARD, 0.5)),
            (scale * legacy["total"], mixed(colour, CARD, 0.5)),
            (scale * (legacy["total"] - legacy["this_battle"]), colour),
        ):
            if length > 0:
                canvas.box(BAR_X, y - 4, length, 8, fill, radius=2)
        canvas.line([(BAR_X + scale * threshold, y - 6), (BAR_X + scale * threshold, y + 6)], INK, 2)
        canvas.text((BAR_X, y + 13), shortened(phrases.legacy_facts(view, legacy), BAR_WIDTH, 11), 11, FADED)


def _draw_cards(sheet: Canvas, view: View, components: CampaignComponents, y: int) -> int:
    """Add every card that was drawn since the viewer's last look, or else the latest."""
    paragraphs = []
    for seat, drawn in happened(view, "card"):
        name, effects = drawn_text(components, *drawn)
        ink = RED if drawn[2] == When.TERRIBLE_DAY else BRASS
        paragraphs += [(worded(view, f"player_{seat} draws {name}"), ink), (effects, INK)]
    if paragraphs:
        return _draw_lines(sheet, "Just drawn", BRASS, paragraphs, y)
    name, effects = phrases.latest_card(view, components)
    return _draw_lines(sheet, "Latest card", FADED, [(worded(view, name), FADED), (effects or NO_CARD, INK)], y)
