"""Each question that a player is asked: what it may answer, and what then happens."""

from ...core import clear, rule, top
from ..actions import FIRST_PIECE, Act, slot_in
from ..components.kit import ARMS, ASSAULT, Kit
from ..hexes import DIRECTIONS, STEPS, distance
from ..state import Battle, Task
from ..vocabulary import BERTHS, NONE, Stat, Verb
from . import orders, unit_actions
from .agenda import allow, allow_number, allow_piece, push_for
from .board import apart, nearest_free
from .factions import dracovirum, gnatus, mems, mercenaries, tractatores
from .losses import scuttle
from .movement import FLIGHT, distance_wanted, may_step, may_stop, nearest_foe, travel
from .perks import APPOINTMENT_REACH, has_perk, lodge_vip, raise_shell, spend_perk, waiting_vip
from .units import card_of, fielded, is_foe, is_on_the_map, listed, piece_at, piece_count, speed_of

EVERYWHERE = 100


@rule
def allow_pieces_within(b: Battle, slot: int, reach: int) -> None:
    """Every other unit, wreck and site on the map."""
    for place in range(piece_count(b)):
        other = piece_at(b, place)
        if is_on_the_map(b, other) and other != slot and apart(b, slot, other) <= reach:
            allow_piece(b, other)


@rule
def offer_move(b: Battle, kit: Kit, slot: int, moves: int) -> None:
    unit, clue = b.units[slot], dracovirum.clue_that_calls(b, kit, slot)
    if clue != NONE:
        allow_piece(b, clue)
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
    """Only a single step, or something that is free, leaves the question open."""
    slot, unit = task.unit, b.units[task.unit]
    if Act.STEP_EAST <= action <= Act.STEP_NORTH_EAST:
        unit.hex += STEPS[action - Act.STEP_EAST.value]
        task.amount -= 1
        return
    if action == Act.CLOSE_IN:
        task.verb = Verb.CLOSE_IN
        return
    if unit_actions.use_freely(b, slot, action):
        return
    b.tasks -= 1
    if action == Act.MAKE_AMMUNITION:
        mems.make_ammunition(b, kit, slot)
    elif Act.PLAN_1 <= action <= Act.PLAN_2:
        tractatores.plan(kit, unit, action - Act.PLAN_1.value)
    elif action == Act.WITHDRAW:
        travel(b, kit, slot, task.amount, b.units[nearest_foe(b, kit, slot)].hex, FLIGHT)
    elif piece != NONE:
        wanted = 1 if task.verb == Verb.CLOSE_IN else distance_wanted(b, kit, slot, piece)
        travel(b, kit, slot, task.amount, b.units[piece].hex, wanted)


@rule
def offer_place_for_vip(b: Battle, kit: Kit, ally: int) -> None:
    """R17. Only a Maven fits aboard another unit."""
    beside = nearest_free(b, b.units[ally].hex)
    vip = card_of(b, kit, waiting_vip(b, b.units[ally].owner))
    allow(b.choices, Act.VIP_BESIDE, beside != NONE and distance(beside, b.units[ally].hex) <= APPOINTMENT_REACH)
    allow(b.choices, Act.VIP_ABOARD, vip.tags.maven != 0 and not card_of(b, kit, ally).tags.maven)


@rule
def offer_in_passing(b: Battle, kit: Kit, task: Task) -> None:
    """The questions that may be passed over."""
    verb, slot, choices = task.verb, task.unit, b.choices
    allow(choices, Act.DONE, verb != Verb.UPKEEP or mems.upkeep(b, kit, task.seat) > 0)
    if verb == Verb.UPKEEP:
        allow(choices, Act.PAY_UPKEEP, b.fleets[task.seat].omnium >= mems.upkeep(b, kit, task.seat))
    elif verb == Verb.HIRE:
        unit_actions.offer_hires(b, kit, slot)
    elif verb == Verb.APPOINT and waiting_vip(b, task.seat) != NONE:
        for ally in range(task.seat * BERTHS, (task.seat + 1) * BERTHS):
            if fielded(b, ally):
                allow_piece(b, ally)
    elif verb == Verb.DEFEND:
        allow(choices, Act.IMPENETRABLE_SHELL, has_perk(b, slot, Stat.ANT))
        allow(choices, Act.PRETERNATURAL_DODGE, has_perk(b, slot, Stat.YAR))
    elif verb == Verb.MARK:
        allow_pieces_within(b, slot, tractatores.SEQUENCE_REACH[card_of(b, kit, slot).hull])
    allow(choices, Act.INDOMITABLE_OBURANCE, verb == Verb.SHRUG and fielded(b, slot) and has_perk(b, slot, Stat.VET))
    allow(choices, Act.SCUTTLE, verb == Verb.SCUTTLE)
    allow(choices, Act.REROLL, verb == Verb.REROLL)


@rule
def offer(b: Battle, kit: Kit) -> None:
    task = top(b)
    verb, slot = task.verb, task.unit
    clear(b.choices)
    if verb == Verb.MOVE:
        offer_move(b, kit, slot, task.amount)
    elif verb == Verb.ACT:
        unit_actions.offer_action(b, kit, slot)
    elif verb == Verb.DEED:
        unit_actions.offer_deed(b, kit, slot, task.target)
    elif verb == Verb.CLOSE_IN or verb == Verb.AIM:
        for place in range(b.listed):
            if is_foe(b, kit, task.seat, listed(b, place)):
                allow_piece(b, listed(b, place))
        for direction in range(DIRECTIONS if verb == Verb.AIM else 0):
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
    else:
        offer_in_passing(b, kit, task)


@rule
def interrupt(b: Battle, kit: Kit, slot: int, attacker: int, action: int) -> None:
    """A dodge, a shrug or a scuttling each cancel the harm that was to come next."""
    if action == Act.IMPENETRABLE_SHELL:
        raise_shell(b, slot)
        return
    b.tasks -= 1
    if action == Act.SCUTTLE:
        b.tasks -= top(b).verb == Verb.SHRUG
        scuttle(b, kit, slot, b.units[attacker].owner)
    elif action != Act.DONE:
        spend_perk(b, slot, Stat.YAR if action == Act.PRETERNATURAL_DODGE else Stat.VET)
    b.tasks -= action != Act.DONE


@rule
def answer_once(b: Battle, kit: Kit, task: Task, action: int, piece: int) -> None:
    """The questions that any answer closes."""
    verb, slot, target = task.verb, task.unit, task.target
    b.tasks -= 1
    if action == Act.PAY_UPKEEP:
        mems.pay_upkeep(b, kit, task.seat)
    elif verb == Verb.UPKEEP:
        mems.miss_upkeep(b, task.seat)
    elif verb == Verb.MARK:
        if piece != NONE:
            tractatores.set_sequence(b, kit, slot, piece)
        b.units[slot].stage = 0
    elif action == Act.DONE:
        return
    elif verb == Verb.ORDER:
        orders.give_order(b, kit, slot, action)
    elif verb == Verb.APPOINT:
        push_for(b, Verb.LODGE, piece, NONE, 0)
    elif verb == Verb.LODGE:
        lodge_vip(b, kit, slot, action == Act.VIP_ABOARD)
    elif verb == Verb.REROLL:
        tractatores.reroll(b, b.units[slot])
    elif verb == Verb.AIM and piece == NONE:
        gnatus.throw(b, kit, slot, target, action - Act.STEP_EAST.value)
    elif verb == Verb.AIM:
        gnatus.throw(b, kit, slot, target, gnatus.heading_toward(b.units[target].hex, b.units[piece].hex))


@rule
def piece_named(b: Battle, action: int) -> int:
    return slot_in(action - FIRST_PIECE, top(b).seat, b.seats) if action >= FIRST_PIECE else NONE


@rule
def answer(b: Battle, kit: Kit, action: int) -> None:
    task, piece = top(b), piece_named(b, action)
    verb, slot = task.verb, task.unit
    if verb == Verb.MOVE or verb == Verb.CLOSE_IN:
        move(b, kit, task, action, piece)
    elif verb == Verb.ACT:
        unit_actions.take_action(b, kit, slot, action, piece)
    elif verb == Verb.DEED:
        unit_actions.do_deed(b, kit, slot, task.target, action)
    elif verb == Verb.ORDERS:
        orders.answer_orders(b, task.seat, action, piece)
    elif verb == Verb.DEPLOY:
        orders.answer_deployment(b, kit, task.seat, action, piece)
    elif verb == Verb.ASSIGN:
        orders.assign(b, kit, action, piece)
    elif verb == Verb.HIRE and action != Act.DONE:
        mercenaries.hire(b, kit, slot, ASSAULT + action - Act.HIRE_ASSAULT.value)
    elif Verb.DEFEND <= verb <= Verb.SCUTTLE:
        interrupt(b, kit, slot, task.target, action)
    else:
        answer_once(b, kit, task, action, piece)


@rule
def only_answer(b: Battle) -> int:
    """Nobody is asked a question that has one answer or none. NONE if there is a real choice."""
    return NONE if b.choices.count > 1 else b.choices.last if b.choices.count == 1 else Act.DONE.value
