"""Filling in the observation's `details`."""

from typing import Any

from ...core import State, below_top, blank, copy_into, is_in, rule, top
from ...core.jit import inlined, int64
from ..actions import row_of
from ..components.kit import ARMS, Kit
from ..hexes import HEXES, WIDTH, distance, q_of, r_of
from ..rules.combat import resistance
from ..rules.factions import mercenaries, sein, tractatores
from ..rules.scoring import score
from ..rules.units import is_player, listed
from ..state import Battle, Marker, Site, Task, Unit
from ..vocabulary import DAMAGE_TYPES, NONE, SIDES, STATS, Status, Verb, is_interrupt
from .observation import Blast, FleetDetails, SiteDetails, UnitDetails
from .odds import firepower
from .surroundings import OUT_OF_SIGHT


@rule
def clamp(value: Any, low: int, high: int) -> int:
    return min(max(int(value), low), high)


@rule
def capped(value: Any) -> int:
    return clamp(value, 0, 127)


@rule
def side_from(b: Battle, seat: int, side: int) -> int:
    """Return a side as `seat` counts them, from 1. NONE is 0."""
    return side - seat + (b.seats if side < seat else 0) + 1 if is_player(side) else side + 1


@rule
def row_from(b: Battle, seat: int, slot: int) -> int:
    return 0 if slot == NONE else row_of(slot, seat, b.seats) + 1


@rule
def see_hex(where: int, seen: list[int]) -> None:
    seen[0], seen[1] = q_of(where), r_of(where)


@rule
def see_marker(marker: Marker, seen: Blast) -> None:
    see_hex(marker.hex, seen.hex)
    seen.sequence, seen.area, seen.countdown = marker.sequence + 1, capped(marker.area), marker.countdown
    seen.damage, seen.dc = clamp(marker.damage // 5, -127, 127), clamp(marker.dc, -127, 127)


@inlined
def see_fitting(kit: Kit, unit: Unit, seen: UnitDetails) -> None:
    seen.vitae[0], seen.vitae[2] = capped((unit.shields + 9) // 10), capped((unit.hp + 9) // 10)
    seen.vitae[1], seen.pips = capped((unit.armor + unit.bulwark + 9) // 10), capped(unit.pips)
    for stat in range(STATS):
        seen.stats[stat] = min(unit.stats[stat], 127)
    for stat in range(STATS):
        seen.perks[stat] = unit.perks[stat]
    for kind in range(DAMAGE_TYPES):
        seen.dr[kind] = min(resistance(kit, unit, kind), 127)
    for arm in range(ARMS + 1):
        if unit.weapons[arm] != NONE:
            weapon, shown = kit.weapons[unit.weapons[arm]], seen.weapons[arm]
            shown.firepower, shown.reach = min(firepower(kit, unit, weapon) // 5, 127), weapon.reach
            shown.cooldown, shown.ammunition = unit.cooldowns[arm], unit.ammunition[arm]


@inlined
def see_conditions(kit: Kit, unit: Unit, seen: UnitDetails) -> None:
    seen.timers[0], seen.timers[1], seen.timers[2] = capped(unit.timer), unit.delayed, unit.burning
    seen.timers[3], seen.timers[4], seen.timers[5] = unit.jammed, unit.capture_cooldown, unit.upgrading
    seen.marks[0], seen.marks[1], seen.marks[2] = unit.condition, capped(unit.misses), capped(unit.scars)
    seen.marks[3], seen.marks[4] = unit.upgrades, capped(sein.fury(kit, unit) // 5)
    seen.notes[0], seen.notes[1] = unit.made_ammunition, unit.has_boon
    seen.notes[2], seen.notes[3] = unit.at_foundry, unit.rerolled
    seen.stores[0], seen.stores[1] = unit.capture_charges, capped(unit.fund // 5)
    if unit.drift > 0:
        seen.drift[0], seen.drift[1] = unit.drift, unit.heading
    for stage in range(unit.stage):
        seen.sequence[0], seen.sequence[1 + stage] = unit.sequence + 1, capped(unit.rolls[stage])


@inlined
def see_unit_details(b: Battle, kit: Kit, seat: int, unit: Unit, seen: UnitDetails) -> None:
    seen.card, seen.status, seen.owner = unit.card + 1, unit.status, side_from(b, seat, unit.owner)
    if unit.status == Status.FIELDED or unit.status == Status.WRECKED:
        see_hex(unit.hex, seen.hex)
    see_fitting(kit, unit, seen)
    see_conditions(kit, unit, seen)
    seen.partners[0], seen.partners[1] = row_from(b, seat, unit.passenger), row_from(b, seat, unit.attached_to)
    seen.captor = side_from(b, seat, unit.captor)
    for side in range(SIDES):
        if unit.grudges[side] > 0:
            seen.grudges[side_from(b, seat, side) - 1] = unit.grudges[side]
    if unit.marker.live:
        see_marker(unit.marker, seen.marker)


@rule
def see_site_details(b: Battle, seat: int, site: Site, seen: SiteDetails) -> None:
    see_hex(site.hex, seen.hex)
    seen.terms[0], seen.terms[1], seen.terms[2] = capped(site.value), site.extent, site.aspect + 1
    seen.settled_by, seen.builder = side_from(b, seat, site.settled_by), row_from(b, seat, site.builder)
    seen.notes[0], seen.notes[1], seen.notes[2], seen.notes[3] = site.suitable, site.assisted, site.made, site.explored
    for side in range(SIDES):
        seen.progress[side_from(b, seat, side) - 1] += site.progress[side]  # an empty seat adds 0 to any place


@rule
def see_fleet_details(b: Battle, seat: int, side: int, seen: FleetDetails) -> None:
    fleet = b.fleets[side]
    see_hex(fleet.home, seen.home)
    seen.command = row_from(b, seat, fleet.command)
    seen.omnium[0], seen.omnium[1] = capped(fleet.omnium // 100), fleet.omnium % 100
    seen.counts[0], seen.counts[1], seen.counts[2] = capped(score(fleet)), capped(fleet.cap), capped(fleet.kills)
    seen.streak[0], seen.streak[1] = capped(fleet.paid), capped(fleet.unpaid)
    seen.notes[1], seen.notes[2], seen.notes[3] = fleet.contends, fleet.withdrawn, fleet.acted
    seen.notes[4], seen.notes[5] = fleet.appointment, fleet.narghile_works
    for index in range(fleet.mercenary_count):
        one, shown = mercenaries.member(b, side, index), seen.mercenaries[index]
        shown.card, shown.service, shown.rows[0] = one.card + 1, one.service, row_from(b, seat, one.slot)
        shown.rows[1], shown.rows[2] = row_from(b, seat, one.host), row_from(b, seat, one.post)
        shown.timers[0], shown.timers[1], shown.timers[2] = one.travel, one.busy, capped(one.held)


@rule
def has_a_wreck(b: Battle, first: int) -> bool:
    """Whether the map's row from hex `first` has one. For speed it has no branch, and so is read all at once."""
    found = False
    for column in range(WIDTH):
        found |= b.wreck_of[first + column] != NONE
    return found


@rule
def see_map(b: Battle, seat: int, details: Any) -> None:
    for where in range(HEXES):
        details.terrain[where] = b.terrain[where]
    for first in range(0, HEXES, WIDTH):
        if not has_a_wreck(b, first):
            continue
        for where in range(first, first + WIDTH):
            if b.wreck_of[where] != NONE:
                details.wrecks[where] = row_from(b, seat, int64(b.wreck_of[where]))
                details.salvage[where] = capped(b.salvage[where] // 25)


@rule
def nearest_wreck(b: Battle, vantage: int) -> int:
    nearest = OUT_OF_SIGHT
    for first in range(0, HEXES, WIDTH):
        if has_a_wreck(b, first):
            for where in range(first, first + WIDTH):
                if b.wreck_of[where] != NONE:
                    nearest = min(nearest, distance(where, vantage))
    return nearest


@rule
def see_units(b: Battle, kit: Kit, seat: int, details: Any) -> None:
    for place in range(b.listed):
        slot = listed(b, place)
        if b.units[slot].status != Status.ABSENT:
            draft = blank(UnitDetails)  # for speed: nothing can overlap it, so its fields are written many at once
            see_unit_details(b, kit, seat, b.units[slot], draft)
            draft.turn = place + 1
            copy_into(details.units[row_of(slot, seat, b.seats)], draft)


@rule
def see_question_details(b: Battle, kit: Kit, task: Task, details: Any) -> None:
    verb = task.verb
    if verb == Verb.MARK:
        marker = blank(Marker)
        tractatores.work_out(b, kit, task.unit, marker)
        marker.hex = tractatores.aim_of(b, task)
        see_marker(marker, details.aimed)
    details.amount[0] = task.amount + 1 if verb == Verb.ASSIGN else 0
    details.amount[1] = capped((task.amount + 9) // 10) if verb == Verb.SHRUG else 0
    if is_interrupt(verb):
        details.harm[0], details.harm[1] = below_top(b).verb, b.attack.weapon % ARMS + 1
    if is_interrupt(verb) or verb == Verb.DEED or verb == Verb.MARK:
        details.declared[0], details.declared[1] = b.attack.rhexis_die, b.attack.extra_die
        details.declared[2] = b.attack.critical


@rule
def see_details(s: State, b: Battle, kit: Kit, seat: int, details: Any) -> None:
    details.seat, details.scenario, details.phase = seat, b.scenario, 0 if b.over else b.phase
    details.rounds[0], details.rounds[1] = b.rounds, b.round_limit
    see_units(b, kit, seat, details)
    see_map(b, seat, details)
    for index in range(b.site_count):
        see_site_details(b, seat, b.sites[index], details.sites[index])
    for offset in range(b.seats):
        side = (seat + offset) % b.seats
        see_fleet_details(b, seat, side, details.fleets[offset])
        details.fleets[offset].asked, details.fleets[offset].notes[0] = s.to_act == side, is_in(s, side)
    if not b.over:
        see_question_details(b, kit, top(b), details)
