"""A sweep's results: each setting across its seeds, and each against the others."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..evaluation.statistics import Interval, interquartile_mean, probability_of_beating
from ..runs.folder import Run
from .plan import Job

FORMAT_VERSION = 1
SUMMARY = "sweep.json"


@dataclass(frozen=True)
class JobResult:
    """The best checkpoint's final evaluation, or else why there is none."""

    setting: str
    seed: int
    run: str  # its folder, within the sweep's
    error: str | None = None
    games: int | None = None
    win_rate: float | None = None
    ci95: Interval | None = None
    mean_return: float | None = None
    hardware: str | None = None


@dataclass(frozen=True)
class SettingResult:
    setting: str
    values: dict[str, Any]
    seeds: int  # that finished
    iqm: float | None
    ci95: Interval | None  # None with fewer than two seeds


@dataclass(frozen=True)
class Comparison:
    setting: str
    other: str
    probability: float  # that a run of `setting` beats a run of `other`; a tie counts half
    ci95: Interval


@dataclass(frozen=True)
class Sweep:
    folder: Path
    game: str
    measure: str  # the field of each job that is compared
    jobs: list[JobResult]
    settings: list[SettingResult]
    comparisons: list[Comparison]

    @property
    def failed(self) -> list[JobResult]:
        return [job for job in self.jobs if job.error]

    def to_dict(self) -> dict[str, Any]:
        fields = dataclasses.asdict(self)
        del fields["folder"]
        return {"format": FORMAT_VERSION, **fields}


def summarise(folder: Path, jobs: Sequence[Job], errors: Mapping[Run, str | None]) -> Sweep:
    game = jobs[0].recipe.variant().game
    measure, values = (
        "win_rate" if game.pays_by_result else "mean_return",
        {j.setting.name: j.setting.values for j in jobs},
    )
    results = [_result(folder, job, errors.get(job.run)) for name in values for job in jobs if job.setting.name == name]
    scores = {
        name: np.array([getattr(job, measure) for job in results if job.setting == name and not job.error])
        for name in values
    }
    settings = [
        SettingResult(name, values[name], len(row), *interquartile_mean(row) if len(row) else (None, None))
        for name, row in scores.items()
    ]
    comparisons = [
        Comparison(first, second, *probability_of_beating(scores[first], scores[second]))
        for first, second in itertools.combinations([name for name in scores if len(scores[name])], 2)
    ]
    return Sweep(folder, game.name, measure, results, settings, comparisons)


def _result(folder: Path, job: Job, error: str | None) -> JobResult:
    known = (job.setting.name, job.seed, job.run.folder.relative_to(folder).as_posix())
    if error is not None:
        return JobResult(*known, error or "It gave no reason.")
    evaluation = job.run.evaluation
    best = evaluation.results[0]
    return JobResult(*known, None, evaluation.games, best.win_rate, best.ci95, best.mean_return, evaluation.hardware)
