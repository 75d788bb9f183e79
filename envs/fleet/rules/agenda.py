"""What is still to happen, and the choices now open. The last task on is the next one done."""

from ...core import rule, top
from ..actions import FIRST_PIECE, Act, row_of
from ..state import Battle, Choices
from ..vocabulary import NONE, Feat, Verb


@rule
def push(b: Battle, verb: Verb, seat: int, unit: int, target: int, amount: int) -> None:
    task = b.agenda[b.tasks]
    task.verb, task.seat, task.unit, task.target, task.amount = verb, seat, unit, target, amount
    b.tasks += 1


@rule
def push_step(b: Battle, verb: Verb, amount: int) -> None:
    """A task that concerns no one unit."""
    push(b, verb, NONE, NONE, NONE, amount)


@rule
def push_for(b: Battle, verb: Verb, slot: int, target: int, amount: int) -> None:
    push(b, verb, b.units[slot].owner, slot, target, amount)


@rule
def allow_number(choices: Choices, action: int) -> None:
    choices.count += not choices.legal[action]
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
