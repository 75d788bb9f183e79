"""What lasts from one battle to the next."""

from ....core import EVERYONE, copy_into, is_in, report, roll, rule
from ...components.kit import NURSERY, Kit
from ...hexes import HEXES
from ...rules.board import commission
from ...rules.factions import glimmelschlager, mercenaries
from ...rules.scoring import standing
from ...rules.units import card_of, fielded, is_ejected
from ...rules.wrecks import salvage
from ...state import MERCENARIES, Battle, Unit
from ...vocabulary import BERTHS, FIRST_SITE, FIRST_STRANGER, NONE, SIDES, Hull, Service, Status
from ..state import Campaign, reach
from ..vocabulary import Milestone

FACSIMILES = 3  # R121
MOST_KEPT = MERCENARIES - 10  # facsimiles stop here, to leave the pool room for hiring and captures


@rule
def salvage_afterwards(s: Campaign, b: Battle, kit: Kit) -> None:
    """Give every wreck to the best-placed fleet that still has a salvager on the map (R33)."""
    best = NONE
    for slot in range(FIRST_STRANGER):
        able = fielded(b, slot) and card_of(b, kit, slot).tags.salvage != 0
        if able and (best == NONE or standing(b.fleets[slot // BERTHS]) > standing(b.fleets[best // BERTHS])):
            best = slot
    if best == NONE:
        return
    report(EVERYONE, "{:spoils}", (b, best))
    for where in range(HEXES):
        if b.wreck_of[where] != NONE:
            salvage(b, kit, best, where)
            reach(s, Milestone.SALVAGED_AFTERWARDS, 1)


@rule
def hatch_nurseries(s: Campaign, b: Battle) -> None:
    """Add the young of each standing Nursery to its owner's reinforcements (R133)."""
    for place in range(FIRST_SITE, FIRST_SITE + b.site_count):
        if fielded(b, place) and b.units[place].card == NURSERY:
            young, luck = s.legacies[b.units[place].owner].reinforcements, b.fortune.sides[b.units[place].owner].tables
            young[Hull.SKEIN] += roll(luck, 6)
            young[Hull.DREADNOUGHT] += roll(luck, 3)
            young[Hull.COLOSSUS] += 1
            report(EVERYONE, "The Nursery at {:piece} hatches its young.", place)


@rule
def has_survived(unit: Unit) -> bool:
    """Whether the unit fights in the next battle. A living Daedalust does, and so does a banished unit."""
    gone = unit.status == Status.ABSENT or unit.status == Status.WRECKED or unit.status == Status.CAPTIVE
    return not gone and unit.status != Status.LOST and unit.status != Status.DEAD


@rule
def is_dead(unit: Unit) -> bool:
    """Whether the unit is never rebuilt: a Daedalust that died (R71), or that was lost in captivity."""
    return unit.status == Status.DEAD or (unit.status == Status.LOST and is_ejected(unit))


@rule
def remember(s: Campaign, old: Unit, new: Unit) -> None:
    """Carry over a unit's boon (R62), scars (R78), grudges (R79) and upgrades (R115)."""
    new.has_boon, new.scars, new.upgrades = old.has_boon, old.scars, old.upgrades
    if old.has_boon:
        reach(s, Milestone.BOON_KEPT, 1)
    reach(s, Milestone.SCAR_KEPT, old.scars)
    reach(s, Milestone.UPGRADE_KEPT, old.upgrades)
    for side in range(SIDES):
        new.grudges[side] = old.grudges[side]
        if old.grudges[side] > 0:
            reach(s, Milestone.GRUDGE_KEPT, 1)


@rule
def carry_unit(s: Campaign, last: Battle, b: Battle, kit: Kit, slot: int) -> None:
    """Carry one berth over. A lost ship is replaced, but a captive (R102) or a dead Daedalust (R71) is not."""
    old, new, seat = last.units[slot], b.units[slot], slot // BERTHS
    holder = glimmelschlager.holder_of(last, slot)
    held = old.status == Status.CAPTIVE and is_in(s, holder)
    if new.status == Status.ABSENT and (held or has_survived(old)):
        commission(b, kit, slot, old.card, seat)  # a VIP from an earlier battle
    if has_survived(old) or held:
        remember(s, old, new)
    if held:
        new.status, new.captor, new.card = Status.CAPTIVE, holder, old.card
    elif is_dead(old) and new.status != Status.ABSENT:
        new.status = Status.DEAD
        reach(s, Milestone.DAEDALUST_STAYED_DEAD, 1)


@rule
def carry_mercenaries(s: Campaign, last: Battle, b: Battle, seat: int) -> None:
    """Carry over all but the hired mercenaries. The rounds that a captive has been held go on counting (R123)."""
    for index in range(last.fleets[seat].mercenary_count):
        old = mercenaries.member(last, seat, index)
        if old.service == Service.HIRED:
            continue
        new = mercenaries.enlist(b, seat, old.card, Service.CAPTIVE)
        copy_into(new, old)
        new.host, new.post, new.travel, new.busy = NONE, NONE, 0, 0
        new.slot = NONE if old.slot == NONE or not is_in(s, old.slot // BERTHS) else old.slot
        if old.host != NONE and b.units[old.host].status == Status.WAITING:
            mercenaries.board_host(b, new, old.host)
        reach(s, Milestone.MERCENARY_KEPT, 1)


@rule
def make_facsimiles(s: Campaign, b: Battle, seat: int) -> None:
    """Make three facsimiles of each captive that has had none yet (R121)."""
    for index in range(b.fleets[seat].mercenary_count):
        original = mercenaries.member(b, seat, index)
        if original.service == Service.CAPTIVE and not original.copied:
            for _ in range(min(FACSIMILES, MOST_KEPT - b.fleets[seat].mercenary_count)):
                copy = mercenaries.enlist(b, seat, original.card, Service.FACSIMILE)
                copy.hp, copy.armor, copy.shields = original.hp, original.armor, original.shields
                reach(s, Milestone.FACSIMILE, 1)
        original.copied = True


@rule
def carry_fleet(s: Campaign, last: Battle, b: Battle, kit: Kit, seat: int) -> None:
    """Apply the last battle to a newly raised fleet. If its Command unit is gone, another takes over (R24)."""
    fleet, legacy, first = b.fleets[seat], s.legacies[seat], seat * BERTHS
    fleet.omnium, fleet.luck = fleet.omnium + last.fleets[seat].omnium, last.fleets[seat].luck
    for slot in range(first, first + BERTHS):
        carry_unit(s, last, b, kit, slot)
    for slot in range(first, first + BERTHS):
        if b.units[slot].status == Status.ABSENT and legacy.recruit != NONE:
            commission(b, kit, slot, legacy.recruit, seat)
            legacy.recruit = NONE
            reach(s, Milestone.VIP_JOINED, 1)
        if b.units[fleet.command].status != Status.WAITING and b.units[slot].status == Status.WAITING:
            fleet.command = slot
    flagship, legacy.recruit = b.units[first], NONE
    if flagship.passenger != NONE and (fleet.command != first or b.units[flagship.passenger].status != Status.ABOARD):
        if b.units[flagship.passenger].status == Status.ABOARD:
            b.units[flagship.passenger].status = Status.RESERVED
        flagship.passenger = NONE
    carry_mercenaries(s, last, b, seat)
    make_facsimiles(s, b, seat)
