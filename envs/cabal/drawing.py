"""A Cabal view as a picture: the city on the left, the tracks on the right."""

import textwrap
from collections import Counter

from ..core import Variant, View
from ..render import BLUE, BRASS, CARD, FADED, GREEN, INK, RED, RULE, TEAL, Canvas, Point, around
from .components import COMPASS, PLACE_NAMES
from .narration import HALL_TEXT, ITEMS, SECTOR_TEXTS, event_text, place_text
from .state import HALL, PARTS
from .text import extent, headline
from .wording import DIRECTIONS

WIDTH, HEIGHT = 960, 640
MARGIN = 20
MAP_SIZE = 600
PANEL_X, PANEL_WIDTH = 650, 290
LARGEST_CARD = 120
STREET, HALL_FILL, PART_FILL, PLACE_FILL = "#ddd3bf", "#dce6f2", "#f6e2ad", "#d9eadb"


def picture(view: View, variant: Variant) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    _draw_city(canvas, view, variant)
    _draw_panel(canvas, view, variant)
    return canvas


def _draw_city(canvas: Canvas, view: View, variant: Variant) -> None:
    columns, rows = extent(view)
    side = min(LARGEST_CARD, MAP_SIZE / max(len(columns), len(rows)))
    middle = MARGIN + MAP_SIZE / 2

    def centre(at: list[int]) -> Point:
        east, north = at[0] - (columns[0] + columns[-1]) / 2, at[1] - (rows[0] + rows[-1]) / 2
        return middle + east * side, middle - north * side

    for card in view["city"]:
        x, y = centre(card["at"])
        _draw_card(canvas, card, (x, y), side, view["parts"])
        plain = HALL_TEXT if card["sector"] == HALL else SECTOR_TEXTS[card["icon"]]
        canvas.note(
            place_text(variant, card["place"]) if card["place"] else plain, x - side / 2, y - side / 2, side, side
        )
    _draw_pawn(canvas, centre(view["pawn"]), side)
    for quarter, direction in enumerate(DIRECTIONS):
        x, y = around(centre(view["pawn"]), side * 0.46, quarter / 4)
        canvas.target(direction, x - side / 6, y - side / 6, side / 3, side / 3)


def _draw_card(canvas: Canvas, card: View, at: Point, side: float, parts: list[int]) -> None:
    x, y = at
    half = side * 0.48
    number = PLACE_NAMES.index(card["place"]) + 1 if card["place"] else 0
    holds_part = 1 <= number <= PARTS
    fill = HALL_FILL if card["sector"] == HALL else PART_FILL if holds_part else PLACE_FILL if number else CARD
    canvas.box(x - half, y - half, 2 * half, 2 * half, fill, RULE, radius=side * 0.05)
    canvas.disc(at, side * 0.085, STREET)
    for letter in card["exits"]:
        turns = COMPASS.index(letter) / 4
        canvas.line([at, around(at, half, turns)], STREET, side * 0.17)
        tip, base = around(at, half * 0.98, turns), around(at, half * 0.80, turns)
        canvas.polygon([tip, *(around(base, side * 0.06, turns + flank) for flank in (-0.25, 0.25))], INK)
    if card["icon"] == "gear":
        _draw_gear(canvas, at, side * 0.2)
    elif card["icon"] == "key":
        _draw_key(canvas, at, side * 0.2)
    elif number or card["sector"] == HALL:
        canvas.box(x - side * 0.37, y - side * 0.17, side * 0.74, side * 0.34, fill)
        canvas.text(at, (card["place"] or "society-hall").replace("-", "\n").title(), side * 0.135, anchor="mm")
    if holds_part:
        _draw_part(canvas, (x + side * 0.31, y - side * 0.31), side * 0.12, number, number in parts)


def _draw_gear(canvas: Canvas, at: Point, radius: float) -> None:
    profile = ((0.0, 0.74), (0.15, 1.0), (0.5, 1.0), (0.65, 0.74))
    teeth = [around(at, radius * reach, (tooth + lag) / 8) for tooth in range(8) for lag, reach in profile]
    canvas.polygon(teeth, BRASS)
    canvas.disc(at, radius * 0.32, CARD)


def _draw_key(canvas: Canvas, at: Point, size: float) -> None:
    x, y = at
    canvas.line([(x - size * 0.3, y), (x + size * 1.1, y)], TEAL, size * 0.24)
    for bit in (0.6, 0.98):
        canvas.line([(x + size * bit, y), (x + size * bit, y + size * 0.5)], TEAL, size * 0.22)
    canvas.disc((x - size * 0.65, y), size * 0.5, CARD, TEAL, size * 0.22)


def _draw_part(canvas: Canvas, at: Point, radius: float, number: int, found: bool) -> None:
    canvas.disc(at, radius, INK if found else CARD, INK if found else FADED, 1.5)
    canvas.text(at, str(number), radius * 1.25, CARD if found else FADED, "mm")


def _draw_pawn(canvas: Canvas, card_centre: Point, side: float) -> None:
    half = side * 0.49
    canvas.box(card_centre[0] - half, card_centre[1] - half, 2 * half, 2 * half, None, RED, side * 0.05, 2.5)
    x, y, size = card_centre[0] - side * 0.31, card_centre[1] - side * 0.36, side * 0.065
    canvas.polygon([(x, y - size), (x + size * 1.4, y + size * 3), (x - size * 1.4, y + size * 3)], RED)
    canvas.disc((x, y), size, RED)


def _draw_panel(canvas: Canvas, view: View, variant: Variant) -> None:
    canvas.box(PANEL_X - 12, MARGIN, PANEL_WIDTH + 18, MAP_SIZE, CARD, RULE, 8)
    canvas.text((PANEL_X, 48), "Clockwork Cabal", 24)
    canvas.text((PANEL_X, 78), headline(view), 13, FADED)
    limits = variant.components.limits
    tracks = [
        ("hours", variant.options.hours, INK),
        ("health", limits.health, RED),
        ("strength", limits.strength, BLUE),
        ("knowledge", limits.knowledge, GREEN),
    ]
    for row, (name, limit, colour) in enumerate(tracks):
        _draw_track(canvas, 114 + row * 52, name.title(), view[name], limit, colour)
    canvas.text((PANEL_X, 326), f"Parts: {len(view['parts'])} of {PARTS}", 15)
    for part in range(1, PARTS + 1):
        _draw_part(canvas, (PANEL_X - 26 + part * 44, 360), 17, part, part in view["parts"])
        canvas.note(place_text(variant, PLACE_NAMES[part - 1]), PANEL_X - 44 + part * 44, 342, 36, 36)
    canvas.note(" ".join(ITEMS.values()), PANEL_X, 396, PANEL_WIDTH, 24)
    for place in PLACE_NAMES[PARTS:]:
        canvas.note(place_text(variant, place))
    for event in (event for event in variant.components.events if event.copies):
        canvas.note(event_text(event), *((PANEL_X, 424, PANEL_WIDTH, 24) if event.name == view["drawn"] else ()))
    discards = [f"{name}({count})" if count > 1 else name for name, count in Counter(view["discards"]).items()]
    canvas.text((PANEL_X, 408), f"Items: {', '.join(view['items']).title() or 'none'}", 15)
    canvas.text((PANEL_X, 436), f"Drawn: {view['drawn'] or 'none'}", 15)
    canvas.text((PANEL_X, 464), "Decks: {sectors_left} sectors, {locations_left} locations".format(**view), 15)
    wrapped = textwrap.wrap(f"Discards: {', '.join(discards) or 'none'}", 44, max_lines=4, break_on_hyphens=False)
    for row, line in enumerate(wrapped):
        canvas.text((PANEL_X, 492 + row * 17), line, 12, FADED)
    _draw_gear(canvas, (PANEL_X + 12, 594), 10)
    canvas.text((PANEL_X + 28, 594), "draws a location", 12, FADED)
    _draw_key(canvas, (PANEL_X + 152, 594), 10)
    canvas.text((PANEL_X + 170, 594), "sewer entrance", 12, FADED)


def _draw_track(canvas: Canvas, y: float, name: str, value: int, limit: int, colour: str) -> None:
    width = PANEL_WIDTH - 6
    canvas.text((PANEL_X, y), name, 15)
    canvas.text((PANEL_X + width, y), f"{value} / {limit}", 15, colour, "rm")
    canvas.box(PANEL_X, y + 13, width, 14, RULE, radius=1)
    if value:
        canvas.box(PANEL_X, y + 13, width * value / limit, 14, colour, radius=1)
    for notch in range(1, limit if limit <= 20 else 0):
        x = PANEL_X + width * notch / limit
        canvas.line([(x, y + 12), (x, y + 28)], CARD, 2)
