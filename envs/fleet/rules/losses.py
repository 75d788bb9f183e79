"""Wounds, and what becomes of a unit that is destroyed, captured or scuttled."""

from ...core import EVERYONE, report, rule
from ...core.jit import int64
from ..components.kit import Kit
from ..state import Battle
from ..vocabulary import NONE, Cause, Faction, Feat, Remleit, Revision, Status, is_site
from .agenda import note
from .board import shake_off, take_off
from .factions import dracovirum, fjarlaegur, glimmelschlager, mems, mercenaries, sein, tractatores
from .scoring import earn
from .units import absorb, card_of, fielded, is_command_unit, is_ejected, is_player
from .wrecks import leave_wreck


@rule
def credit(b: Battle, kit: Kit, side: int, slot: int) -> None:
    """Pay `side` the prize (R40) and the loot (R48) for another side's unit. A Command unit's prize is doubled."""
    is_leader = is_command_unit(b, kit, slot) and kit.revision >= Revision.REBALANCED
    if is_leader:
        b.units[slot].captor = side
    if side != NONE and side != b.units[slot].owner:
        fleet, card = b.fleets[side], card_of(b, kit, slot)
        earn(
            b, side, 2 * card.prize if is_leader else card.prize, Cause.COMMAND_KILL if is_leader else Cause.KILL, slot
        )
        fleet.omnium += card.loot
        if card.loot > 0:
            report(EVERYONE, "{:side} loots {} Omnium from {:piece}.", side, card.loot, slot)
        if card.prize > 0:
            fleet.kills += 1


@rule
def lose_ship(b: Battle, kit: Kit, slot: int, status: Status, victor: int) -> None:
    """Remove a ship and its passenger. Losing the Command unit is a Story Loss (R35)."""
    unit = b.units[slot]
    if is_command_unit(b, kit, slot):
        b.fleets[unit.owner].story_lost = True
        report(EVERYONE, "{:side} loses its Command unit: a Story Loss.", unit.owner)
        report(EVERYONE, "Without it a fleet has half speed and few orders, but the sites that it takes score double.")
        if victor != NONE:
            b.fleets[victor].slew_command = True
    if is_player(unit.owner):
        mercenaries.lose_host(b, kit, slot)
    if unit.passenger != NONE:
        b.units[unit.passenger].status, unit.passenger = Status.LOST, NONE
    take_off(b, slot, status)


@rule
def destroy(b: Battle, kit: Kit, slot: int, side: int) -> None:
    unit = b.units[slot]
    report(EVERYONE, "{:unit} is {:beaten}.", (b, slot), card_of(b, kit, slot).family)
    credit(b, kit, side, slot)
    if is_site(slot):
        dracovirum.lose_structure(b, kit, slot, NONE)
        return
    if card_of(b, kit, slot).family == Faction.TRACTATORES:
        tractatores.banish(b, kit, slot)
        return
    passenger, last_life = unit.passenger, is_ejected(unit)
    lose_ship(b, kit, slot, Status.DEAD if last_life else Status.WRECKED, side)
    leave_wreck(b, kit, slot, side)
    if last_life:
        note(b, Feat.DAEDALUST_KILLED)
        report(EVERYONE, "Its pilot dies: a Daedalust can eject only once.")
    elif mems.has_daedalust(kit, unit.card):
        unit.passenger = passenger
        mems.eject(b, kit, slot)


@rule
def wound(b: Battle, kit: Kit, source: int, side: int, slot: int, damage: int) -> None:
    """Take damage, already reduced by DR, off a unit, and destroy it if no HP is left."""
    if not fielded(b, slot):
        return
    absorb(b.units[slot], damage)
    report(EVERYONE, "{:piece} takes {} damage, leaving {:vitae}.", slot, damage, b.units[slot])
    report(EVERYONE, "#wound", slot, b.units[slot].hex, damage)
    if b.units[slot].hp > 0:
        sein.suffer(b, kit, slot, damage)
        return
    if source != NONE and side != b.units[slot].owner:
        fjarlaegur.achieve(b, kit, source, Remleit.DESTROY_A_UNIT)
    destroy(b, kit, slot, side)


@rule
def seize(b: Battle, kit: Kit, side: int, slot: int) -> None:
    """Complete a capture: a ship leaves the map with its Maven (R102), and a station changes hands."""
    if not fielded(b, slot):
        return
    if is_site(slot):
        shake_off(b, slot)
        dracovirum.lose_structure(b, kit, slot, side)
        return
    passenger = int64(b.units[slot].passenger)
    report(EVERYONE, "{:side} captures {:unit}.", side, (b, slot))
    credit(b, kit, side, slot)
    earn(b, side, kit.scenarios[b.scenario].capture_value, Cause.CAPTURE, slot)
    lose_ship(b, kit, slot, Status.CAPTIVE, side)
    for captive in (slot, passenger):
        if captive != NONE:
            glimmelschlager.conscript(b, kit, side, captive)


@rule
def scuttle(b: Battle, kit: Kit, slot: int, captor: int) -> None:
    """Destroy a MEMS as it is captured (R109). The captor gets the kill, but no captive and no bounty."""
    report(EVERYONE, "{:unit} is scuttled, and its pilot dies with it.", (b, slot))
    credit(b, kit, captor, slot)
    lose_ship(b, kit, slot, Status.DEAD, captor)
    leave_wreck(b, kit, slot, NONE)
    b.salvage[b.units[slot].hex] = 0
    note(b, Feat.SCUTTLED)
