"""Running a comparison."""

import dataclasses
import itertools
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path
from typing import Any

from ...envs.core import InputError
from ...envs.core.runtime import check_seed
from ...envs.support import as_list, choose_name, user_path, whole_number
from ...evaluation.matches import unused_label
from ...evaluation.parallel import choose_pool, digest_of
from ...evaluation.reports import ADVICE, report_folder
from ..runs.folder import RUNS
from .jobs import Algorithm, Job, run_on
from .runs import TaskRun, read_stored, reference_runs
from .summary import SUMMARY, Comparison, summarise
from .tasks import BUDGETS, EVALUATION_SEED, benchmark_tasks, task_name

MAX_ALGORITHMS, MAX_SEEDS, MAX_STEPS = 16, 100, 10**11


def compare(
    algorithms: str | Sequence[str] = (),
    *,
    tasks: str | Sequence[str] | None = None,
    budget: str = "small",
    steps: int | None = None,
    seeds: int = 5,
    deals: int = EVALUATION_SEED,
    out: str | PathLike[str] | None = None,
    ray: str | None = None,
    cores: int | None = None,
    overwrite: bool = False,
    on_progress: Callable[[int, int, str], None] | None = None,
) -> Comparison:
    """Train algorithms on the benchmark's tasks, and compare them with each other and with the reference results.

    Only the runs that `out` does not hold yet are made, so the same call continues a comparison that was stopped. A
    run that fails raises nothing: it is listed in `Comparison.failed`, and the others continue.

    Args:
        algorithms: Each is `ppo`, `ppo-memory`, `maskable-ppo`, `dqn`, or `file.py:name`. That names a subclass of
            `PPO`, any Stable-Baselines3 algorithm, or a function `(env, steps, seed)` that returns an agent. With
            none, the result has only the references.
        tasks: Some of `benchmark_tasks()`, as a list or with commas. By default all.
        budget: `small` or `full`. Each task has its own number of steps for each.
        steps: This many for every task instead. The scores are then not comparable with any others.
        seeds: How many runs each algorithm gets on each task. They have the seeds 1, 2, and so on.
        deals: The seed of the evaluation's deals. Published scores use 0, so tune with another.
        out: The folder for the runs and the report. By default one in `runs/`, named after what is compared.
        ray: A Ray cluster to run on: "HOST:PORT", "auto" or "local". By default, runs are processes on this machine.
        cores: How many of those run at a time. Each has one core. By default, all.
        overwrite: Replace a report in `out` that has runs which this comparison lacks. Their own files stay.
        on_progress: Called at the start and after each run, with the number of runs ended, their total and a message.

    Returns:
        Each algorithm's interquartile mean, scores by task and learning curve, and the comparison of each pair.

    Raises:
        InputError: An algorithm cannot be loaded, a task or number is not valid, `out` holds other results or is in
            use, or the cluster cannot be reached.

    Example:
        >>> from clockwork_rl import training
        >>> references = training.compare(tasks="cabal")
        >>> sorted(one.name for one in references.algorithms if one.reference)
        ['dqn', 'maskable-ppo', 'ppo', 'ppo-memory']
        >>> result = training.compare("mine.py:MyPPO", seeds=3, out="runs/mine")  # doctest: +SKIP
    """
    named, budgets = _budgets(tasks, budget, steps)
    seeds, deals = whole_number("The number of seeds", seeds, 1, MAX_SEEDS), check_seed(deals)
    named = named if deals == EVALUATION_SEED else None
    chosen_pool = choose_pool(ray, cores)
    if not (entered := _enter(algorithms)) and not named:
        raise InputError("There are no references for other --steps or --deals. Name an algorithm to train.")
    # Seed by seed, so that a comparison which is stopped early can be reported with fewer.
    plan = itertools.product(range(1, seeds + 1), entered, budgets.items())
    jobs = [Job(algorithm, task, seed, allowed, deals) for seed, algorithm, (task, allowed) in plan]
    taken = {one.name for one in entered}
    references = [run for run in reference_runs(named or "") if run.task in budgets and run.algorithm not in taken]
    if out is None and not entered:
        return summarise(references, named, budgets, None)
    given = user_path(_default_folder(entered, budgets, deals) if out is None else out)
    folder, tell = given.absolute(), on_progress or (lambda *_progress: None)
    with ExitStack() as stack:
        pool = stack.enter_context(chosen_pool)
        stage: Any = stack.enter_context(report_folder(given, SUMMARY, {}, lambda _stored: {}, overwrite))
        if not overwrite and (folder / SUMMARY).exists():
            _check_nothing_is_lost(given, jobs)
        distinct = {job.file(folder): job for job in jobs}.values()  # an algorithm that is entered twice runs once
        missing, errors = [job for job in distinct if not job.stored(folder)], {}
        tell(len(distinct) - len(missing), len(distinct), f"Running {len(missing)} of {len(distinct)} jobs in {given}")
        ending = stack.enter_context(closing(run_on(pool, missing, folder)))
        for ended, (job, run) in enumerate(ending, len(distinct) - len(missing) + 1):
            errors[job.file(folder)] = run.error
            outcome = f"score {run.curve[-1].score:.2f}" if run.curve else f"failed. {run.error}"
            tell(ended, len(distinct), f"{job.algorithm.name} on {job.task}, seed {job.seed}: {outcome}")
        runs = [job.stored(folder) or job.run(error=errors[job.file(folder)]) for job in jobs]
        from .report import write_report

        result = summarise([*runs, *references], named, budgets, given)
        write_report(result, stage)
    return result


def _budgets(tasks: Any, budget: str, steps: int | None) -> tuple[str | None, dict[str, int]]:
    """Return the budget's name, or None for a changed one, and each chosen task's steps, in the benchmark's order."""
    known, budget = benchmark_tasks(), choose_name("budget", budget, BUDGETS)
    if isinstance(tasks, str):
        tasks = [name for name in tasks.split(",") if name.strip()]
    if not (chosen := set(known if tasks is None else map(task_name, tasks))):
        raise InputError(f"Give at least one task. They are {', '.join(known)}.")
    if steps is None:
        return budget, {name: task.steps[budget] for name, task in known.items() if name in chosen}
    steps = whole_number("The number of steps", steps, 1, MAX_STEPS)
    return None, {name: steps for name in known if name in chosen}


def _enter(algorithms: Any) -> list[Algorithm]:
    """A repeated name is numbered: `ppo #2`."""
    names = as_list(algorithms)
    if len(names) > MAX_ALGORITHMS:
        raise InputError(f"Give at most {MAX_ALGORITHMS} algorithms, not {len(names)}.")
    entered: dict[str, Algorithm] = {}
    for algorithm in map(Algorithm.named, names):
        name = unused_label(algorithm.name, entered)
        entered[name] = algorithm._replace(name=name)
    return list(entered.values())


def _default_folder(entered: Sequence[Algorithm], budgets: dict[str, int], deals: int) -> Path:
    terms = repr(([one.folder_name for one in entered], budgets, deals)).encode()
    return RUNS / f"compare-{entered[0].folder_name.rpartition('-')[0]}-{digest_of([terms])[:8]}"


def _check_nothing_is_lost(folder: Path, jobs: Sequence[Job]) -> None:
    def key(run: TaskRun) -> tuple[Any, ...]:
        name = run.algorithm.rpartition(":")[2].partition(" #")[0]
        return name, run.digest, run.task, run.seed, run.budget, run.deals

    try:
        earlier = [TaskRun.from_dict(run) for run in read_stored(folder / SUMMARY, "comparison")["runs"]]
    except (LookupError, TypeError):
        raise InputError(f"{folder / SUMMARY} is not a report that this command can read. {ADVICE}") from None
    kept = {key(job.run()) for job in jobs}
    if lost := next((run for run in earlier if run.curve and key(run) not in kept), None):
        is_edited = any(key(dataclasses.replace(lost, digest=job.algorithm.digest)) == key(job.run()) for job in jobs)
        what = f"{lost.algorithm} on {lost.task}, seed {lost.seed}, {lost.budget:,} steps"
        why = "from before its code changed" if is_edited else "that this one lacks"
        raise InputError(f"{folder} holds a comparison with a run {why} ({what}). {ADVICE}")
