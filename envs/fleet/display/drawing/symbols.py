"""The colours and shapes that stand for sides, units and sites."""

import functools
from collections.abc import Sequence

from ....core import View
from ....render import BLUE, BRASS, CARD, FADED, GREEN, INK, RED, RULE, Canvas, Point, around

SIDE_COLOURS = (BLUE, RED, GREEN, "#c77700", "#55504a")  # the last is the strangers'
RIFT, SEQUENCE, HAZARD, HIGHLIGHT = "#6f42a8", "#c2379a", "#e2b93b", "#ffe066"
STAR_COLOURS = {"pulsar": "#7fd0e6", "giant": "#f7b955"}
POOL_COLOURS = {"hp": "#4f9d55", "armor": "#6f7680", "shields": "#4db3dc"}
# Corners about a centre, for a unit of size 1.
HULLS = {
    "skein": ((0, -1.05), (0.95, 0.6), (-0.95, 0.6)),
    "dreadnought": ((0, -0.95), (0.8, -0.35), (0.8, 0.6), (-0.8, 0.6), (-0.8, -0.35)),
    "colossus": (
        (-1, -0.85), (-0.5, -0.5), (0, -1.1), (0.5, -0.5), (1, -0.85), (1, 0.6), (-1, 0.6),
    ),
    "structure": ((-0.7, -0.7), (0.7, -0.7), (0.7, 0.6), (-0.7, 0.6)),
}  # fmt: skip


@functools.cache
def mixed(colour: str, base: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(base[1:]), strict=True)
    return "#" + bytes(round(share * top + (1 - share) * under) for top, under in pairs).hex()


def outline(canvas: Canvas, points: Sequence[Point], colour: str, width: float) -> None:
    canvas.line([*points, *points[:2]], colour, width)


def shape_of(unit: View) -> str:
    return "structure" if "structure" in unit["tags"] else unit["hull"]


def draw_hull(canvas: Canvas, at: Point, size: float, shape: str, colour: str) -> None:
    canvas.polygon([(at[0] + x * size, at[1] + y * size) for x, y in HULLS[shape]], colour)


def draw_vitae(canvas: Canvas, unit: View, x: float, y: float, width: float, height: float) -> None:
    """Draw a bar of HP, Armor and Shields, which shrinks from the right."""
    scale = width / max(unit["full_vitae"], unit["vitae"], 1)
    for pool, colour in (("full_vitae", RULE), *POOL_COLOURS.items()):
        if length := unit[pool] * scale:
            canvas.polygon([(x, y), (x + length, y), (x + length, y + height), (x, y + height)], colour)
        if pool in POOL_COLOURS:
            x += length


def draw_wreck(canvas: Canvas, at: Point, size: float) -> None:
    for turns in (0.125, 0.375):
        canvas.line([around(at, size, turns), around(at, size, turns + 0.5)], FADED, size * 0.4)


def _spikes(at: Point, outer: float, inner: float, count: int) -> list[Point]:
    return [around(at, inner if corner % 2 else outer, corner / (2 * count)) for corner in range(2 * count)]


def draw_site(canvas: Canvas, at: Point, size: float, kind: str, extent: int = 1, aspect: str | None = None) -> str:
    """Draw a site's symbol, and return a colour for text that can be read on it."""
    if kind == "star":
        canvas.polygon(_spikes(at, size, 0.62 * size, 8), STAR_COLOURS[aspect or "giant"])
    elif kind == "rhexis":  # a ring for each hex of its extent
        for ring in range(extent - 1, -1, -1):
            radius = size * (0.7 + 0.2 * ring)
            canvas.disc(at, radius, mixed(RIFT, CARD, 1 / (1 + 0.9 * ring)), CARD if extent > 1 else None)
    elif kind == "objective":
        canvas.disc(at, size, CARD, INK, size * 0.1)
        canvas.disc(at, size * 0.74, INK)
    elif kind == "foundry":
        teeth = [around(at, size * (0.92 if corner % 4 < 2 else 0.7), (corner - 0.5) / 32) for corner in range(32)]
        canvas.polygon(teeth, "#7b6a58")
    elif kind == "clue":
        canvas.polygon([around(at, size, corner / 4) for corner in range(4)], BRASS)
    else:
        canvas.disc(at, size * 0.85, "#5f8f86")
    return INK if kind == "star" else CARD
