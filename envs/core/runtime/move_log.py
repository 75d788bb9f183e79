"""The latest moves of each game in a batch, for an agent that reasons from how the others have played."""

import numpy as np

LOGGED_MOVES = 256


class MoveLog:
    """It holds secret moves too, so like a state it is only for agents that are trusted."""

    def __init__(self, slots: int) -> None:
        self.counts, self._actions = np.zeros(slots, np.int64), np.zeros((slots, LOGGED_MOVES), np.int32)

    def add(self, slots: np.ndarray, actions: np.ndarray) -> None:
        self._actions[slots, self.counts[slots] % LOGGED_MOVES] = actions
        self.counts[slots] += 1

    def actions(self, slots: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """Return each slot's move of that number, from 0. It must be among the last LOGGED_MOVES."""
        return self._actions[slots, numbers % LOGGED_MOVES].astype(np.int64)
