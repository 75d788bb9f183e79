"""The Fjarlaegur: each unit's Rëmleit, and its boon (R62)."""

from ....core import EVERYONE, report, rule
from ...components.kit import Kit
from ...state import Battle, Site, Unit
from ...vocabulary import Feat, Landmark, Remleit
from ..agenda import note
from ..units import card_of


@rule
def achieve(b: Battle, kit: Kit, slot: int, goal: Remleit) -> None:
    if card_of(b, kit, slot).boon.goal == goal and not b.units[slot].has_boon:
        b.units[slot].has_boon = b.stale = True
        note(b, Feat.REMLEIT_MET)
        report(EVERYONE, "{:unit} {:boon}.", (b, slot), b.units[slot].card)


@rule
def visit(b: Battle, kit: Kit, slot: int, site: Site) -> None:
    if site.kind == Landmark.RHEXIS or site.kind == Landmark.STAR:
        achieve(b, kit, slot, Remleit.REACH_A_STAR if site.kind == Landmark.STAR else Remleit.REACH_A_RHEXIS)


@rule
def stat_boon(kit: Kit, unit: Unit, stat: int) -> int:
    boon = kit.cards[unit.card].boon
    return boon.amount if unit.has_boon and boon.stat == stat else 0


@rule
def damage_boon(kit: Kit, unit: Unit) -> int:
    return kit.cards[unit.card].boon.damage if unit.has_boon else 0
