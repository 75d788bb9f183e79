"""Painting shapes in tiles. Most of a frame was in an earlier one, so only tiles with new contents are painted."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

Point = tuple[float, float]

OVERSAMPLING = 2  # Pillow does not smooth edges, so draw large and shrink
TILE_WIDTH, TILE_HEIGHT = 128, 64  # oversampled, like all lengths here but a picture's size
ROW = 1 << 16  # a tile's number is its row times this, plus its column
KEPT_TILES = 4096  # of 6 KB each
KEPT_PAINTERS = 3  # one for each size of picture, of about 15 MB each


def oversampled(length: float) -> int:
    return max(1, round(length * OVERSAMPLING))


def tiles_under(points: Sequence[Point], margin: float = 0) -> tuple[int, ...]:
    """The numbers of the tiles that meet the box around `points`, grown by `margin` on each side."""
    xs, ys = zip(*points, strict=True)
    rows = range(max(int(min(ys) - margin), 0) // TILE_HEIGHT, int(max(ys) + margin) // TILE_HEIGHT + 1)
    columns = range(max(int(min(xs) - margin), 0) // TILE_WIDTH, int(max(xs) + margin) // TILE_WIDTH + 1)
    return tuple([row * ROW + column for row in rows for column in columns])


class Shape:
    """A call of an `ImageDraw` method that paints only in `tiles`. Shapes are compared by identity, which is quick."""

    __slots__ = ("arguments", "method", "tiles")

    def __init__(self, tiles: tuple[int, ...], method: Callable[..., None], *arguments: object) -> None:
        self.tiles, self.method, self.arguments = tiles, method, arguments


class _Place(NamedTuple):
    box: tuple[int, int, int, int]  # on the painter's sheet
    pixels: np.ndarray  # a view of the painter's frame


@functools.lru_cache(maxsize=KEPT_TILES)
def _kept(*_contents: object) -> list[np.ndarray]:
    """The pixels of the tile with these contents, in a list that is empty until it has been painted."""
    return []


class _Painter:
    """Paints pictures of one size, each over the last."""

    def __init__(self, width: int, height: int, background: str) -> None:
        self._background = background
        self._sheet = Image.new("RGB", (width * OVERSAMPLING, height * OVERSAMPLING))
        self._frame = np.empty((height, width, 3), np.uint8)
        self._contents: dict[int, list[Shape]] = {}
        self._places: dict[int, _Place] = {}
        right, bottom = self._sheet.size
        for y, x in itertools.product(range(0, bottom, TILE_HEIGHT), range(0, right, TILE_WIDTH)):
            box = x, y, min(x + TILE_WIDTH, right), min(y + TILE_HEIGHT, bottom)
            x0, y0, x1, y1 = (edge // OVERSAMPLING for edge in box)
            self._places[y // TILE_HEIGHT * ROW + x // TILE_WIDTH] = _Place(box, self._frame[y0:y1, x0:x1])

    def paint(self, shapes: Sequence[Shape]) -> np.ndarray:
        contents: dict[int, list[Shape]] = defaultdict(list)
        for shape in shapes:
            for tile in shape.tiles:
                contents[tile].append(shape)
        changed = [tile for tile in self._places if contents[tile] != self._contents.get(tile)]
        kept = {tile: _kept(self._places[tile].box, self._background, *contents[tile]) for tile in changed}
        new = [tile for tile in changed if not kept[tile]]

        # A shape also paints over tiles that are not new, but nothing reads those parts of the sheet.
        pen, needed = ImageDraw.Draw(self._sheet), {shape for tile in new for shape in contents[tile]}
        runs = list(self._runs(new))
        for _, box in runs:
            self._sheet.paste(self._background, box)
        for shape in filter(needed.__contains__, shapes):
            shape.method(pen, *shape.arguments)
        for tiles, box in runs:
            pixels = np.asarray(self._sheet.reduce(OVERSAMPLING, box))
            for tile, left in zip(tiles, itertools.count(0, width := TILE_WIDTH // OVERSAMPLING)):
                kept[tile].append(pixels[:, left : left + width].copy())

        for tile in changed:
            self._places[tile].pixels[:] = kept[tile][0]
        self._contents = contents
        return self._frame.copy()

    def _runs(self, tiles: list[int]) -> Iterator[tuple[list[int], tuple[int, int, int, int]]]:
        """Group neighbours in a row, and give each group's box. A call of Pillow costs more than a tile's pixels."""
        for _, numbered in itertools.groupby(enumerate(tiles), lambda pair: pair[1] - pair[0]):
            run = [tile for _, tile in numbered]
            yield run, (*self._places[run[0]].box[:2], *self._places[run[-1]].box[2:])


_idle: dict[tuple[int, int, str], _Painter] = {}


def paint(shapes: Sequence[Shape], width: int, height: int, background: str) -> np.ndarray:
    """Return a new RGB array of `shapes`, later ones on top. It does not depend on what was painted before."""
    key = width, height, background
    painter = _idle.pop(key, None) or _Painter(*key)  # taken out, so that no other thread uses it meanwhile
    pixels = painter.paint(shapes)
    _idle[key] = painter
    for oldest in list(_idle)[:-KEPT_PAINTERS]:
        _idle.pop(oldest, None)
    return pixels
