"""The panels beside the map: each side's ships, and the key to the symbols."""

from ....core import Variant, View, plain_words
from ....render import CARD, FADED, INK, MARKED, PAPER, RULE, Canvas, shortened, width_of
from ...vocabulary import STRANGERS, Hull
from .. import notes, phrases
from ..factions import faction_card
from ..naming import SIDE_LETTERS, title
from .symbols import (
    GOLD,
    HARM,
    HAZARD,
    HEADING,
    PADDING,
    PANEL,
    POOL_COLOURS,
    SEQUENCE,
    SIDE_COLOURS,
    SPACE,
    STARLIGHT,
    VOID,
    draw_counter,
    draw_frame,
    draw_hull,
    draw_site,
    draw_vitae,
    draw_wreck,
    mixed,
    shape_of,
)

TILE_WIDTH, TILE_HEIGHT, GAP = 180, 41, 3
TILES_TOP = HEADING + 19
KEY_HEIGHT = 116
STILL_TO_PLAY = ("waiting", "reserved", "aboard", "banished")
MARKS = {
    "to-act": GOLD,
    "in-reach": mixed(STARLIGHT, SPACE, 0.24),
    "damage": HARM,
    "sequence": SEQUENCE,
    "hazard": HAZARD,
}


def _berthed(view: View, side: int) -> list[View]:
    """Return the units in the side's own berths. Its stations, and strangers that have joined it, are not."""
    return [unit for unit in view["units"] if unit["id"][0] == SIDE_LETTERS[side]]


def fleet_height(view: View, side: int) -> int:
    return TILES_TOP + (len(_berthed(view, side)) + 1) // 2 * (TILE_HEIGHT + GAP) + 2


def draw_fleet(canvas: Canvas, view: View, variant: Variant, side: int, unit_notes: dict[str, str]) -> None:
    colour, letter = SIDE_COLOURS[side], SIDE_LETTERS[side]
    name = phrases.player(view, side) + f" ({letter})" * (f"({letter})" not in phrases.player(view, side))
    if side == STRANGERS or view["fleets"][side]["command"] is None:  # no faction's rules apply to these
        draw_frame(canvas, name, colour)
        canvas.text((PADDING, HEADING + 10), "Boarding party", 11, mixed(colour, INK, 0.6))
    else:
        fleet = view["fleets"][side]
        card = faction_card(fleet["faction"], variant.options)
        draw_frame(canvas, name, colour, "{omnium} Omnium, {percentage}%".format(**fleet))
        canvas.note(notes.OMNIUM, PANEL / 2, 0, PANEL / 2, HEADING)
        canvas.note(f"{card.title}: {' '.join(card.rules)}", 0, HEADING, PANEL, TILES_TOP - HEADING)
        canvas.text((PADDING, HEADING + 10), _standing(fleet, card.gist), 11, mixed(colour, INK, 0.6))
    for place, unit in enumerate(_berthed(view, side)):
        x, y = 4.5 + place % 2 * (TILE_WIDTH + GAP), TILES_TOP + place // 2 * (TILE_HEIGHT + GAP)
        _draw_tile(canvas, view, unit, x, y)
        for words in (unit_notes[unit["id"]], *notes.wounds(unit)):
            canvas.note(words, x, y, TILE_WIDTH, TILE_HEIGHT)
        canvas.target(unit["action"], x, y, TILE_WIDTH, TILE_HEIGHT)


def _standing(fleet: View, gist: str) -> str:
    """Return a line with the faction, what is unusual about the fleet and, if there is room, the faction's `gist`."""
    captives = [one for one in fleet["mercenaries"] if one["service"] != "hired"]
    facts = ", ".join(
        filter(None, (title(fleet["faction"]), *phrases.fleet_facts(fleet), phrases.mercenaries(captives)))
    )
    whole, room = f"{facts}. {gist}", PANEL - 2 * PADDING
    return whole if width_of(whole, 11) <= room else shortened(facts, room, 11)


def _draw_tile(canvas: Canvas, view: View, unit: View, x: float, y: float) -> None:
    fielded, colour = unit["status"] == "fielded", SIDE_COLOURS[unit["owner"]]
    acts, gone = unit["id"] == (view["question"] or {}).get("unit"), not fielded and unit["status"] not in STILL_TO_PLAY
    canvas.box(x, y, TILE_WIDTH, TILE_HEIGHT, MARKED if acts else PAPER if fielded else CARD, GOLD if acts else RULE, 5)
    draw_counter(
        canvas, unit, (x + 20, y + 24), 15, 11.5, colour if fielded else mixed(FADED if gone else colour, CARD, 0.5)
    )
    left, right, vitae = x + 40, x + TILE_WIDTH - 5, str(unit["vitae"]) if fielded else ""
    name = shortened(title(unit["card"]), right - left - width_of(vitae, 11) - 4, 12)
    canvas.text((left, y + 10), name, 12, FADED if gone else INK, bold=True)
    if fielded:
        canvas.text((right, y + 10), vitae, 11, INK, "rm")
        draw_vitae(canvas, unit, left, y + 18, right - left, 5)
    state = ", ".join(phrases.unit_facts(view, unit)).replace("banished, recall", "recall")
    canvas.text((left, y + (32 if fielded else 27)), shortened(state, right - left, 11), 11, FADED)


def draw_key(canvas: Canvas, view: View) -> None:
    """Draw a key to the symbols on this map."""
    draw_frame(canvas, "Key", VOID)
    kinds, x, y = {site["kind"]: site["aspect"] for site in view["sites"]}, PADDING, HEADING + 13
    hulls = dict.fromkeys((*Hull.names(), *map(shape_of, view["units"])))
    for entry in (*hulls, "command-unit", *kinds, "round-held", "wreck", *MARKS, *POOL_COLOURS):
        words = "HP" if entry == "hp" else plain_words(entry)
        if entry == "hazard" and not view["map"]["hazards"]:
            continue
        if x + (width := 28 + width_of(words, 11)) > PANEL:
            x, y = PADDING, y + 17
        if entry in hulls:
            draw_hull(canvas, (x + 7, y + 1), 7, entry, SIDE_COLOURS[-1])
        elif entry == "command-unit":
            draw_hull(canvas, (x + 7, y + 1), 7, "colossus", SIDE_COLOURS[-1], GOLD)
        elif entry in kinds:
            draw_site(canvas, (x + 7, y), 7, entry, kinds[entry])
        elif entry == "round-held":
            canvas.disc((x + 7, y), 4.5, SIDE_COLOURS[0])
        elif entry == "wreck":
            draw_wreck(canvas, (x + 7, y), 7)
        else:
            canvas.box(x, y - 5, 14, 10, (MARKS | POOL_COLOURS)[entry], radius=2)
        canvas.text((x + 18, y), words, 11)
        x += width
