"""Statistics of the training games that finish."""

import math

import numpy as np

from ...envs.core.runtime import SingleAgentBatch
from ..evaluation.arena import sole_wins
from ..evaluation.scores import figure_names


class EpisodeStatistics:
    """Like Stable-Baselines3's `Monitor`, it reports the game's own rewards, without shaping."""

    def __init__(self, agent_batch: SingleAgentBatch) -> None:
        self._agent_batch = agent_batch
        figures = [f"figures/{name}" for name in figure_names(agent_batch.variant)]
        self._names = ["training_win_rate", "episode_return", "episode_length", *figures]
        self._games, self._totals = 0, np.zeros(len(self._names))
        self.lengths = np.zeros(len(agent_batch.batch), np.int64)  # of the games in progress
        self.final_figures = np.zeros((0, len(figures)))  # of those that the last step finished

    def count_step(self) -> None:
        """Call after each step, before the finished games are replaced."""
        self.lengths += 1
        batch, finished = self._agent_batch.batch, np.flatnonzero(self._agent_batch.done)
        seats = self._agent_batch.seats[finished]
        payoffs, rows = batch.payoffs[finished], np.arange(len(finished))
        outcomes = sole_wins(payoffs)[rows, seats], payoffs[rows, seats], self.lengths[finished]
        self.final_figures = batch.measure(finished, seats)
        self._totals += np.column_stack([*outcomes, self.final_figures]).sum(axis=0)
        self._games += len(finished)
        self.lengths[finished] = 0

    def take_means(self) -> dict[str, float]:
        """Return the number of games that finished since the last call, and the means over them."""
        means = self._totals / (self._games or math.nan)
        report = {"games": self._games, **dict(zip(self._names, means.tolist(), strict=True))}
        self._games, self._totals[:] = 0, 0
        return report
