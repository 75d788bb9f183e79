"""The Village: its places, and the cards for sale."""

from collections.abc import Sequence

from ....core import Variant, View
from ....render import CARD, FADED, FELT, GREEN, INK, PAPER, Canvas, happened
from ...actions import ACTION_NAMES, PICK
from ..card_text import title
from ..wording import ACQUIRING
from .pieces import CHALK, GAP, STONE, TYPE, Box, draw_face, draw_figure, draw_legend, draw_tile, gist_of, grid, write

TOP, PLACE, CARD_HEIGHT = 23, 44, 82
LEGEND = {"physical": "Attack", "magic": "magic", "skill": "Skill", "skill_needed": "Skill needed", "vp": "VP"}


def draw_stacks(canvas: Canvas, view: View, variant: Variant) -> None:
    draw_legend(canvas, LEGEND)
    index, gained = variant.components.index, {kind: seat for seat, kind, *_ in happened(view, "gain")}
    for place, stack in enumerate(view["stacks"]):
        box = grid(TOP + PLACE + GAP, CARD_HEIGHT, 4, place)
        if stack is None:
            canvas.box(*box, FELT, CHALK)
            continue
        kind = index.kinds[stack["card"]]
        y = draw_face(canvas, variant, stack["card"], box, kind in gained)
        write(canvas, box, y, gist_of(variant, stack["card"]), FADED, lines=int(y < box.bottom - 20))
        canvas.text((box.x + 4, box.bottom - 9), f"{stack['left']} left", TYPE, FADED)
        shopping = view["question"] and view["question"]["asks"] in ("buy", "shop")
        affordable = shopping and stack["cost"] <= view["totals"]["gold"]
        canvas.box(box.right - 47, box.bottom - 17, 45, 15, GREEN if affordable else STONE)
        canvas.text((box.right - 24.5, box.bottom - 9.5), f"Cost {stack['cost']}", TYPE, CARD, "mm")
        if kind in gained:
            draw_figure(canvas, gained[kind], box.right - 9, box.bottom - 27)
        if view["question"] and view["question"]["asks"] in ACQUIRING:
            canvas.target(ACTION_NAMES[PICK[kind]], *box)


def draw_place(canvas: Canvas, name: str, box: Box, note: str, marked: bool, stands: bool = True) -> None:
    draw_tile(canvas, box, "#d9cdb4" if stands else "#a9a196", 16, marked, CARD if stands else PAPER)
    words = title(name) if box.width > 85 else title(name).split()[0].rstrip("'")
    canvas.text((box.x + box.width / 2, box.y + 8), words, TYPE, INK, "mm", bold=True)
    canvas.note(note, *box)
    canvas.target(name, *box)


def draw_visitors(canvas: Canvas, box: Box, seats: Sequence[int]) -> None:
    for place, seat in enumerate(seats):
        draw_figure(canvas, seat, box.right - 8 - 11 * place, box.bottom - 7)


def place_box(place: int, places: int) -> Box:
    return grid(TOP, PLACE, places, place)
