"""What is still to happen. Steps go on in reverse, because the last one on is the next one done."""

from ...core import clear, rule
from ..components.kit import ANY_CARD, Kit, Text
from ..state import MAX_TASKS, NOWHERE, Task, Thunderstone
from ..vocabulary import Verb

RESERVE = 24  # tasks kept free for the rules' own steps
MOST_ABILITIES_A_TURN = 200  # so that cards which set each other off cannot go on for ever


@rule
def push_verb(s: Thunderstone, verb: int, amount: int) -> Task:
    task = s.agenda[s.tasks]
    s.tasks += 1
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
def push_text(s: Thunderstone, kit: Kit, text: Text, timings: int, source: int) -> None:
    """Each ability with one of `timings`, once. Its conditions are checked when its time comes."""
    if text.timings & timings:
        for ability in range(text.first + text.count - 1, text.first - 1, -1):
            if kit.abilities[ability].timings & timings and s.tasks < MAX_TASKS - RESERVE:
                push(s, Verb.ABILITY, ability).source = source


@rule
def push_steps(s: Thunderstone, kit: Kit, ability: int, source: int) -> None:
    s.table.abilities_fired += 1
    if s.table.abilities_fired > MOST_ABILITIES_A_TURN or s.tasks >= MAX_TASKS - RESERVE:
        return
    first = kit.abilities[ability].first_step
    for step in range(first + kit.abilities[ability].steps - 1, first - 1, -1):
        task = push_verb(s, kit.steps[step].verb, kit.steps[step].amount)
        task.step, task.source, task.optional, task.unsized = step, source, kit.steps[step].optional, True
