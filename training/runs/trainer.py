"""A training run from recipe to final evaluation."""

import math
import time
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...agents import read_agent, write_agent
from ...envs.core import Game
from ...envs.support import user_path
from ..evaluation.arena import Entrant
from ..evaluation.evaluator import baseline_names, compare
from ..reports.files import write_json
from .folder import Run, claim, latest_default_folder, new_default_folder
from .machine import fit_to_machine, torch_threads
from .recipe import Order, Recipe
from .stored import begin, store_facts, store_recipe, stored_agents, stored_recipe, stored_start

if TYPE_CHECKING:
    from ...agents.neural import Network
    from .learner import Learner


class Progress(NamedTuple):
    run: Run
    steps: int
    total_steps: int
    win_rate: float | None  # in the latest training games
    selection_win_rate: float | None  # at a checkpoint, once it is on disk


def train(
    recipe: str | PathLike[str] | Game,
    *,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    steps: int | None = None,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
) -> Run:
    """Train from a game's default recipe, a shipped recipe or a file. `settings` has dotted recipe keys."""
    return carry_out(Order.of(recipe, with_seed_and_steps(settings, seed, steps)), out, resume, on_progress)


def carry_out(
    order: Order, out: str | PathLike[str] | None, resume: bool, on_progress: Callable[[Progress], None] | None
) -> Run:
    folder = user_path(out) if out is not None else latest_default_folder(order.name) if resume else None
    # A resumed run needs nothing from outside its folder. A new one is checked before it gets a folder.
    asked = None if folder and resume and Run(folder).recipe_file.exists() else checked_recipe(order)
    with claim(folder or new_default_folder(order.name), resume) as run:
        if asked and not run.recipe_file.exists():
            begin(run, asked)  # before the slow import of torch, so that even an early stop can resume
        resolved = stored_recipe(run, order)
        if not run.evaluation_file.exists():
            _complete(run, resolved, order.stand_ins or {}, on_progress or (lambda _progress: None))
    return run


def with_seed_and_steps(settings: Mapping[str, Any] | None, seed: int | None, steps: int | None) -> dict[str, Any]:
    given = {key: value for key, value in (("seed", seed), ("steps", steps)) if value is not None}
    return {**(settings or {}), **given}


def checked_recipe(order: Order) -> Recipe:
    recipe = order.load()
    recipe.load_agents()  # so that a wrong one is refused now
    if recipe.start:
        from ...agents.neural import Network

        _start_from(recipe, None, Network.build(recipe.variant().game, recipe.network))
    if recipe.device != "cpu":
        fit_to_machine(recipe)
    return recipe


def _start_from(recipe: Recipe, stand_in: str | Path | None, network: "Network") -> None:
    from ...agents.neural import warm_start

    if recipe.start:
        warm_start(*recipe.start.load(recipe.game, stand_in), network, recipe.variant().game)


def _complete(run: Run, recipe: Recipe, stand_ins: Mapping[str, str], report: Callable[[Progress], None]) -> None:
    report(Progress(run, 0, recipe.updates * recipe.steps_per_update, None, None))
    recipe = fit_to_machine(recipe)
    from .learner import Learner

    with torch_threads(recipe.threads):
        learner = Learner(recipe, stored_agents(run, recipe, stand_ins))
        if run.checkpoint.exists():
            learner.load(run.checkpoint)
        else:
            store_recipe(run, recipe)
            _start_from(recipe, stored_start(run, recipe, stand_ins), learner.model.network)
        _learn(run, learner, report)
        _evaluate(run, learner)


def _learn(run: Run, learner: "Learner", report: Callable[[Progress], None]) -> None:
    recipe, metrics = learner.recipe, learner.metrics
    count = recipe.evaluation.checkpoints
    checkpoints = {math.ceil(recipe.updates * number / count) for number in range(1, count + 1)}
    baselines = {
        name: learner.selection_scores(Entrant.of(name, learner.variant))[metrics.criterion]
        for name in baseline_names(learner.variant)
    }
    rows_written = learner.updates_done
    started = time.monotonic() - (metrics.rows[-1]["seconds"] if metrics.rows else 0)
    while learner.updates_done < recipe.updates:
        row = learner.update()
        if due := learner.updates_done + 1 in checkpoints:
            row |= learner.select()
        metrics.add(**row, seconds=time.monotonic() - started)
        if due:
            _write_outputs(run, learner, baselines, rows_written)
            learner.save(run.checkpoint)  # last: a stop before this repeats the same work, to the same files
            rows_written = learner.updates_done
        total = recipe.updates * recipe.steps_per_update
        report(Progress(run, int(row["steps"]), total, metrics.recent_win_rate(), row.get("selection_win_rate")))


def _write_outputs(run: Run, learner: "Learner", baselines: Mapping[str, float], rows_written: int) -> None:
    from .learning_curve import draw_learning_curve

    write_agent(run.last, learner.variant, learner.recipe.network, learner.weights())
    write_agent(run.best, learner.variant, learner.recipe.network, learner.best_weights)
    learner.metrics.write(run, rows_written)
    title = f"{learner.variant.game.title}, seed {learner.recipe.seed}"
    draw_learning_curve(run.learning_curve, title, learner.metrics, baselines)


def _evaluate(run: Run, learner: "Learner") -> None:
    recipe, variant, totals = learner.recipe, learner.variant, learner.metrics.rows[-1]
    entrants = [
        Entrant("best", read_agent(run.best, variant)),
        Entrant("last", read_agent(run.last, variant)),
    ]
    evaluation = compare(
        variant, entrants, learner.opponent(recipe.evaluation.against), recipe.evaluation.games, recipe.seed
    )
    store_facts(run, recipe, steps=int(totals["steps"]), training_seconds=round(totals["seconds"], 1))
    write_json(run.evaluation_file, evaluation.to_dict())  # last: it marks the run as finished
