"""Adding tasks to a battle's agenda, and allowing answers to the question on top of it."""

from enum import IntEnum

from ...core import push_task, rule, top
from ..actions import FIRST_PIECE, Act, row_of
from ..state import Battle, Choices
from ..vocabulary import NONE, Feat, Verb


@rule
def push(b: Battle, verb: IntEnum, seat: int, unit: int, target: int, amount: int) -> None:
    task = push_task(b)
    task.verb, task.seat, task.unit, task.target, task.amount = verb, seat, unit, target, amount


@rule
def push_step(b: Battle, verb: Verb, amount: int) -> None:
    """Push a task that concerns no one unit."""
    push(b, verb, NONE, NONE, NONE, amount)


@rule
def push_for(b: Battle, verb: Verb, slot: int, target: int, amount: int) -> None:
    """Push a task for a unit and its owner."""
    push(b, verb, b.units[slot].owner, slot, target, amount)


@rule
def allow_number(choices: Choices, action: int) -> None:
    if not choices.legal[action]:
        choices.count += 1
    choices.legal[action], choices.last = True, action


@rule
def allow(choices: Choices, action: Act, condition: bool) -> None:
    if condition:
        allow_number(choices, action.value)


@rule
def allow_piece(b: Battle, slot: int) -> None:
    allow_number(b.choices, FIRST_PIECE + row_of(slot, top(b).seat, b.seats))


@rule
def note(b: Battle, feat: Feat) -> None:
    b.feats[feat] += 1
