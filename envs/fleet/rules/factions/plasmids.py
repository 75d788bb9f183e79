"""The Plasmids: Nurseries around suitable stars."""

from ....core import EVERYONE, report, rule
from ...components.kit import NURSERY, Kit
from ...state import Battle
from ...vocabulary import FIRST_SITE, NONE, Faction, Feat, Hull, Landmark
from ..agenda import note
from ..units import card_of, fielded
from .dracovirum import erect

NURSERY_ROUNDS, ROUND_PRICE = 4, 250  # R131
STARS_APART = 8  # R130: the farthest that two suitable stars may be, a house value


@rule
def is_building_nursery(b: Battle, slot: int) -> bool:
    building = False
    for index in range(b.site_count):
        building = building or (b.sites[index].builder == slot and b.sites[index].kind == Landmark.STAR)
    return building


@rule
def may_build_nursery(b: Battle, kit: Kit, slot: int, place: int) -> bool:
    card, site = card_of(b, kit, slot), b.sites[place - FIRST_SITE]
    if card.faction != Faction.PLASMIDS or card.hull != Hull.DREADNOUGHT or is_building_nursery(b, slot):
        return False
    vacant = site.suitable != 0 and site.builder == NONE and not fielded(b, place)
    return vacant and b.fleets[b.units[slot].owner].omnium >= ROUND_PRICE


@rule
def may_assist(b: Battle, kit: Kit, slot: int, place: int) -> bool:
    """Whether a Skein may double this round's work on an ally's Nursery, and its cost (R132)."""
    card, site, side = card_of(b, kit, slot), b.sites[place - FIRST_SITE], b.units[slot].owner
    if card.faction != Faction.PLASMIDS or card.hull != Hull.SKEIN or not site.suitable or site.builder == NONE:
        return False
    useful = not site.assisted and site.work + 2 <= NURSERY_ROUNDS
    return useful and b.units[site.builder].owner == side and b.fleets[side].omnium >= 2 * ROUND_PRICE


@rule
def work_on_nursery(b: Battle, kit: Kit, place: int) -> None:
    """Pay for a round of work (R131). With too little Omnium it waits or, if there is no income, is given up."""
    site = b.sites[place - FIRST_SITE]
    fleet = b.fleets[b.units[site.builder].owner]
    work = min(2 if site.assisted else 1, fleet.omnium // ROUND_PRICE)
    fleet.omnium -= work * ROUND_PRICE
    site.work += work
    if work == 2:
        note(b, Feat.NURSERY_ASSISTED)
    if work == 0 and kit.scenarios[b.scenario].income == 0:
        site.builder, site.work = NONE, 0
        report(EVERYONE, "The Nursery at {:piece} is given up, for want of Omnium.", place)
    elif site.work >= NURSERY_ROUNDS:
        erect(b, kit, place, NURSERY)
        note(b, Feat.NURSERY_BUILT)
