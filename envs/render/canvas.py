"""A canvas of smooth shapes and text, in the palette that all games share."""

import bisect
import functools
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from ..core import Variant, View
from . import shapes
from .font import line_width
from .tiles import OVERSAMPLING, Point, Shape, paint

PAPER, CARD, INK, FADED, RULE = "#f4efe4", "#fffdf7", "#2b2622", "#7d7466", "#cfc5b2"
RED, BLUE, GREEN, BRASS, TEAL = "#c0392b", "#2c6cb0", "#2f8a4c", "#b9821f", "#1f7f86"


@functools.lru_cache(maxsize=4096)
def width_of(text: str, size: float) -> float:
    """How wide `Canvas.text` draws one line."""
    return line_width(text, shapes.oversampled(size)) / OVERSAMPLING


@functools.lru_cache(maxsize=2048)
def shortened(text: str, width: float, size: float) -> str:
    """`text` if it fits `width`, and otherwise as much as does, with an ellipsis."""
    if width_of(text, size) <= width:
        return text
    cuts = [f"{text[:end].rstrip()}…" for end in range(len(text))]
    fitting = bisect.bisect(cuts, width, key=lambda cut: width_of(cut, size))
    return cuts[fitting - 1] if fitting else ""


def around(centre: Point, radius: float, turns: float) -> Point:
    """The point `turns` of a circle clockwise from straight above `centre`."""
    return centre[0] + radius * math.sin(turns * math.tau), centre[1] - radius * math.cos(turns * math.tau)


class Canvas:
    """A picture being drawn, in pixels from the top left. Nothing is painted until `pixels` or `image` is called."""

    def __init__(self, width: int, height: int) -> None:
        self._size = width, height
        self._shapes: list[Shape] = []
        self._targets: dict[str, tuple[float, ...]] = {}
        self._notes: list[tuple[str, tuple[float, ...]]] = []

    def box(
        self, x: float, y: float, width: float, height: float, fill: str | None, edge: str | None = None,
        radius: float = 4, line: float = 1,
    ) -> None:  # fmt: skip
        self._shapes += shapes.box(x, y, width, height, fill, edge, radius, line)

    def disc(self, at: Point, radius: float, fill: str | None, edge: str | None = None, line: float = 1) -> None:
        self._shapes.append(shapes.disc(at, radius, fill, edge, line))

    def polygon(self, points: Sequence[Point], fill: str) -> None:
        self._shapes.append(shapes.polygon(fill, *points))

    def line(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        self._shapes.append(shapes.line(colour, width, *points))

    def text(self, at: Point, text: str, size: float = 14, colour: str = INK, anchor: str = "lm") -> None:
        """Draw `text`. `anchor` is Pillow's: l, m or r for left, middle or right, then m for the vertical middle."""
        self._shapes.append(shapes.text(at, text, size, colour, anchor))

    def target(self, action: str, x: float, y: float, width: float, height: float) -> None:
        """In the browser, a click on this box plays `action` whenever that is legal."""
        self._targets[action] = (x, y, width, height)

    def note(self, text: str, *box: float) -> None:
        """The browser lists `text`, and shows it on a hover or a tap in the `box`, if any: x, y, width and height."""
        self._notes.append((text, box))

    def pixels(self) -> np.ndarray:
        """The picture as a new array: height by width by RGB."""
        return paint(self._shapes, *self._size, PAPER)

    def image(self) -> Image.Image:
        """The picture, with its notes and targets in `info`."""
        image = Image.fromarray(self.pixels())
        image.info["notes"] = [(text, tuple(map(round, box))) for text, box in self._notes]
        # Later targets lie on top, and a large one must not bury a small one.
        image.info["targets"] = dict(sorted(self._targets.items(), key=lambda target: -target[1][2] * target[1][3]))
        return image


def typed(text: str, side: int = 480) -> Canvas:
    """`text` on a grid of equal cells, as large as fits, for a game with no picture of its own."""
    lines, canvas = text.splitlines() or [""], Canvas(side, side)
    columns = max(map(len, lines))
    size = max(min(36, int(0.9 * side / max(0.62 * columns, 1.3 * len(lines)))), 4)
    left, top = (side - 0.62 * size * (columns - 1)) / 2, (side - 1.3 * size * (len(lines) - 1)) / 2
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            canvas.text((left + 0.62 * size * column, top + 1.3 * size * row), character, size, anchor="mm")
    return canvas


def _drawing_of(variant: Variant, view: View) -> Canvas | Image.Image:
    return variant.game.picture(view, variant) if variant.game.picture else typed(variant.text(view))


def picture_of(variant: Variant, view: View) -> Image.Image:
    """The game's own picture of `view`, or else its text."""
    drawing = _drawing_of(variant, view)
    return drawing.image() if isinstance(drawing, Canvas) else drawing


def pixels_of(variant: Variant, view: View) -> np.ndarray:
    """`picture_of` as an array."""
    drawing = _drawing_of(variant, view)
    return drawing.pixels() if isinstance(drawing, Canvas) else np.array(drawing)
