"""Smooth shapes and text on a Pillow image, in the palette that all games share."""

import bisect
import functools
import math
from collections.abc import Sequence
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from ..core import Variant, View

Point = tuple[float, float]

PAPER, CARD, INK, FADED, RULE = "#f4efe4", "#fffdf7", "#2b2622", "#7d7466", "#cfc5b2"
RED, BLUE, GREEN, BRASS, TEAL = "#c0392b", "#2c6cb0", "#2f8a4c", "#b9821f", "#1f7f86"

_OVERSAMPLING = 2  # Pillow does not smooth edges, so draw large and shrink


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@functools.lru_cache(maxsize=2048)
def _lettering(text: str, size: int, anchor: str) -> tuple[Image.Image, int, int]:
    """`text` as a mask, with its offset. Cached, since text is most of a picture's cost and most of it repeats."""
    how: dict[str, Any] = {"font": _font(size), "anchor": anchor, "spacing": 1, "align": "center"}
    left, top, right, bottom = map(round, ImageDraw.Draw(Image.new("L", (1, 1))).textbbox((0, 0), text, **how))
    stencil = Image.new("L", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(stencil).text((-left, -top), text, 255, **how)
    return stencil, left, top


@functools.lru_cache(maxsize=4096)
def width_of(text: str, size: float) -> float:
    """How wide `Canvas.text` draws one line."""
    return _font(max(1, round(size * _OVERSAMPLING))).getlength(text) / _OVERSAMPLING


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
    """A picture being drawn, in pixels from the top left. Call `image` when it is finished."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * _OVERSAMPLING, height * _OVERSAMPLING), PAPER)
        self._pen = ImageDraw.Draw(self._image)
        self._targets: dict[str, tuple[float, ...]] = {}
        self._notes: list[tuple[str, tuple[float, ...]]] = []

    def box(
        self, x: float, y: float, width: float, height: float, fill: str | None, edge: str | None = None,
        radius: float = 4, line: float = 1,
    ) -> None:  # fmt: skip
        corners = self._scale([(x, y), (x + width, y + height)])
        self._pen.rounded_rectangle(corners, self._length(radius), fill, edge, self._length(line))

    def disc(self, at: Point, radius: float, fill: str | None, edge: str | None = None, line: float = 1) -> None:
        corners = self._scale([(at[0] - radius, at[1] - radius), (at[0] + radius, at[1] + radius)])
        self._pen.ellipse(corners, fill, edge, self._length(line))

    def polygon(self, points: Sequence[Point], fill: str) -> None:
        self._pen.polygon(self._scale(points), fill)

    def line(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        self._pen.line(self._scale(points), colour, self._length(width))

    def text(self, at: Point, text: str, size: float = 14, colour: str = INK, anchor: str = "lm") -> None:
        """Draw `text`. `anchor` is Pillow's: l, m or r for left, middle or right, then m for the vertical middle."""
        stencil, left, top = _lettering(text, self._length(size), anchor)
        self._pen.bitmap((round(at[0] * _OVERSAMPLING) + left, round(at[1] * _OVERSAMPLING) + top), stencil, colour)

    def target(self, action: str, x: float, y: float, width: float, height: float) -> None:
        """In the browser, a click on this box plays `action` whenever that is legal."""
        self._targets[action] = (x, y, width, height)

    def note(self, text: str, *box: float) -> None:
        """The browser lists `text`, and shows it on a hover or a tap in the `box`, if any: x, y, width and height."""
        self._notes.append((text, tuple(map(round, box))))

    def image(self) -> Image.Image:
        image = self._image.reduce(_OVERSAMPLING)
        image.info["notes"] = self._notes
        # Later targets lie on top, and a large one must not bury a small one.
        image.info["targets"] = dict(sorted(self._targets.items(), key=lambda target: -target[1][2] * target[1][3]))
        return image

    @staticmethod
    def _scale(points: Sequence[Point]) -> list[Point]:
        return [(x * _OVERSAMPLING, y * _OVERSAMPLING) for x, y in points]

    @staticmethod
    def _length(length: float) -> int:
        return max(1, round(length * _OVERSAMPLING))


def typed(text: str, side: int = 480) -> Image.Image:
    """`text` on a grid of equal cells, as large as fits, for a game with no picture of its own."""
    lines, canvas = text.splitlines() or [""], Canvas(side, side)
    columns = max(map(len, lines))
    size = max(min(36, int(0.9 * side / max(0.62 * columns, 1.3 * len(lines)))), 4)
    left, top = (side - 0.62 * size * (columns - 1)) / 2, (side - 1.3 * size * (len(lines) - 1)) / 2
    for row, line in enumerate(lines):
        for column, character in enumerate(line):
            canvas.text((left + 0.62 * size * column, top + 1.3 * size * row), character, size, anchor="mm")
    return canvas.image()


def picture_of(variant: Variant, view: View) -> Image.Image:
    """The game's own picture of `view`, or else its text."""
    return variant.game.picture(view, variant) if variant.game.picture else typed(variant.text(view))
