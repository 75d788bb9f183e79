"""An agenda is a stack of what is still to happen in a game. The last task pushed is the next one done.

A state with an agenda has `agenda`, a list of tasks that each have a `seat`, and `tasks`, the number in use.
Only these functions change `tasks`.
"""

from typing import Any, Protocol, TypeVar

from .jit import rule
from .records import copy_into

T = TypeVar("T")


class HasAgenda(Protocol[T]):
    agenda: list[T]
    tasks: int


@rule
def top(s: HasAgenda[T]) -> T:
    """Return the task that is next to be done."""
    return s.agenda[s.tasks - 1]


@rule
def below_top(s: HasAgenda[T]) -> T:
    """Return the task that follows the top one."""
    return s.agenda[s.tasks - 2]


@rule
def push_task(s: HasAgenda[T]) -> T:
    """Add a task and return it to be filled in. It still holds whatever was last popped from its place."""
    task = s.agenda[s.tasks]
    s.tasks += 1
    return task


@rule
def pop_task(s: HasAgenda[T]) -> T:
    """Remove the top task and return it. The next push overwrites it, so read it first."""
    s.tasks -= 1
    return s.agenda[s.tasks]


@rule
def drop_tasks_of(s: Any, seat: int) -> None:
    """Remove every task of `seat`, and keep the others in order."""
    kept = 0
    for index in range(s.tasks):
        if s.agenda[index].seat != seat:
            copy_into(s.agenda[kept], s.agenda[index])
            kept += 1
    s.tasks = kept
