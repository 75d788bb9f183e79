"""The latest moves of each game in a batch, for an agent that reasons from how the others have played."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ....support import Picklable

LOGGED_MOVES = 256


class MoveLog(Picklable):
    """It holds secret moves too, so like a state it is only for agents that are trusted."""

    def __init__(self, slots: int) -> None:
        self.counts, self._actions = np.zeros(slots, np.int64), np.zeros((slots, LOGGED_MOVES), np.int32)
        self.readers: list[tuple[Any, Any]] = []  # each agent, and what it has made of the moves

    def kept_for(self, agent: Any, make: Callable[[], Any]) -> Any:
        """Return what `agent` has made of the moves. The first time, that is `make()`."""
        if not any(reader is agent for reader, _ in self.readers):
            self.readers.append((agent, make()))
        return next(kept for reader, kept in self.readers if reader is agent)

    def add(self, slots: np.ndarray, actions: np.ndarray) -> None:
        self._actions[slots, self.counts[slots] % LOGGED_MOVES] = actions
        self.counts[slots] += 1

    def actions(self, slots: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """Return each slot's move of that number, from 0. It must be among the last LOGGED_MOVES."""
        return self._actions[slots, numbers % LOGGED_MOVES].astype(np.int64)
