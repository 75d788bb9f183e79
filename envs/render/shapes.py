"""`Canvas` calls as Pillow calls. They are cached, so that equal calls give the same `Shape` and the same tiles."""

import functools

from PIL.ImageDraw import ImageDraw

from .font import text_mask
from .tiles import OVERSAMPLING, TILE_HEIGHT, TILE_WIDTH, Point, Shape, tiles_under

_cached = functools.lru_cache(maxsize=4096)


def oversampled(length: float) -> int:
    return max(1, round(length * OVERSAMPLING))


def _scaled(*points: Point) -> list[Point]:
    return [(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in points]


@_cached
def box(
    x: float, y: float, width: float, height: float, fill: str | None, edge: str | None, radius: float, line: float
) -> list[Shape]:
    """A large box comes in pieces, so that a change inside it or to its edge repaints only a little."""
    corners, radius, line = _scaled((x, y), (x + width, y + height)), oversampled(radius), oversampled(line)
    (left, top), (right, bottom) = ((round(x), round(y)) for x, y in corners)
    tiles, rim = tiles_under(corners, line), max(radius, line) + 1
    if min(right - left, bottom - top) < 2 * rim + 2 * TILE_HEIGHT:
        return [Shape(tiles, ImageDraw.rounded_rectangle, corners, radius, fill, edge, line)]
    pieces = []
    if fill:
        for start in (top, bottom - 2 * rim):
            end = [(left, start), (right, start + 2 * rim)]
            pieces.append(Shape(tiles_under(end), ImageDraw.rounded_rectangle, end, radius, fill))
        for row in range((top + rim) // TILE_HEIGHT * TILE_HEIGHT, bottom - rim, TILE_HEIGHT):
            strip = [(left, max(row, top + rim)), (right, min(row + TILE_HEIGHT - 1, bottom - rim))]
            pieces.append(Shape(tiles_under(strip), ImageDraw.rectangle, strip, fill))
    if edge:
        first = left + rim + TILE_WIDTH, top + rim + TILE_HEIGHT
        last = right - rim - TILE_WIDTH, bottom - rim - TILE_HEIGHT
        inside = set(tiles_under([first, last])) if first[0] < last[0] else ()
        around = [tile for tile in tiles if tile not in inside]
        pieces.append(Shape(around, ImageDraw.rounded_rectangle, corners, radius, None, edge, line))
    return pieces


@_cached
def disc(at: Point, radius: float, fill: str | None, edge: str | None, line: float) -> Shape:
    corners = _scaled((at[0] - radius, at[1] - radius), (at[0] + radius, at[1] + radius))
    return Shape(tiles_under(corners, 1), ImageDraw.ellipse, corners, fill, edge, oversampled(line))


@_cached
def polygon(fill: str, *points: Point) -> Shape:
    corners = _scaled(*points)
    return Shape(tiles_under(corners, 1), ImageDraw.polygon, corners, fill)


@_cached
def line(colour: str, width: float, *points: Point) -> Shape:
    corners, width = _scaled(*points), oversampled(width)
    return Shape(tiles_under(corners, width / 2 + 2), ImageDraw.line, corners, colour, width)


@_cached
def text(at: Point, words: str, size: float, colour: str, anchor: str) -> Shape:
    mask, left, top = text_mask(words, oversampled(size), anchor)
    x, y = round(at[0] * OVERSAMPLING) + left, round(at[1] * OVERSAMPLING) + top
    return Shape(tiles_under([(x, y), (x + mask.width, y + mask.height)]), ImageDraw.bitmap, (x, y), mask, colour)
