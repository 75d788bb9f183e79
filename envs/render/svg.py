"""`Canvas` calls as SVG elements. Every string is escaped, so a user's text stays text."""

import base64
import functools
import html
import io
from collections.abc import Iterable

from PIL import Image

from .font import width_of
from .tiles import Point

FONTS = "Aileron, 'Helvetica Neue', Helvetica, Arial, 'Liberation Sans', sans-serif"
ANCHORS = {"l": "start", "m": "middle", "r": "end"}
BASELINE, LINE_HEIGHT = 0.37, 1.0  # in type sizes: below a line's middle, and between lines

_cached = functools.lru_cache(maxsize=4096)


def _escaped(value: object) -> str:
    if not isinstance(value, str):
        return f"{value:.6g}"
    return html.escape("".join(character if character.isprintable() else " " for character in value))


def _tag(name: str, **attributes: object) -> str:
    given = {key.strip("_").replace("_", "-"): value for key, value in attributes.items() if value is not None}
    return f"<{name} " + " ".join(f'{key}="{_escaped(value)}"' for key, value in given.items()) + ">"


def _element(name: str, content: str = "", **attributes: object) -> str:
    return f"{_tag(name, **attributes)}{_escaped(content)}</{name}>"


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def document(width: int, height: int, elements: Iterable[str]) -> str:
    root = _tag("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}", font_family=FONTS)
    return f"{root}{''.join(elements)}</svg>"


@_cached
def box(
    x: float, y: float, width: float, height: float, fill: str | None, edge: str | None, radius: float, line: float
) -> str:
    inset = line / 2 if edge else 0  # Pillow draws an edge inside the shape
    width, height = max(width - 2 * inset, 0), max(height - 2 * inset, 0)
    radius = min(max(radius - inset, 0), width / 2, height / 2)
    return _element("rect", x=x + inset, y=y + inset, width=width, height=height, rx=radius, **_paint(fill, edge, line))


@_cached
def disc(at: Point, radius: float, fill: str | None, edge: str | None, line: float) -> str:
    return _element("circle", cx=at[0], cy=at[1], r=max(radius - line / 2 * bool(edge), 0), **_paint(fill, edge, line))


def _paint(fill: str | None, edge: str | None, line: float) -> dict:
    return {"fill": fill or "none", "stroke": edge, "stroke_width": line if edge else None}


@_cached
def polygon(fill: str, *points: Point) -> str:
    return _element("polygon", points=_points(points), fill=fill)


@_cached
def line(colour: str, width: float, *points: Point) -> str:
    return _element("polyline", points=_points(points), stroke_linejoin="round", **_paint(None, colour, width))


@_cached
def text(at: Point, words: str, size: float, colour: str, anchor: str, bold: bool) -> str:
    """Each line is held to the width that the drawing measured, whichever font the browser has."""
    lines = [" ".join(line.split()) for line in words.split("\n")]
    return "".join(
        _element(
            "text", line, x=at[0], y=at[1] + size * (BASELINE + LINE_HEIGHT * (row - (len(lines) - 1) / 2)),
            font_size=size, font_weight=600 if bold else None, fill=colour, text_anchor=ANCHORS[anchor[0]],
            textLength=width_of(line, size) if len(line) > 3 and line.removesuffix("…").isascii() else None,
            lengthAdjust="spacingAndGlyphs",
        )
        for row, line in enumerate(lines)
        if line
    )  # fmt: skip


def arriving(dx: float, dy: float) -> str:
    return _tag("g", class_="arriving", data_dx=dx, data_dy=dy)


def arrived() -> str:
    return "</g>"


def image(picture: Image.Image) -> str:
    picture.save(content := io.BytesIO(), "PNG", compress_level=1)
    address = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
    return f'<image width="{picture.width}" height="{picture.height}" href="{address}"></image>'
