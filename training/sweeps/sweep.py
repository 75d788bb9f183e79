"""Running a sweep."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from os import PathLike

from ...agents import trusting
from ...envs import find_game
from ...envs.support import user_path
from ...evaluation.parallel import choose_pool
from ...evaluation.reports import locked, write_json
from ..runs.folder import RUNS, claim
from ..runs.folder.stored import begin, notes_on_rules, store_recipe, write_recipe
from .folder import check_goes_on, earlier_report, earlier_run, remove_search_results
from .jobs import run_on
from .plan import Job, Plan
from .search import Search
from .summary import BEST_RECIPE, FORMAT_VERSION, SUMMARY, Sweep, Trial, summarise


def sweep(
    file: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    ray: str | None = None,
    cores: int | None = None,
    overwrite: bool = False,
    on_progress: Callable[[int, int, str], None] | None = None,
    trust: bool | None = None,
) -> Sweep:
    """Train a recipe over a grid of settings and seeds, and compare the settings; or search their ranges.

    Only the jobs that `out` does not hold yet are run, so the same call continues a sweep that was stopped. A job
    that fails raises nothing: it is listed in `Sweep.failed`, and the others continue.

    Args:
        file: A TOML file with `recipe`, `seeds`, and optionally `[settings]` for every job and a `[grid]` of lists.
            With `[ranges]` in its place, Optuna runs `trials` trials, and `seeds` confirm the winner.
        out: The folder for the runs and the report. By default, `runs/sweep-NAME`.
        ray: A Ray cluster to run on: "HOST:PORT", "auto" or "local". By default, jobs are processes on this machine.
        cores: How many cores local jobs share. By default, all.
        overwrite: Replace a report in `out` that has jobs or trials which this sweep lacks. Their run folders stay.
            Otherwise a sweep continues under the rules and default components that it began with.
        on_progress: Called at the start and after each job, with the number of jobs ended, their total and a message.
            A search counts its trials first.
        trust: Let the agent files that the recipe names run code, as in `agents.load_agent`.

    Returns:
        Each job's score, each setting's interquartile mean, and the comparison of each pair of settings.

    Raises:
        InputError: If the file or one of its settings is faulty, `out` holds other results or is in use, `ray` and
            `cores` are both given, or the cluster cannot be reached.

    Example:
        >>> from pathlib import Path
        >>> from clockwork_rl import training
        >>> lines = ['recipe = "cabal-quick"', "seeds = [1, 2, 3]", "grid.ppo.learning_rate = [2e-3, 5e-3]"]
        >>> _ = Path("rates.toml").write_text("\\n".join(lines))
        >>> result = training.sweep("rates.toml", out="runs/rates")  # doctest: +SKIP
        >>> [(setting.setting, setting.seeds) for setting in result.settings]  # doctest: +SKIP
        [('ppo.learning_rate=0.002', 3), ('ppo.learning_rate=0.005', 3)]
    """
    path, report_progress = user_path(file), on_progress or (lambda *_progress: None)
    given = user_path(RUNS / f"sweep-{path.stem}" if out is None else out)
    folder = given.absolute()  # an agent may change the working directory
    chosen_pool = choose_pool(ray, cores)
    with trusting(trust), ExitStack() as stack:
        earlier = earlier_report(folder)
        plan = Plan(path, folder, None if overwrite else earlier_run(folder, earlier))
        search, settings = (Search(plan), []) if plan.file.ranges else (None, plan.grid())
        if not overwrite:
            check_goes_on(earlier, plan, search, settings)
            recipe = (search.default if search else settings[0]).recipe
            for note in notes_on_rules(recipe.played_game(), find_game(recipe.game)):
                warnings.warn(f"{note} To run the sweep under today's, add --overwrite.", stacklevel=2)
        pool = stack.enter_context(chosen_pool)
        stack.enter_context(locked(folder))
        if not (folder / SUMMARY).exists():
            write_json(folder / SUMMARY, {"format": FORMAT_VERSION})  # it is what makes the folder a sweep's

        def run_jobs(jobs: Sequence[Job]) -> Iterator[tuple[Job, str | None]]:
            _prepare(jobs)
            return stack.enter_context(closing(run_on(pool, jobs)))

        trials: list[Trial] = []
        if search:
            report_progress(0, plan.file.trials, f"Searching with {plan.file.trials} trials in {given}")
            for trial in search.trials(run_jobs):
                trials.append(trial)
                report_progress(len(trials), plan.file.trials, f"{trial.setting}: {trial.state}")
            trials.sort(key=lambda trial: trial.number)
            winner = search.winner(trials)
            write_recipe(folder / BEST_RECIPE, plan.recipe(winner.values))
            settings = [winner] if winner.digest == search.default.digest else [winner, search.default]

        jobs, errors = plan.jobs(settings), {}
        missing = [job for job in jobs if not job.done]
        ended = len(jobs) - len(missing)
        report_progress(ended, len(jobs), f"Running {len(missing)} of {len(jobs)} jobs in {given}")
        for job, error in run_jobs(missing):
            errors[job.run], ended = error, ended + 1
            outcome = f"failed. {error}" if error else "done"
            report_progress(ended, len(jobs), f"{job.setting.name}, seed {job.seed}: {outcome}")
        from .report import write_report

        result = summarise(folder, jobs, errors, trials)
        write_report(result, jobs)
        if earlier.get("trials") and not search:
            remove_search_results(plan)
    return replace(result, folder=given)


def _prepare(jobs: Sequence[Job]) -> None:
    for job in jobs:
        with claim(job.run.folder, resume=job.run.folder.exists()) as run:
            run.evaluation_file.unlink(missing_ok=True)  # it can only be a damaged one
            # A run with no checkpoint starts afresh. One with a checkpoint only needs its game's current path.
            (store_recipe if run.checkpoint.exists() else begin)(run, job.recipe)
