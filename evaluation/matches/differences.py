"""Paired differences between each agent and a baseline, counted as the same deals are played."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from ..statistics import paired_difference
from .scores import Difference, Played, Result, Score, ValueCounts


class Differences:
    """Counts against each of `candidates`, the indices of the scores that may turn out to be the baseline."""

    def __init__(self, scores: Sequence[Score], candidates: Sequence[int]) -> None:
        self._scores = scores
        self._won_only = np.zeros((len(scores), len(scores)), np.int64)  # deals won by the row and not by the column
        self._gaps = {(row, column): ValueCounts() for row in range(len(scores)) for column in candidates}

    def add(self, each: Sequence[Played]) -> None:
        won = np.array([played.wins for played in each], np.int64)
        self._won_only += won @ (1 - won.T)
        for (row, column), gaps in self._gaps.items():
            gaps.add(each[row].returns - each[column].returns)

    def from_baseline(self, results: Sequence[Result], best: int) -> list[Result]:
        """Return `results`, each with its differences from the one at `best`."""
        baseline, games, compared = results[best], self._scores[best].games, list(results)
        for index, result in enumerate(results):
            if index == best:
                continue
            wins = paired_difference(int(self._won_only[index, best]), int(self._won_only[best, index]), games)
            ends = [end for one in (index, best) for end in self._scores[one].returns.limits or ()]
            interval = self._gaps[index, best].interval((-np.ptp(ends), np.ptp(ends)) if ends else None)
            returns = Difference(baseline.agent, result.mean_return - baseline.mean_return, interval)
            compared[index] = dataclasses.replace(
                result, difference=Difference(baseline.agent, *wins), return_difference=returns
            )
        return compared
