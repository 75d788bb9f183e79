"""The Hanakane Murasaki: most hits pass through them, and stars feed their Shields."""

from ....core import EVERYONE, below, report, rule
from ...components.kit import Kit
from ...state import Battle
from ...vocabulary import FIRST_SITE, Faction, Feat, Landmark
from ..agenda import note
from ..board import apart
from ..units import card_of, topped_up

STAR_REACH, MOST_SHIELDS = 2, 6  # G50, R74


@rule
def phases_out(b: Battle, kit: Kit, slot: int) -> bool:
    """Roll whether a hit passes through a Hanakane unit, as nine in ten do (R73)."""
    if card_of(b, kit, slot).faction != Faction.HANAKANE:
        return False
    unharmed = below(b.fortune.sides[b.units[slot].owner].tables, 100) >= kit.hanakane_percent
    if unharmed:
        note(b, Feat.HIT_PHASED)
    return unharmed


@rule
def recharge(b: Battle, kit: Kit, slot: int) -> None:
    """Add to the unit's Shields if it is near a star of its aspect (R74)."""
    unit, card = b.units[slot], card_of(b, kit, slot)
    for index in range(b.site_count):
        site = b.sites[index]
        if (
            site.kind == Landmark.STAR
            and site.aspect == card.aspect
            and apart(b, slot, FIRST_SITE + index) <= STAR_REACH
        ):
            unit.shields = topped_up(unit.shields, card.shields, MOST_SHIELDS * card.shields)
            note(b, Feat.STAR_RECHARGE)
            report(
                EVERYONE,
                "The star at {:piece} feeds {:piece}'s Shields, to {}.",
                FIRST_SITE + index,
                slot,
                unit.shields,
            )
            return


@rule
def chain_forms(b: Battle, kit: Kit, slot: int, misses: int) -> None:
    """Keep this attack's misses as a bonus to the next, in place of the last attack's (R75)."""
    if card_of(b, kit, slot).faction == Faction.HANAKANE:
        if b.units[slot].misses > 0:
            note(b, Feat.FORM_CHAIN)
        b.units[slot].misses = misses
