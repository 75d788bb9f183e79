"""Putting tasks on the agenda. A sequence goes on in reverse, because the last task pushed is the next one done."""

from ...core import EVERYONE, clear, push_task, report, rule
from ...support import RuleFault
from ..components.kit import ANY_CARD, Kit, Text
from ..state import MAX_TASKS, NOWHERE, Task, Thunderstone
from ..vocabulary import Verb

MOST_WAITING = MAX_TASKS - 24  # the rest of the agenda is kept for one ability's effects and the rules' own steps
MOST_ABILITIES_A_TURN = 200  # so that cards which set each other off cannot go on for ever

# Compiled code can raise only fixed messages.
_ADVICE = (
    "In the components file, look for on-gain, on-wound, gained, discarded and on-roll abilities that set each other "
    "off or that many cards share, and give them `needs` or fewer copies."
)
_TOO_MANY_WAITING = f"Over {MOST_WAITING} abilities and effects were waiting at once in Thunderstone Quest. {_ADVICE}"
_TOO_MANY_USED = f"Over {MOST_ABILITIES_A_TURN} abilities resolved in one turn of Thunderstone Quest. {_ADVICE}"


@rule
def push_verb(s: Thunderstone, verb: int, amount: int) -> Task:
    """Push a compulsory task for the active player, and return it."""
    task = push_task(s)
    clear(task)
    task.verb, task.amount, task.seat, task.step, task.source = verb, amount, s.table.seat, ANY_CARD, NOWHERE
    return task


@rule
def push(s: Thunderstone, verb: Verb, amount: int) -> Task:
    return push_verb(s, verb.value, amount)


@rule
def push_optional(s: Thunderstone, verb: Verb, amount: int) -> Task:
    task = push(s, verb, amount)
    task.optional = True
    return task


@rule
def _check_room(s: Thunderstone) -> None:
    if s.tasks >= MOST_WAITING:
        raise RuleFault(_TOO_MANY_WAITING)


@rule
def push_text(s: Thunderstone, kit: Kit, text: Text, timings: int, source: int) -> None:
    """Push each ability of `text` that has one of `timings`. Its conditions are checked when it resolves."""
    if text.timings & timings:
        for ability in range(text.first + text.count - 1, text.first - 1, -1):
            if kit.abilities[ability].timings & timings:
                _check_room(s)
                push(s, Verb.ABILITY, ability).source = source


@rule
def push_steps(s: Thunderstone, kit: Kit, ability: int, source: int) -> None:
    """Push the effects of an ability that is resolving."""
    s.table.abilities_fired += 1
    if s.table.abilities_fired > MOST_ABILITIES_A_TURN:
        raise RuleFault(_TOO_MANY_USED)
    _check_room(s)
    report(EVERYONE, "{:ability}", ability)
    first = kit.abilities[ability].first_step
    for step in range(first + kit.abilities[ability].steps - 1, first - 1, -1):
        task = push_verb(s, kit.steps[step].verb, kit.steps[step].amount)
        task.step, task.source, task.optional, task.unsized = step, source, kit.steps[step].optional, True
