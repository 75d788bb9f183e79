"""Learning curves across seeds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...evaluation.statistics import Interval
from .intervals import across_seeds
from .plan import Job

MOST_POINTS = 50


class Point(NamedTuple):
    setting: str
    measure: str  # a column of metrics.csv
    steps: int
    seeds: int
    iqm: float
    ci95: Interval | None


def curve_points(jobs: Sequence[Job], selection: str) -> Iterator[Point]:
    """Yield the finished jobs' curves: the column `selection` at each checkpoint, and the training win rate."""
    for name in dict.fromkeys(job.setting.name for job in jobs):
        finished = [job for job in jobs if job.setting.name == name and job.done and job.run.metrics.exists()]
        if not finished:
            continue
        runs = np.stack([job.metrics for job in finished])
        selection_games = len(finished) * finished[0].recipe.evaluation.selection_games
        for update in np.flatnonzero(~np.isnan(runs[selection][0])):
            scores = runs[selection][:, update]
            estimate = across_seeds(scores, selection_games if selection == "selection_win_rate" else None)
            yield Point(name, selection, int(runs["steps"][0, update]), len(scores), *estimate)
        for stretch in np.array_split(runs, min(MOST_POINTS, runs.shape[1]), axis=1):
            games, wins = stretch["games"].sum(1), np.nansum(stretch["games"] * stretch["training_win_rate"], 1)
            if games.all():
                estimate = across_seeds(wins / games, int(games.sum()))
                yield Point(name, "training_win_rate", int(stretch["steps"][0].mean()), len(games), *estimate)
