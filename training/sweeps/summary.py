"""A sweep's results: each setting across its seeds, and each against the others."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...evaluation.reports import Report, Summary, TextTable, percent
from ...evaluation.statistics import Interval, probability_of_beating
from ..runs.folder import Run
from .intervals import FEW_SEEDS, across_seeds
from .plan import Job

FORMAT_VERSION = 1
SUMMARY, CURVES, BEST_RECIPE = "sweep.json", "learning-curves.png", "best.toml"
MOST_COMPARISONS_SHOWN = 45
MOST_TRIALS_SHOWN = 10


@dataclass(frozen=True)
class JobResult:
    """One job's score, from the final evaluation of its best checkpoint, or the error that stopped it."""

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
class Trial:
    """One setting that a search tried."""

    number: int
    setting: str
    values: dict[str, Any]
    state: str  # complete, pruned or failed
    steps: int = 0
    score: float | None = None  # its best on the selection deals, so biased upwards
    run: str | None = None
    error: str | None = None


@dataclass(frozen=True)
class Sweep(Report):
    """The results of a sweep, as `sweep` returns them. All intervals are at 95%.

    Attributes:
        folder: Where the runs and the report are.
        game: The game's name.
        measure: The field of each job that is compared: "win_rate", or "mean_return" if the game has its own `payoff`.
        jobs: For each setting and seed: `setting`, `seed`, `run` (its folder, within `folder`), `error`, `games`,
            `win_rate`, `ci95`, `mean_return` and `hardware`.
        settings: For each setting: `setting`, `values`, `seeds` (how many finished), `iqm` (the interquartile mean
            of their scores) and `ci95`, which is None with fewer than two seeds.
        comparisons: For each pair of settings: `setting`, `other`, the `probability` that a run of the first scores
            above a run of the second, and its `ci95`.
        trials: For each trial of a search: `number`, `setting`, `values`, `state` (`complete`, `pruned` or `failed`),
            `steps`, `score` on the selection deals, `run` and `error`. The other tables then hold the winner and the
            unchanged recipe, on fresh seeds and deals.
        notes: Caveats about the scores, as in `Run.notes`. A note that applies to only some settings names them.
        revision: The revision of the game's rules, which each correction raises.

    Example:
        >>> from clockwork_rl import training
        >>> result = training.sweep("rates.toml")  # doctest: +SKIP
        >>> best = max(result.settings, key=lambda setting: setting.iqm)  # doctest: +SKIP
        >>> print(best.values, best.iqm, best.ci95)  # doctest: +SKIP
    """

    folder: Path
    game: str
    measure: str
    jobs: list[JobResult]
    settings: list[SettingResult]
    comparisons: list[Comparison]
    trials: Sequence[Trial] = ()
    notes: Sequence[str] = ()
    revision: int = 0

    @property
    def best_recipe(self) -> Path | None:
        """The recipe file of a search's winner. A grid has none."""
        return self.folder / BEST_RECIPE if self.trials else None

    @property
    def failed(self) -> list[JobResult]:
        """The jobs that ended with an error. They are left out of `settings` and `comparisons`."""
        return [job for job in self.jobs if job.error]

    def to_dict(self) -> dict[str, Any]:
        """Return what sweep.json holds and `--json` prints."""
        fields = dataclasses.asdict(self)
        del fields["folder"], fields["trials"]
        searched = {"trials": [dataclasses.asdict(trial) for trial in self.trials]} if self.trials else {}
        return {"format": FORMAT_VERSION, **fields, **searched}

    def summarise(self) -> Summary:
        finished = f"{len(self.jobs) - len(self.failed)} of {len(self.jobs)} jobs finished"
        searched = f"{len(self.trials)} trials, and then " if self.trials else ""
        return Summary(f"{self.game}: {searched}{finished}", _tables(self), list(_findings(self)))

    def plots(self) -> dict[str, bytes]:
        return {"Settings": curves.read_bytes()} if (curves := self.folder / CURVES).is_file() else {}


def _findings(sweep: Sweep) -> Iterator[str]:
    yield from sweep.notes
    if sweep.trials:
        states = [trial.state for trial in sweep.trials]
        yield (
            f"{states.count('pruned')} trials were pruned and {states.count('failed')} failed; all are in trials.csv. "
            "The search biases a trial's score upward, so judge the winner by its runs on new seeds and deals."
        )
    if trial := next((trial for trial in sweep.trials if trial.error), None):
        yield f"Trial {trial.number} failed: {trial.error}"
    for job in sweep.failed:
        yield f"{job.setting}, seed {job.seed}, failed and is left out: {job.error}"
    if any(setting.seeds == 1 for setting in sweep.settings):
        yield f"A setting with one seed has no interval. Use at least {FEW_SEEDS} seeds."
    if len(sweep.comparisons) > MOST_COMPARISONS_SHOWN:
        yield f"Only the first {MOST_COMPARISONS_SHOWN} comparisons are shown. All are in comparisons.csv."


def _tables(sweep: Sweep) -> list[TextTable]:
    def score(value: float | None) -> str:
        return "" if value is None else percent(value) if sweep.measure == "win_rate" else f"{value:+.4f}"

    def span(interval: Sequence[float] | None) -> str:
        return " to ".join(map(score, interval or ()))

    def by_seed(setting: str) -> str:
        return ", ".join(score(getattr(job, sweep.measure)) or "failed" for job in sweep.jobs if job.setting == setting)

    settings = [
        [one.setting, str(one.seeds), score(one.iqm), span(one.ci95), by_seed(one.setting)] for one in sweep.settings
    ]
    comparisons = [
        [pair.setting, pair.other, f"{pair.probability:.2f}", "{:.2f} to {:.2f}".format(*pair.ci95)]
        for pair in sweep.comparisons[:MOST_COMPARISONS_SHOWN]
    ]
    measure = f"Interquartile mean {sweep.measure.removeprefix('mean_').replace('_', ' ')}"
    ranked = sorted(sweep.trials, key=lambda trial: (trial.state != "complete", not trial.steps, -(trial.score or 0)))
    trials = [[one.setting, one.state, f"{one.steps:,}", score(one.score)] for one in ranked[:MOST_TRIALS_SHOWN]]
    made = [
        TextTable("Best trials", ["Trial", "State", "Steps", "Score on selection deals"], trials, text_columns=2),
        TextTable("Settings", ["Setting", "Seeds", measure, "95% interval", "By seed"], settings),
        TextTable("Comparisons", ["A run of", "beats a run of", "with probability", "95% interval"], comparisons),
    ]
    return [table for table in made if table.rows]


def summarise(
    folder: Path, jobs: Sequence[Job], errors: Mapping[Run, str | None], trials: Sequence[Trial] = ()
) -> Sweep:
    game = jobs[0].recipe.variant().game
    measure = "win_rate" if game.pays_by_result else "mean_return"
    values = {job.setting.name: job.setting.values for job in jobs}
    results = [_result(folder, job, errors.get(job.run)) for name in values for job in jobs if job.setting.name == name]
    settings, comparisons = compare_settings(results, values, measure)
    return Sweep(folder, game.name, measure, results, settings, comparisons, trials, _notes(jobs), game.revision)


def _notes(jobs: Sequence[Job]) -> list[str]:
    runs, settings_of = {job.setting.name: job.run for job in jobs if job.done}, defaultdict(list)
    for name, run in runs.items():
        for note in run.evaluation.notes:
            settings_of[note].append(name)
    return [
        note if len(names) == len(runs) else f"With {'; '.join(names)}: {note}" for note, names in settings_of.items()
    ]


def compare_settings(
    results: Sequence[JobResult], values: Mapping[str, dict[str, Any]], measure: str
) -> tuple[list[SettingResult], list[Comparison]]:
    """Score each setting over its finished jobs, and compare each pair. `values` has each setting's grid values."""
    settings, scores = [], {}
    for name in values:
        if finished := [job for job in results if job.setting == name and not job.error]:
            scores[name] = np.array([getattr(job, measure) for job in finished])
        games = sum(job.games or 0 for job in finished) if measure == "win_rate" else None
        estimate = across_seeds(scores[name], games) if finished else (None, None)
        settings.append(SettingResult(name, values[name], len(finished), *estimate))
    comparisons = [
        Comparison(first, second, *probability_of_beating(scores[first], scores[second]))
        for first, second in itertools.combinations(scores, 2)
    ]
    return settings, comparisons


def _result(folder: Path, job: Job, error: str | None) -> JobResult:
    known = (job.setting.name, job.seed, job.run.folder.relative_to(folder).as_posix())
    if error is not None:
        return JobResult(*known, error or "It gave no reason.")
    evaluation = job.run.evaluation
    best = evaluation.results[0]
    return JobResult(*known, None, evaluation.games, best.win_rate, best.ci95, best.mean_return, evaluation.hardware)
