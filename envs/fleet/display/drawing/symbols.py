"""The colours and shapes that stand for sides, units and sites, and the frame of a panel."""

import functools
from collections.abc import Sequence

from ....core import View
from ....render import BRASS, CARD, INK, PART_WIDTH, RULE, Canvas, Point, around, shortened, star, width_of

SIDE_COLOURS = ("#2f74c8", "#cf4136", "#2b8f4f", "#c2740a", "#6b7383")  # the last is the strangers'
VOID, SPACE, STARLIGHT = "#111829", "#212c47", "#9fb0d4"
RIFT, SEQUENCE, HAZARD, GOLD, HARM = "#8250c8", "#d23fa6", "#e2b93b", "#ffd84d", "#ff6a3d"
STAR_COLOURS = {"pulsar": "#8fdcf0", "giant": "#f7b955"}
POOL_COLOURS = {"hp": "#4fb25a", "armor": "#8b93a1", "shields": "#4db3dc"}
PANEL, HEADING, PADDING = PART_WIDTH, 24, 8  # a panel's width, its heading's height, and its margin
# Corners about a centre, for a unit of size 1.
HULLS = {
    "skein": ((0, -1.05), (0.5, -0.3), (0.95, 0.62), (0, 0.5), (-0.95, 0.62), (-0.5, -0.3)),
    "dreadnought": (
        (0, -1.05), (0.42, -0.62), (0.62, -0.62), (0.92, -0.1), (0.92, 0.62),
        (-0.92, 0.62), (-0.92, -0.1), (-0.62, -0.62), (-0.42, -0.62),
    ),
    "colossus": (
        (0, -1.2), (0.38, -0.62), (0.62, -0.62), (0.85, -1.0), (1.05, -0.45), (1.05, 0.62),
        (-1.05, 0.62), (-1.05, -0.45), (-0.85, -1.0), (-0.62, -0.62), (-0.38, -0.62),
    ),
    "structure": ((-0.5, -0.8), (0.5, -0.8), (0.85, -0.45), (0.85, 0.62), (-0.85, 0.62), (-0.85, -0.45)),
}  # fmt: skip


@functools.cache
def mixed(colour: str, base: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(base[1:]), strict=True)
    return "#" + bytes(round(share * top + (1 - share) * under) for top, under in pairs).hex()


def outline(canvas: Canvas, points: Sequence[Point], colour: str, width: float) -> None:
    canvas.line([*points, *points[:2]], colour, width)


def shape_of(unit: View) -> str:
    return "structure" if "structure" in unit["tags"] else unit["hull"]


def draw_hull(canvas: Canvas, at: Point, size: float, shape: str, fill: str, edge: str | None = None) -> None:
    corners = [(at[0] + x * size, at[1] + y * size) for x, y in HULLS[shape]]
    canvas.polygon(corners, fill)
    if edge:
        outline(canvas, corners, edge, max(size / 16, 1))


def draw_counter(canvas: Canvas, unit: View, at: Point, size: float, type_size: float, fill: str) -> None:
    """Draw a ship with its id on it. A Command unit has a gold edge."""
    edge = GOLD if "command" in unit["tags"] else mixed(fill, CARD, 0.45)
    draw_hull(canvas, at, size, shape_of(unit), fill, edge)
    canvas.text((at[0], at[1] + 0.06 * size), unit["id"], type_size, CARD, "mm", bold=True)


def draw_vitae(canvas: Canvas, unit: View, x: float, y: float, width: float, height: float, empty: str = RULE) -> None:
    """Draw a bar of HP, Armor and Shields, which shrinks from the right."""
    scale = width / max(unit["full_vitae"], unit["vitae"], 1)
    for pool, colour in (("full_vitae", empty), *POOL_COLOURS.items()):
        if length := unit[pool] * scale:
            canvas.polygon([(x, y), (x + length, y), (x + length, y + height), (x, y + height)], colour)
        if pool in POOL_COLOURS:
            x += length


def draw_badge(canvas: Canvas, at: Point, words: str, size: float, fill: str, ink: str = CARD) -> None:
    height = 1.08 * size
    width = max(width_of(words, size) + 0.7 * size, 1.15 * height)
    canvas.box(at[0] - width / 2, at[1] - height / 2, width, height, fill, VOID, height / 2)
    canvas.text(at, words, size, ink, "mm", bold=True)


def draw_wreck(canvas: Canvas, at: Point, size: float) -> None:
    """Draw a hull that is broken in two."""
    port = ((-0.2, -0.9), (-0.05, -0.35), (-0.35, 0), (-0.15, 0.5), (-1, 0.6))
    starboard = ((0.3, -0.7), (1.05, 0.45), (0.2, 0.7), (0, 0.15), (0.3, -0.2))
    for half in (port, starboard):
        canvas.polygon([(at[0] + x * size, at[1] + y * size) for x, y in half], SIDE_COLOURS[-1])


def draw_site(canvas: Canvas, at: Point, size: float, kind: str, aspect: str | None = None) -> str:
    """Draw a site's symbol, and return a colour for text that can be read on it."""
    if kind == "star":
        canvas.polygon(star(at, size, 0.68 * size, 12), STAR_COLOURS[aspect or "giant"])
    elif kind == "rhexis":
        canvas.disc(at, size, mixed(RIFT, VOID, 0.55), mixed(RIFT, CARD, 0.7), size * 0.14)
    elif kind == "objective":
        canvas.disc(at, size, CARD, BRASS, size * 0.14)
    elif kind == "foundry":
        teeth = [around(at, size * (0.95 if corner % 4 < 2 else 0.74), (corner - 0.5) / 32) for corner in range(32)]
        canvas.polygon(teeth, "#8a7560")
    elif kind == "clue":
        canvas.polygon([around(at, 1.15 * size, corner / 4) for corner in range(4)], "#a8741a")
    else:
        canvas.disc(at, size * 0.95, "#4b8278")
    return INK if kind in ("star", "objective") else CARD


def draw_frame(canvas: Canvas, heading: str, colour: str, right: str = "") -> None:
    """Fill a part with a card that has a coloured heading."""
    width, middle = canvas.width, HEADING / 2
    canvas.box(0, 0, width, canvas.height, CARD, colour, 7)
    canvas.box(0, 0, width, HEADING, colour, radius=7)
    canvas.box(0, middle, width, middle, colour, radius=0)
    room = width - 3 * PADDING - width_of(right, 13)
    canvas.text((PADDING, middle), shortened(heading, room, 13), 13, CARD, bold=True)
    canvas.text((width - PADDING, middle), right, 13, CARD, "rm")
