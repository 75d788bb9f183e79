"""The environment that the learner trains on: training deals, shaped rewards, and statistics of its games."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...envs.core.runtime import Purpose, SingleAgentBatch, Step
from .episodes import EpisodeStatistics
from .shaping import Shaping
from .vec_env import GameVecEnv, Transition


class ShapedVecEnv(GameVecEnv):
    def __init__(self, agent_batch: SingleAgentBatch, shaping: Shaping) -> None:
        super().__init__(agent_batch, Purpose.TRAINING)
        self.shaping, self.episodes = shaping, EpisodeStatistics(agent_batch)
        self._values: np.ndarray | None = None  # of the shaping terms, in the games as they stand

    def reset(self) -> np.ndarray:
        self._values, self.episodes.lengths[:] = None, 0
        return super().reset()

    def advance(self, actions: Any) -> Transition:
        if not self.shaping:
            return super().advance(actions)
        if self._values is None:
            self._values = self.shaping.values(self._figures(), self.agent_batch.observe(self._all))
        before, transition = self._values, super().advance(actions)
        step, observations, finished, final_observations = transition
        self._values = self.shaping.values(self._figures(), observations)
        after = self._values.copy()
        after[finished] = self.shaping.values(self.episodes.final_figures, final_observations)
        return transition._replace(step=step._replace(rewards=step.rewards + self.shaping.rewards(before, after)))

    def _play(self, actions: Any) -> Step:
        step = super()._play(actions)
        self.episodes.count_step()
        return step

    def _figures(self) -> np.ndarray:
        return self.agent_batch.batch.measure(self._all, self.agent_batch.seats)

    def snapshot(self) -> dict[str, np.ndarray]:
        agent_batch = self.agent_batch
        own = {"seats": agent_batch.seats, "seating": agent_batch.seating, "lengths": self.episodes.lengths}
        return agent_batch.batch.snapshot() | own

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        self._values = None
        for name, array in self.snapshot().items():
            array[...] = snapshot.get(name, 0) if name == "lengths" else snapshot[name]  # format 1 may lack them
