"""Filling in what version 1's observation adds."""

from typing import Any

from ...core import State, below_top, blank, copy_into, fetch, is_in, rule, span_of, top
from ...core.jit import inlined, int64
from ..actions import SITE_ROW, row_of
from ..components.kit import ARMS, Kit
from ..hexes import HEXES, WIDTH, distance, q_of, r_of, x_of
from ..rules.combat import resistance
from ..rules.factions import mercenaries, sein, tractatores
from ..rules.scoring import is_open_objective, score
from ..rules.units import fielded, is_player, listed, main_weapon
from ..state import Arena, Battle, Marker, Task, Unit
from ..vocabulary import DAMAGE_TYPES, NONE, SIDES, STATS, Status, Verb, is_interrupt
from .encoder import clamp, observe_battle, subject_of, vantage_of
from .observation_v1 import Blast, FleetDetails, Observation, SiteDetails, UnitDetails
from .odds import firepower
from .surroundings import OUT_OF_SIGHT

REST_OF_UNIT = span_of(Unit, "grudges", "heading")  # what `prefetch_battle` leaves out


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
def see_armament(kit: Kit, unit: Unit, details: UnitDetails, row: Any) -> None:
    main = main_weapon(kit, unit)
    for arm in range(ARMS + 1):
        shown = details.weapons[arm]
        row.cooling = max(row.cooling, min(shown.cooldown, 4))
        if unit.weapons[arm] != main and shown.firepower > row.second_firepower:
            row.second_firepower, row.second_reach = min(shown.firepower, 100), shown.reach


@rule
def see_fuse(b: Battle, seat: int, marker: Marker, vantage: int, seen: Any) -> None:
    seen.nearest_marker = min(seen.nearest_marker, max(distance(vantage, marker.hex) - marker.area, 0))
    for place in range(b.listed):
        slot = listed(b, place)
        if fielded(b, slot) and distance(b.units[slot].hex, marker.hex) <= marker.area:
            row = seen.pieces[row_of(slot, seat, b.seats)]
            row.fuse = min(row.fuse or marker.countdown + 1, marker.countdown + 1)


@rule
def see_units(b: Battle, kit: Kit, seat: int, subject: int, seen: Any) -> None:
    subject_place = 0
    for place in range(b.listed):
        fetch(b.units[listed(b, place)], REST_OF_UNIT)
        if listed(b, place) == subject:
            subject_place = place
    for place in range(b.listed):
        slot = listed(b, place)
        unit, number = b.units[slot], row_of(slot, seat, b.seats)
        if unit.status == Status.ABSENT:
            continue
        details, row = seen.details.units[number], seen.pieces[number]
        draft = blank(UnitDetails)  # for speed: nothing else can overlap it, so its fields are written many at once
        see_unit_details(b, kit, seat, unit, draft)
        copy_into(details, draft)
        details.turn = place + 1
        if unit.status == Status.FIELDED:
            row.owner_lead = clamp(score(b.fleets[unit.owner]) - score(b.fleets[seat]), -15, 15)
            row.later = clamp(place - subject_place, -15, 15)
            see_armament(kit, unit, details, row)
        if unit.marker.live:
            see_fuse(b, seat, unit.marker, vantage_of(b, subject, seat), seen)


@rule
def see_site_details(b: Battle, kit: Kit, seat: int, index: int, row: Any, seen: SiteDetails) -> None:
    site, needed, best = b.sites[index], kit.scenarios[b.scenario].rounds_to_hold, 0
    see_hex(site.hex, seen.hex)
    seen.terms[0], seen.terms[1], seen.terms[2] = capped(site.value), site.extent, site.aspect + 1
    seen.settled_by, seen.builder = side_from(b, seat, site.settled_by), row_from(b, seat, site.builder)
    seen.notes[0], seen.notes[1], seen.notes[2], seen.notes[3] = site.suitable, site.assisted, site.made, site.explored
    for side in range(SIDES):
        seen.progress[side_from(b, seat, side) - 1] += site.progress[side]  # an empty seat adds 0 to any place
        best = max(best, 0 if side == seat else int64(site.progress[side]))
    if is_open_objective(site):
        row.to_hold[0], row.to_hold[1] = clamp(needed - site.progress[seat], 0, 10), clamp(needed - best, 0, 10)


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
def see_map(b: Battle, seat: int, vantage: int, seen: Any) -> None:
    for where in range(HEXES):
        seen.details.terrain[where] = b.terrain[where]
    for first in range(0, HEXES, WIDTH):
        if not has_a_wreck(b, first):
            continue
        for where in range(first, first + WIDTH):
            if b.wreck_of[where] != NONE:
                seen.details.wrecks[where] = row_from(b, seat, int64(b.wreck_of[where]))
                seen.details.salvage[where] = capped(b.salvage[where] // 25)
                seen.nearest_wreck = min(seen.nearest_wreck, distance(where, vantage))


@rule
def see_more_of_question(b: Battle, kit: Kit, task: Task, vantage: int, seen: Any) -> None:
    details, verb = seen.details, task.verb
    if verb >= Verb.PICK_WRECK:
        seen.later_question[verb - Verb.PICK_WRECK.value] = True
    if verb == Verb.PICK_WRECK or verb == Verb.MARK:
        where = tractatores.aim_of(b, task) if verb == Verb.MARK else task.amount
        seen.hex[0], seen.hex[1] = (x_of(where) - x_of(vantage)) // 2, r_of(where) - r_of(vantage)
        if verb == Verb.MARK:
            marker = blank(Marker)
            tractatores.work_out(b, kit, task.unit, marker)
            marker.hex = where
            see_marker(marker, details.aimed)
        else:
            seen.wreck = min(b.salvage[where] // 25, 100)
    details.amount[0] = task.amount + 1 if verb == Verb.ASSIGN else 0
    details.amount[1] = capped((task.amount + 9) // 10) if verb == Verb.SHRUG else 0
    if is_interrupt(verb):
        details.harm[0], details.harm[1] = below_top(b).verb, b.attack.weapon % ARMS + 1
    if is_interrupt(verb) or verb == Verb.DEED or verb == Verb.MARK:
        details.declared[0], details.declared[1] = b.attack.rhexis_die, b.attack.extra_die
        details.declared[2] = b.attack.critical


@rule
def observe_more(s: State, b: Battle, kit: Kit, seat: int, seen: Any) -> None:
    """Fill version 1's own fields of `seen`, which may have more rows and fields than the Arena's."""
    subject, details = subject_of(b, seat), seen.details
    vantage = vantage_of(b, subject, seat)
    seen.rivals, seen.rounds_to_hold = b.seats - 1, kit.scenarios[b.scenario].rounds_to_hold
    seen.nearest_wreck = seen.nearest_marker = OUT_OF_SIGHT
    details.seat, details.scenario, details.phase = seat, b.scenario, 0 if b.over else b.phase
    details.rounds[0], details.rounds[1] = b.rounds, b.round_limit
    see_units(b, kit, seat, subject, seen)
    see_map(b, seat, vantage, seen)
    for index in range(b.site_count):
        see_site_details(b, kit, seat, index, seen.pieces[SITE_ROW + index], details.sites[index])
    for offset in range(b.seats):
        side = (seat + offset) % b.seats
        see_fleet_details(b, seat, side, details.fleets[offset])
        details.fleets[offset].asked, details.fleets[offset].notes[0] = s.to_act == side, is_in(s, side)
    if not b.over:
        see_more_of_question(b, kit, top(b), vantage, seen)


@rule
def observe(s: Arena, kit: Kit, seat: int, seen: Observation) -> None:
    observe_battle(s.battle, kit, seat, seen)
    observe_more(s, s.battle, kit, seat, seen)
