"""The panel that every decision needs: the round, the scores, and the unit in question."""

from ....core import Variant, View
from ....render import CARD, FADED, INK, Canvas, plural, shortened, upper_first, width_of, worded, wrapped
from .. import notes, phrases, sequences
from ..factions import faction_card
from ..naming import SIDE_LETTERS, card_named, piece_in, scenario_of, title
from ..questions import headline
from .symbols import (
    HEADING,
    PADDING,
    PANEL,
    POOL_COLOURS,
    SEQUENCE,
    SIDE_COLOURS,
    VOID,
    draw_counter,
    draw_frame,
    mixed,
)

HEIGHT, LINE, CHIP = 128, 14, 17
NEXT_UNITS = 3

Scores = dict[int, tuple[int, str]]  # by side: its Percentage, and a note


def scores_of(view: View) -> Scores:
    fleets = ((side, fleet) for side, fleet in enumerate(view["fleets"]) if fleet["contends"] or fleet["withdrawn"])
    return {side: (fleet["percentage"], notes.score_note(side, fleet)) for side, fleet in fleets}


def draw_turn(
    canvas: Canvas, view: View, variant: Variant, stage: str, scores: Scores, unit_notes: dict[str, str]
) -> None:
    """`stage` comes before the round, as in "Battle 2"."""
    words = ", ".join(filter(None, (stage, f"round {view['round']} of {view['round_limit']}", phrases.phase(view))))
    draw_frame(canvas, "", VOID)
    room = _draw_scores(canvas, scores) - 2 * PADDING
    if width_of(words, 13) > room:
        words = words.rpartition(",")[0]
    canvas.text((PADDING, HEADING / 2), shortened(upper_first(words), room, 13), 13, CARD, bold=True)
    if piece := view["question"] and view["question"]["unit"]:
        canvas.note(unit_notes[piece], 0, HEADING, PANEL, HEIGHT - HEADING)
        _draw_unit(canvas, view, variant, piece_in(view, piece))
    else:
        _draw_fleet(canvas, view, variant)


def _draw_scores(canvas: Canvas, scores: Scores) -> float:
    """Draw the scores at the right of the heading, and return where they begin."""
    x = PANEL - 4.0
    for side, (percentage, note) in sorted(scores.items(), reverse=True):
        words = f"{SIDE_LETTERS[side]} {percentage}%"
        x -= (width := width_of(words, 12) + 10)
        canvas.box(x, 3, width, HEADING - 6, SIDE_COLOURS[side], radius=5)
        canvas.text((x + width / 2, HEADING / 2), words, 12, CARD, "mm", bold=True)
        canvas.note(note, x, 0, width, HEADING)
        x -= 3
    return x


def _draw_fleet(canvas: Canvas, view: View, variant: Variant) -> None:
    """With no unit in question, say whose turn it is and what that fleet has, or else who has won."""
    if view["question"] is None:
        result = shortened(headline(view, variant), PANEL - 16, 18)
        canvas.text((PANEL / 2, (HEADING + HEIGHT) / 2), result, 18, INK, "mm", bold=True)
        return
    side = view["to_act"]
    fleet, card = view["fleets"][side], faction_card(view["fleets"][side]["faction"], variant.options)
    name = worded(view, f"{card.title}: {phrases.player(view, side)}")
    canvas.text((PADDING, HEADING + 14), shortened(name, PANEL - 16, 14), 14, SIDE_COLOURS[side], bold=True)
    income = scenario_of(view, variant.components).income
    wealth = f"{fleet['omnium']} Omnium to spend" + f" (+{income} a round)" * bool(income)
    means = ", ".join((wealth, *phrases.fleet_facts(fleet)))
    order = sorted((unit for unit in view["units"] if unit["turn"]), key=lambda unit: unit["turn"])
    turns = "Ships move, and then act, in this order: " + ", ".join(unit["id"] for unit in order)
    lines = (*wrapped(f"{means}.", PANEL - 16, 12, 2), *wrapped(turns * bool(order), PANEL - 16, 12, 3))
    canvas.paragraph((PADDING, HEADING + 33), lines, 15, 12)


def _draw_unit(canvas: Canvas, view: View, variant: Variant, unit: View) -> None:
    top, left = HEADING + 12, 52
    draw_counter(canvas, unit, (27, HEADING + 23), 17, 13, SIDE_COLOURS[unit["owner"]])
    after = _next_units(view, unit)
    canvas.text((PANEL - PADDING, top), after, 11, FADED, "rm")
    canvas.text((left, top), shortened(title(unit["card"]), PANEL - left - 16 - width_of(after, 11), 14), 14, bold=True)
    x = left
    for pool, name in (("shields", "Shields"), ("armor", "Armor"), ("hp", "HP")):
        canvas.box(x, top + 12, 4, 10, POOL_COLOURS[pool], radius=1)
        canvas.text((x + 7, top + 17), words := f"{name} {unit[pool]}", 12)
        x += width_of(words, 12) + 16
    canvas.note(notes.VITAE, left, top + 9, x - left, 16)
    canvas.text((x, top + 17), f"Speed {unit['speed']}", 12)
    if unit["sequence"]:
        lines, ink = sequences.rolls_so_far(variant.components, unit["sequence"]), mixed(SEQUENCE, INK, 0.6)
    else:
        lines, ink = [*map(phrases.weapon_line, unit["weapons"])] or ["No weapons"], INK
    y = canvas.paragraph((PADDING, top + 34), (shortened(line, PANEL - 16, 11.5) for line in lines), LINE, 11.5, ink)
    if len(lines) < 3:
        canvas.text((PADDING, y), shortened(notes.stats_line(unit), PANEL - 16, 11.5), 11.5, FADED)
        canvas.note(notes.STATS, 0, y - LINE / 2, PANEL, LINE)
    _draw_chips(canvas, _chips(view, variant, unit), HEIGHT - CHIP - 4, SIDE_COLOURS[unit["owner"]])


def _next_units(view: View, unit: View) -> str:
    if view["question"]["asks"] not in ("move", "close-in", "act", "deed"):
        return ""
    later = sorted((other["turn"], other["id"]) for other in view["units"] if (other["turn"] or 0) > unit["turn"])
    return "Next: " + ", ".join(piece for _, piece in later[:NEXT_UNITS]) if later else "Last in the order"


def _chips(view: View, variant: Variant, unit: View) -> list[tuple[str, str]]:
    """Return a few words for each thing that is special about the unit, with its note if it has one of its own."""
    card, hosted = card_named(variant.components, unit["card"]), notes.mercenary_notes(view, variant.components, unit)
    chips = [(words, "") for words in phrases.troubles(view, unit)]
    if card.remleit:
        has_boon = "boon" in unit["conditions"]
        words = f"boon: {phrases.boon(card.remleit)}" if has_boon else f"goal: {phrases.goal(card.remleit)}"
        chips.append((words, notes.boon_note(card.remleit, unit)))
    if card.pips:
        chips.append((f"Pips {unit['pips']}/{card.pips}", notes.pips_note(card)))
    if hosted:
        chips.append((plural(phrases.hosted(view, unit), "mercenary"), ". ".join(hosted)))
    return chips + [(title(perk), notes.perk_note(perk)) for perk in unit["perks"]]


def _draw_chips(canvas: Canvas, chips: list[tuple[str, str]], y: float, colour: str) -> None:
    x = float(PADDING)
    for place, (words, note) in enumerate(chips):
        width = width_of(words, 11) + 10
        if x + width > PANEL - (PADDING if place == len(chips) - 1 else 30):  # the unit's own note has them all
            canvas.text((x, y + CHIP / 2), f"+{len(chips) - place}", 11, FADED)
            return
        canvas.box(x, y, width, CHIP, mixed(colour, CARD, 0.16), radius=CHIP / 2)
        canvas.text((x + 5, y + CHIP / 2), words, 11)
        if note:
            canvas.note(f"{note}.", x, y, width, CHIP)
        x += width + 4
