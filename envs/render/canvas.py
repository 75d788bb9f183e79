"""A canvas of smooth shapes and text, in the palette that all games share."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import numpy as np

from . import shapes, svg
from .tiles import Point, paint

PAPER, CARD, INK, FADED, RULE = "#f4efe4", "#fffdf7", "#2b2622", "#7d7466", "#cfc5b2"
RED, BLUE, GREEN, BRASS, TEAL = "#c0392b", "#2c6cb0", "#2f8a4c", "#b9821f", "#1f7f86"
FELT, CHALK = "#2f5548", "#cfe0d6"  # a table's cloth, and faded text on it
MARK, MARKED = "#e8a013", "#fdeeb8"  # the edge and the fill of what has just changed
PART_WIDTH = 372  # the widest part that fits a phone at full size

Box = tuple[float, ...]  # x, y, width and height
Role = Literal["board", "own", "rival", "extra"]


class Target(NamedTuple):
    actions: tuple[str, ...]  # by name. It is offered if the first is legal, and they are played in turn
    box: Box
    words: str  # what several actions do together


class Part(NamedTuple):
    """One part of a picture, as a page takes it. Boxes are in the part's own pixels."""

    name: str
    role: Role
    width: int
    height: int
    svg: str
    targets: list[Target]  # later ones lie on top
    notes: list[tuple[str, Box]]  # the box is empty for a note about nothing in particular
    focus: Box | None  # what a narrow screen shows in place of the whole
    needed: bool = False  # by the present decision, so that a narrow screen shows it first


def around(centre: Point, radius: float, turns: float) -> Point:
    """The point `turns` of a circle clockwise from straight above `centre`."""
    return centre[0] + radius * math.sin(turns * math.tau), centre[1] - radius * math.cos(turns * math.tau)


def between(start: Point, end: Point, share: float) -> Point:
    """The point `share` of the way from `start` to `end`."""
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def star(centre: Point, outer: float, inner: float, points: int) -> list[Point]:
    """The corners of a star, which lie `outer` and `inner` from `centre` in turn."""
    return [around(centre, inner if corner % 2 else outer, corner / (2 * points)) for corner in range(2 * points)]


class Canvas:
    """A drawing for a game's `picture` to return. The browser shows it as SVG, and `rgb_array` as pixels.

    Positions are in pixels from the top left. A point is `(x, y)`, and a colour is a string such as `"#c0392b"`.

    Args:
        width: The width in pixels.
        height: The height in pixels.

    Example:
        >>> from clockwork_rl.envs.render import Canvas
        >>> sheet = Canvas(400, 100)
        >>> hand = sheet.part("Your hand", "own", 200, 0, 200, 100)
        >>> hand.box(10, 10, 50, 80, "#c0392b")
        >>> hand.target("play-red", 10, 10, 50, 80)
    """

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._name, self._origin, self._needed = "Board", (0, 0), False
        self._role: Role = "board"
        self._calls: list[tuple[str, tuple[Any, ...]]] = []  # each names a function of `svg`, and most of `shapes`
        self._targets: list[Target] = []
        self._notes: list[tuple[str, Box]] = []
        self._focus: Box | None = None
        self._parts: list[Canvas] = []

    def part(self, name: str, role: Role, x: int, y: int, width: int, height: int, needed: bool = False) -> "Canvas":
        """Add a part, which the browser places wherever it fits, and return it as a canvas with its own origin.

        If a picture has parts, the browser shows only them, and not what is drawn around them.

        Args:
            name: The part's title.
            role: `board`, `own`, `rival` or `extra`. It decides where the part is placed.
            x: The part's left edge in an `rgb_array` frame.
            y: Its top edge there.
            width: Its width. A phone has room for 372 pixels.
            height: Its height.
            needed: Whether the current decision needs it. A narrow screen shows such parts first.
        """
        self._parts.append(part := Canvas(width, height))
        part._name, part._role, part._origin, part._needed = name, role, (x, y), needed
        return part

    def box(
        self, x: float, y: float, width: float, height: float, fill: str | None, edge: str | None = None,
        radius: float = 4, line: float = 1,
    ) -> None:  # fmt: skip
        """Draw a rectangle with corners of `radius`. `fill` and `edge` are colours or None, and `line` is a width."""
        self._calls.append(("box", (x, y, width, height, fill, edge, radius, line)))

    def disc(self, at: Point, radius: float, fill: str | None, edge: str | None = None, line: float = 1) -> None:
        """Draw a circle around the point `at`. `fill` and `edge` are colours or None, and `line` is a width."""
        self._calls.append(("disc", (at, radius, fill, edge, line)))

    def polygon(self, points: Sequence[Point], fill: str) -> None:
        """Fill the polygon that has `points` as its corners."""
        self._calls.append(("polygon", (fill, *points)))

    def line(self, points: Sequence[Point], colour: str, width: float = 1) -> None:
        """Draw a line through `points`."""
        self._calls.append(("line", (colour, width, *points)))

    def arrow(self, points: Sequence[Point], colour: str = MARK, width: float = 3) -> None:
        """Draw a line through `points`, with an arrowhead at the last one."""
        *shaft, tip = points
        back = math.atan2(shaft[-1][0] - tip[0], tip[1] - shaft[-1][1]) / math.tau
        neck, barb = around(tip, 3 * width + 2, back), 1.5 * width + 1
        self.line([*shaft, neck], colour, width)
        self.polygon([tip, around(neck, barb, back - 0.25), around(neck, barb, back + 0.25)], colour)

    def text(
        self, at: Point, text: str, size: float = 14, colour: str = INK, anchor: str = "lm", bold: bool = False
    ) -> None:
        """Draw `text` at the point `at`. `anchor` is `lm`, `mm` or `rm`, for its left end, middle or right end."""
        self._calls.append(("text", (at, text, size, colour, anchor, bold)))

    def paragraph(
        self, at: Point, lines: Iterable[str], spacing: float, size: float = 14, colour: str = INK, anchor: str = "lm",
        bold: bool = False,
    ) -> float:  # fmt: skip
        """Draw `lines` as `text` does, each `spacing` below the last. Return the y of the next line."""
        x, y = at
        for line in lines:
            self.text((x, y), line, size, colour, anchor, bold)
            y += spacing
        return y

    @contextmanager
    def arriving(self, dx: float = 0, dy: float = 0, when: bool = True) -> Iterator[None]:
        """In a page, what is drawn within slides into place from `dx` and `dy` away, or else fades in, if `when`."""
        self._calls += [("arriving", (dx, dy))] if when else []
        yield
        self._calls += [("arrived", ())] if when else []

    def target(
        self, action: str | Sequence[str], x: float, y: float, width: float, height: float, words: str = ""
    ) -> None:
        """Make a click on this rectangle play `action` in the browser, whenever that is legal.

        `action` is an action's name, or a list of names to play in turn. `words` describes such a list.
        """
        self._targets.append(
            Target((action,) if isinstance(action, str) else tuple(action), (x, y, width, height), words)
        )

    def note(self, text: str, *box: float) -> None:
        """Add `text` to the browser's notes. With a `box` (x, y, width, height), it is also a tooltip there."""
        self._notes.append((text, box))

    def focus(self, x: float, y: float, width: float, height: float) -> None:
        """Choose the rectangle to show on a screen that is too narrow for the whole canvas."""
        width, height = min(width, self.width), min(height, self.height)
        self._focus = min(max(x, 0), self.width - width), min(max(y, 0), self.height - height), width, height

    def notes(self) -> list[str]:
        """Its notes and its parts', each once."""
        return list(dict.fromkeys(text for canvas in (self, *self._parts) for text, _ in canvas._notes))

    def parts(self) -> list[Part]:
        """Its parts as SVG, or itself as the only one."""
        return [canvas._as_part() for canvas in self._parts or [self]]

    def _as_part(self) -> Part:
        drawing = svg.document(self.width, self.height, (getattr(svg, name)(*call) for name, call in self._calls))
        # A large target must not bury a small one.
        targets = sorted(self._targets, key=lambda target: -target.box[2] * target.box[3])
        return Part(
            self._name, self._role, self.width, self.height, drawing, targets, self._notes, self._focus, self._needed
        )

    def pixels(self) -> np.ndarray:
        """The picture as a new array: height by width by RGB."""
        placed = [
            shape
            for canvas in (self, *self._parts)
            for call in canvas._calls
            for shape in shapes.placed(canvas._origin, call)
        ]
        return paint(placed, self.width, self.height, PAPER)
