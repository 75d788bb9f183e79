"""The observation: a row for each piece, in the order of the actions that name them, and the situation."""

from typing import Annotated, Any

from ..core import Bounds, ByteFeatures, Features, Record, blank, rule
from .actions import FIRST_PIECE, PIECE_NAMES, SITE_ROW, row_of
from .agenda import top
from .board import occupant
from .combat import hit_chance, resistance
from .factions import glimmelschlager, mercenaries, tractatores
from .hexes import CENTRE, DIRECTIONS, STEPS, distance, r_of, x_of
from .kit import ARMS, DAEDALUST, STAGES, Kit
from .movement import is_perilous
from .odds import blow, firepower, toughness
from .scoring import can_hold, is_open_objective, score
from .state import Arena, Battle, Task
from .surroundings import Company, join, surroundings
from .units import (
    card_of,
    fielded,
    full_vitae,
    is_able,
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
from .vocabulary import (
    BERTHS,
    FACTIONS,
    FIRST_CAMPAIGN_QUESTION,
    FIRST_QUESTION,
    FIRST_SITE,
    HULLS,
    MAX_PLAYERS,
    NONE,
    SIDES,
    STATS,
    Damage,
    Landmark,
    Status,
    Verb,
)

FEW, SOME, MANY, PERCENT = Bounds(0, 4), Bounds(0, 10), Bounds(0, 30), Bounds(0, 100)
OFFSET = Bounds(-15, 15)
QUESTIONS = FIRST_CAMPAIGN_QUESTION - FIRST_QUESTION


class Piece(ByteFeatures):
    """Distances and odds are from the subject: the unit that the question is about, or else our Command unit."""

    ours: Annotated[bool, "A unit of ours"]
    foe: Annotated[bool, "Any other unit"]
    site: Annotated[bool, "A site, built on or not"]
    subject: Annotated[bool, "The unit that the question is about"]
    other_party: Annotated[bool, "Its target, or its attacker"]
    legal: Annotated[bool, "We may name it now"]
    hull: Annotated[list[bool], HULLS, "Skein, Dreadnought or Colossus"]
    landmark: Annotated[list[bool], len(Landmark), "Objective, Rhexis, star, foundry, clue or orbital body"]
    command: Annotated[bool, "A Command unit"]
    non_combatant: Annotated[bool, "It holds no objective"]
    wrecked: Annotated[bool, "A wreck that could be restored"]
    away: Annotated[bool, "Waiting, in reserve, banished or captive"]
    idle: Annotated[bool, "Shut down, delayed or jammed; a site that is being built on"]
    favoured: Annotated[bool, "A Target of Opportunity; a star that suits the subject or a Nursery"]
    weakened: Annotated[bool, "At half its Vitae or less"]
    attached: Annotated[bool, "Attached or thrown"]
    in_peril: Annotated[bool, "On a hazard, or under a Sequence's marker"]
    still_to_go: Annotated[bool, "Its turn in this phase is still to come"]
    in_range: Annotated[bool, "The subject's main weapon reaches it"]
    threatens: Annotated[bool, "Its main weapon reaches the subject"]
    east: Annotated[int, OFFSET, "Hexes east of the subject"]
    south: Annotated[int, OFFSET, "Rows south of the subject"]
    distance: Annotated[int, Bounds(0, 15), "Hexes from the subject"]
    shortfall: Annotated[int, Bounds(-6, 6), "Hexes by which the subject's move leaves it out of range, or not beside"]
    centrality: Annotated[int, SOME, "Hexes from the centre"]
    nearest: Annotated[list[int], 3, Bounds(0, 15), "Hexes from it to another unit of ours, a foe, an open objective"]
    covered_by: Annotated[list[int], 2, FEW, "Units that have it in their main weapon's range: ours, and foes"]
    health: Annotated[int, PERCENT, "Percent of its Vitae"]
    toughness: Annotated[int, PERCENT, "Damage needed to bring it down, in 20s"]
    firepower: Annotated[int, PERCENT, "Its main weapon's average damage, in 5s"]
    reach: Annotated[int, SOME, "Its main weapon's range"]
    speed: Annotated[int, SOME, "Hexes a move"]
    dr: Annotated[int, MANY, "Its DR against the subject's main weapon"]
    hit_chance: Annotated[int, PERCENT, "Percent for the subject's attacks to hit it"]
    blow: Annotated[int, PERCENT, "Percent of its Vitae that the subject's main weapon takes on average"]
    prize: Annotated[int, SOME, "The Percentage for destroying or completing it"]
    timer: Annotated[int, SOME, "Rounds of a banishment, a Daedalust's timer or a site's building work"]
    stage: Annotated[int, FEW, "The round of its Sequence"]
    pips: Annotated[int, SOME, "Its Pips"]
    spent_ammunition: Annotated[int, SOME, "What a Reload would bring"]
    perks: Annotated[int, FEW, "Perks that it can still use"]
    mercenaries: Annotated[int, SOME, "Mercenaries aboard"]
    progress: Annotated[list[int], 2, FEW, "An objective: rounds held by us, and by the best rival"]
    guards: Annotated[list[int], 2, FEW, "A site: fighting units beside it, ours and others'"]


class FleetSeen(ByteFeatures):
    faction: Annotated[list[bool], FACTIONS, "Its faction, in the order of the docs"]
    percent: Annotated[int, MANY, "Its Victory Percentage"]
    omnium: Annotated[int, PERCENT, "Its treasury, in 50s"]
    paid: Annotated[int, SOME, "Rounds of upkeep paid in a row"]
    unpaid: Annotated[int, Bounds(0, 14), "Rounds of upkeep missed in a row"]
    stranded: Annotated[bool, "Its Command unit is out of action"]
    story_lost: Annotated[bool, "It has lost its Command unit at some time"]
    reserves: Annotated[int, SOME, "Mercenaries in its Ragoût Gras"]


class Observation(ByteFeatures):
    pieces: Annotated[list[Piece], len(PIECE_NAMES)]
    fleets: Annotated[list[FleetSeen], MAX_PLAYERS]
    our_move: Annotated[bool, "We are the seat to act"]
    question: Annotated[list[bool], QUESTIONS, "What is being asked, in the order of the docs"]
    open_actions: Annotated[list[bool], FIRST_PIECE, "The fixed actions that the seat to act may take"]
    rounds: Annotated[int, MANY, "This round's number"]
    rounds_left: Annotated[int, MANY, "Rounds after this one, at most"]
    lead: Annotated[int, Bounds(-15, 15), "Our Percentage less the best rival's"]
    moves: Annotated[int, SOME, "Hexes that the subject may still move"]
    perils: Annotated[
        list[bool], DIRECTIONS, "A hazard or a marker on each hex beside the subject, clockwise from east"
    ]
    from_home: Annotated[int, Bounds(0, 15), "Hexes from the subject to its fleet's home"]
    stats: Annotated[list[int], STATS, MANY, "The subject's stats"]
    has_boon: Annotated[bool, "The subject has met its Rëmleit"]
    is_daedalust: Annotated[bool, "The subject is an ejected Daedalust"]
    fund: Annotated[int, SOME, "The subject's local fund, in 25s"]
    blows: Annotated[list[int], ARMS + 1, PERCENT, "`blow` on the other party, for each weapon that is ready"]
    harm: Annotated[int, PERCENT, "The damage that may be shrugged off, in percent of the subject's Vitae"]
    rolls: Annotated[list[int], STAGES, PERCENT, "The subject's Sequence rolls so far, in percent of each die"]
    mercenary_hull: Annotated[list[bool], HULLS, "The mercenary in question: Skein, Dreadnought or Command"]
    mercenary_hosted: Annotated[bool, "It has a host"]


class Companies(Record):
    each: Annotated[list[Company], 3]  # ours, foes, open objectives


class Figures(Features):
    percent: Annotated[float, "Its Victory Percentage"]
    lead: Annotated[float, "That, less the best rival's"]
    advantage: Annotated[float, "The same, counting wounds and objectives in progress by their share of the prize"]
    luck: Annotated[float, "What Strike Chance rolls added to that, beyond their average"]
    kills: Annotated[float, "Ships destroyed, banished or captured"]
    kept_command: Annotated[float, "1 if it suffered no Story Loss"]
    rounds: Annotated[float, "Rounds played"]


@rule
def within(value: Any, low: int, high: int) -> int:
    return min(max(int(value), low), high)


@rule
def subject_of(b: Battle, seat: int) -> int:
    slot = NONE if b.over else top(b).unit
    return slot if slot != NONE else max(b.fleets[seat].command, seat * BERTHS)


@rule
def vantage_of(b: Battle, slot: int, seat: int) -> int:
    return b.units[slot].hex if fielded(b, slot) else b.fleets[seat].home


@rule
def see_place(b: Battle, where: int, vantage: int, within_reach: int, row: Piece) -> None:
    gap = distance(where, vantage)
    row.east, row.south = (x_of(where) - x_of(vantage)) // 2, r_of(where) - r_of(vantage)
    row.distance, row.shortfall, row.centrality = gap, within(gap - within_reach, -6, 6), distance(where, CENTRE)
    row.in_peril = is_perilous(b, where)


@rule
def see_unit(b: Battle, kit: Kit, slot: int, row: Piece) -> None:
    unit, card = b.units[slot], card_of(b, kit, slot)
    row.hull[card.hull], row.command = True, slot == b.fleets[unit.owner].command
    row.non_combatant, row.favoured = card.tags.non_combatant, glimmelschlager.is_opportunity(card)
    row.prize, row.timer = min(card.prize, 10), min(unit.timer, 10)
    if not fielded(b, slot):
        row.wrecked, row.away = unit.status == Status.WRECKED, unit.status != Status.WRECKED
        return
    row.idle, row.weakened = not is_able(unit) or unit.jammed > 0, glimmelschlager.is_weakened(kit, unit)
    row.attached, row.stage, row.pips = unit.attached_to != NONE or unit.drift > 0, unit.stage, min(unit.pips, 10)
    row.health = min(100 * vitae(unit) // full_vitae(kit, unit), 100)
    row.toughness, row.speed = within(toughness(kit, unit) / 20, 0, 100), speed_of(b, kit, slot)
    row.spent_ammunition, row.mercenaries = within(rounds_missing(kit, unit), 0, 10), min(unit.hosting, 10)
    perks, weapon = 0, main_weapon(kit, unit)
    for stat in range(STATS):
        perks += unit.perks[stat] != 0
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
    for side in range(SIDES if is_open_objective(site) else 0):
        row.progress[int(side != seat)] = max(row.progress[int(side != seat)], min(site.progress[side], 4))
    for step in STEPS:
        guard = occupant(b, site.hex + step)
        if can_hold(b, kit, guard):
            theirs = int(b.units[guard].owner != seat)
            row.guards[theirs] = min(row.guards[theirs] + 1, 4)


@rule
def see_pieces(b: Battle, kit: Kit, seat: int, subject: int, moves: int, seen: Any) -> None:
    vantage = vantage_of(b, subject, seat)
    weapon = main_weapon(kit, b.units[subject]) if fielded(b, subject) else NONE
    reach = 1 if weapon == NONE else kit.weapons[weapon].reach
    for place in range(b.listed):
        slot = listed(b, place)
        unit, row = b.units[slot], seen.pieces[row_of(slot, seat, b.seats)]
        if unit.status == Status.ABSENT or unit.status == Status.ABOARD or unit.status >= Status.RETREATED:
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
    companies = blank(Companies)
    for index in range(piece_count(b)):
        slot = piece_at(b, index)
        row = seen.pieces[row_of(slot, seat, b.seats)]
        if index < b.listed and fielded(b, slot):
            join(companies.each[row.foe], b.units[slot].hex, row.reach)
        if index >= b.listed and is_open_objective(b.sites[slot - FIRST_SITE]):
            join(companies.each[2], b.units[slot].hex, 0)
    for index in range(piece_count(b)):
        slot = piece_at(b, index)
        row = seen.pieces[row_of(slot, seat, b.seats)]
        for kind in range(3 if slot >= FIRST_SITE or fielded(b, slot) else 0):
            row.nearest[kind], reaching = surroundings(companies.each[kind], b.units[slot].hex)
            if kind < 2:
                row.covered_by[kind] = min(reaching, 4)


@rule
def see_fleet(b: Battle, side: int, seen: FleetSeen) -> None:
    fleet, reserves = b.fleets[side], 0
    if fleet.faction < FACTIONS:
        seen.faction[fleet.faction] = True
    for index in range(fleet.mercenary_count):
        reserves += mercenaries.member(b, side, index).host == NONE
    seen.percent, seen.omnium, seen.reserves = min(score(fleet), 30), min(fleet.omnium // 50, 100), min(reserves, 10)
    seen.paid, seen.unpaid = min(fleet.paid, 10), min(fleet.unpaid, 14)
    seen.stranded, seen.story_lost = fleet.stranded, fleet.story_lost


@rule
def see_question(b: Battle, kit: Kit, seat: int, task: Task, seen: Any) -> None:
    seen.our_move = task.seat == seat
    if task.verb < FIRST_CAMPAIGN_QUESTION:
        seen.question[task.verb - FIRST_QUESTION] = True
    for action in range(FIRST_PIECE):
        seen.open_actions[action] = b.choices.legal[action]
    for row in range(len(seen.pieces) if task.seat == seat else 0):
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
    for arm in range(ARMS + 1 if task.verb == Verb.DEED and is_foe(b, kit, task.seat, task.target) else 0):
        if is_ready(kit, unit, arm):
            seen.blows[arm] = int(100 * blow(b, kit, task.unit, task.target, kit.weapons[unit.weapons[arm]]))


@rule
def best_rival_score(b: Battle, seat: int) -> int:
    best = 0
    for side in range(SIDES):
        if side != seat and b.fleets[side].contends:
            best = max(best, score(b.fleets[side]))
    return best


@rule
def observe_battle(b: Battle, kit: Kit, seat: int, seen: Any) -> None:
    subject = subject_of(b, seat)
    unit, vantage, moves = b.units[subject], vantage_of(b, subject, seat), 0
    if not b.over:
        see_question(b, kit, seat, top(b), seen)
        moves = top(b).amount if top(b).verb == Verb.MOVE or top(b).verb == Verb.CLOSE_IN else 0
    see_pieces(b, kit, seat, subject, moves, seen)
    see_surroundings(b, seat, seen)
    for offset in range(b.seats):
        see_fleet(b, (seat + offset) % b.seats, seen.fleets[offset])
    seen.rounds, seen.rounds_left, seen.moves = min(b.rounds, 30), min(b.round_limit - b.rounds, 30), moves
    seen.lead = within(score(b.fleets[seat]) - best_rival_score(b, seat), -15, 15)
    seen.from_home, seen.fund = distance(vantage, b.fleets[seat].home), min(unit.fund // 25, 10)
    seen.has_boon, seen.is_daedalust = unit.has_boon, fielded(b, subject) and unit.card == DAEDALUST
    for direction in range(DIRECTIONS):
        seen.perils[direction] = is_perilous(b, vantage + STEPS[direction])
    for stat in range(STATS):
        seen.stats[stat] = min(unit.stats[stat], 30)
    for stage in range(unit.stage):
        seen.rolls[stage] = min(100 * unit.rolls[stage] // tractatores.STAGE_DICE[stage], 100)


@rule
def observe(s: Arena, kit: Kit, seat: int, seen: Observation) -> None:
    observe_battle(s.battle, kit, seat, seen)


@rule
def prospects(b: Battle, kit: Kit, side: int) -> float:
    """Its Percentage, with its share of the objectives that it is holding, less what its wounds promise others."""
    worth = float(score(b.fleets[side]))
    if b.over:
        return worth
    for index in range(b.site_count):
        if is_open_objective(b.sites[index]):
            worth += (
                b.sites[index].value
                * int(b.sites[index].progress[side])
                / (kit.scenarios[b.scenario].rounds_to_hold + 1)
            )
    for slot in range(side * BERTHS, (side + 1) * BERTHS):
        if fielded(b, slot):
            worth -= card_of(b, kit, slot).prize * max(1 - vitae(b.units[slot]) / full_vitae(kit, b.units[slot]), 0.0)
    return worth


@rule
def measure(s: Arena, kit: Kit, seat: int, figures: Figures) -> None:
    b, fleet, best = s.battle, s.battle.fleets[seat], -100.0
    for side in range(b.seats):
        if side != seat:
            best = max(best, prospects(b, kit, side))
    figures.percent, figures.lead = score(fleet), score(fleet) - best_rival_score(b, seat)
    figures.advantage, figures.luck = prospects(b, kit, seat) - best, fleet.luck
    figures.kills, figures.kept_command, figures.rounds = fleet.kills, not fleet.story_lost, b.rounds
