"""What a comparison found."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from ...evaluation.reports import Report, Summary, TextTable
from ...evaluation.statistics import Interval, probability_of_improvement
from .runs import FORMAT_VERSION, TaskRun
from .scores import BY_TASK, OVERALL, PAIRS, Improvement, Scores, TaskScores, result_of
from .tasks import VERSION, benchmark_tasks

SUMMARY = "compare.json"
ENOUGH_SEEDS = 5
MOST_FAILURES_SHOWN = 5


@dataclass(frozen=True)
class Comparison(Scores, Report):
    """What `compare` found. A score of 0 is `random`'s result on a task, and 1 is `scripted`'s.

    Attributes:
        benchmark: The benchmark's version.
        budget: `small` or `full`, or None if `steps` or `deals` was changed.
        comparable: Whether the aggregates can stand beside published ones: all the tasks, at one of the two budgets.
        tasks: For each task, its `steps` and the `best_known` score.
        algorithms: Those given, and then the references. Each has its `name`, whether it is a `reference`, its `iqm`
            with `ci95`, its `scores` on each of its `tasks`, and its learning `curve`.
        improvements: For pairs of algorithms, the `probability` that the `first` beats the `second`, with `ci95`.
        runs: Every run, with its own `curve`.
        folder: Where the report is.

    Example:
        >>> from clockwork_rl import training
        >>> training.compare().algorithms[0].scores.shape  # seeds by tasks
        (5, 10)
    """

    folder: Path | None

    @property
    def failed(self) -> list[TaskRun]:
        """The runs that have an `error`, and no score."""
        return [run for run in self.runs if run.error]

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `--json` prints and compare.json holds. Its `runs` leave out the references'."""
        fields = dataclasses.asdict(dataclasses.replace(self, runs=[], folder=None))
        del fields["folder"]
        failed = [{key: getattr(run, key) for key in ("algorithm", "task", "seed", "error")} for run in self.failed]
        runs = [run.to_dict() for run in self.runs if not run.reference]
        return {"format": FORMAT_VERSION, **fields, "failed": failed, "runs": runs}

    def summarise(self) -> Summary:
        count = len(self.tasks)
        budget = f"the {self.budget} budget" if self.budget else "a changed budget or deals"
        tasks = f"{count} task{'s' * (count > 1)}"
        headline = f"Clockwork benchmark v{self.benchmark}: {tasks} at {budget}. A score of 0 is random, 1 is scripted"
        tables = [self.overall_table(), self.task_table(), self._pair_table()]
        return Summary(headline, [table for table in tables if table.rows], self.notes)

    def plots(self) -> dict[str, bytes]:
        from ...evaluation.reports import png
        from .plots import figures

        return {title: png(figure) for title, figure in figures(self).values()}

    def overall_table(self) -> TextTable:
        rows = []
        for one in self.algorithms:
            seconds = f"{one.curve[-1].seconds:,.0f}" if one.curve else ""
            rows.append([one.label, str(one.seeds), _number(one.iqm), _range(one.ci95), seconds])
        return TextTable(OVERALL, ["Algorithm", "Seeds", "IQM", "95% interval", "CPU seconds a seed"], rows)

    def task_table(self) -> TextTable:
        """Each task's mean over the seeds, with its standard error."""
        rows = [
            [name, *(_with_error(one.tasks[name], one.seeds) for one in self.algorithms), _number(task["best_known"])]
            for name, task in self.tasks.items()
        ]
        return TextTable(BY_TASK, ["Task (mean ± s.e.)", *(one.label for one in self.algorithms), "Best known"], rows)

    def _pair_table(self) -> TextTable:
        labels = {one.name: one.label for one in self.algorithms}
        rows = [
            [labels[one.first], labels[one.second], _number(one.probability), _range(one.ci95)]
            for one in self.improvements
        ]
        return TextTable(PAIRS, ["Algorithm", "Beats", "Probability", "95% interval"], rows, text_columns=2)

    @property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the tables."""
        notes, own = [], [run for run in self.runs if not run.reference]
        if not self.budget:
            notes.append("Not comparable: the steps or deals are not the benchmark's, so no references are shown.")
        elif not self.comparable:
            notes.append("Not comparable with the leaderboard's totals: these are only some of the tasks.")
        if machines := sorted({run.hardware for run in self.runs if run.reference}):
            notes.append(f"References shipped with the package, and were not run here but on {'; '.join(machines)}.")
        if own and (seeds := max(run.seed for run in own)) < ENOUGH_SEEDS:
            doubt = "One seed gives no interval." if seeds == 1 else f"With {seeds} seeds, intervals are rough."
            notes.append(f"{doubt} Use {ENOUGH_SEEDS} or more.")
        for name in dict.fromkeys(run.algorithm for run in own):
            notes += _conduct(name, [run for run in own if run.algorithm == name and run.curve])
        for run in self.failed[:MOST_FAILURES_SHOWN]:
            notes.append(f"Failed: {run.algorithm} on {run.task}, seed {run.seed}. {run.error}")
        if count := len(self.failed):
            notes.append(f"{count} of {len(own)} runs failed. They have no score, and their algorithms have no IQM.")
            notes.append("Their tracebacks are in the .log files under jobs.")
        return notes


def _conduct(name: str, runs: Sequence[TaskRun]) -> Iterator[str]:
    if illegal := sum(run.illegal_actions for run in runs):
        yield f"{name} forfeited {illegal:,} training games by an illegal action. Does it use the masks?"
    if stopped := sum(run.stopped for run in runs):
        yield (
            f"{name} was stopped at its budget in {stopped} of {len(runs)} runs, and its model was scored as it then "
            "stood. Nothing after that point was run. To avoid this, make a rollout's steps divide the budget."
        )
    if idle := sum(2 * run.curve[-1].steps < run.budget for run in runs):
        yield (
            f"{name} took under half of its steps in {idle} of {len(runs)} runs. Whatever it learned elsewhere, such "
            "as in an environment of its own, is not counted."
        )


def _number(value: float | None) -> str:
    return "none" if value is None else f"{round(value, 2) + 0.0:.2f}"


def _range(interval: Interval | None) -> str:
    return " to ".join(map(_number, interval)) if interval else ""


def _with_error(task: TaskScores, seeds: int) -> str:
    if task.mean is None:
        return "failed"
    error = "" if task.standard_error is None else f" ± {_number(task.standard_error)}"
    return f"{_number(task.mean)}{error}" + f" ({seeds - len(task.scores)} failed)" * (len(task.scores) < seeds)


def summarise(
    runs: Sequence[TaskRun], budget: str | None, budgets: Mapping[str, int], folder: Path | None
) -> Comparison:
    known, names = benchmark_tasks(), dict.fromkeys(run.algorithm for run in runs)
    algorithms = [result_of([run for run in runs if run.algorithm == name], list(budgets)) for name in names]
    algorithms.sort(key=lambda one: (one.reference, -(one.iqm or 0) * one.reference))
    whole, only_references = [one for one in algorithms if one.curve], all(one.reference for one in algorithms)
    improvements = [
        Improvement(first.name, second.name, *probability_of_improvement(first.scores, second.scores))
        for first, second in combinations(whole, 2)
        if only_references or not first.reference
    ]
    best = {name: task.score(task.best_known) for name, task in known.items()}
    tasks = {name: {"steps": steps, "best_known": best[name]} for name, steps in budgets.items()}
    comparable = budget is not None and len(budgets) == len(known)
    return Comparison(VERSION, budget, comparable, tasks, algorithms, improvements, list(runs), folder)
