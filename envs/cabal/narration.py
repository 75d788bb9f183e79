"""The words for Cabal's events, and for what each card does."""

import functools
from typing import Any

from ..core import Variant, plain_words
from .components import COMPASS, PLACE_NAMES, PRIZE_NAMES, EventCard, Offer
from .state import D12, PARTS, Cabal, Icon, Skill
from .tracks import parts_found
from .wording import amounts, prize_name, rolls_text

TRACKS = ("health", "strength", "knowledge", "hours")
ICONS = {Icon.NONE: "a street", Icon.GEAR: "a gear", Icon.KEY: "a sewer entrance"}
ITEMS = {
    "lens": "The Lens makes every price in knowledge 1 lower.",
    "key": "The Key lets you travel between any two sewer entrances in 1 hour.",
    "map": "The Map lets you walk up to three cards in 1 hour.",
}
HALL_TEXT = "Society Hall. Rest here for 1 health in 2 hours, or train for 1 strength in 1 hour."
SECTOR_TEXTS = {
    "gear": "A gear. Ending a turn here draws a location card: a place, which stays, or an event.",
    "key": "A sewer entrance. With the Key, you can travel from here to any other.",
    None: "A street. Its arrows are the ways out.",
}


def words(variant: Variant, kind: str, value: Any) -> str:
    match kind:
        case "location":
            name = plain_words(variant.components.location_name(value))
            return name.title() if value < len(PLACE_NAMES) else name
        case "prize":
            return prize_name(PRIZE_NAMES[value])
        case "skill":
            return Skill(value).name.lower()
        case "face":
            exits = ", ".join(letter for letter, shows in zip(COMPASS, value.exits, strict=True) if shows)
            return f"{ICONS[value.icon]} with exits {exits}"
        case "price":
            return amounts(zip(TRACKS, (old - new for old, new in zip(*value, strict=True)), strict=True))
    changes = [(track, new - old) for track, old, new in zip(TRACKS, *value, strict=True)]
    lost, gained = ([(track, sign * change) for track, change in changes if sign * change > 0] for sign in (-1, 1))
    parts = [f"{verb} {amounts(part)}" for verb, part in (("lost", lost), ("gained", gained)) if part]
    return " and ".join(parts) or "no track changed"


def ending(s: Cabal, _variant: Variant) -> str:
    if parts_found(s) == PARTS:
        return f"All six parts are found: won, with {amounts([('hours', s.hours)])} to spare."
    cause = "Out of health" if s.health == 0 else "Out of time" if s.hours == 0 else "Forfeited"
    return f"{cause}: lost, with {parts_found(s)} of {PARTS} parts."


@functools.lru_cache(maxsize=128)
def place_text(variant: Variant, place: str) -> str:
    offers = next(card.offers for card in variant.components.places if card.name == place)
    said = " ".join(map(_offer_text, offers)) or "Study here for 1 knowledge in 1 hour."
    return f"{plain_words(place).title()}. {said}"


def _offer_text(offer: Offer) -> str:
    rolls = f", if {rolls_text(offer)}" if offer.rolls else ""
    return f"Offers {prize_name(offer.prize)} for {amounts(offer.price)}{rolls}. {ITEMS.get(offer.prize, '')}".strip()


@functools.lru_cache(maxsize=128)
def event_text(event: EventCard) -> str:
    effects = [amounts(event.effect, "+")] * any(amount for _, amount in event.effect)
    effects += ["this sector is swapped for another"] * event.replaces_sector
    escapes = [f"you pay {amounts(event.pay)}"] if event.pay else []
    escapes += [f"a d{D12} is at most your {event.test}"] * (event.test != "none")
    unless = f", unless {' or '.join(escapes)}" if escapes else ""
    return f"{plain_words(event.name)} ({event.copies} in the deck): {' and '.join(effects) or 'nothing'}{unless}."
