"""The questions that a player is asked: `offer` works out the legal answers, and `answer` carries one out."""

from ...core import EVERYONE, clear, pop_task, report, rule, top
from ..actions import FIRST_PIECE, Act, direction_of, is_step, slot_in
from ..components.kit import ARMS, Kit
from ..hexes import DIRECTIONS, STEPS, distance
from ..state import Battle, Task
from ..vocabulary import NONE, Revision, Stat, Terrain, Verb, berths_of, is_interrupt, is_move_question
from . import orders, unit_actions, wrecks
from .agenda import allow, allow_number, allow_piece, push_for
from .board import apart, nearest_free
from .combat import conclude_attack
from .factions import dracovirum, gnatus, mems, mercenaries, tractatores
from .losses import scuttle
from .movement import FLIGHT, distance_wanted, may_step, may_stop, nearest_foe, travel
from .perks import APPOINTMENT_REACH, has_perk, lodge_vip, raise_shell, spend_perk, waiting_vip
from .units import card_of, fielded, is_foe, is_on_the_map, listed, piece_at, piece_count, speed_of

EVERYWHERE = 100


@rule
def allow_pieces_within(b: Battle, slot: int, reach: int) -> None:
    """Allow every other unit, wreck and site within `reach` of the unit."""
    for place in range(piece_count(b)):
        other = piece_at(b, place)
        if is_on_the_map(b, other) and other != slot and apart(b, slot, other) <= reach:
            allow_piece(b, other)


@rule
def allow_foes(b: Battle, kit: Kit, side: int) -> None:
    for place in range(b.listed):
        if is_foe(b, kit, side, listed(b, place)):
            allow_piece(b, listed(b, place))


@rule
def offer_move(b: Battle, kit: Kit, slot: int, moves: int) -> None:
    """Offer a unit's steps and whole moves. One that a clue calls may only move toward it (R60)."""
    unit, clue = b.units[slot], dracovirum.clue_that_calls(b, kit, slot)
    if clue != NONE:
        allow_piece(b, clue)
        report(
            EVERYONE,
            "{:unit} moves by itself: its fleet's nearest ship must head for the clue at {:piece}.",
            (b, slot),
            clue,
        )
        return
    allow(b.choices, Act.DONE, may_stop(b, kit, slot, unit.hex))
    if moves == speed_of(b, kit, slot):
        unit_actions.offer_at_any_time(b, kit, slot)
        for arm in range(ARMS):
            if tractatores.may_plan(kit, unit, arm):
                allow_number(b.choices, Act.PLAN_1.value + arm)
    if moves > 0:
        for direction in range(DIRECTIONS):
            if may_step(b, kit, slot, unit.hex + STEPS[direction], moves):
                allow_number(b.choices, Act.STEP_EAST.value + direction)
        allow_pieces_within(b, slot, EVERYWHERE)
        opposed = nearest_foe(b, kit, slot) != NONE
        allow(b.choices, Act.CLOSE_IN, opposed)
        allow(b.choices, Act.WITHDRAW, opposed)


@rule
def move(b: Battle, kit: Kit, task: Task, action: int, piece: int) -> None:
    """Carry out an answer to a move. A single step or a free action leaves the question open."""
    slot, unit = task.unit, b.units[task.unit]
    if is_step(action):
        start, unit.hex = unit.hex, unit.hex + STEPS[direction_of(action)]
        report(EVERYONE, "#moved", slot, start, unit.hex)
        task.amount -= 1
        return
    if action == Act.CLOSE_IN:
        task.verb = Verb.CLOSE_IN
        return
    if unit_actions.use_freely(b, slot, action):
        return
    pop_task(b)
    if action == Act.MAKE_AMMUNITION:
        mems.make_ammunition(b, kit, slot)
    elif action == Act.PLAN_1 or action == Act.PLAN_2:
        tractatores.plan(kit, unit, action - Act.PLAN_1.value)
        report(EVERYONE, "{:unit} begins the Sequence {:sequence}, which takes 3 rounds.", (b, slot), unit.sequence)
    elif action == Act.WITHDRAW:
        travel(b, kit, slot, task.amount, b.units[nearest_foe(b, kit, slot)].hex, FLIGHT)
    elif piece != NONE:
        wanted = 1 if task.verb == Verb.CLOSE_IN else distance_wanted(b, kit, slot, piece)
        travel(b, kit, slot, task.amount, b.units[piece].hex, wanted)


@rule
def offer_place_for_vip(b: Battle, kit: Kit, ally: int) -> None:
    """Offer to place the VIP beside an ally or, if it is a Maven, aboard (R17)."""
    beside = nearest_free(b, b.units[ally].hex)
    vip = card_of(b, kit, waiting_vip(b, b.units[ally].owner))
    allow(b.choices, Act.VIP_BESIDE, beside != NONE and distance(beside, b.units[ally].hex) <= APPOINTMENT_REACH)
    allow(b.choices, Act.VIP_ABOARD, vip.tags.maven != 0 and not card_of(b, kit, ally).tags.maven)


@rule
def offer_aim(b: Battle, kit: Kit, task: Task) -> None:
    """Offer MIG's perk, a step of the aim away from the caster, and setting the Sequence where the aim has got to.

    The aim may pass over a hex that was removed from the map, but not stop there.
    """
    here, aim = b.units[task.unit].hex, tractatores.aim_of(b, task)
    allow(b.choices, Act.INFINIUMS_HORIZON, has_perk(b, task.unit, Stat.MIG))
    allow(b.choices, Act.FIRE_1, aim != here and b.terrain[aim] != Terrain.VOID)
    reach = tractatores.SEQUENCE_REACH[card_of(b, kit, task.unit).hull]
    for direction in range(DIRECTIONS):
        where = aim + STEPS[direction]
        if distance(aim, here) < distance(where, here) <= reach:
            is_open = b.terrain[where] != Terrain.VOID
            if is_open or (kit.revision >= Revision.CORRECTED and tractatores.leads_to_a_hex(b, here, where, reach)):
                allow_number(b.choices, Act.STEP_EAST.value + direction)


@rule
def mark(b: Battle, kit: Kit, task: Task, action: int, piece: int) -> None:
    """Carry out an answer to where a Sequence is set. A step of the aim, or the perk, leaves the question open."""
    slot, aim = task.unit, tractatores.aim_of(b, task)
    if is_step(action):
        task.amount = aim + STEPS[direction_of(action)]
    elif action == Act.INFINIUMS_HORIZON:
        unit_actions.declare(b, slot, action)
    else:
        pop_task(b)
        if action != Act.DONE:
            tractatores.set_sequence(b, kit, slot, aim if piece == NONE else b.units[piece].hex)
        b.units[slot].stage = 0


@rule
def offer_in_passing(b: Battle, kit: Kit, task: Task) -> None:
    """Offer the answers to a question that may be declined. Upkeep cannot be when nothing is owed."""
    verb, slot, choices = task.verb, task.unit, b.choices
    allow(choices, Act.DONE, verb != Verb.UPKEEP or mems.upkeep(b, kit, task.seat) > 0)
    if verb == Verb.UPKEEP:
        allow(choices, Act.PAY_UPKEEP, b.fleets[task.seat].omnium >= mems.upkeep(b, kit, task.seat))
    elif verb == Verb.HIRE:
        unit_actions.offer_hires(b, kit, slot)
    elif verb == Verb.APPOINT and waiting_vip(b, task.seat) != NONE:
        for ally in berths_of(task.seat):
            if fielded(b, ally):
                allow_piece(b, ally)
    elif verb == Verb.DEFEND:
        allow(choices, Act.IMPENETRABLE_SHELL, has_perk(b, slot, Stat.ANT))
        allow(choices, Act.PRETERNATURAL_DODGE, has_perk(b, slot, Stat.YAR))
    elif verb == Verb.MARK:
        allow_pieces_within(b, slot, tractatores.SEQUENCE_REACH[card_of(b, kit, slot).hull])
        if kit.revision >= Revision.CORRECTED:
            allow_piece(b, slot)
        if kit.revision >= Revision.REBALANCED:
            offer_aim(b, kit, task)
    elif verb == Verb.PICK_WRECK:
        allow(choices, Act.SALVAGE, True)
    elif verb == Verb.SHRUG or verb == Verb.RETRY:
        allow(choices, Act.INDOMITABLE_OBURANCE, fielded(b, slot) and has_perk(b, slot, Stat.VET))
    elif verb == Verb.SCUTTLE:
        allow(choices, Act.SCUTTLE, True)
    elif verb == Verb.REROLL:
        allow(choices, Act.REROLL, True)


@rule
def offer(b: Battle, kit: Kit) -> None:
    """Fill `b.choices` with the legal answers to the question on top of the agenda."""
    task = top(b)
    verb, slot = task.verb, task.unit
    clear(b.choices)
    if verb == Verb.MOVE:
        offer_move(b, kit, slot, task.amount)
    elif verb == Verb.ACT:
        unit_actions.offer_action(b, kit, slot)
    elif verb == Verb.DEED:
        unit_actions.offer_on_target(b, kit, slot, task.target)
    elif verb == Verb.CLOSE_IN:
        allow_foes(b, kit, task.seat)
    elif verb == Verb.AIM:
        allow_foes(b, kit, task.seat)
        for direction in range(DIRECTIONS):
            allow_number(b.choices, Act.STEP_EAST.value + direction)
    elif verb == Verb.ORDERS:
        orders.offer_orders(b, kit, task.seat)
    elif verb == Verb.ORDER:
        orders.offer_order(b, kit, slot, b.choices)
    elif verb == Verb.DEPLOY:
        orders.offer_deployment(b, task.seat)
    elif verb == Verb.ASSIGN:
        orders.offer_assignment(b, kit, task.seat, task.amount)
    elif verb == Verb.LODGE:
        offer_place_for_vip(b, kit, slot)
    elif verb == Verb.SUPPORT and task.target != NONE:
        mercenaries.offer_support(b, kit, task.target)
    elif verb == Verb.SUPPORT:
        for ally in berths_of(task.seat):
            if mercenaries.need_of_support(b, kit, slot, ally) > 0:
                allow_piece(b, ally)
    else:
        offer_in_passing(b, kit, task)


@rule
def interrupt(b: Battle, kit: Kit, slot: int, attacker: int, action: int) -> None:
    """Carry out a unit's reaction. A dodge, a shrug or a scuttling cancels the harm under it on the agenda."""
    if action == Act.IMPENETRABLE_SHELL:
        raise_shell(b, slot)  # the question stays open, since the unit may also dodge
        return
    pop_task(b)
    if action == Act.DONE:
        return
    if action == Act.SCUTTLE:
        if top(b).verb == Verb.SHRUG:  # no capture is left to shrug off
            pop_task(b)
        scuttle(b, kit, slot, b.units[attacker].owner)
    else:
        spend_perk(b, slot, Stat.YAR if action == Act.PRETERNATURAL_DODGE else Stat.VET)
        report(EVERYONE, "{:piece} comes to no harm.", slot)
    pop_task(b)  # the harm


@rule
def answer_once(b: Battle, kit: Kit, action: int, piece: int) -> None:
    """Carry out the answer to a question that is asked only once."""
    task = pop_task(b)
    verb, slot, target = task.verb, task.unit, task.target
    if action == Act.PAY_UPKEEP:
        mems.pay_upkeep(b, kit, task.seat)
    elif verb == Verb.UPKEEP:
        mems.miss_upkeep(b, task.seat)
    elif verb == Verb.SUPPORT and piece != NONE:
        push_for(b, Verb.SUPPORT, slot, piece, task.amount)
    elif verb == Verb.SUPPORT:
        if action != Act.DONE:
            mercenaries.give_support(b, kit, target, action)
        mercenaries.ask_for_support(b, task.seat, task.amount + 1)
    elif verb == Verb.PICK_WRECK and action == Act.DONE:
        wrecks.ask_about_wreck(b, kit, slot, task.amount)
    elif verb == Verb.RETRY and action == Act.DONE:
        if task.amount == Act.FIRE_1 and kit.revision >= Revision.CORRECTED:
            conclude_attack(b, kit, slot, target, kit.weapons[b.attack.weapon].attacks)
    elif action == Act.DONE:
        return
    elif verb == Verb.PICK_WRECK:
        wrecks.salvage(b, kit, slot, task.amount)
    elif verb == Verb.RETRY:
        unit_actions.retry(b, kit, slot, target, task.amount)
    elif verb == Verb.ORDER:
        orders.give_order(b, kit, slot, action)
    elif verb == Verb.APPOINT:
        push_for(b, Verb.LODGE, piece, NONE, 0)
    elif verb == Verb.LODGE:
        lodge_vip(b, kit, slot, action == Act.VIP_ABOARD)
    elif verb == Verb.REROLL:
        tractatores.reroll(b, slot)
    elif verb == Verb.AIM and piece == NONE:
        gnatus.throw(b, kit, slot, target, direction_of(action))
    elif verb == Verb.AIM:
        gnatus.throw(b, kit, slot, target, gnatus.heading_toward(b.units[target].hex, b.units[piece].hex))


@rule
def piece_named(b: Battle, action: int) -> int:
    """Return the slot of the piece that `action` names, or NONE for a fixed action."""
    return slot_in(action - FIRST_PIECE, top(b).seat, b.seats) if action >= FIRST_PIECE else NONE


@rule
def answer(b: Battle, kit: Kit, action: int) -> None:
    """Carry out a legal answer to the question on top of the agenda."""
    task, piece = top(b), piece_named(b, action)
    verb, slot = task.verb, task.unit
    if is_move_question(verb):
        move(b, kit, task, action, piece)
    elif verb == Verb.ACT:
        unit_actions.take_action(b, kit, slot, action, piece)
    elif verb == Verb.DEED:
        unit_actions.act_on_target(b, kit, slot, task.target, action)
    elif verb == Verb.ORDERS:
        orders.answer_orders(b, task.seat, action, piece)
    elif verb == Verb.DEPLOY:
        orders.answer_deployment(b, kit, task.seat, action, piece)
    elif verb == Verb.ASSIGN:
        orders.assign(b, kit, action, piece)
    elif verb == Verb.HIRE and action != Act.DONE:
        mercenaries.hire(b, kit, slot, unit_actions.card_hired_by(action))
    elif verb == Verb.MARK:
        mark(b, kit, task, action, piece)
    elif is_interrupt(verb):
        interrupt(b, kit, slot, task.target, action)
    else:
        answer_once(b, kit, action, piece)


@rule
def only_answer(b: Battle) -> int:
    """Return the answer to play without asking anyone, or NONE if the player has a real choice."""
    if b.choices.count == 0:
        return Act.DONE.value
    return b.choices.last if b.choices.count == 1 else NONE
