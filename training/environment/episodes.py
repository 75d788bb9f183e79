"""Statistics of the games that finish in a VecEnv."""

import math

import numpy as np

from ...envs.core.runtime import SingleAgentBatch
from ...envs.support import Picklable
from ..evaluation.arena import wins_of
from ..evaluation.scores import figure_names
from ..workers import ALONE, Team

OUTCOMES = ("training_win_rate", "episode_return", "episode_length")
MOST_RECENT = 1024


class EpisodeStatistics(Picklable):
    """Like Stable-Baselines3's `Monitor`, it reports the game's own rewards, without shaping."""

    def __init__(self, agent_batch: SingleAgentBatch) -> None:
        self._agent_batch, self.figure_names = agent_batch, list(figure_names(agent_batch.variant))
        self._games, self._totals = 0, np.zeros(len(OUTCOMES) + len(self.figure_names))
        self.lengths = np.zeros(len(agent_batch.batch), np.int64)  # of the games in progress
        self.recent = np.zeros((0, len(OUTCOMES)))  # of the latest finished games, oldest first

    def count_step(self, finished: np.ndarray) -> np.ndarray:
        """Call after each step, before the `finished` games are replaced. Return their figures."""
        self.lengths += 1
        return self.count_games(finished)

    def count_games(self, finished: np.ndarray) -> np.ndarray:
        if not finished.size:
            return np.zeros((0, len(self.figure_names)))
        batch, seats = self._agent_batch.batch, self._agent_batch.seats[finished]
        payoffs, rows = batch.payoffs[finished], np.arange(len(finished))
        outcomes = np.column_stack([wins_of(payoffs)[rows, seats], payoffs[rows, seats], self.lengths[finished]])
        figures = batch.measure(finished, seats)
        self._totals += np.hstack([outcomes, figures]).sum(axis=0)
        self._games += len(finished)
        self.lengths[finished] = 0
        self.recent = np.vstack([self.recent, outcomes])[-MOST_RECENT:]
        return figures

    def take_over(self, other: "EpisodeStatistics") -> None:
        """Move the games that `other` has counted to this."""
        if other._games:
            self._games, self._totals = self._games + other._games, self._totals + other._totals
            self.recent = np.vstack([self.recent, other.recent])[-MOST_RECENT:]
            other._games, other._totals[:], other.recent = 0, 0, other.recent[:0]

    def take_means(self, team: Team = ALONE) -> dict[str, float]:
        """Return the number of games that finished since the last call, and the means over them."""
        names = [*OUTCOMES, *(f"figures/{name}" for name in self.figure_names)]
        games, *totals = team.sum(np.append(self._games, self._totals))
        means = np.divide(totals, games or math.nan)
        report = {"games": int(games), **dict(zip(names, means.tolist(), strict=True))}
        self._games, self._totals[:] = 0, 0
        return report
