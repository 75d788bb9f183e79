"""`Canvas` calls as Pillow calls. They are cached, so that equal calls give the same `Shape` and the same tiles."""

import functools
from collections.abc import Callable
from typing import Any

from PIL.ImageDraw import ImageDraw

from .font import text_mask
from .tiles import OVERSAMPLING, TILE_HEIGHT, TILE_WIDTH, Point, Shape, oversampled, tiles_under


def _scaled(origin: Point, *points: Point) -> tuple[Point, ...]:
    """Cached shapes hold tuples, since the garbage collector stops visiting those that hold only numbers."""
    return tuple([((origin[0] + x) * OVERSAMPLING, (origin[1] + y) * OVERSAMPLING) for x, y in points])


def _box(
    origin: Point, x: float, y: float, width: float, height: float, fill: str | None, edge: str | None, radius: float,
    line: float,
) -> list[Shape]:  # fmt: skip
    """A large box comes in pieces, so that a change inside it or to its edge repaints only a little."""
    corners, radius, line = _scaled(origin, (x, y), (x + width, y + height)), oversampled(radius), oversampled(line)
    (left, top), (right, bottom) = ((round(x), round(y)) for x, y in corners)
    tiles, rim = tiles_under(corners, line), max(radius, line) + 1
    if min(right - left, bottom - top) < 2 * rim + 2 * TILE_HEIGHT:
        return [Shape(tiles, ImageDraw.rounded_rectangle, corners, radius, fill, edge, line)]
    pieces = []
    if fill:
        for start in (top, bottom - 2 * rim):
            end = (left, start), (right, start + 2 * rim)
            pieces.append(Shape(tiles_under(end), ImageDraw.rounded_rectangle, end, radius, fill))
        for row in range((top + rim) // TILE_HEIGHT * TILE_HEIGHT, bottom - rim, TILE_HEIGHT):
            strip = (left, max(row, top + rim)), (right, min(row + TILE_HEIGHT - 1, bottom - rim))
            pieces.append(Shape(tiles_under(strip), ImageDraw.rectangle, strip, fill))
    if edge:
        first = left + rim + TILE_WIDTH, top + rim + TILE_HEIGHT
        last = right - rim - TILE_WIDTH, bottom - rim - TILE_HEIGHT
        inside = set(tiles_under([first, last])) if first[0] < last[0] else ()
        around = tuple(tile for tile in tiles if tile not in inside)
        pieces.append(Shape(around, ImageDraw.rounded_rectangle, corners, radius, None, edge, line))
    return pieces


def _disc(origin: Point, at: Point, radius: float, fill: str | None, edge: str | None, line: float) -> list[Shape]:
    corners = _scaled(origin, (at[0] - radius, at[1] - radius), (at[0] + radius, at[1] + radius))
    return [Shape(tiles_under(corners, 1), ImageDraw.ellipse, corners, fill, edge, oversampled(line))]


def _polygon(origin: Point, fill: str, *points: Point) -> list[Shape]:
    corners = _scaled(origin, *points)
    return [Shape(tiles_under(corners, 1), ImageDraw.polygon, corners, fill)]


def _line(origin: Point, colour: str, width: float, *points: Point) -> list[Shape]:
    corners, width = _scaled(origin, *points), oversampled(width)
    return [Shape(tiles_under(corners, width / 2 + 2), ImageDraw.line, corners, colour, width)]


def _text(origin: Point, at: Point, words: str, size: float, colour: str, anchor: str, bold: bool) -> list[Shape]:
    """The font has one weight, so bold type is struck twice."""
    mask, left, top = text_mask(words, oversampled(size), anchor)
    [(x, y)] = _scaled(origin, at)
    x, y = round(x) + left, round(y) + top
    tiles = tiles_under([(x, y), (x + mask.width + bold, y + mask.height)])
    return [Shape(tiles, ImageDraw.bitmap, (x + shift, y), mask, colour) for shift in range(1 + bold)]


_MAKERS: dict[str, Callable[..., list[Shape]]] = {
    "box": _box, "disc": _disc, "polygon": _polygon, "line": _line, "text": _text,
}  # fmt: skip


@functools.lru_cache(maxsize=16384)
def placed(origin: Point, call: tuple[str, tuple[Any, ...]]) -> list[Shape]:
    """The shapes of one call on a canvas that lies at `origin`. A call that only a page heeds has none."""
    name, arguments = call
    return _MAKERS[name](origin, *arguments) if name in _MAKERS else []
