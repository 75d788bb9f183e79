"""The text of an Event, Encounter or Exploration card, made from its data."""

from collections.abc import Iterable

from ....render import plural, sentences, upper_first
from ...display.naming import piece_id, title
from ...vocabulary import NONE
from ..components.schema import CampaignComponents, CardEntry, EffectEntry
from ..rules.interlude import FLARE_REACH
from ..vocabulary import Deck, When

# With the amount, as it is and as a number of hexes. "The unit" is the explorer, or else the one best at the task.
EFFECTS = {
    "omnium": "{amount:+} Omnium",
    "percent": "{amount:+}%",
    "raise-cap": "the cap on Percentage rises by {amount}",
    "damage": "the unit takes {amount} damage",
    "repair": "the unit is repaired",
    "drain": "the unit loses its Pips and ammunition",
    "flare": f"units within {FLARE_REACH} hexes of a star must pass a YAR check or take {{amount}} damage",
    "encounter": "draw an Encounter",
    "hazard": "a hazard covers {hexes}",
    "spread-hazards": "hazards spread by {hexes}",
    "open-hexes": "the map grows by {hexes}",
    "remove-hexes": "the map shrinks by {hexes}",
    "swell-rhexis": "an open Rhexis grows by a hex",
    "make-rhexis": "a Rhexis worth nothing opens",
    "passing-body": "a body worth {amount}% appears",
}
SPAWNS = {
    "neutral": "neutral, bound for {goal}, for up to {rounds}",
    "raider": "hostile, bound for {goal}, to stay {rounds}",
    "roamer": "hostile, roaming a quadrant for {rounds}",
    "escort": "to be escorted to {goal} within {rounds}, for {omnium} Omnium and {percent}%",
    "derelict": "derelict, {omnium} Omnium to reactivate{risk}",
    "free": "hostile, bound for {goal}, for up to {rounds}",
}


def risk_text(percent: int) -> str:
    return f", {percent}% to fail" if percent else ""


def _effect_text(effect: EffectEntry) -> str:
    if effect.unit is None:
        return EFFECTS[effect.do].format(amount=effect.amount, hexes=plural(effect.amount, "hex"))
    terms = SPAWNS[effect.conduct].format(
        goal=f"the farthest {title(effect.goal)}" if effect.goal else "the far side",
        rounds=plural(effect.rounds, "round"),
        omnium=effect.omnium,
        percent=effect.percent,
        risk=risk_text(effect.risk),
    )
    who = f"{effect.amount} {title(effect.unit)}s appear" if effect.amount > 1 else f"{title(effect.unit)} appears"
    return who + (f" in the {effect.quadrant}" if effect.quadrant else "") + f" ({terms})"


def effects_text(effects: Iterable[EffectEntry]) -> str:
    return sentences(upper_first("; ".join(map(_effect_text, effects))))


def _condition(card: CardEntry, components: CampaignComponents, when: str) -> str:
    ((stat, needed),) = card.task.items()
    if when == "worse":
        return f"{stat.upper()} under {needed}"
    if when == "better":
        needed += components.campaign.better_by
    return f"{stat.upper()} {needed} or more"


def card_text(card: CardEntry, components: CampaignComponents) -> str:
    """Return the card's text, without its Terrible Day."""
    parts = [effects_text(effect for effect in card.effects if effect.when == "always")]
    for when in ("worse", "met", "better"):
        if words := effects_text(effect for effect in card.effects if effect.when == when):
            parts.append(f"{_condition(card, components, when)}: {words}")
    return " ".join(filter(None, parts))


def outcome_text(card: CardEntry, components: CampaignComponents, outcome: str) -> str:
    """Return the parts of the card's text that applied to this outcome."""
    if outcome == "terrible-day":
        return f"Terrible Day: {effects_text(card.terrible_day)}"
    applied = ("always", outcome, "met") if outcome == "better" else ("always", outcome)
    words = effects_text(effect for effect in card.effects if effect.when in applied) or "Nothing happens."
    return words if outcome == "always" else f"{_condition(card, components, outcome)}: {words}"


def drawn_text(components: CampaignComponents, deck: int, number: int, outcome: int, slot: int) -> tuple[str, str]:
    """Return which card was drawn, and what it did. `slot` is the unit that it falls on."""
    card, terrible = components.decks[Deck(deck).label][number], outcome == When.TERRIBLE_DAY
    name = f"the {title(Deck(deck).label).removesuffix('s')} {title(card.name)}"
    if terrible:
        name += ", for having no Command unit"
    elif card.task and slot != NONE:
        name += f", which tests {piece_id(slot)}"
    return name, outcome_text(card, components, When(outcome).label if card.task or terrible else "always")
