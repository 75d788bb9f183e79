"""Text as a mask. It is put together from cached glyphs, since FreeType would render each glyph anew every time."""

import functools
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from .tiles import OVERSAMPLING, oversampled


class _Glyph(NamedTuple):
    mask: Image.Image
    left: int
    top: int  # from the line's middle
    advance: int  # the font has no kerning


@functools.lru_cache(maxsize=128)
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@functools.lru_cache(maxsize=4096)
def _glyph(character: str, size: int) -> _Glyph:
    font = _font(size)
    left, top, right, bottom = map(round, font.getbbox(character, anchor="lm"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), character, 255, font, "lm")
    return _Glyph(mask, left, top, round(font.getlength(character)))


def line_width(line: str, size: int) -> int:
    return sum(_glyph(character, size).advance for character in line)


@functools.lru_cache(maxsize=4096)
def width_of(text: str, size: float) -> float:
    """How wide `Canvas.text` draws one line."""
    return line_width(text, oversampled(size)) / OVERSAMPLING


@functools.lru_cache(maxsize=2048)
def text_mask(text: str, size: int, anchor: str) -> tuple[Image.Image, int, int]:
    """Return `text` as a mask, and the offset of the mask's top left corner from the anchor."""
    lines, placed = text.split("\n"), []
    spacing = round(_font(size).getbbox("A")[3]) + 1 if len(lines) > 1 else 0
    for row, line in enumerate(lines):
        x = -line_width(line, size) * "lmr".index(anchor[0]) // 2
        y = spacing * (2 * row + 1 - len(lines)) // 2
        for character in line:
            mask, left, top, advance = _glyph(character, size)
            placed.append((x + left, y + top, x + left + mask.width, y + top + mask.height, mask))
            x += advance
    if not placed:
        return Image.new("L", (1, 1)), 0, 0
    lefts, tops, rights, bottoms, _ = zip(*placed, strict=True)
    left, top = min(lefts), min(tops)
    whole = Image.new("L", (max(rights) - left, max(bottoms) - top))
    pen = ImageDraw.Draw(whole)
    for x, y, _, _, mask in placed:
        pen.bitmap((x - left, y - top), mask, 255)
    return whole, left, top
