"""Thunderstone's table, with the Guardian's Lair and the Village's defences."""

from ....core import Variant, View
from ....render import CARD, FADED, INK, RED, Canvas, happened, upper_first
from ...display.drawing.dungeon import GUARDIAN_BOX, draw_damage
from ...display.drawing.pieces import MARGIN, TYPE, WIDTH, counters_width, draw_counters, draw_heading, write
from ...display.drawing.table import draw_guardian, lay_table
from ...display.drawing.village import draw_place, draw_visitors, place_box
from ..state import DEFEATS, LOCATIONS
from .text import errand, guardian_values, progress
from .wording import guardian_note, place_note


def picture(view: View, variant: Variant) -> Canvas:
    champions = view["champions"]
    places = [None if one["has_acted"] and one["place"] != "guardian" else one["place"] for one in champions]
    if view["totals"] and view["raiding"] != (view["place"] == "guardian"):
        places[view["turn_of"]] = None  # it has gone on to the Wilderness, from the Village or an empty Lair
    facts = [upper_first(errand(one)) for one in champions]
    table = lay_table(view, variant, facts, places, progress(view, variant))
    _draw_lair(table.dungeon, view, variant, [seat for seat, place in enumerate(places) if place == "guardian"])
    _draw_defences(table.village, view, variant, places)
    return table.sheet


def _draw_lair(canvas: Canvas, view: View, variant: Variant, party: list[int]) -> None:
    guardian, box = view["guardian"], GUARDIAN_BOX
    heading = f"Guardian: {guardian['defeats']} of {DEFEATS} defeats"
    y = draw_guardian(canvas, view, heading, list(guardian_values(view, variant).items()), guardian_note(variant))
    draw_damage(canvas, box.right - 4, box.y + 38, guardian["chits"])
    dice = f"{view['dice_each']} {'die' if view['dice_each'] == 1 else 'dice'} a round"
    gone = "Has fallen" if guardian["defeats"] == DEFEATS else "Has fled for this round"
    words = gone if guardian["fled"] else f"Everyone rolls {dice}"
    write(canvas, box._replace(width=box.width - 11 * len(party)), y, words, FADED)
    draw_visitors(canvas, box, party)


def _draw_defences(canvas: Canvas, view: View, variant: Variant, places: list[str | None]) -> None:
    draw_heading(canvas, "Village")
    legend = [("walls", "Walls"), ("barricades", f"Barricades ({view['barricades_left']} left)")]
    legend.append(("physical", "Attacks coming"))
    left = WIDTH - MARGIN - counters_width(legend) - 4
    canvas.box(left, 3, WIDTH - MARGIN - left, 16, CARD)
    draw_counters(canvas, left + 4, 11, legend, FADED)
    struck = {place for kind in ("strike", "build") for place, *_ in happened(view, kind)}
    for place, (name, there) in enumerate(view["village"].items()):
        box = place_box(place, LOCATIONS)
        draw_place(canvas, name, box, place_note(variant, name), place in struck, bool(there["walls"]))
        if not there["walls"]:
            canvas.text((box.x + box.width / 2, box.y + 30), "In ruins", TYPE, INK, "mm")
            continue
        draw_counters(
            canvas, box.x + 3, box.y + 24, [(kind, there[kind]) for kind in ("walls", "barricades") if there[kind]]
        )
        if there["attacks"]:
            draw_counters(canvas, box.x + 3, box.y + 37, [("physical", there["attacks"])], RED)
        if name == view["place"]:
            canvas.target("build-barricade", *box)
        draw_visitors(canvas, box, [seat for seat, chosen in enumerate(places) if chosen == name])
