"""Where a network with memory keeps its state in each seat of each game."""

import numpy as np

from ....support import Picklable
from ..states.state_batch import StateBatch


class SeatMemory(Picklable):
    """A row of `size` numbers for each game id. Agents that share one, as their `seat_memory`, can swap in mid-game."""

    def __init__(self, size: int) -> None:
        self._states = np.zeros((0, size), np.float32)

    def states_for(self, game_ids: np.ndarray) -> np.ndarray:
        """Return the live rows, which are now enough for these ids."""
        if (missing := game_ids.max(initial=-1) + 1 - len(self._states)) > 0:
            self._states = np.pad(self._states, ((0, max(missing, len(self._states) // 4)), (0, 0)))
        return self._states

    def snapshot(self, batch: StateBatch) -> np.ndarray:
        """Return the state at each slot and seat of `batch`: all zero where there has been no move in this game."""
        ids, has_moved = batch.game_ids.ids, batch.game_ids.deals_seen_by(self) == batch.deals[:, None]
        return np.where(has_moved[..., None], self.states_for(ids)[ids], 0)

    def restore(self, batch: StateBatch, states: np.ndarray) -> None:
        """Go on from a `snapshot`, once `batch` holds the same games."""
        self.states_for(batch.game_ids.ids)[batch.game_ids.ids] = states
        batch.game_ids.deals_seen_by(self)[:] = batch.deals[:, None]
