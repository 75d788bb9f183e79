"""Workers that run one function together, and what they say to each other.

Every worker runs the same code, and so makes the same calls here in the same order. Each call waits for all of them,
and gives all of them the same answer, whatever their timing.
"""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from typing import Any, TypeVar

import numpy as np

from ...agents import is_trusted, trusting
from .memory import SharedMemory
from .processes import Pipes, Worker

T = TypeVar("T")
Item = TypeVar("Item")


class WorkerGroup:
    """The worker of rank 0, the leader, has a link to each of the others, and they have one to it."""

    def __init__(self, rank: int, size: int, links: Sequence[Pipes] = (), memory: SharedMemory | None = None) -> None:
        self.rank, self.size, self._links, self._memory = rank, size, links, memory
        self._sums, self._turn = np.zeros((2, size, 0), np.float32), 0

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def first(self, size: int) -> "WorkerGroup":
        """Return the group of the first `size` workers, of which this must be one."""
        return WorkerGroup(self.rank, size, self._links[: size - 1] if self.leads else self._links, self._memory)

    def part_of(self, count: int) -> int:
        """Return this worker's share of `count` things."""
        return len(range(self.rank, count, self.size))

    def seed(self, seed: int) -> int:
        """Return a seed that no other worker or run has. The leader's is `seed` itself."""
        return seed + (self.rank << 64)

    def all_gather(self, value: T) -> list[T]:
        """Return every worker's `value`, by rank."""
        if not self.leads:
            self._links[0].send(value)
            return self._links[0].receive()
        values = [value, *(link.receive() for link in self._links)]
        for link in self._links:
            link.send(values)
        return values

    def map(self, function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
        """Yield `function` of each item, in order. Each worker computes its share."""
        items = iter(items)
        while turn := list(islice(items, self.size)):
            yield from self.all_gather(function(turn[self.rank]) if self.rank < len(turn) else None)[: len(turn)]  # pyright: ignore

    def all_reduce(self, values: Any) -> Any:
        """Return the sum of every worker's number or array."""
        first, *others = self.all_gather(values)
        return sum(others, first)

    def shared_bytes(self, size: int) -> np.ndarray:
        """Return a new array that is the same memory in every worker."""
        assert self._memory
        place, *_ = self.all_gather(self._memory.reserve(size) if self.leads else None)
        memory = self._memory.bytes_at(place, size)
        self.all_gather(None)  # on Windows it lasts only while somebody has it
        return memory

    def all_reduce_shared(self, values: np.ndarray) -> np.ndarray:
        """Like `all_reduce`, for a long `float32` vector."""
        if len(values) > self._sums.shape[2]:
            self._sums = self.shared_bytes(2 * self.size * values.nbytes).view(np.float32).reshape(2, self.size, -1)
        # Two areas take turns, so that nobody writes the next vector over one that another is still reading.
        self._turn = 1 - self._turn
        rows = self._sums[self._turn, :, : len(values)]
        rows[self.rank] = values
        self.all_gather(None)
        return rows.sum(axis=0)


ALONE = WorkerGroup(0, 1)


def run_together(count: int, function: Callable[..., T], *arguments: Any, **leader_only: Any) -> T:
    """Call `function(group, *arguments)` here and in `count - 1` new processes. Return what it returns here.

    Raises:
        WorkerLost: One of those processes was killed or crashed. An exception in one is raised here.
    """
    if count == 1:
        return function(ALONE, *arguments, **leader_only)
    with ExitStack() as stack:
        memory, workers = SharedMemory(stack), []
        for rank in range(1, count):
            worker = Worker(
                f"Worker process {rank}", "fewer workers", {"OPENBLAS_NUM_THREADS": "1"}, memory.descriptors
            )
            workers.append(stack.enter_context(closing(worker)))
        for rank, worker in enumerate(workers, 1):
            worker.send(functools.partial(_join, rank, count, memory, is_trusted(), function, arguments))
        return function(WorkerGroup(0, count, workers, memory), *arguments, **leader_only)


def _join(
    rank: int, count: int, memory: SharedMemory, trust: bool, function: Callable[..., Any], arguments: Any, link: Pipes
) -> None:
    with trusting(trust):
        function(WorkerGroup(rank, count, [link], memory), *arguments)
