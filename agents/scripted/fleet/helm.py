"""Where the admiral moves a unit: it tries each named move, and weighs the hex that it leads to."""

from typing import Annotated

from ....envs.core import Record, blank, rule
from ....envs.fleet.actions import FIRST_PIECE, Act, row_of, slot_in
from ....envs.fleet.components.kit import ARMS, DAEDALUST, Kit
from ....envs.fleet.encoding.odds import blow
from ....envs.fleet.hexes import DIRECTIONS, STEPS, distance
from ....envs.fleet.rules.board import DEPLOYMENT_REACH, apart, occupant
from ....envs.fleet.rules.factions import dracovirum, glimmelschlager, gnatus, hanakane, mems, plasmids, tractatores
from ....envs.fleet.rules.movement import FLIGHT, Reach, best_hex, distance_wanted, is_perilous, nearest_foe, survey
from ....envs.fleet.rules.scoring import can_hold, is_open_objective
from ....envs.fleet.rules.units import card_of, is_foe, is_ready, listed, main_weapon, rounds_missing, speed_of
from ....envs.fleet.state import Battle, Task
from ....envs.fleet.vocabulary import FIRST_SITE, NONE, SIDES, SITES, SLOTS, Landmark, Remleit, Verb, is_site
from .appraisal import Pick, Style, attack_value, consider, rounds_left, worth
from .gunnery import blast_value, building_value, capture_value


class Lure(Record):
    """Something to be within `reach` of or, as a threat, to be clear of."""

    hex: int
    reach: int
    value: float


class Lures(Record):
    count: int
    each: Annotated[list[Lure], (ARMS + 2) * SLOTS + 1]


class Errand(Record):
    """One more piece that it is worth standing beside, for a reason that an extension supplies."""

    piece: int
    value: float


class Chart(Record):
    """All that makes a hex good or bad for the unit that is moving."""

    targets: Lures
    threats: Lures
    sites: Annotated[list[Lure], SITES]
    moves: int


@rule
def add(lures: Lures, where: int, reach: int, value: float) -> None:
    lure = lures.each[lures.count]
    lure.hex, lure.reach, lure.value = where, reach, value
    lures.count += 1


@rule
def chart_foes(b: Battle, kit: Kit, style: Style, slot: int, chart: Chart) -> None:
    unit = b.units[slot]
    caution = style.leader_caution if slot == b.fleets[unit.owner].command else style.caution
    stake = caution * (worth(b, kit, style, slot) + 0.2)
    for place in range(b.listed):
        foe = listed(b, place)
        if not is_foe(b, kit, unit.owner, foe):
            continue
        other, to_move = b.units[foe], place > b.turn and b.units[foe].stage == 0
        certainty = style.slippery if to_move else 1.0
        for arm in range(ARMS + 1):
            if is_ready(kit, unit, arm):
                weapon = kit.weapons[unit.weapons[arm]]
                add(chart.targets, other.hex, weapon.reach, certainty * attack_value(b, kit, style, slot, foe, weapon))
        if glimmelschlager.can_capture_now(b, kit, slot) and glimmelschlager.is_weakened(kit, other):
            add(chart.targets, other.hex, 1, certainty * capture_value(b, kit, style, slot, foe))
        gun = main_weapon(kit, other)
        if gun != NONE and other.stage == 0:
            reach = kit.weapons[gun].reach + (speed_of(b, kit, foe) if to_move else 0)
            add(chart.threats, other.hex, reach, stake * blow(b, kit, foe, slot, kit.weapons[gun]))


@rule
def objective_value(b: Battle, kit: Kit, style: Style, slot: int, index: int) -> float:
    site, side = b.sites[index], b.units[slot].owner
    if not is_open_objective(site) or not can_hold(b, kit, slot):
        return 0.0
    needed, theirs, allies = kit.scenarios[b.scenario].rounds_to_hold, 0, False
    for rival in range(SIDES):
        if rival != side:
            theirs = max(theirs, int(site.progress[rival]))
    for step in STEPS:
        guard = occupant(b, site.hex + step)
        allies = allies or (can_hold(b, kit, guard) and b.units[guard].owner == side)
    ours = int(site.progress[side])
    share = style.hold + style.streak * ours / needed if needed - ours <= rounds_left(b) + 1 else 0.0
    share += style.deny * (theirs + 1) / needed if needed - theirs <= rounds_left(b) + 1 else 0.0
    return site.value * share * (style.crowd if allies else 1.0)


@rule
def chart_site(b: Battle, kit: Kit, style: Style, slot: int, index: int, lure: Lure) -> None:
    unit, card, site, place = b.units[slot], card_of(b, kit, slot), b.sites[index], FIRST_SITE + index
    lure.hex, lure.reach, lure.value = site.hex, 1, objective_value(b, kit, style, slot, index)
    if site.builder == slot:
        lure.value += 5.0
    elif dracovirum.may_build_station(b, kit, slot, place) or plasmids.may_build_nursery(b, kit, slot, place):
        lure.value += building_value(b, kit, style, slot, place)
    goal = Remleit.NOTHING.value if unit.has_boon else card.boon.goal
    if site.kind == Landmark.RHEXIS and goal == Remleit.REACH_A_RHEXIS:
        lure.value += style.remleit
    if site.kind == Landmark.STAR and goal == Remleit.REACH_A_STAR:
        lure.value += style.remleit
    if (
        site.kind == Landmark.STAR
        and site.aspect == card.aspect
        and unit.shields < hanakane.MOST_SHIELDS * card.shields
    ):
        lure.reach, lure.value = hanakane.STAR_REACH, style.star * card.prize
    if site.kind == Landmark.FOUNDRY and unit.card == DAEDALUST:
        lure.value = 10.0


@rule
def draw_of(lure: Lure, where: int, moves: int, from_afar: float) -> float:
    """Return a lure's value at a hex: all of it within reach, and beyond that a share that falls with distance."""
    gap = distance(where, lure.hex) - lure.reach
    return lure.value if gap <= 0 else lure.value * from_afar / (1 + gap / (moves + 1))


@rule
def hex_value(b: Battle, style: Style, chart: Chart, where: int, attacking: bool) -> float:
    attack = site = danger = 0.0
    if attacking:
        for index in range(chart.targets.count):
            attack = max(attack, draw_of(chart.targets.each[index], where, chart.moves, style.pursuit))
    for index in range(b.site_count):
        site = max(site, draw_of(chart.sites[index], where, chart.moves, style.pull))
    for index in range(chart.threats.count):
        danger += draw_of(chart.threats.each[index], where, 0, 0.0)
    return attack + site - danger - (style.peril if is_perilous(b, where) else 0.0)


@rule
def sequence_value(b: Battle, kit: Kit, style: Style, slot: int, arm: int) -> float:
    card, best = card_of(b, kit, slot), 0.0
    sequence = kit.sequences[card.sequences[arm]]
    if rounds_left(b) < 2 + sequence.countdown:
        return 0.0
    for place in range(b.listed):
        foe = listed(b, place)
        if is_foe(b, kit, b.units[slot].owner, foe) and apart(b, slot, foe) <= tractatores.SEQUENCE_REACH[card.hull]:
            best = max(best, blast_value(b, kit, style, b.units[slot].owner, foe, sequence.area, sequence))
    return style.sequence * best


@rule
def should_run_home(b: Battle, slot: int, moves: int) -> bool:
    """Whether it is a Daedalust that cannot reach a foundry in time, or would not finish its shell."""
    if b.units[slot].card != DAEDALUST or b.units[slot].at_foundry:
        return False
    if rounds_left(b) > mems.ROUNDS_TO_BUILD + 1:
        for index in range(b.site_count):
            if b.sites[index].kind == Landmark.FOUNDRY and apart(b, slot, FIRST_SITE + index) <= 2 * max(moves, 3):
                return False
    return True


@rule
def step_toward(b: Battle, slot: int, goal: int, near_enough: int, pick: Pick) -> None:
    here = b.units[slot].hex
    pick.value = -max(distance(here, goal), near_enough) if b.choices.legal[Act.DONE] else -100.0
    for direction in range(DIRECTIONS):
        if b.choices.legal[Act.STEP_EAST.value + direction]:
            consider(pick, Act.STEP_EAST.value + direction, -0.5 - distance(here + STEPS[direction], goal))


@rule
def choose_move(b: Battle, kit: Kit, style: Style, task: Task, errand: Errand, pick: Pick) -> None:
    slot, verb, moves, sought = task.unit, task.verb, task.amount, errand.piece if errand.value > 0 else NONE
    unit, legal, chart, reach = b.units[slot], b.choices.legal, blank(Chart), blank(Reach)
    foe = nearest_foe(b, kit, slot)
    if verb == Verb.MOVE and should_run_home(b, slot, moves):
        step_toward(b, slot, b.fleets[unit.owner].home, DEPLOYMENT_REACH, pick)
        return
    if legal[Act.LET_GO] and (foe == NONE or apart(b, slot, foe) <= moves + 1):
        pick.action = Act.LET_GO
        return
    chart.moves = moves
    chart_foes(b, kit, style, slot, chart)
    for index in range(b.site_count):
        chart_site(b, kit, style, slot, index, chart.sites[index])
    if sought != NONE:
        add(chart.targets, b.units[sought].hex, 1, errand.value)
    survey(b, slot, moves, reach)
    pick.value = hex_value(b, style, chart, unit.hex, True) + 1e-3 if legal[Act.DONE] else -100.0
    grappler = card_of(b, kit, slot).tags.capture != 0 or gnatus.is_loose_skein(b, kit, slot)
    for row in range(SLOTS):
        piece = slot_in(row, unit.owner, b.seats)
        of_interest = is_site(piece) or piece == sought or is_foe(b, kit, unit.owner, piece)
        if not legal[FIRST_PIECE + row] or not of_interest:
            continue
        wanted = 1 if verb == Verb.CLOSE_IN else distance_wanted(b, kit, slot, piece)
        tie_break = 1e-4 * apart(b, slot, piece)
        where = best_hex(b, kit, slot, reach, b.units[piece].hex, wanted)
        action = FIRST_PIECE + row_of(piece, unit.owner, b.seats)
        consider(pick, action, hex_value(b, style, chart, where, True) - tie_break)
        if wanted > 1 and (grappler or piece in (foe, sought)):
            where = best_hex(b, kit, slot, reach, b.units[piece].hex, 1)
            consider(pick, Act.CLOSE_IN.value, hex_value(b, style, chart, where, True) - tie_break - 5e-3)
    if legal[Act.WITHDRAW]:
        where = best_hex(b, kit, slot, reach, b.units[foe].hex, FLIGHT)
        consider(pick, Act.WITHDRAW.value, hex_value(b, style, chart, where, True) - 5e-3)
    if legal[Act.MAKE_AMMUNITION] and rounds_missing(kit, unit) > 0:
        dry = main_weapon(kit, unit) != unit.weapons[0] and unit.cooldowns[0] == 0
        bonus = style.ammunition * (1.0 if dry else 0.02)
        consider(pick, Act.MAKE_AMMUNITION.value, hex_value(b, style, chart, unit.hex, True) + bonus)
    for arm in range(ARMS):
        if legal[Act.PLAN_1.value + arm] and not is_perilous(b, unit.hex):
            staying = hex_value(b, style, chart, unit.hex, False)
            consider(pick, Act.PLAN_1.value + arm, staying + sequence_value(b, kit, style, slot, arm))
