"""Filling in the observation."""

from typing import Annotated, Any

from ...core import Record, blank, rule, top
from ...core.jit import int64
from ..actions import FIRST_PIECE, SITE_ROW, row_of
from ..components.kit import ARMS, DAEDALUST, Kit
from ..hexes import CENTRE, DIRECTIONS, STEPS, distance, r_of, x_of
from ..rules.board import occupant
from ..rules.combat import hit_chance, resistance
from ..rules.factions import glimmelschlager, mercenaries, tractatores
from ..rules.movement import is_perilous
from ..rules.scoring import best_rival_score, can_hold, is_open_objective, score
from ..rules.units import (
    card_of,
    fielded,
    full_vitae,
    is_able,
    is_command_unit,
    is_foe,
    is_ready,
    listed,
    main_weapon,
    piece_at,
    piece_count,
    rounds_missing,
    speed_of,
    vitae,
)
from ..state import Arena, Battle, Marker, Site, Task, Unit
from ..vocabulary import (
    BERTHS,
    FIRST_QUESTION,
    NONE,
    SIDES,
    STATS,
    Damage,
    Faction,
    Landmark,
    Status,
    Verb,
    is_move_question,
    is_site,
)
from .details import clamp, nearest_wreck, see_details
from .observation import FleetSeen, Observation, Overview, Piece
from .odds import blow, firepower, toughness
from .surroundings import OUT_OF_SIGHT, Company, Places, join, pin

OURS, THEIRS, OBJECTIVES = range(3)  # indexes into a piece's `nearest`, `covered_by`, `progress` and `guards`


class Companies(Record):
    each: Annotated[list[Company], 3]


@rule
def subject_of(b: Battle, seat: int) -> int:
    """Return the unit that distances and odds are measured from: the one in question, or else the Command unit."""
    slot = NONE if b.over else top(b).unit
    return slot if slot != NONE else max(b.fleets[seat].command, seat * BERTHS)


@rule
def vantage_of(b: Battle, slot: int, seat: int) -> int:
    """Return the hex that distances are measured from."""
    return b.units[slot].hex if fielded(b, slot) else b.fleets[seat].home


@rule
def is_out_of_battle(unit: Unit) -> bool:
    return unit.status == Status.RETREATED or unit.status == Status.LOST or unit.status == Status.DEAD


@rule
def see_place(b: Battle, where: int, vantage: int, within_reach: int, row: Piece) -> None:
    gap = distance(where, vantage)
    row.east, row.south = (x_of(where) - x_of(vantage)) // 2, r_of(where) - r_of(vantage)
    row.distance, row.shortfall, row.centrality = gap, clamp(gap - within_reach, -6, 6), distance(where, CENTRE)
    row.in_peril = is_perilous(b, where)


@rule
def see_unit(b: Battle, kit: Kit, slot: int, row: Piece) -> None:
    unit, card = b.units[slot], card_of(b, kit, slot)
    row.hull[card.hull], row.command = True, is_command_unit(b, kit, slot)
    row.non_combatant, row.favoured = card.tags.non_combatant, glimmelschlager.is_opportunity(card)
    row.prize, row.timer = min(card.prize, 10), min(unit.timer, 10)
    if not fielded(b, slot):
        row.wrecked, row.away = unit.status == Status.WRECKED, unit.status != Status.WRECKED
        return
    row.idle, row.weakened = not is_able(unit) or unit.jammed > 0, glimmelschlager.is_weakened(kit, unit)
    row.attached, row.stage, row.pips = unit.attached_to != NONE or unit.drift > 0, unit.stage, min(unit.pips, 10)
    row.health = min(100 * vitae(unit) // full_vitae(kit, unit), 100)
    row.toughness, row.speed = clamp(toughness(kit, unit) / 20, 0, 100), speed_of(b, kit, slot)
    row.spent_ammunition, row.mercenaries = clamp(rounds_missing(kit, unit), 0, 10), min(unit.hosting, 10)
    perks, weapon = 0, main_weapon(kit, unit)
    for stat in range(STATS):
        if unit.perks[stat]:
            perks += 1
    row.perks = min(perks, 4)
    if weapon != NONE:
        row.firepower, row.reach = min(firepower(kit, unit, kit.weapons[weapon]) // 5, 100), kit.weapons[weapon].reach


@rule
def see_site(b: Battle, kit: Kit, seat: int, subject: int, index: int, row: Piece) -> None:
    site = b.sites[index]
    row.site, row.landmark[site.kind] = True, True
    row.idle, row.timer = site.builder != NONE, site.work
    row.favoured = site.kind == Landmark.STAR and (site.suitable or site.aspect == card_of(b, kit, subject).aspect)
    row.prize = min(site.value, 10) if site.settled_by == NONE else 0
    if is_open_objective(site):
        for side in range(SIDES):
            whose = OURS if side == seat else THEIRS
            row.progress[whose] = max(row.progress[whose], min(site.progress[side], 4))
    for step in STEPS:
        guard = occupant(b, site.hex + step)
        if can_hold(b, kit, guard):
            whose = OURS if b.units[guard].owner == seat else THEIRS
            row.guards[whose] = min(row.guards[whose] + 1, 4)


@rule
def see_pieces(b: Battle, kit: Kit, seat: int, subject: int, moves: int, seen: Any) -> None:
    vantage = vantage_of(b, subject, seat)
    weapon = main_weapon(kit, b.units[subject]) if fielded(b, subject) else NONE
    reach = 1 if weapon == NONE else kit.weapons[weapon].reach
    for place in range(b.listed):
        slot = listed(b, place)
        unit, row = b.units[slot], seen.pieces[row_of(slot, seat, b.seats)]
        if unit.status == Status.ABSENT or unit.status == Status.ABOARD or is_out_of_battle(unit):
            continue
        row.ours, row.foe, row.still_to_go = unit.owner == seat, unit.owner != seat, place > b.turn
        see_unit(b, kit, slot, row)
        hostile = is_foe(b, kit, b.units[subject].owner, slot)
        if not row.away:
            see_place(b, unit.hex, vantage, moves + (reach if hostile else 1), row)
        row.threatens = hostile and row.distance <= row.reach
        row.dr = min(resistance(kit, unit, Damage.MODICUS.value if weapon == NONE else kit.weapons[weapon].kind), 30)
        if hostile and weapon != NONE:
            row.in_range, row.hit_chance = row.distance <= reach, int(100 * hit_chance(b, kit, subject, slot))
            row.blow = int(100 * blow(b, kit, subject, slot, kit.weapons[weapon]))
    for index in range(b.site_count):
        see_place(b, b.sites[index].hex, vantage, moves + 1, seen.pieces[SITE_ROW + index])
        see_site(b, kit, seat, subject, index, seen.pieces[SITE_ROW + index])


@rule
def see_surroundings(b: Battle, seat: int, seen: Any) -> None:
    places, companies = blank(Places), blank(Companies)
    for index in range(piece_count(b)):
        pin(places, index, b.units[piece_at(b, index)].hex)
    for place in range(b.listed):
        row = seen.pieces[row_of(listed(b, place), seat, b.seats)]
        if fielded(b, listed(b, place)):
            join(companies.each[THEIRS if row.foe else OURS], places, place, row.reach)
    for index in range(b.site_count):
        if is_open_objective(b.sites[index]):
            join(companies.each[OBJECTIVES], places, b.listed + index, 0)
    for index in range(piece_count(b)):
        slot = piece_at(b, index)
        if is_site(slot) or fielded(b, slot):
            row = seen.pieces[row_of(slot, seat, b.seats)]
            for kind in range(len(row.nearest)):
                row.nearest[kind] = OUT_OF_SIGHT - companies.each[kind].closeness[index]
            for kind in range(len(row.covered_by)):
                row.covered_by[kind] = min(companies.each[kind].reaching[index], 4)


@rule
def see_fleet(b: Battle, side: int, seen: FleetSeen) -> None:
    fleet, reserves = b.fleets[side], 0
    if fleet.faction != Faction.UNALIGNED:
        seen.faction[fleet.faction] = True
    for index in range(fleet.mercenary_count):
        if mercenaries.member(b, side, index).host == NONE:
            reserves += 1
    seen.percent, seen.omnium, seen.reserves = min(score(fleet), 30), min(fleet.omnium // 50, 100), min(reserves, 10)
    seen.paid, seen.unpaid = min(fleet.paid, 10), min(fleet.unpaid, 14)
    seen.stranded, seen.story_lost = fleet.stranded, fleet.story_lost


@rule
def see_question(b: Battle, kit: Kit, seat: int, task: Task, seen: Any) -> None:
    seen.our_move = task.seat == seat
    if task.verb <= Verb.MARK:
        seen.question[task.verb - FIRST_QUESTION] = True
    for action in range(FIRST_PIECE):
        seen.open_actions[action] = b.choices.legal[action]
    if task.seat == seat:
        for row in range(len(seen.pieces)):
            seen.pieces[row].legal = b.choices.legal[FIRST_PIECE + row]
    if task.verb == Verb.ASSIGN:
        mercenary = mercenaries.member(b, task.seat, task.amount)
        seen.mercenary_hull[mercenaries.grade(kit.cards[mercenary.card])] = True
        seen.mercenary_hosted = mercenary.host != NONE
    if task.unit == NONE:
        return
    unit = b.units[task.unit]
    seen.pieces[row_of(task.unit, seat, b.seats)].subject = True
    if task.target != NONE:
        seen.pieces[row_of(task.target, seat, b.seats)].other_party = True
    if task.verb == Verb.SHRUG:
        seen.harm = min(100 * task.amount // max(vitae(unit), 1), 100)
    if task.verb == Verb.DEED and is_foe(b, kit, task.seat, task.target):
        for arm in range(ARMS + 1):
            if is_ready(kit, unit, arm):
                weapon = kit.weapons[unit.weapons[arm]]
                seen.blows[arm] = int(100 * blow(b, kit, task.unit, task.target, weapon))


@rule
def see_basics(b: Battle, kit: Kit, seat: int, seen: Any) -> None:
    """Fill the first half of each piece and of the situation. `seen` may have an extension's rows and fields."""
    subject = subject_of(b, seat)
    unit, vantage, moves = b.units[subject], vantage_of(b, subject, seat), 0
    if not b.over:
        see_question(b, kit, seat, top(b), seen)
        moves = top(b).amount if is_move_question(top(b).verb) else 0
    see_pieces(b, kit, seat, subject, moves, seen)
    see_surroundings(b, seat, seen)
    for offset in range(b.seats):
        see_fleet(b, (seat + offset) % b.seats, seen.fleets[offset])
    seen.rounds, seen.rounds_left, seen.moves = min(b.rounds, 30), min(b.round_limit - b.rounds, 30), moves
    seen.lead = clamp(score(b.fleets[seat]) - best_rival_score(b, seat), -15, 15)
    seen.from_home, seen.fund = distance(vantage, b.fleets[seat].home), min(unit.fund // 25, 10)
    seen.has_boon, seen.is_daedalust = unit.has_boon, fielded(b, subject) and unit.card == DAEDALUST
    for direction in range(DIRECTIONS):
        seen.perils[direction] = is_perilous(b, vantage + STEPS[direction])
    for stat in range(STATS):
        seen.stats[stat] = min(unit.stats[stat], 30)
    for stage in range(unit.stage):
        seen.rolls[stage] = min(100 * unit.rolls[stage] // tractatores.STAGE_DICE[stage], 100)


@rule
def see_armament(kit: Kit, unit: Unit, row: Piece) -> None:
    main = main_weapon(kit, unit)
    for arm in range(ARMS + 1):
        if unit.weapons[arm] != NONE:
            weapon, row.cooling = kit.weapons[unit.weapons[arm]], max(row.cooling, min(unit.cooldowns[arm], 4))
            power = 0 if unit.weapons[arm] == main else firepower(kit, unit, weapon) // 5
            if power > row.second_firepower:
                row.second_firepower, row.second_reach = min(power, 100), weapon.reach


@rule
def see_fuse(b: Battle, seat: int, marker: Marker, vantage: int, seen: Any) -> None:
    seen.nearest_marker = min(seen.nearest_marker, max(distance(vantage, marker.hex) - marker.area, 0))
    for place in range(b.listed):
        slot = listed(b, place)
        if fielded(b, slot) and distance(b.units[slot].hex, marker.hex) <= marker.area:
            row = seen.pieces[row_of(slot, seat, b.seats)]
            row.fuse = min(row.fuse or marker.countdown + 1, marker.countdown + 1)


@rule
def see_unit_extras(b: Battle, kit: Kit, seat: int, subject: int, seen: Any) -> None:
    subject_place, seen.nearest_marker = 0, OUT_OF_SIGHT
    for place in range(b.listed):
        if listed(b, place) == subject:
            subject_place = place
    for place in range(b.listed):
        unit = b.units[listed(b, place)]
        if unit.status == Status.FIELDED:
            row = seen.pieces[row_of(listed(b, place), seat, b.seats)]
            row.owner_lead = clamp(score(b.fleets[unit.owner]) - score(b.fleets[seat]), -15, 15)
            row.later = clamp(place - subject_place, -15, 15)
            see_armament(kit, unit, row)
        if unit.status != Status.ABSENT and unit.marker.live:
            see_fuse(b, seat, unit.marker, vantage_of(b, subject, seat), seen)


@rule
def see_race(site: Site, seat: int, needed: int, row: Piece) -> None:
    best = 0
    for side in range(SIDES):
        best = max(best, 0 if side == seat else int64(site.progress[side]))
    row.to_hold[0], row.to_hold[1] = clamp(needed - site.progress[seat], 0, 10), clamp(needed - best, 0, 10)


@rule
def see_question_extras(b: Battle, task: Task, vantage: int, seen: Any) -> None:
    if task.verb >= Verb.PICK_WRECK:
        seen.later_question[task.verb - Verb.PICK_WRECK.value] = True
    if task.verb == Verb.PICK_WRECK or task.verb == Verb.MARK:
        where = tractatores.aim_of(b, task) if task.verb == Verb.MARK else task.amount
        seen.hex[0], seen.hex[1] = (x_of(where) - x_of(vantage)) // 2, r_of(where) - r_of(vantage)
    if task.verb == Verb.PICK_WRECK:
        seen.wreck = min(b.salvage[task.amount] // 25, 100)


@rule
def see_extras(b: Battle, kit: Kit, seat: int, seen: Any) -> None:
    """Fill the second half of each piece and of the situation."""
    subject, needed = subject_of(b, seat), kit.scenarios[b.scenario].rounds_to_hold
    vantage = vantage_of(b, subject, seat)
    see_unit_extras(b, kit, seat, subject, seen)
    seen.rivals, seen.rounds_to_hold, seen.nearest_wreck = b.seats - 1, needed, nearest_wreck(b, vantage)
    for index in range(b.site_count):
        if is_open_objective(b.sites[index]):
            see_race(b.sites[index], seat, needed, seen.pieces[SITE_ROW + index])
    if not b.over:
        see_question_extras(b, top(b), vantage, seen)


@rule
def observe_overview(s: Arena, kit: Kit, seat: int, seen: Overview) -> None:
    see_basics(s.battle, kit, seat, seen)
    see_extras(s.battle, kit, seat, seen)


@rule
def observe(s: Arena, kit: Kit, seat: int, seen: Observation) -> None:
    observe_overview(s, kit, seat, seen)
    see_details(s, s.battle, kit, seat, seen.details)
