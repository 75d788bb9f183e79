"""A view's picture as an image, an array, SVG parts or notes, whatever the game draws it with."""

import numpy as np
from PIL import Image

from ..core import NAMES, Variant, View, named
from . import svg
from .canvas import Canvas, Part


def _text_picture(text: str, side: int = 480) -> Canvas:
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
    return variant.game.picture(view, variant) if variant.game.picture else _text_picture(variant.text(view))


def pixels_of(variant: Variant, view: View) -> np.ndarray:
    """The game's own picture of `view`, or else its text, as a new array."""
    drawing = _drawing_of(variant, view)
    return drawing.pixels() if isinstance(drawing, Canvas) else np.array(drawing)


def picture_of(variant: Variant, view: View) -> Image.Image:
    """`pixels_of` as an image."""
    drawing = _drawing_of(variant, view)
    return Image.fromarray(drawing.pixels()) if isinstance(drawing, Canvas) else drawing


def parts_of(variant: Variant, view: View) -> list[Part]:
    """`pixels_of` as SVG parts. A Pillow image is one part, which holds a PNG."""
    drawing, names = _drawing_of(variant, view), view.get(NAMES, ())
    if not isinstance(drawing, Canvas):
        return [Part("Board", "board", *drawing.size, svg.document(*drawing.size, [svg.image(drawing)]), [], [], None)]
    return [
        part._replace(name=named(part.name, names), notes=[(named(text, names), box) for text, box in part.notes])
        for part in drawing.parts()
    ]


def notes_of(variant: Variant, view: View) -> list[str]:
    """What each card, unit or place in `view` does: the notes of its picture, each once. No canvas is painted."""
    drawing = variant.game.picture and variant.game.picture(view, variant)
    return [named(note, view.get(NAMES, ())) for note in drawing.notes()] if isinstance(drawing, Canvas) else []
