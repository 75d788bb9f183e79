"""A battle's view as a picture: what is asked above, the map on the left, and the fleets on the right."""

from ....core import Variant, View
from ....render import CARD, FADED, INK, RULE, Canvas, shortened, width_of
from ...vocabulary import Hull
from .. import phrases
from ..naming import piece_in, title
from .hex_map import Chart
from .panels import draw_panels
from .symbols import HAZARD, HULLS, POOL_COLOURS, SEQUENCE, SIDE_COLOURS, draw_hull, draw_site, draw_wreck

WIDTH, HEIGHT, MARGIN = 1060, 720, 12
MAP_WIDTH, PANEL_X, MAP_TOP = 640, 664, 72
FEATURES = {"wreck": "wrecks", "hazard": "hazards", "sequence": "markers"}  # and where a view's map lists them
SWATCHES = {"hazard": HAZARD, "sequence": SEQUENCE, **POOL_COLOURS}


def picture(view: View, _variant: Variant) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT)
    draw_battle(canvas, view, "Fleet", phrases.headline(view), Chart)
    return canvas


def draw_battle(canvas: Canvas, view: View, name: str, headline: str, chart: type[Chart]) -> None:
    """Draw the heading, the map and the panels, from the top of the canvas down to HEIGHT."""
    _draw_heading(canvas, view, name, headline)
    chart(canvas, view, MARGIN, MAP_TOP + 4, MAP_WIDTH, HEIGHT - MAP_TOP - 66).draw()
    _draw_card(canvas, view, HEIGHT - 50)
    _draw_key(canvas, view, HEIGHT - 14)
    draw_panels(canvas, view, PANEL_X, MARGIN, WIDTH - PANEL_X - MARGIN, HEIGHT - 2 * MARGIN)


def _draw_heading(canvas: Canvas, view: View, name: str, headline: str) -> None:
    canvas.text((MARGIN, 22), name, 22)
    scores = any(site["value"] for site in view["sites"])
    hold = f". Sites take {phrases.counted(view['rounds_to_hold'], 'round')} to win" if scores else ""
    stage = shortened(phrases.progress(view) + hold, MAP_WIDTH - width_of(name, 22) - MARGIN, 14)
    canvas.text((MARGIN + MAP_WIDTH, 24), stage, 14, FADED, "rm")
    winners = view.get("winners") or []
    side, room = winners[0] if len(winners) == 1 else view["to_act"], MAP_WIDTH - 2 * MARGIN
    size = next((size for size in (15, 13) if width_of(headline, size) <= room), 11)
    canvas.box(MARGIN, 40, MAP_WIDTH, 26, CARD, RULE if side is None else SIDE_COLOURS[side], 5, 2)
    canvas.text((2 * MARGIN, 53), shortened(headline, room, size), size)


def _draw_card(canvas: Canvas, view: View, y: float) -> None:
    """Draw the stats of the unit in question."""
    if view["question"] and view["question"]["unit"]:
        unit = piece_in(view, view["question"]["unit"])
        stats = "  ".join(f"{name.upper()} {value}" for name, value in unit["stats"].items())
        pools = "{id}: {hp} HP, {armor} Armor, {shields} Shields, speed {speed}.  ".format(**unit)
        for place, line in enumerate((pools + stats, ";  ".join(map(phrases.weapon_line, unit["weapons"])))):
            canvas.text((MARGIN, y + 14 * place), shortened(line, MAP_WIDTH, 11), 11)


def _draw_key(canvas: Canvas, view: View, y: float) -> None:
    """Draw a key to the symbols on this map, as far as it fits."""
    kinds, x = {site["kind"]: site["aspect"] for site in view["sites"]}, MARGIN
    features = [name for name, key in FEATURES.items() if view["map"][key]]
    for entry in (*Hull.names(), *kinds, *features, *POOL_COLOURS):
        words, at = "HP" if entry == "hp" else title(entry), (x + 5, y)
        if x + 13 + width_of(words, 9) > MARGIN + MAP_WIDTH:
            return
        if entry in HULLS:
            draw_hull(canvas, (x + 5, y + 1), 5, entry, INK)
        elif entry in kinds:
            draw_site(canvas, at, 6, entry, aspect=kinds[entry])
        elif entry == "wreck":
            draw_wreck(canvas, at, 5)
        else:
            canvas.box(x, y - 3, 10, 6, SWATCHES[entry], radius=1)
        canvas.text((x + 13, y), words, 9, FADED)
        x += 17 + width_of(words, 9)
