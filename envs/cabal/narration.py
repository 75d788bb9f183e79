"""The words for Cabal's events and ending, and for what each card does."""

import functools
from typing import Any

from ..core import ScoreSheet, Variant, View, plain_words
from ..render import listed, plural
from . import wording
from .components import PLACE_NAMES, PRIZE_NAMES, EventCard, Offer
from .state import HALL, PARTS, Cabal, Icon, Skill
from .tracks import parts_found
from .view import view
from .wording import amounts, place_name, prize_name

TRACKS = ("health", "strength", "knowledge", "hours")
ICONS = {Icon.NONE: "a street", Icon.GEAR: "a gear", Icon.KEY: "a sewer entrance"}
ITEMS = {
    "lens": "The Lens makes every price in knowledge 1 lower.",
    "key": "The Key lets you travel between any two sewer entrances in 1 hour.",
    "map": "The Map lets you walk up to three cards in 1 hour.",
}
HALL_TEXT = "Society Hall: rest here for 1 health in 2 hours, or train for 1 strength in 1 hour."
SECTOR_TEXTS = {
    "gear": "A gear: ending a turn here draws a location card. A place stays, and an event is discarded.",
    "key": "A sewer entrance: with the Key, you can travel from here to any other.",
    None: "A street: its arrows are the ways out.",
}


def words(variant: Variant, kind: str, value: Any) -> str:
    match kind:
        case "location":
            name = variant.components.location_name(value)
            return place_name(name) if value < len(PLACE_NAMES) else plain_words(name)
        case "prize":
            return prize_name(PRIZE_NAMES[value])
        case "hours":
            return plural(value, "hour")
        case "test":
            rolled, skill, level = value
            return f"rolled {rolled} against {Skill(skill).name.lower()} {level}"
        case "face":
            exits = [way for way, shows in zip(wording.DIRECTIONS, value.exits, strict=True) if shows]
            return f"{ICONS[value.icon]} that leads {listed(exits)}"
        case "withheld":
            return " ".join(wording.withheld(view(value, variant, 0), variant))
        case "unpaid":
            return _unpaid(view(value, variant, 0), variant)
    changes = [(track, new - old) for track, old, new in zip(TRACKS, *value, strict=True)]
    if kind == "price":
        return amounts((track, -change) for track, change in changes)
    return listed(wording.gains_and_losses(changes, "lost", "gained")) or "no track changed"


def _unpaid(seen: View, variant: Variant) -> str:
    event = wording.drawn_event(seen, variant)
    if not (event and event.pay):
        return ""
    return f"{plain_words(event.name)} cannot be paid. It {wording.shortfall(seen, event.pay)}."


def ending(s: Cabal, _variant: Variant) -> str:
    if parts_found(s) == PARTS:
        return f"All six parts are found: won, with {amounts([('hours', s.hours)])} to spare."
    cause = "Out of health" if s.health == 0 else "Out of time" if s.hours == 0 else "Forfeited"
    return f"{cause}: lost, with {parts_found(s)} of {PARTS} parts."


def score_sheet(s: Cabal, variant: Variant, _events: object) -> ScoreSheet:
    missing = [place_name(PLACE_NAMES[part]) for part in range(PARTS) if not s.owned[part]]
    rows = [
        ("Parts found", [f"{parts_found(s)} of {PARTS}"]),
        *[("Still missing", [listed(missing)])] * bool(missing),
        ("Hours left", [f"{s.hours} of {variant.options.hours}"]),
        ("Health", [f"{s.health} of {variant.components.limits.health}"]),
    ]
    return ScoreSheet(rows)


def card_text(variant: Variant, card: View) -> str:
    """Like the other texts here, a title, a colon, and what it does."""
    if card["place"]:
        return place_text(variant, card["place"])
    return HALL_TEXT if card["sector"] == HALL else SECTOR_TEXTS[card["icon"]]


@functools.lru_cache(maxsize=128)
def place_text(variant: Variant, place: str) -> str:
    offers = wording.offers_at(variant, place)
    said = f"offers {'; '.join(map(_offer_text, offers))}." if offers else "study here for 1 knowledge in 1 hour."
    return " ".join([f"{place_name(place)}: {said}", *(ITEMS[offer.prize] for offer in offers if offer.prize in ITEMS)])


def _offer_text(offer: Offer) -> str:
    rolls = f", if {wording.rolls_text(offer)}" if offer.rolls else ""
    return f"{prize_name(offer.prize)} for {amounts(offer.price)}{rolls}"


def event_text(event: EventCard) -> str:
    harm = wording.harm_of(event, [f"you pay {amounts(event.pay)}"] if event.pay else [])
    return f"{plain_words(event.name)}: {harm}. The game has {plural(event.copies, 'copy')}."


@functools.lru_cache(maxsize=16)
def location_texts(variant: Variant) -> tuple[str, ...]:
    """Those of the events, and of the places that hold no part."""
    events = (event_text(event) for event in variant.components.events if event.copies)
    return (*(place_text(variant, place) for place in PLACE_NAMES[PARTS:]), *events)
