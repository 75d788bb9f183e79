"""The environment that the learner trains on: training deals, shaped rewards, and a count of its wins."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...envs.core.runtime import Purpose, SingleAgentBatch, Step
from ..evaluation.arena import sole_wins
from ..evaluation.scores import figure_names
from .vec_env import GameVecEnv


class ShapedVecEnv(GameVecEnv):
    """`shaping` pays a weight for each unit that one of the game's figures rises by."""

    def __init__(self, agent_batch: SingleAgentBatch, shaping: Mapping[str, float]) -> None:
        super().__init__(agent_batch, Purpose.TRAINING)
        self._weights = np.array([shaping.get(name, 0.0) for name in figure_names(agent_batch.variant)])
        self.shaping_share = 1.0
        self._games = self._wins = 0

    def _play(self, actions: Any) -> Step:
        before = self._potential()
        step = super()._play(actions)
        finished = np.flatnonzero(self.agent_batch.done)
        winners = sole_wins(self.agent_batch.batch.payoffs[finished])
        won = winners[np.arange(len(finished)), self.agent_batch.seats[finished]]
        self._games += len(finished)
        self._wins += int(won.sum())
        return step._replace(rewards=step.rewards + self.shaping_share * (self._potential() - before))

    def _potential(self) -> np.ndarray | float:
        if not self._weights.any():
            return 0.0
        return self.agent_batch.batch.measure(self._all, self.agent_batch.seats) @ self._weights

    def take_tally(self) -> tuple[int, int]:
        """Games finished and games won since the last call."""
        tally, self._games, self._wins = (self._games, self._wins), 0, 0
        return tally

    def snapshot(self) -> dict[str, np.ndarray]:
        agent_batch = self.agent_batch
        return agent_batch.batch.snapshot() | {"seats": agent_batch.seats, "seating": agent_batch.seating}

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        for name, array in self.snapshot().items():
            array[...] = snapshot[name]
