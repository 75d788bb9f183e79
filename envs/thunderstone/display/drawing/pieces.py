"""What every part of the table is drawn with: icons, counters, labels, tiles and card faces."""

import functools
import string
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ....core import Variant
from ....render import (
    BLUE,
    BRASS,
    CARD,
    FADED,
    GREEN,
    INK,
    MARK,
    RED,
    TEAL,
    Canvas,
    Point,
    around,
    shortened,
    star,
    upper_first,
    width_of,
    wrapped,
)
from ..card_text import card_list, gists, title
from ..notes import card_note

WIDTH, MARGIN, GAP = 370, 4, 4  # a part fits a phone at full size
TYPE, LINE = 11, 12.5  # the smallest type, and its spacing
CHALK = "#e9f1ea"  # on the cloth
SEAT_COLOURS = (BLUE, RED, GREEN, BRASS)
PURPLE, STEEL, GOLD, STONE = "#7447b0", "#5b6b7a", "#d9a21b", "#4a423b"
FLAME, BLOOD, WOOD = "#ee7d11", "#7d1414", "#9a6330"
BANDS = {"hero": "#c9dcf3", "weapon": "#f3cfc2", "spell": "#ddd0f0", "item": "#f3e1a9", "wound": "#d5d0c6"}


def _mirrored(*right_half: Point) -> list[Point]:
    return [*right_half, *((-x, y) for x, y in reversed(right_half))]


_BLADE = _mirrored((0, -7.5), (1.8, -5), (1.8, 2), (4.2, 2), (4.2, 4), (1.1, 4), (1.1, 7.5))
_SUN = star((0, 0), 6, 3.2, 8)
_SHIELD, _GEM = _mirrored((4.5, -5), (4.5, 1), (0, 5.5)), _mirrored((2.5, -4.5), (5.5, -1), (0, 5.5))
ICONS: dict[str, tuple[str, list[Point]]] = {
    "physical": (RED, [(0.7 * (x - y), 0.7 * (x + y)) for x, y in _BLADE]),
    "magic": (PURPLE, star((0, 0), 6, 2.2, 4)),
    "gold": (GOLD, [around((0, 0), 5, corner / 12) for corner in range(12)]),
    "light": (FLAME, _SUN),
    "skill": (BLUE, _mirrored((0, -5.5), (5, 0), (2, 0), (2, 5))),
    "skill_needed": (STEEL, _mirrored((1.5, -5), (1.5, -2), (3.5, -2), (5.5, 5))),
    "vp": (TEAL, _GEM),
    "xp": (TEAL, _GEM),
    "health": (RED, _mirrored((0, -2.5), (2, -5), (4.5, -4.5), (5.5, -2), (4.5, 1), (0, 5.5))),
    "armor": (STEEL, _SHIELD),
    "magic_resistance": (PURPLE, _SHIELD),
    "damage": (BLOOD, _mirrored((0, -6), (4, 1), (3.5, 4), (0, 5.5))),
    "rations": (WOOD, _mirrored((3, -4), (5.5, -1), (5.5, 4))),
    "lanterns": (FLAME, _SUN),
    "potions": (GREEN, _mirrored((1.5, -5.5), (1.5, -2), (5, 5))),
    "walls": (STEEL, _mirrored((1.2, -4.5), (1.2, -2), (3, -2), (3, -4.5), (5.5, -4.5), (5.5, 5))),
    "barricades": (WOOD, _mirrored((0, -5.5), (1.8, -2), (3.7, -5.5), (5.5, -2), (5.5, 5))),
}
FACE_VALUES = ("physical", "magic", "gold", "light", "skill", "skill_needed", "vp")


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height


class Label(NamedTuple):
    words: str
    fill: str
    note: str
    action: str = ""


def grid(top: float, height: float, columns: int, place: int) -> Box:
    """One of the equal cells that fill a part's width, row by row from `top`."""
    width = (WIDTH - 2 * MARGIN + GAP) / columns
    return Box(MARGIN + place % columns * width, top + place // columns * (height + GAP), width - GAP, height)


def write(
    canvas: Canvas, box: Box, y: float, words: str, colour: str = INK, bold: bool = False, lines: int | None = None
) -> float:
    """Write `words` from `y` down, in at most `lines` lines or as many as fit `box`. Return the next line's y."""
    most = int((box.bottom - y + 6) // LINE) if lines is None else lines
    fitting = wrapped(words, box.width - 8, TYPE, most) if most > 0 else ()
    return canvas.paragraph((box.x + 4, y), fitting, LINE, TYPE, colour, bold=bold)


@functools.lru_cache(maxsize=2048)
def _icon_at(name: str, x: float, y: float) -> tuple[Point, ...]:
    return tuple((x + dx, y + dy) for dx, dy in ICONS[name][1])


def counters_width(counters: Iterable[tuple[str, object]]) -> float:
    return sum(width_of(str(words), TYPE) + 18 for _, words in counters)


def draw_counters(
    canvas: Canvas, x: float, y: float, counters: Iterable[tuple[str, object]], colour: str = INK
) -> None:
    """A row of icons, each followed by its number or its words."""
    for icon, words in counters:
        canvas.polygon(_icon_at(icon, x + 6, y), ICONS[icon][0])
        canvas.text((x + 13, y), str(words), TYPE, colour, bold=isinstance(words, int))
        x += counters_width([(icon, words)])


def draw_legend(canvas: Canvas, meanings: Mapping[str, str]) -> None:
    canvas.box(MARGIN, canvas.height - 19, WIDTH - 2 * MARGIN, 16, CARD)
    draw_counters(canvas, (WIDTH - counters_width(meanings.items())) / 2, canvas.height - 11, meanings.items(), FADED)


def draw_heading(canvas: Canvas, heading: str, facts: str = "") -> None:
    canvas.text((MARGIN + 2, 12), heading, 13, CHALK, bold=True)
    room = WIDTH - 2 * MARGIN - width_of(heading, 13) - 12
    canvas.text((WIDTH - MARGIN - 2, 12), shortened(facts, room, TYPE), TYPE, CHALK, "rm")


def draw_tile(canvas: Canvas, box: Box, band: str, depth: float, marked: bool = False, fill: str = CARD) -> None:
    """A card or a tile, with a band of colour across its top. It is `marked` if the last move changed it."""
    if marked:
        canvas.box(box.x - 2, box.y - 2, box.width + 4, box.height + 4, MARK, radius=6)
    canvas.box(*box, fill)
    canvas.box(box.x, box.y, box.width, depth, band)
    canvas.box(box.x, box.y + depth - 4, box.width, 4, band, radius=0)


def draw_figure(canvas: Canvas, seat: int, x: float, y: float) -> None:
    canvas.disc((x, y), 9, SEAT_COLOURS[seat], CARD, 1.5)
    canvas.text((x, y), string.ascii_uppercase[seat], TYPE, CARD, "mm", bold=True)


def draw_labels(canvas: Canvas, box: Box, labels: Sequence[Label]) -> float:
    """Set `labels` in rows. Those that do not fit `box` share a last one. Return the y below the last row."""
    x, y = box.x, box.y
    for place, label in enumerate(labels):
        words = shortened(label.words, box.width / 2, TYPE)
        width = width_of(words, TYPE) + 8
        if x + width > box.right and y + 32 <= box.bottom:
            x, y = box.x, y + 17
        is_cut = y + 32 > box.bottom and x + width > box.right - 50 * (place < len(labels) - 1)
        if is_cut:
            rest = ", ".join(one.words for one in labels[place:])
            words, width, label = f"{len(labels) - place} more", 46, Label("", BANDS["wound"], f"Also: {rest}.")
        canvas.box(x, y, width, 15, label.fill)
        canvas.text((x + 4, y + 7.5), words, TYPE)
        canvas.note(label.note, x, y, width, 15)
        if label.action:
            canvas.target(label.action, x, y, width, 15)
        if is_cut:
            break
        x += width + 3
    return y + 17 * bool(labels)


@functools.lru_cache(maxsize=512)
def band_of(variant: Variant, card: str) -> str:
    index = variant.components.index
    return next(
        (band for word, band in BANDS.items() if word in index.keywords[index.kinds[card]].split()), BANDS["item"]
    )


def card_labels(variant: Variant, cards: Mapping[str, int]) -> list[Label]:
    return [
        Label(card_list({card: copies}), band_of(variant, card), card_note(variant, card))
        for card, copies in cards.items()
    ]


@functools.lru_cache(maxsize=512)
def gist_of(variant: Variant, card: str) -> str:
    index = variant.components.index
    return next(map(upper_first, gists(index.faces[index.kinds[card]].abilities)), "")


def draw_face(
    canvas: Canvas, variant: Variant, card: str, box: Box, marked: bool, now: Iterable[tuple[str, int]] = ()
) -> float:
    """A card's name and values, with those of `now` in place of the printed ones. Return the y of the next line."""
    index, name_lines = variant.components.index, 1 + (box.height > 60)
    face, depth = index.faces[index.kinds[card]], 3 + LINE * name_lines
    draw_tile(canvas, box, band_of(variant, card), depth, marked)
    canvas.note(card_note(variant, card), *box)
    name = title(card) if name_lines > 1 else title(card).replace("Thunderstone ", "T. ")
    write(canvas, box, box.y + 8, name, bold=True, lines=name_lines)
    values = {value: getattr(face, value) for value in FACE_VALUES} | dict(now)
    counters, y = [counter for counter in values.items() if counter[1]], box.y + depth + 8
    for first in range(0, min(len(counters), 3 * name_lines), 3):
        draw_counters(canvas, box.x + 3, y, counters[first : first + 3])
        y += 13
    return y
