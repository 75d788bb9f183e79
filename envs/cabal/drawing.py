"""A Cabal view as a picture: the city, the tracks, the card in play, and what is left to find."""

from collections import Counter

from ..core import Variant, View, plain_words
from ..render import (
    BLUE,
    BRASS,
    CARD,
    FADED,
    GREEN,
    INK,
    MARK,
    MARKED,
    PAPER,
    PART_WIDTH,
    RED,
    RULE,
    Canvas,
    last_events,
    last_view,
    plural,
    shortened,
    upper_first,
    wrapped,
)
from .city_drawing import PART_FILL, draw_city, draw_part
from .components import PLACE_NAMES
from .narration import ITEMS, card_text, event_text, location_texts, place_text
from .state import PARTS
from .wording import card_at, cost_of, drawn_event, offers_at, place_name, withheld

WIDTH, GAP = PART_WIDTH, 12  # of a part, and between parts
CITY_WIDTH, CITY_HEIGHT = 496, 520
TRACKS_HEIGHT, CARD_HEIGHT, SUPPLY_HEIGHT = 120, 148, 228
TRACK_WIDTH = 166
TRACK_NOTES = {
    "hours": "Hours: each turn takes one. The game is lost when they run out.",
    "health": "Health: the game is lost at 0. Rest at Society Hall to regain it.",
    "strength": "Strength: it pays for parts and passes tests. Train at Society Hall to gain it.",
    "knowledge": "Knowledge: it pays for parts and passes tests. Study at the Librarie Cilenia to gain it.",
}


def picture(view: View, variant: Variant) -> Canvas:
    sheet, x = Canvas(CITY_WIDTH + WIDTH + 3 * GAP, CITY_HEIGHT + 2 * GAP), CITY_WIDTH + 2 * GAP
    card_y = TRACKS_HEIGHT + 2 * GAP
    draw_city(sheet.part("The city", "board", GAP, GAP, CITY_WIDTH, CITY_HEIGHT, needed=True), view, variant)
    _draw_tracks(sheet.part("The tracks", "own", x, GAP, WIDTH, TRACKS_HEIGHT, needed=True), view, variant)
    _draw_card(sheet.part("The card in play", "own", x, card_y, WIDTH, CARD_HEIGHT), view, variant)
    supply = sheet.part("Prices and decks", "extra", x, card_y + CARD_HEIGHT + GAP, WIDTH, SUPPLY_HEIGHT)
    _draw_supply(supply, view, variant)
    return sheet


def _draw_tracks(canvas: Canvas, view: View, variant: Variant) -> None:
    limits, before = variant.components.limits, last_view(view)
    canvas.box(0, 0, WIDTH, TRACKS_HEIGHT, CARD, RULE, 10)
    tracks = [
        ("hours", variant.options.hours, INK),
        ("health", limits.health, RED),
        ("strength", limits.strength, BLUE),
        ("knowledge", limits.knowledge, GREEN),
    ]
    for index, (name, limit, colour) in enumerate(tracks):
        x, y, value, was = 12 + 182 * (index % 2), 16 + 37 * (index // 2), view[name], before[name]
        canvas.text((x, y), name.title(), 13)
        canvas.text((x + TRACK_WIDTH, y), f"{value} of {limit}", 13, colour, "rm", bold=True)
        if value != was:
            canvas.box(x + 72, y - 8, 30, 16, MARKED, MARK, 8)
            canvas.text((x + 87, y), f"{value - was:+}", 12, INK, "mm")
        for length, fill in ((limit, RULE), (max(value, was), MARK), (value, colour)):
            if length:
                canvas.box(x, y + 11, TRACK_WIDTH * length / limit, 10, fill, radius=2)
        for notch in range(1, limit if limit <= 20 else 0):
            canvas.line([(x + TRACK_WIDTH * notch / limit, y + down) for down in (10, 22)], CARD, 2)
        canvas.note(TRACK_NOTES[name], x, y - 10, TRACK_WIDTH, 34)
    for part in range(1, PARTS + 1):
        at = (31 * part - 7, 98)
        if (part in view["parts"]) != (part in before["parts"]):
            canvas.disc(at, 17, MARK)
        draw_part(canvas, at, 14, part, part in view["parts"])
        canvas.note(place_text(variant, PLACE_NAMES[part - 1]), at[0] - 15, 83, 30, 30)
    for index, (item, meaning) in enumerate(ITEMS.items()):
        x, owned = 206 + 52 * index, item in view["items"]
        canvas.box(x, 86, 49, 24, PART_FILL if owned else None, BRASS if owned else RULE, 5)
        canvas.text((x + 24.5, 98), item.title(), 12, INK if owned else FADED, "mm", bold=owned)
        canvas.note(meaning, x, 86, 49, 24)


def _draw_card(canvas: Canvas, view: View, variant: Variant) -> None:
    """The event just drawn, or else the card under the pawn; and why it went as it did."""
    event = drawn_event(view, variant)
    title, _, words = (event_text(event) if event else card_text(variant, card_at(view, view["pawn"]))).partition(": ")
    told = [one["text"] for one in last_events(view) if one["kind"] == "outcome"]
    reasons = wrapped(" ".join(told if event else [*told, *withheld(view, variant)]), WIDTH - 24, 12, 3)
    canvas.box(0, 0, WIDTH, CARD_HEIGHT, CARD, RED if event else BRASS, 10, 2)
    canvas.text((12, 19), shortened(title, 270, 15), 15, bold=True)
    canvas.text((WIDTH - 12, 19), "Event" if event else "The pawn is here", 11, FADED, "rm")
    size = 14 if len(words) < 140 else 12
    canvas.paragraph((12, 28 + size), wrapped(upper_first(words), WIDTH - 24, size, 7 - len(reasons)), size + 3, size)
    top = CARD_HEIGHT - 11 - 15 * len(reasons)
    if reasons:
        canvas.box(6, top, WIDTH - 12, 15 * len(reasons) + 6, MARKED, radius=6)
        canvas.paragraph((12, top + 10), reasons, 15, 12)


def _draw_supply(canvas: Canvas, view: View, variant: Variant) -> None:
    canvas.box(0, 0, WIDTH, SUPPLY_HEIGHT, CARD, RULE, 10)
    laid = {card["place"] for card in view["city"]}
    for part, place in enumerate(PLACE_NAMES[:PARTS], 1):
        y, found = 22 * part - 4, part in view["parts"]
        draw_part(canvas, (21, y), 10, part, found)
        canvas.text((37, y), place_name(place), 12, INK if place in laid else FADED)
        cost = "found" if found else shortened(cost_of(view, offers_at(variant, place)[0]), 205, 12)
        canvas.text((WIDTH - 12, y), cost, 12, GREEN if found else INK, "rm")
    canvas.line([(12, 145), (WIDTH - 12, 145)], RULE)
    for x, deck, colour in ((12, "sector", BLUE), (74, "location", BRASS)):
        canvas.box(x + 11, 155, 34, 46, RULE, radius=4)
        canvas.box(x + 8, 152, 34, 46, colour, PAPER, 4)
        canvas.text((x + 25, 175), str(left := view[f"{deck}s_left"]), 16, CARD, "mm", bold=True)
        canvas.text((x + 26, 212), f"{deck.title()}s", 11, FADED, "mm")
        canvas.note(f"The {deck} deck holds {plural(left, 'card')}.", x, 150, 54, 70)
    discards = [plain_words(name) + f" ({count})" * (count > 1) for name, count in Counter(view["discards"]).items()]
    lines = wrapped(f"Discarded events: {', '.join(discards) or 'none'}", 220, 11, 5)
    canvas.paragraph((140, 158), lines, 14, 11, FADED)
    for text in location_texts(variant):
        canvas.note(text)
