"""The steps of a round (G2): the fleet phase, all moves, all actions, the timers, and the sites."""

from ...core import EVERYONE, pop_task, report, report_round, rule, top
from ..components.kit import ARMS, DAEDALUST, STATION, Kit
from ..hexes import distance
from ..state import Battle, Unit
from ..vocabulary import FIRST_SITE, NONE, SIDES, STRANGERS, Damage, Faction, Feat, Hull, Status, Verb, is_unit_phase
from . import orders
from .agenda import note, push, push_for, push_step
from .board import apart, sort_order
from .combat import burn, inflict, leave_marks, scorch, strike
from .factions import dracovirum, gnatus, hanakane, mems, mercenaries, plasmids, tractatores
from .losses import seize, wound
from .movement import arrive, begin_move
from .perks import invite_defence
from .scoring import end_battle, hold_objective, is_decided
from .units import card_of, fielded, is_able, is_foe, listed, topped_up


@rule
def begin_round(b: Battle, kit: Kit) -> None:
    """Push the round's steps, last first. Then pay income, and deploy all but the Syndicate's waiting units."""
    b.rounds, b.phase, b.turn = b.rounds + 1, Verb.FLEET_PHASE, NONE
    report_round("{:round}.", b)
    for verb in (Verb.END_ROUND, Verb.INTERLUDE, Verb.SETTLE, Verb.TIMERS, Verb.ACTIONS, Verb.MOVEMENT, Verb.SORT):
        push_step(b, verb, 0)
    first_seat = b.rounds - 1  # a different seat gives its orders first in each round
    for later in range(b.seats - 1, -1, -1):
        push_step(b, Verb.FLEET_PHASE, (first_seat + later) % b.seats)
    for side in range(SIDES):
        fleet = b.fleets[side]
        fleet.omnium += kit.scenarios[b.scenario].income
        fleet.acted = fleet.mustered = False
        if fleet.family != Faction.GLIMMELSCHLAGER:
            orders.deploy_all(b, kit, side)


@rule
def fleet_phase(b: Battle, side: int) -> None:
    """Push one fleet's questions. It is asked for upkeep or deployment, then about a VIP, then for its orders."""
    fleet = b.fleets[side]
    if not fleet.contends or fleet.withdrawn or fleet.command == NONE:
        return
    push(b, Verb.ORDERS, side, NONE, NONE, 0)
    if fleet.appointment:
        fleet.appointment = False
        push(b, Verb.APPOINT, side, NONE, NONE, 0)
    if fleet.family == Faction.MEMS:
        push(b, Verb.UPKEEP, side, NONE, NONE, 0)
    elif fleet.family == Faction.GLIMMELSCHLAGER:
        push(b, Verb.DEPLOY, side, NONE, NONE, 0)


@rule
def take_turn(b: Battle, kit: Kit, slot: int) -> None:
    """Start the unit's move or its action, whichever the phase calls for."""
    unit = b.units[slot]
    if unit.owner == STRANGERS:  # the extension that brought it also plays it
        push_for(b, Verb.STRANGER_MOVES if b.phase == Verb.MOVEMENT else Verb.STRANGER_ACTS, slot, NONE, 0)
    elif b.phase == Verb.MOVEMENT:
        begin_move(b, kit, slot)
    elif unit.stage > 0:
        tractatores.work_on_sequence(b, kit, slot)
    else:
        push_for(b, Verb.ACT, slot, NONE, 0)


@rule
def count_down(b: Battle, kit: Kit, unit: Unit) -> None:
    """Give the unit its Pip for the round (G10), and run down its cooldowns and delays."""
    unit.pips = topped_up(unit.pips, 1, kit.cards[unit.card].pips)
    for arm in range(ARMS + 1):
        unit.cooldowns[arm] = max(unit.cooldowns[arm] - 1, 0)
    unit.capture_cooldown, unit.delayed = max(unit.capture_cooldown - 1, 0), max(unit.delayed - 1, 0)
    unit.made_ammunition = False
    if unit.upgrading == 1:
        unit.upgrades += 1
        note(b, Feat.UPGRADE)
    unit.jammed, unit.upgrading = max(unit.jammed - 1, 0), max(unit.upgrading - 1, 0)


@rule
def run_timers(b: Battle, kit: Kit, slot: int) -> None:
    """Take one unit through the timers phase: its Sequence's marker, its cooldowns, and damage over time."""
    unit = b.units[slot]
    if unit.marker.live and unit.marker.countdown == 0:
        tractatores.paint(b, unit.marker, -1)
        push(b, Verb.BLAST, NONE, slot, NONE, 0)
        report(
            EVERYONE,
            "#blast {:piece}'s Sequence, {:sequence}, goes off.",
            slot,
            unit.marker.sequence,
            unit.marker.hex,
            unit.marker.area,
        )
    elif unit.marker.live:
        unit.marker.countdown -= 1
    if not fielded(b, slot):
        return
    upgrades = unit.upgrades
    count_down(b, kit, unit)
    if unit.upgrades > upgrades:
        report(EVERYONE, "{:piece}'s upgrade is complete.", slot)
    if unit.burning > 0:
        burn(b, kit, slot)
    if unit.attached_to != NONE:
        report(EVERYONE, "{:piece} gnaws at {:piece}.", slot, unit.attached_to)
        inflict(b, kit, slot, unit.attached_to, gnatus.GNAWING, Damage.ANTICUUS, gnatus.ATTACHED_PIERCING)
    if card_of(b, kit, slot).faction == Faction.HANAKANE:
        hanakane.recharge(b, kit, slot)


@rule
def go_down_the_order(b: Battle, kit: Kit) -> None:
    """Give the next unit its turn in the phase on top of the agenda, which stays there until all have had theirs."""
    phase = top(b)
    b.phase, b.turn = phase.verb, phase.amount
    if b.turn == b.listed:
        pop_task(b)
        return
    phase.amount += 1
    slot = listed(b, b.turn)
    if b.phase == Verb.TIMERS:
        run_timers(b, kit, slot)
    elif is_able(b.units[slot]):
        take_turn(b, kit, slot)


@rule
def blast(b: Battle, kit: Kit, caster: int, place: int) -> None:
    """Strike the unit at `place` in the turn order if it is under the caster's marker, and queue the next place."""
    if place < b.listed:
        marker, target = b.units[caster].marker, listed(b, place)
        push(b, Verb.BLAST, NONE, caster, NONE, place + 1)
        if is_foe(b, kit, NONE, target) and distance(b.units[target].hex, marker.hex) <= marker.area:
            push(b, Verb.SCORCH, NONE, caster, target, 0)
            invite_defence(b, caster, target)


@rule
def end_round_for(b: Battle, kit: Kit, slot: int) -> None:
    """Run the timers that wait for all of the round's damage, so that a unit that has just fallen counts it too."""
    unit = b.units[slot]
    unit.bulwark = 0
    if unit.status == Status.BANISHED:
        unit.timer = max(unit.timer - 1, 0)
    elif unit.card == DAEDALUST and fielded(b, slot):
        mems.tend_daedalust(b, kit, slot)


@rule
def work_at_site(b: Battle, kit: Kit, place: int) -> None:
    """Do a round's building work. It is all lost if the builder has left, or is no longer a large ship (G40)."""
    site = b.sites[place - FIRST_SITE]
    large = card_of(b, kit, site.builder).hull != Hull.SKEIN
    if not fielded(b, site.builder) or not large or apart(b, site.builder, place) > 1:
        site.builder, site.work = NONE, 0
        report(EVERYONE, "The work at {:piece} is lost, since its builder is no longer beside it.", place)
    elif site.suitable:
        plasmids.work_on_nursery(b, kit, place)
    else:
        dracovirum.work_on_station(b, kit, place)


@rule
def settle(b: Battle, kit: Kit) -> None:
    """Close the round: stations' income, building work and objectives, and then the mercenaries and the units."""
    b.stale = True
    for index in range(b.site_count):
        site, place = b.sites[index], FIRST_SITE + index
        if fielded(b, place) and b.units[place].card == STATION:
            b.fleets[b.units[place].owner].omnium += kit.house.station_income
            report(EVERYONE, "The station at {:piece} yields {} Omnium.", place, kit.house.station_income)
        if site.builder != NONE:
            work_at_site(b, kit, place)
        site.assisted = False
        hold_objective(b, kit, site)
    for side in range(b.seats):
        mercenaries.tend_pool(b, kit, side)
    for place in range(b.listed):
        end_round_for(b, kit, listed(b, place))


@rule
def perform(b: Battle, kit: Kit) -> None:
    """Take the step on top of the agenda. A hook that no extension has taken does nothing."""
    if is_unit_phase(top(b).verb):
        go_down_the_order(b, kit)
        return
    task = pop_task(b)
    verb, side, slot, target, amount = task.verb, task.seat, task.unit, task.target, task.amount
    if verb == Verb.ARRIVE:
        arrive(b, kit, slot)
    elif verb == Verb.STRIKE:
        strike(b, kit, slot, target)
    elif verb == Verb.HIT or verb == Verb.WOUND:
        if verb == Verb.HIT:
            leave_marks(b, kit, slot, target)
        wound(b, kit, slot, side, target, amount)
    elif verb == Verb.SEIZE:
        seize(b, kit, side, target)
    elif verb == Verb.LATCH and fielded(b, target):
        gnatus.latch(b, slot, target)
    elif verb == Verb.PERMUTE:
        b.units[slot].stage += 1
    elif verb == Verb.BLAST:
        blast(b, kit, slot, amount)
    elif verb == Verb.SCORCH and fielded(b, target):
        scorch(b, kit, slot, target)
    elif verb == Verb.FLEET_PHASE:
        fleet_phase(b, amount)
    elif verb == Verb.MUSTER:
        orders.muster(b, side, amount)
    elif verb == Verb.SORT:
        sort_order(b)
    elif verb == Verb.SETTLE:
        settle(b, kit)
    elif verb == Verb.END_ROUND and is_decided(b, kit):
        end_battle(b)
    elif verb == Verb.END_ROUND or verb == Verb.BEGIN_ROUND:
        begin_round(b, kit)
