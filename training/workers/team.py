"""What the workers of a run say to each other.

Every worker runs the same code, and so makes the same calls here in the same order. Each call waits for all of them,
and gives all of them the same answer, whatever their timing.
"""

import mmap
import os
from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

import numpy as np

T = TypeVar("T")


class Link(Protocol):
    def send(self, message: Any) -> None: ...

    def receive(self) -> Any: ...


class Team:
    """The worker of rank 0, the leader, has a link to each of the others, and they have one to it.

    `memory` is the descriptor of a nameless file that all of them hold, on systems that have such files.
    """

    def __init__(self, rank: int, size: int, links: Sequence[Link] = (), memory: int | None = None) -> None:
        self.rank, self.size, self._links, self._memory = rank, size, links, memory
        self._shared, self._turn = np.zeros((2, size, 0), np.float32), 0

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def part_of(self, count: int) -> int:
        """Return this worker's share of `count` things."""
        return len(range(self.rank, count, self.size))

    def seed(self, seed: int) -> int:
        """Return a seed that no other worker or run has. The leader's is `seed` itself."""
        return seed + (self.rank << 64)

    def gather(self, value: T) -> list[T]:
        """Return every worker's `value`, by rank."""
        if not self.leads:
            self._links[0].send(value)
            return self._links[0].receive()
        values = [value, *(link.receive() for link in self._links)]
        for link in self._links:
            link.send(values)
        return values

    def sum(self, values: Any) -> Any:
        """Return the sum of every worker's number or array."""
        first, *others = self.gather(values)
        return sum(others, first)

    def sum_quickly(self, values: np.ndarray) -> np.ndarray:
        """Like `sum`, for a long `float32` vector."""
        if self._memory is None:
            return self.sum(values)
        if len(values) > self._shared.shape[2]:
            size = 2 * self.size * values.nbytes
            self.gather(None)  # nobody is still reading
            os.ftruncate(self._memory, size)
            self._shared = np.frombuffer(mmap.mmap(self._memory, size), np.float32).reshape(2, self.size, -1)
        # Two areas take turns, so that nobody writes the next vector over one that another is still reading.
        self._turn = 1 - self._turn
        rows = self._shared[self._turn, :, : len(values)]
        rows[self.rank] = values
        self.gather(None)
        return rows.sum(axis=0)


ALONE = Team(0, 1)
