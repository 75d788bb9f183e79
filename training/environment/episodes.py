"""Statistics of the games that finish in a VecEnv."""

import math

import numpy as np

from ...envs.core.runtime import SingleAgentBatch
from ...envs.support import Picklable
from ...evaluation.matches import figure_names, wins_of
from ...evaluation.parallel import ALONE, WorkerGroup

OUTCOMES = ("training_win_rate", "episode_return", "episode_length")
MOST_RECENT = 1024
MOST_WAITING = 32  # steps' finished games, which are added up together because each NumPy call has a fixed cost


class EpisodeStatistics(Picklable):
    """Like Stable-Baselines3's `Monitor`, it reports the game's own rewards, without shaping."""

    _waiting: tuple[tuple[np.ndarray, ...], ...] = ()

    def __init__(self, agent_batch: SingleAgentBatch) -> None:
        self._agent_batch, self.figure_names = agent_batch, list(figure_names(agent_batch.variant))
        self._games, self._totals = 0, np.zeros(len(OUTCOMES) + len(self.figure_names))
        self.lengths = np.zeros(len(agent_batch.batch), np.int64)  # of the games in progress
        self._recent = np.zeros((0, len(OUTCOMES)))

    @property
    def recent(self) -> np.ndarray:
        """The OUTCOMES of the latest finished games, oldest first."""
        self._add_up()
        return self._recent

    def count_step(self, finished: np.ndarray) -> np.ndarray:
        """Call after each step, before the `finished` games are replaced. Return their figures."""
        self.lengths += 1
        return self.count_games(finished)

    def count_games(self, finished: np.ndarray) -> np.ndarray:
        if not finished.size:
            return np.zeros((0, len(self.figure_names)))
        batch, seats = self._agent_batch.batch, self._agent_batch.seats[finished]
        figures = batch.measure(finished, seats)
        self._waiting += ((batch.payoffs[finished], seats, self.lengths[finished], figures.copy()),)
        self.lengths[finished] = 0
        if len(self._waiting) >= MOST_WAITING:
            self._add_up()
        return figures

    def _add_up(self) -> None:
        if self._waiting:
            payoffs, seats, lengths, figures = map(np.concatenate, zip(*self._waiting, strict=True))
            own = np.arange(len(seats)), seats
            outcomes = np.column_stack([wins_of(payoffs)[own], payoffs[own], lengths])
            self._totals += np.hstack([outcomes, figures]).sum(axis=0)
            self._games, self._waiting = self._games + len(seats), ()
            self._recent = np.vstack([self._recent, outcomes])[-MOST_RECENT:]

    def take_over(self, other: "EpisodeStatistics") -> None:
        """Move the games that `other` has counted to this."""
        other._add_up()
        if other._games:
            self._add_up()
            self._games, self._totals = self._games + other._games, self._totals + other._totals
            self._recent = np.vstack([self._recent, other._recent])[-MOST_RECENT:]
            other._games, other._totals[:], other._recent = 0, 0, other._recent[:0]

    def take_means(self, group: WorkerGroup = ALONE) -> dict[str, float]:
        """Return the number of games that finished since the last call, and the means over them."""
        self._add_up()
        names = [*OUTCOMES, *(f"figures/{name}" for name in self.figure_names)]
        games, *totals = group.all_reduce(np.append(self._games, self._totals))
        means = np.divide(totals, games or math.nan)
        report = {"games": int(games), **dict(zip(names, means.tolist(), strict=True))}
        self._games, self._totals[:] = 0, 0
        return report
