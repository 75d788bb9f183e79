"""Starting or resuming a training run: check the recipe, claim a folder, and hand over to the loop."""

from collections.abc import Callable, Mapping
from contextlib import chdir
from os import PathLike
from typing import Any

from ...agents import trusting
from ...envs.core import Game, InputError
from ...envs.support import user_path
from ...evaluation.parallel import WorkerGroup, run_together
from ..recipes.machine import fit_to_machine, settle_workers, torch_threads
from ..recipes.recipe import Recipe
from ..recipes.request import RunRequest
from .algorithm_source import algorithm_digest
from .folder import Run, claim, latest_default_folder, new_default_folder
from .folder.stored import begin, is_done, replace_run, store_algorithm, store_facts, stored_recipe
from .progress import Progress


def train(
    recipe: str | PathLike[str] | Game,
    *,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    steps: int | None = None,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    callback: Any = None,
    logger: Any = None,
    trust: bool | None = None,
) -> Run:
    """Train an agent with PPO, and evaluate it on games that training and checkpoint selection never saw.

    Args:
        recipe: A game, for its default recipe; the name of a shipped recipe, such as `cabal-quick`; or a TOML file.
        out: The run folder, which must be new or empty. By default it is the next of `runs/NAME-1`, `runs/NAME-2`...
        seed: Replaces the recipe's. It fixes the initial weights, the training games and all sampling.
        steps: Replaces the recipe's number of decisions to learn from. It is rounded up to whole rollouts.
        settings: Replace other keys of the recipe, as in `{"ppo.gamma": 0.999, "options.players": 3}`.
        resume: Continue from the checkpoint in `out`, or in the latest default folder. A finished run is left as it is,
            unless `steps` changes. That may be any number from the steps already trained upward.
        overwrite: Replace a run in `out`, once the recipe has been checked. Files that it did not write stay.
        on_progress: Called with a `Progress` at the start and after each update.
        callback: A Stable-Baselines3 callback, or a list of them. If one returns False, the run finishes early, after
            the update under way. The numbers that they log join the run's metrics. Such a run has one worker.
        logger: A Stable-Baselines3 `Logger`, a `KVWriter`, a format's name (`stdout`, `log`, `json`, `csv` or
            `tensorboard`), or a list of them. After each update they get its row of `metrics.csv`, with any number of
            workers. Named formats write under `logs/` in the run folder. Your own objects are not closed.
        trust: Let the agent files that the recipe names run code, as in `agents.load_agent`. With `resume`, also run
            the Python files that only the folder's recipe names.

    Returns:
        The finished run. Pass it, or its `best` file, wherever an agent is expected.

    Raises:
        InputError: The recipe or a setting is wrong, the folder is taken, a resumed run would change its recipe,
            training diverged, or your own network, reward, algorithm, callback or logger failed.
        ChildProcessError: A worker process was lost. The run can be resumed.

    Example:
        >>> from clockwork_rl import training
        >>> run = training.train("cabal", seed=1, steps=4096, settings={"ppo.slots": 32, "evaluation.games": 100})
        >>> [result.agent for result in run.evaluation.results]
        ['best', 'last']
    """
    request = RunRequest.of(recipe, with_seed_and_steps(settings, seed, steps))._replace(callback=callback)
    if logger is not None:
        from .logger import checked_outputs

        logger = checked_outputs(logger)
    with trusting(trust):
        return run_training(request, out, resume, on_progress, overwrite, logger)


def run_training(
    request: RunRequest,
    out: str | PathLike[str] | None,
    resume: bool,
    on_progress: Callable[[Progress], None] | None,
    overwrite: bool = False,
    logger: Any = None,
) -> Run:
    """The work of `train`, which `exploit` and sweeps share."""
    if resume and overwrite:
        raise InputError("--resume continues a run, and --overwrite replaces it. Give one of them.")
    folder = user_path(out) if out is not None else latest_default_folder(request.name) if resume else None
    # A resumed run needs nothing from outside its folder. A new one is checked before it gets a folder.
    new_recipe = None if folder and resume and Run(folder).recipe_file.exists() else _checked_recipe(request)
    folder = folder or new_default_folder(request.name)

    def report(progress: Progress) -> None:
        if on_progress:
            on_progress(progress._replace(run=Run(folder)))

    # An agent may change the working directory at any move.
    with claim(folder.absolute(), resume, overwrite) as run, chdir("."):
        # Before the slow import of torch, so that even an early stop can resume.
        if new_recipe and overwrite and run.facts_file.exists():
            replace_run(run, new_recipe, request.command)
        elif new_recipe and not run.recipe_file.exists():
            begin(run, new_recipe, request.command)
        recipe = stored_recipe(run, request)
        if not is_done(run, request):
            if not new_recipe:
                store_facts(run, recipe, command=request.command)
            if recipe.algorithm:
                digest = request.algorithm_digest or algorithm_digest(recipe.algorithm)
                request = request._replace(algorithm_digest=digest)
                store_algorithm(run, recipe, digest)
            report(Progress(run, 0, recipe.total_steps, None, None))
            _check_callback(request, recipe)
            run_together(recipe.worker_count, _work, run, recipe, request, report=report, logger=logger)
    return Run(folder)


def _work(
    group: WorkerGroup, run: Run, recipe: Recipe, request: RunRequest, report: Any = None, logger: Any = None
) -> None:
    """One worker's part of a run. They all import torch at the same time."""
    from .loop import TrainingLoop

    with torch_threads(recipe.threads):
        TrainingLoop(run, fit_to_machine(recipe), request, group).complete(report or (lambda _progress: None), logger)


def _check_callback(request: RunRequest, recipe: Recipe) -> None:
    if request.callback is not None and recipe.worker_count > 1:
        raise InputError("A callback sees and changes the model in one process only. Set workers to 1.")


def with_seed_and_steps(settings: Mapping[str, Any] | None, seed: int | None, steps: int | None) -> dict[str, Any]:
    given = {key: value for key, value in (("seed", seed), ("steps", steps)) if value is not None}
    return {**(settings or {}), **given}


def tried_out(recipe: Recipe) -> Recipe:
    """Load all that the recipe names, and make one update with a user's algorithm."""
    recipe.try_out()
    if not recipe.algorithm:
        return recipe
    from .dry_run import dry_run

    return dry_run(recipe)


def _checked_recipe(request: RunRequest) -> Recipe:
    """Load the recipe, and try now whatever it names, so that a mistake leaves no folder behind."""
    recipe = request.load()
    if recipe.device != "cpu":
        fit_to_machine(recipe)
    recipe = tried_out(recipe)
    _check_callback(request, recipe)
    recipe.warn_of_likely_mistakes()
    return settle_workers(recipe) if request.callback is None else recipe.model_copy(update={"workers": 1})
