"""The Osakami Sein: whatever does not destroy them makes them stronger."""

from ....core import EVERYONE, report, rule
from ...components.kit import Kit
from ...state import Battle, Unit
from ...vocabulary import SIDES, Faction, Feat
from ..agenda import note
from ..units import card_of

FURY_STEP, FURY_GAIN = 10, 20  # R77
SCAR_DAMAGE = 1000  # R78
GRUDGE_DR, GRUDGE_STRIKE = 20, 5  # R79


@rule
def harden(b: Battle, kit: Kit, slot: int, attacker: int) -> None:
    """Gain 1 DR for each attacker each round (R76), and at every 20 a grudge against their main source (R79)."""
    unit = b.units[slot]
    if card_of(b, kit, slot).faction != Faction.SEIN or unit.attacked_by[attacker] == b.rounds:
        return
    unit.attacked_by[attacker] = b.rounds
    unit.hardened += 1
    unit.hardened_by[b.units[attacker].owner] += 1
    note(b, Feat.SEIN_HARDENED)
    report(EVERYONE, "Being attacked hardens {:piece}, to +{} DR.", slot, unit.hardened)
    if unit.hardened % GRUDGE_DR == 0:
        worst = 0
        for side in range(SIDES):
            if unit.hardened_by[side] > unit.hardened_by[worst]:
                worst = side
        unit.grudges[worst] += 1
        note(b, Feat.GRUDGE)
        report(EVERYONE, "{:piece} takes a grudge against {:side}: +{} to hit.", slot, worst, GRUDGE_STRIKE)


@rule
def suffer(b: Battle, kit: Kit, slot: int, damage: int) -> None:
    """Count the damage that the unit has lived through. Every 1000 leaves a scar (R78)."""
    unit = b.units[slot]
    if card_of(b, kit, slot).faction == Faction.SEIN:
        scars = (unit.suffered + damage) // SCAR_DAMAGE - unit.suffered // SCAR_DAMAGE
        unit.suffered += damage
        unit.scars += scars
        b.feats[Feat.SCAR] += scars
        if scars:
            report(EVERYONE, "{:piece} is scarred, and so rolls more damage dice.", slot)


@rule
def fury(kit: Kit, unit: Unit) -> int:
    """Return the damage that its wounds add, once, to each attack action (R77)."""
    if kit.cards[unit.card].faction != Faction.SEIN:
        return 0
    bonus = unit.suffered // FURY_STEP * FURY_GAIN
    return min(bonus, kit.sein_cap) if kit.sein_cap else bonus
