"""Wrecks: leaving, salvaging and restoring them (R30 to R33)."""

from ...core import EVERYONE, report, rule
from ...core.jit import int64
from ..components.kit import SHELL, Kit
from ..hexes import HEXES, STEPS, distance
from ..state import Battle
from ..vocabulary import NONE, Cause, Faction, Feat, Revision, Status, Verb
from .agenda import note, push_for
from .board import set_down
from .factions.funds import bank_salvage
from .factions.mercenaries import has_salvager
from .scoring import earn
from .units import card_of

VIP_TIMES, SHELL_TIMES = 4, 3  # R55, R72
RAIDER_PERCENT, SALVAGER_PERCENT = 50, 20  # R107, R106
CYCLE_PERCENT = 2  # R96


@rule
def leave_wreck(b: Battle, kit: Kit, slot: int, wrecker: int) -> None:
    """Leave a wreck on the unit's hex. A VIP's or a shell's multiplier comes before any percentage bonus (G39)."""
    where, card = b.units[slot].hex, card_of(b, kit, slot)
    times = SHELL_TIMES if b.units[slot].card == SHELL else VIP_TIMES if card.tags.vip else 1
    b.wreck_of[where], b.wrecker[where] = slot, wrecker
    b.salvage[where] = times * (card.price * kit.house.wreck_percent // 100)


@rule
def has_wreck_beside(b: Battle, where: int) -> bool:
    found = False
    for step in STEPS:
        found = found or b.wreck_of[where + step] != NONE
    return found


@rule
def next_wreck(b: Battle, kit: Kit, slot: int, passed: int) -> int:
    """Return the hex of the richest wreck that the unit can salvage, or of the next after `passed`, or NONE."""
    reach = kit.house.fleet_salvage_reach if b.phase == Verb.FLEET_PHASE else 1
    best, most = NONE, -HEXES
    for where in range(HEXES):
        if b.wreck_of[where] != NONE and distance(where, b.units[slot].hex) <= reach:
            rank = HEXES * b.salvage[where] - where
            if rank > most and (passed == NONE or rank < HEXES * b.salvage[passed] - passed):
                best, most = where, rank
    return best


@rule
def ask_about_wreck(b: Battle, kit: Kit, slot: int, passed: int) -> None:
    """Offer the wrecks in reach one by one, from the richest down."""
    where = next_wreck(b, kit, slot, passed)
    if where != NONE:
        push_for(b, Verb.PICK_WRECK, slot, int64(b.wreck_of[where]), where)


@rule
def begin_salvage(b: Battle, kit: Kit, slot: int) -> None:
    if kit.revision < Revision.REBALANCED:
        salvage(b, kit, slot, next_wreck(b, kit, slot, NONE))
    else:
        ask_about_wreck(b, kit, slot, NONE)


@rule
def complete_cycle(b: Battle, side: int, victim: int) -> None:
    """Give the Syndicate its bonus, once a battle, for raiding a fleet's Command unit and taking its Maven (R96)."""
    fleet = b.fleets[side]
    if fleet.raided[victim] and fleet.maven_taken[victim] and not fleet.cycle_done:
        fleet.cycle_done = True
        earn(b, side, CYCLE_PERCENT, Cause.RAID, NONE)
        note(b, Feat.RAID_CYCLE)


@rule
def salvage(b: Battle, kit: Kit, slot: int, where: int) -> None:
    side, wrecked, percent = b.units[slot].owner, int64(b.wreck_of[where]), 100
    victim = b.units[wrecked]
    if b.fleets[side].family == Faction.GLIMMELSCHLAGER:
        percent += SALVAGER_PERCENT if has_salvager(b, kit, side) else 0
        percent += RAIDER_PERCENT if b.wrecker[where] == side else 0
        # A MEMS and its Daedalust share a slot, and each leaves a wreck.
        is_pilot = victim.status == Status.DEAD and victim.hex == where and kit.revision >= Revision.CORRECTED
        if b.wrecker[where] == side and wrecked == b.fleets[victim.owner].command and not is_pilot:
            b.fleets[side].raided[victim.owner] = True
            complete_cycle(b, side, victim.owner)
    bank_salvage(b, kit, side, slot, b.salvage[where] * percent // 100)
    report(
        EVERYONE,
        "{:piece} salvages the {:wreck}, for {} Omnium.",
        slot,
        (b, kit, where),
        b.salvage[where] * percent // 100,
    )
    b.wreck_of[where] = NONE
    if victim.status == Status.WRECKED and victim.hex == where:
        victim.status = Status.LOST


@rule
def restoration_price(b: Battle, kit: Kit, slot: int) -> int:
    return card_of(b, kit, slot).price * kit.house.wreck_percent // 100


@rule
def raise_wreck(b: Battle, kit: Kit, slot: int) -> None:
    """Restore a wreck to service, with half its HP and no Armor or Shields (R32)."""
    unit = b.units[slot]
    unit.status, unit.hp, b.stale = Status.FIELDED, (card_of(b, kit, slot).hp + 1) // 2, True
    b.wreck_of[unit.hex] = NONE
    set_down(b, slot, unit.hex)
    report(EVERYONE, "{:piece} is restored, with {} HP.", slot, unit.hp)
