"""Cabal's city as a part of its picture."""

import math

from ..core import Variant, View
from ..render import BRASS, CARD, FADED, FELT, INK, MARK, RED, RULE, TEAL, Canvas, Point, around, between, last_view
from .components import COMPASS, PLACE_NAMES
from .narration import card_text
from .state import HALL, PARTS
from .text import extent
from .wording import DIRECTIONS, beside_pawn, card_at, card_name, sewer_number

LARGEST_CARD = 110
FOCUS_WIDTH, FOCUS_HEIGHT = 4.2, 3.2  # in cards, around the pawn
STREET, HALL_FILL, PART_FILL, PLACE_FILL, UNEXPLORED = "#ddd3bf", "#dce6f2", "#f6e2ad", "#d9eadb", "#8fb0a2"


def draw_city(canvas: Canvas, view: View, variant: Variant) -> None:
    columns, rows = extent(view)
    side = min(LARGEST_CARD, canvas.width // (len(columns) + 1), canvas.height // (len(rows) + 1))

    def centre(at: list[int]) -> Point:
        east, north = at[0] - (columns[0] + columns[-1]) / 2, at[1] - (rows[0] + rows[-1]) / 2
        return canvas.width / 2 + east * side, canvas.height / 2 - north * side

    canvas.box(0, 0, canvas.width, canvas.height, FELT, radius=12)
    ways = [DIRECTIONS[COMPASS.index(letter)] for letter in card_at(view, view["pawn"])["exits"]]
    walks = {tuple(beside_pawn(view, way)): way for way in ways}
    before = last_view(view)
    for index, card in enumerate(view["city"]):
        x, y = centre(card["at"])
        box = x - side / 2, y - side / 2, side, side
        sewer = sewer_number(variant, card)
        with canvas.arriving(when=before["city"][index : index + 1] != [card]):
            _draw_card(canvas, card, (x, y), side, view["parts"], sewer)
        canvas.note(card_text(variant, card), *box)
        if action := walks.pop(tuple(card["at"]), f"sewer-{sewer}" if sewer else None):
            canvas.target(action, *box)
    pawn = centre(view["pawn"])
    for way in walks.values() if view["sectors_left"] and view["phase"] != "over" else ():
        _draw_unexplored(canvas, pawn, side, way)
    _draw_pawn(canvas, pawn, centre(before["pawn"]), side)
    width, height = FOCUS_WIDTH * side, FOCUS_HEIGHT * side
    canvas.focus(pawn[0] - width / 2, pawn[1] - height / 2, width, height)


def _draw_card(canvas: Canvas, card: View, at: Point, side: float, parts: list[int], sewer: int) -> None:
    x, y = at
    half = side * 0.48
    number = PLACE_NAMES.index(card["place"]) + 1 if card["place"] else 0
    holds_part = 1 <= number <= PARTS
    fill = HALL_FILL if card["sector"] == HALL else PART_FILL if holds_part else PLACE_FILL if number else CARD
    canvas.box(x - half, y - half, 2 * half, 2 * half, fill, radius=side * 0.06)
    canvas.disc(at, side * 0.085, STREET)
    for letter in card["exits"]:
        turns = COMPASS.index(letter) / 4
        canvas.line([at, around(at, half, turns)], STREET, side * 0.17)
        tip, base = around(at, half * 0.98, turns), around(at, half * 0.84, turns)
        canvas.polygon([tip, *(around(base, side * 0.055, turns + flank) for flank in (-0.25, 0.25))], INK)
    if card["icon"] == "gear":
        _draw_gear(canvas, at, side * 0.2)
    elif card["icon"] == "key":
        _draw_key(canvas, at, side * 0.2)
        canvas.text((x + side * 0.31, y - side * 0.31), str(sewer), side * 0.17, TEAL, "mm", bold=True)
    elif number or card["sector"] == HALL:
        canvas.box(x - side * 0.38, y - side * 0.17, side * 0.76, side * 0.34, fill)
        canvas.text(at, card_name(card).replace(" ", "\n"), side * 0.135, anchor="mm")
    if holds_part:
        draw_part(canvas, (x + side * 0.31, y - side * 0.31), side * 0.145, number, number in parts)


def _draw_unexplored(canvas: Canvas, pawn: Point, side: float, way: str) -> None:
    """The edge of the card that would be laid there."""
    x, y = around(pawn, side * 0.75, DIRECTIONS.index(way) / 4)
    width, height = (side * 0.9, side * 0.42) if way in ("north", "south") else (side * 0.42, side * 0.9)
    box = x - width / 2, y - height / 2, width, height
    canvas.box(*box, None, UNEXPLORED, side * 0.06, 1.5)
    canvas.text((x, y), "?", side * 0.22, UNEXPLORED, "mm", bold=True)
    canvas.target(way, *box)


def _draw_gear(canvas: Canvas, at: Point, radius: float) -> None:
    profile = ((0.0, 0.78), (0.15, 1.0), (0.5, 1.0), (0.65, 0.78))
    teeth = [around(at, radius * reach, (tooth + lag) / 8) for tooth in range(8) for lag, reach in profile]
    canvas.polygon(teeth, BRASS)
    canvas.disc(at, radius * 0.32, CARD)


def _draw_key(canvas: Canvas, at: Point, size: float) -> None:
    x, y = at
    canvas.line([(x - size * 0.3, y), (x + size * 1.1, y)], TEAL, size * 0.24)
    for bit in (0.6, 0.98):
        canvas.line([(x + size * bit, y), (x + size * bit, y + size * 0.5)], TEAL, size * 0.22)
    canvas.disc((x - size * 0.65, y), size * 0.5, CARD, TEAL, size * 0.22)


def draw_part(canvas: Canvas, at: Point, radius: float, number: int, found: bool) -> None:
    canvas.disc(at, radius, INK if found else CARD, INK if found else RULE, radius / 8)
    canvas.text(at, str(number), radius * 1.15, CARD if found else FADED, "mm", bold=found)


def _draw_pawn(canvas: Canvas, here: Point, start: Point, side: float) -> None:
    half = side * 0.5
    canvas.box(here[0] - half, here[1] - half, side, side, None, RED, side * 0.07, side * 0.035)
    if length := math.dist(start, here):
        share = side * 0.3 / length  # of the way, which is left clear at each end
        canvas.arrow([between(start, here, share), between(start, here, 1 - share)], MARK, side * 0.06)
    x, y, size = here[0] - side * 0.31, here[1] - side * 0.37, side * 0.065
    with canvas.arriving(start[0] - here[0], start[1] - here[1], when=start != here):
        canvas.polygon([(x, y - size), (x + size * 1.4, y + size * 3), (x - size * 1.4, y + size * 3)], RED)
        canvas.disc((x, y), size, RED)
