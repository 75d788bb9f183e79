"""For games that keep what is still to happen as a stack: `agenda`, a list of tasks with a `seat`, and its `tasks`."""

from typing import Any, Protocol, TypeVar

from .compiler import rule
from .records import copy_into

T = TypeVar("T")


class HasAgenda(Protocol[T]):
    agenda: list[T]
    tasks: int


@rule
def top(s: HasAgenda[T]) -> T:
    return s.agenda[s.tasks - 1]


@rule
def drop_tasks_of(s: Any, seat: int) -> None:
    kept = 0
    for index in range(s.tasks):
        if s.agenda[index].seat != seat:
            copy_into(s.agenda[kept], s.agenda[index])
            kept += 1
    s.tasks = kept
