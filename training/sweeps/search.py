"""Searching a sweep's ranges with Optuna.

Trials run in rounds of a fixed size, and every choice is seeded. So a search does not depend on the machines or their
timing, and going through it again resumes it: the runs that it has made already cost nothing.
"""

import dataclasses
import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...envs.core import InputError
from ...envs.support import require_extra
from ..runs.folder.metrics import selection_column
from .plan import Job, Plan, Setting, setting_name
from .ranges import extremes, suggest
from .summary import Trial

RANDOM_TRIALS = 8
STAGES = (0.25, 0.5, 1.0)  # shares of a run's checkpoints. A trial may be pruned after any but the last

JobRunner = Callable[[Sequence[Job]], Iterable[tuple[Job, str | None]]]


class Search:
    """Making one checks the ends of every range."""

    def __init__(self, plan: Plan) -> None:
        require_extra("tune", "ranges need Optuna", "optuna")
        self._plan, self._domains, self.default = plan, plan.file.domains, plan.setting({})
        first = {key: extremes(domain)[0] for key, domain in self._domains.items()}
        for algorithm in extremes(self._domains.get("algorithm", [None])):  # each has its own arguments
            start = first | ({"algorithm": algorithm} if algorithm else {})
            for key, domain in self._domains.items():
                for value in [start[key]] if key == "algorithm" else extremes(domain):
                    plan.setting(plan.applicable(start | {key: value}))

    def _start_study(self) -> None:
        import optuna

        with _quiet_optuna():
            self._study = optuna.create_study(direction="maximize", pruner=optuna.pruners.MedianPruner(3))

    def extends(self, earlier: Sequence[str]) -> bool:
        """Whether it has at least as many trials as a search of these settings, and begins with the same ones."""
        self._start_study()
        alike = all(setting_name(self._ask()[1]) == name for name in earlier[:RANDOM_TRIALS])
        return alike and len(earlier) <= self._plan.file.trials

    def trials(self, run_jobs: JobRunner) -> Iterator[Trial]:
        """Yield each trial as it ends."""
        file = self._plan.file
        self._start_study()
        for first in range(0, file.trials, file.parallel):
            yield from self._round(min(file.parallel, file.trials - first), run_jobs)

    def _round(self, size: int, run_jobs: JobRunner) -> Iterator[Trial]:
        going: list[tuple[Any, Job]] = []
        for _ in range(size):
            asked, values = self._ask()
            try:
                going.append((asked, self._plan.job(self._plan.setting(values), self._plan.file.search_seed, "trials")))
            except InputError as error:  # each end of a range is valid, but not every combination need be
                yield self._tell(asked, Trial(asked.number, setting_name(values), values, "failed", error=str(error)))
        for stage, share in enumerate(STAGES):
            staged = [(asked, job._replace(pause_at=_checkpoint_at(job, share))) for asked, job in going]
            missing = {job.run: job for _, job in staged if not job.done}  # two trials may pick the same values
            errors, going = {job.run: error for job, error in run_jobs(list(missing.values()))}, []
            for asked, job in staged:
                trial = self._as_it_stands(asked.number, job, errors.get(job.run))
                if trial.score is not None:
                    asked.report(trial.score, stage)
                if trial.state != "pruned" or asked.should_prune():
                    yield self._tell(asked, trial)
                else:
                    going.append((asked, job))

    def _ask(self) -> tuple[Any, dict[str, Any]]:
        from optuna.samplers import TPESampler

        seed = np.random.SeedSequence([self._plan.file.search_seed, len(self._study.trials)]).generate_state(1)[0]
        with _quiet_optuna():
            self._study.sampler = TPESampler(n_startup_trials=RANDOM_TRIALS, constant_liar=True, seed=int(seed))
            asked = self._study.ask()
            values = {key: suggest(asked, key, domain) for key, domain in self._domains.items()}
        return asked, self._plan.applicable(values)

    def _as_it_stands(self, number: int, job: Job, error: str | None) -> Trial:
        """Return the trial as it would be if it ended here."""
        run = job.run.folder.relative_to(self._plan.folder).as_posix()
        trial = Trial(number, job.setting.name, job.setting.values, "failed", run=run)
        if error is not None:
            return dataclasses.replace(trial, error=error or "It gave no reason.")
        metrics, recipe = job.metrics[: job.pause_at], job.recipe
        score = float(np.nanmax(metrics[selection_column(recipe.variant().game.pays_by_result)]))
        state = "complete" if job.pause_at == recipe.updates else "pruned"
        return dataclasses.replace(trial, state=state, steps=int(metrics["steps"][-1]), score=score)

    def _tell(self, asked: Any, trial: Trial) -> Trial:
        from optuna.trial import TrialState

        state = {"complete": TrialState.COMPLETE, "pruned": TrialState.PRUNED, "failed": TrialState.FAIL}[trial.state]
        with _quiet_optuna():
            self._study.tell(asked, trial.score if trial.state == "complete" else None, state)
        return trial

    def winner(self, trials: Sequence[Trial]) -> Setting:
        if not (complete := [trial for trial in trials if trial.state == "complete"]):
            raise InputError(f"{self._plan.title}: every trial failed. The first says: {trials[0].error}")
        return self._plan.setting(max(complete, key=lambda trial: trial.score or 0).values)


def _checkpoint_at(job: Job, share: float) -> int:
    checkpoints = job.recipe.checkpoint_updates
    return checkpoints[math.ceil(len(checkpoints) * share) - 1]


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    import optuna

    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
            yield
    finally:
        optuna.logging.set_verbosity(before)
