"""Learning curves across seeds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..evaluation.statistics import Interval, interquartile_mean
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
    """`selection` at each checkpoint, and the training win rate over stretches of updates, for the finished jobs."""
    for name in dict.fromkeys(job.setting.name for job in jobs):
        tables = [
            np.genfromtxt(job.run.metrics, delimiter=",", names=True, ndmin=1)
            for job in jobs
            if job.setting.name == name and job.done and job.run.metrics.exists()
        ]
        if not tables:
            continue
        runs = np.stack(tables)
        for update in np.flatnonzero(~np.isnan(runs[selection][0])):
            scores = runs[selection][:, update]
            yield Point(name, selection, int(runs["steps"][0, update]), len(scores), *interquartile_mean(scores))
        for stretch in np.array_split(runs, min(MOST_POINTS, runs.shape[1]), axis=1):
            games, wins = stretch["games"].sum(1), np.nansum(stretch["games"] * stretch["training_win_rate"], 1)
            if games.all():
                steps = int(stretch["steps"][0].mean())
                yield Point(name, "training_win_rate", steps, len(games), *interquartile_mean(wins / games))
