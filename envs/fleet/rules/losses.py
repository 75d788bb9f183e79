"""Wounds, and what becomes of a unit that is destroyed, captured or scuttled."""

from ...core import rule
from ...core.jit import int64
from ..components.kit import DAEDALUST, SHELL, Kit
from ..state import Battle
from ..vocabulary import FIRST_SITE, NONE, Faction, Feat, Remleit, Status
from .agenda import note
from .board import shake_off, take_off
from .factions import dracovirum, fjarlaegur, glimmelschlager, mems, mercenaries, sein, tractatores
from .scoring import earn
from .units import absorb, card_of, fielded, is_player
from .wrecks import leave_wreck


@rule
def credit(b: Battle, kit: Kit, side: int, slot: int) -> None:
    """R40, and R48's loot."""
    if side != NONE and side != b.units[slot].owner:
        fleet, card = b.fleets[side], card_of(b, kit, slot)
        earn(fleet, card.prize)
        fleet.omnium += card.loot
        fleet.kills += card.prize > 0


@rule
def lose_ship(b: Battle, kit: Kit, slot: int, status: Status, victor: int) -> None:
    """R35. Its passenger is lost with it, unless the caller saves it."""
    unit = b.units[slot]
    fleet = b.fleets[unit.owner]
    if slot == fleet.command:
        fleet.story_lost = True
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
    credit(b, kit, side, slot)
    if slot >= FIRST_SITE:
        dracovirum.lose_structure(b, kit, slot, NONE)
        return
    if card_of(b, kit, slot).family == Faction.TRACTATORES:
        tractatores.banish(b, kit, slot)
        return
    passenger, last_life = unit.passenger, unit.card == DAEDALUST or unit.card == SHELL
    lose_ship(b, kit, slot, Status.DEAD if last_life else Status.WRECKED, side)
    leave_wreck(b, kit, slot, side)
    if last_life:
        note(b, Feat.DAEDALUST_KILLED)
    elif mems.has_daedalust(kit, unit.card):
        unit.passenger = passenger
        mems.eject(b, kit, slot)


@rule
def wound(b: Battle, kit: Kit, source: int, side: int, slot: int, damage: int) -> None:
    """`damage` has been through DR already."""
    if not fielded(b, slot):
        return
    absorb(b.units[slot], damage)
    if b.units[slot].hp > 0:
        sein.suffer(b, kit, slot, damage)
        return
    if source != NONE and side != b.units[slot].owner:
        fjarlaegur.achieve(b, kit, source, Remleit.DESTROY_A_UNIT)
    destroy(b, kit, slot, side)


@rule
def seize(b: Battle, kit: Kit, side: int, slot: int) -> None:
    """R102. A Maven is taken with its ship."""
    if not fielded(b, slot):
        return
    if slot >= FIRST_SITE:
        shake_off(b, slot)
        dracovirum.lose_structure(b, kit, slot, side)
        return
    passenger = int64(b.units[slot].passenger)
    credit(b, kit, side, slot)
    earn(b.fleets[side], kit.scenarios[b.scenario].capture_value)
    lose_ship(b, kit, slot, Status.CAPTIVE, side)
    for captive in (slot, passenger):
        if captive != NONE:
            glimmelschlager.conscript(b, kit, side, captive)


@rule
def scuttle(b: Battle, kit: Kit, slot: int, captor: int) -> None:
    """R109. The captor gets no captive and no Omnium, but the unit counts as its kill."""
    credit(b, kit, captor, slot)
    lose_ship(b, kit, slot, Status.DEAD, captor)
    leave_wreck(b, kit, slot, NONE)
    b.salvage[b.units[slot].hex] = 0
    note(b, Feat.SCUTTLED)
