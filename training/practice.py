"""The environment that the learner trains on: training deals, shaped rewards, and a count of its wins."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..envs.core.deals import Purpose
from ..envs.core.one_seat import OneSeat
from ..envs.core.positions import Step
from .arena import sole_wins
from .scores import figure_names
from .vec_env import GameVecEnv


class PracticeEnv(GameVecEnv):
    """`shaping` pays a weight for each unit that one of the game's figures rises by."""

    def __init__(self, table: OneSeat, shaping: Mapping[str, float]) -> None:
        super().__init__(table, Purpose.TRAINING)
        self._weights = np.array([shaping.get(name, 0.0) for name in figure_names(table.variant)])
        self.shaping_share = 1.0
        self._games = self._wins = 0

    def _play(self, actions: Any) -> Step:
        before = self._potential()
        step = super()._play(actions)
        finished = np.flatnonzero(self.table.done)
        won = sole_wins(self.table.positions.payoffs[finished])[np.arange(len(finished)), self.table.seats[finished]]
        self._games += len(finished)
        self._wins += int(won.sum())
        return step._replace(rewards=step.rewards + self.shaping_share * (self._potential() - before))

    def _potential(self) -> np.ndarray | float:
        if not self._weights.any():
            return 0.0
        return self.table.positions.measure(self._all, self.table.seats) @ self._weights

    def take_tally(self) -> tuple[int, int]:
        """Games finished and games won since the last call."""
        tally, self._games, self._wins = (self._games, self._wins), 0, 0
        return tally

    def snapshot(self) -> dict[str, np.ndarray]:
        return self.table.positions.snapshot() | {"seats": self.table.seats, "seating": self.table.seating}

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        for name, array in self.snapshot().items():
            array[...] = snapshot[name]
