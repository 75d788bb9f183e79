"""Runs summed up by task and by algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...evaluation.statistics import Interval, aggregate_iqm
from .runs import CHECKPOINTS, TaskRun

OVERALL, BY_TASK, PAIRS = "Overall", "By task", "Probability of improvement"  # each titles a table and its figure


@dataclass(frozen=True)
class TaskScores:
    scores: list[float]  # by seed, without any run that failed
    mean: float | None
    standard_error: float | None


@dataclass(frozen=True)
class AggregatePoint:
    steps: float  # of one seed, over all the tasks, and so are the seconds
    seconds: float
    iqm: float
    ci95: Interval | None


@dataclass(frozen=True)
class AlgorithmResult:
    """If any of its runs failed, it has no `iqm` and no `curve`: the other runs alone could overrate it."""

    name: str
    reference: bool
    seeds: int
    iqm: float | None
    ci95: Interval | None
    tasks: dict[str, TaskScores]
    curve: list[AggregatePoint]

    @property
    def label(self) -> str:
        return f"{self.name} (reference)" if self.reference else self.name

    @property
    def scores(self) -> np.ndarray:
        """A row for each seed and a column for each task, as `rliable` takes them."""
        return np.array([task.scores for task in self.tasks.values()]).T


@dataclass(frozen=True)
class Improvement:
    first: str
    second: str
    probability: float  # that a run of `first` beats one of `second`, on a random task
    ci95: Interval | None


@dataclass(frozen=True)
class Scores:
    """What the figures are drawn from. `Comparison` explains the fields."""

    benchmark: int
    budget: str | None
    comparable: bool
    tasks: dict[str, dict[str, float]]
    algorithms: list[AlgorithmResult]
    improvements: list[Improvement]
    runs: list[TaskRun] = field(repr=False)


def result_of(runs: Sequence[TaskRun], tasks: list[str]) -> AlgorithmResult:
    by_task = {task: sorted((run for run in runs if run.task == task), key=lambda run: run.seed) for task in tasks}
    scores = {task: _task_scores([run.curve[-1].score for run in own if run.curve]) for task, own in by_task.items()}
    curve = [] if any(run.error for run in runs) else aggregate_curve(list(by_task.values()))
    iqm, interval = (curve[-1].iqm, curve[-1].ci95) if curve else (None, None)
    return AlgorithmResult(runs[0].algorithm, runs[0].reference, len(runs) // len(tasks), iqm, interval, scores, curve)


def _task_scores(scores: list[float]) -> TaskScores:
    error = float(np.std(scores, ddof=1) / np.sqrt(len(scores))) if len(scores) > 1 else None
    return TaskScores(scores, float(np.mean(scores)) if scores else None, error)


def aggregate_curve(by_task: Sequence[Sequence[TaskRun]]) -> list[AggregatePoint]:
    """Return a point for each checkpoint, or only the last unless every run was scored at them all."""
    is_whole = all(len(run.curve) == len(CHECKPOINTS) + 1 for runs in by_task for run in runs)
    points = np.array([[run.curve if is_whole else run.curve[-1:] for run in runs] for runs in by_task])
    return [
        AggregatePoint(float(steps.mean(0).sum()), float(seconds.mean(0).sum()), *aggregate_iqm(scores))
        for steps, seconds, _, scores in points.transpose(2, 3, 1, 0)  # each has a row for each seed
    ]
