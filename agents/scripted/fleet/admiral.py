"""The admiral: one answer for each kind of question."""

from typing import Any

from ....envs.core import Stream, blank, rule, top
from ....envs.fleet.actions import FIRST_PIECE, Act, row_of, slot_in
from ....envs.fleet.components.kit import STAGES, Kit
from ....envs.fleet.encoding.odds import blow
from ....envs.fleet.rules.factions import mercenaries, tractatores
from ....envs.fleet.rules.units import card_of, main_weapon, vitae
from ....envs.fleet.state import Arena, Battle, Marker, Task
from ....envs.fleet.vocabulary import BERTHS, NONE, SLOTS, Hull, Status, Verb, is_move_question
from . import gunnery, helm, staff
from .appraisal import Pick, Style, consider, health, rounds_left


@rule
def choose_mark(b: Battle, kit: Kit, style: Style, slot: int, pick: Pick) -> None:
    marker, side = blank(Marker), b.units[slot].owner
    tractatores.work_out(b, kit, slot, marker)
    for row in range(SLOTS):
        centre, sequence = slot_in(row, side, b.seats), kit.sequences[marker.sequence]
        if b.choices.legal[FIRST_PIECE + row] and centre != slot:
            consider(pick, FIRST_PIECE + row, gunnery.blast_value(b, kit, style, side, centre, marker.area, sequence))
    if pick.value > 0 and b.choices.legal[Act.INFINIUMS_HORIZON]:
        pick.action = Act.INFINIUMS_HORIZON


@rule
def choose_defence(b: Battle, kit: Kit, slot: int, attacker: int) -> Act:
    gun = main_weapon(kit, b.units[attacker])
    share = 0.5 if gun == NONE else blow(b, kit, attacker, slot, kit.weapons[gun])
    if b.choices.legal[Act.IMPENETRABLE_SHELL] and (share > 0.2 or health(b, kit, slot) < 0.7):
        return Act.IMPENETRABLE_SHELL
    return Act.PRETERNATURAL_DODGE if share > 0.2 or rounds_left(b) == 0 else Act.DONE


@rule
def choose_simply(b: Battle, kit: Kit, task: Task) -> Act:
    """Answer a question that needs no weighing. The caller replaces an illegal answer with `done`."""
    verb, unit = task.verb, b.units[task.unit]
    if verb == Verb.DEFEND:
        return choose_defence(b, kit, task.unit, task.target)
    if verb == Verb.SHRUG:
        return Act.INDOMITABLE_OBURANCE if task.amount == 0 or 3 * task.amount > vitae(unit) else Act.DONE
    if verb == Verb.RETRY:
        return Act.INDOMITABLE_OBURANCE if rounds_left(b) <= 1 else Act.DONE  # until then it may save the unit
    if verb == Verb.PICK_WRECK:
        is_own_leader = task.target == b.fleets[task.seat].command and b.units[task.target].status == Status.WRECKED
        return Act.DONE if is_own_leader and rounds_left(b) > 1 else Act.SALVAGE
    if verb == Verb.REROLL:
        row = tractatores.row_rolled(kit, unit, unit.stage - 1)
        return Act.REROLL if row.damage < 0 or (unit.stage == STAGES and row.dc == 0) else Act.DONE
    if verb == Verb.DEPLOY:
        return Act.DONE if staff.should_wait(b, kit, task.seat) else Act.DEPLOY_ALL
    if verb == Verb.HIRE:
        return Act.HIRE_ASSAULT if card_of(b, kit, task.unit).hull == Hull.SKEIN else Act.HIRE_SUPPORT
    if verb == Verb.LODGE:
        return Act.VIP_ABOARD if b.choices.legal[Act.VIP_ABOARD] else Act.VIP_BESIDE
    return Act.PAY_UPKEEP if verb == Verb.UPKEEP else Act.SCUTTLE


@rule
def command(b: Battle, kit: Kit, style: Style, errand: helm.Errand, pick: Pick) -> int:
    """Return the answer to the open question. `pick` may already hold an extension's action, for others to beat."""
    task = top(b)
    verb, slot = task.verb, task.unit
    if is_move_question(verb):
        helm.choose_move(b, kit, style, task, errand, pick)
    elif verb == Verb.ACT:
        gunnery.choose_action(b, kit, style, slot, pick)
    elif verb == Verb.DEED:
        gunnery.choose_unit_action(b, kit, style, slot, task.target, pick)
    elif verb == Verb.AIM:
        gunnery.choose_heading(b, kit, task.target, pick)
    elif verb == Verb.MARK:
        choose_mark(b, kit, style, slot, pick)
    elif verb == Verb.ORDERS:
        staff.choose_orders(b, kit, style, task.seat, pick)
    elif verb == Verb.ORDER:
        pick.value = -1.0
        staff.weigh_orders(b, kit, style, slot, b.choices, pick)
    elif verb == Verb.ASSIGN:
        staff.choose_assignment(b, kit, style, task.seat, task.amount, pick)
    elif verb == Verb.SUPPORT and task.target != NONE:
        pick.action = mercenaries.first_need(b, kit, task.target)
    elif verb == Verb.SUPPORT:
        pick.action = FIRST_PIECE + row_of(mercenaries.neediest(b, kit, slot), task.seat, b.seats)
    elif verb == Verb.APPOINT:
        for berth in range(BERTHS):
            if b.choices.legal[FIRST_PIECE + berth]:
                has_room = b.units[task.seat * BERTHS + berth].passenger == NONE
                consider(pick, FIRST_PIECE + berth, 2.0 if has_room else 1.0)
    else:
        pick.action = choose_simply(b, kit, task)
    if b.choices.legal[pick.action]:
        return pick.action
    return Act.DONE.value if b.choices.legal[Act.DONE] else b.choices.last


@rule
def play_admiral(s: Arena, kit: Kit, style: Style, _mask: Any, _agent_rng: Stream) -> int:
    return command(s.battle, kit, style, blank(helm.Errand), blank(Pick))
