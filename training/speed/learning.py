"""PPO's speed: ours, and stock MaskablePPO's with the same network and settings."""

import inspect
import time
from collections import defaultdict
from statistics import fmean
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from ...agents.sb3 import trunk_arguments
from ...envs.core import Game
from ...evaluation.parallel import ALONE, WorkerGroup, run_together
from ..recipes.machine import fit_to_machine, settle_workers, torch_threads
from ..recipes.recipe import Recipe
from ..recipes.request import RunRequest
from ..runs.learner import Learner
from ..runs.pipeline import learner_for
from .timing import Work, rates, samples, speedup, summary

SECONDS = 3
# What stock MaskablePPO has no counterpart for.
LIKE_STOCK = {"ppo.optimizer": "adam", "ppo.barrier_coef": 0, "ppo.skip_forced": False, "precision": "float32"}


def _recipe(game: Game | str, settings: dict[str, Any]) -> Recipe:
    return fit_to_machine(RunRequest.of(game, settings).load())


def default_recipe_speed(game: Game, core_counts: list[int]) -> dict[str, Any]:
    """The first keys are for one worker. Opponents' moves count as the environment's time."""
    recipe = _recipe(game, {})
    seconds = {part: fmean(taken) for part, taken in timed_updates([recipe], SECONDS)[0].items()}
    total = seconds["rollout"] + seconds["update"]
    parts = {
        "environment": seconds["environment"],
        "inference": seconds["rollout"] - seconds["environment"],
        "update": seconds["update"],
    }
    return {
        "threads": recipe.threads,
        "precision": recipe.precision,
        "steps_per_second": round(recipe.steps_per_update / total),
        "shares": {part: round(spent / total, 3) for part, spent in parts.items()},
        "by_cores": by_cores(game, core_counts),
    }


def timed_updates(recipes: list[Recipe], seconds: float) -> list[dict[str, list[float]]]:
    """For each recipe, the seconds of each part of each update, with one worker. The recipes take turns."""
    with torch_threads(recipes[0].threads):
        learners, timed = [Learner(recipe) for recipe in recipes], [defaultdict(list) for _ in recipes]
        for learner in learners:
            learner.update()  # compiles
        started = time.perf_counter()
        while time.perf_counter() - started < seconds:
            for learner, parts in zip(learners, timed, strict=True):
                learner.model.seconds.clear()
                learner.update()
                for part, spent in learner.model.seconds.items():
                    parts[part].append(spent)
    return [dict(parts) for parts in timed]


def by_cores(game: Game | str, core_counts: list[int], control: bool = False) -> list[dict[str, Any]]:
    """Time a recipe with the workers that it would take. `speedup` is over one, timed by turns with them.

    `control` adds `separate_speedup`: what this machine gives when each worker trains a run of its own.
    """
    recipe, rows = _recipe(game, {}), []
    for cores in core_counts:
        workers = settle_workers(recipe, cores).worker_count
        timed = run_together(workers, _time_workers, recipe, control)
        speedups = {name: speedup(taken, timed.get("alone", taken)) for name, taken in timed.items()}
        row = {"cores": cores, "workers": workers, **summary(timed["together"]), "speedup": speedups["together"]}
        rows.append(row | ({"separate_speedup": speedups["separate"]} if control else {}))
    return rows


def _time_workers(group: WorkerGroup, recipe: Recipe, control: bool) -> dict[str, list[float]]:
    with torch_threads(recipe.threads):
        of_all = {"together": ppo_benchmark(recipe, group)}
        alone = ppo_benchmark(recipe) if control or (group.leads and group.size > 1) else None
        if control and alone:
            of_all["separate"] = lambda: group.all_reduce(alone())
        if not group.leads:
            while name := group.all_gather(None)[0]:
                of_all[name]()
            return {}
        works = {name: lambda name=name: of_all[group.all_gather(name)[0]]() for name in of_all}
        rounds = 15 if control else 5
        timed = samples(({"alone": alone} if alone else {}) | works, 2 * SECONDS / rounds, rounds)
        group.all_gather(None)
        return timed


def against_stock(game: Game, thread_counts: list[int]) -> list[dict[str, Any]]:
    rows = []
    for threads in thread_counts:
        recipe, fastest = _recipe(game, LIKE_STOCK), _recipe(game, LIKE_STOCK | {"precision": "auto"})
        works = {("stock MaskablePPO", "float32"): _stock_work(recipe)}
        works |= {("clockwork-rl", ours.precision): ppo_benchmark(ours) for ours in (recipe, fastest)}
        with torch_threads(threads):
            timed = rates(works, seconds=1)
        rows += [{"name": name, "precision": kind, "threads": threads, **rate} for (name, kind), rate in timed.items()]
    return rows


def ppo_benchmark(recipe: Recipe, group: WorkerGroup = ALONE) -> Work:
    learner = learner_for(recipe, None, group)

    def work() -> int:
        learner.update()
        return recipe.steps_per_update

    return work


def _stock_work(recipe: Recipe) -> Work:
    """Stock MaskablePPO, on the same native batch as ours. It is spared the work of adding the items' logits."""
    shared = recipe.ppo.model_dump(include=set(inspect.signature(MaskablePPO).parameters))
    layers = trunk_arguments(recipe.variant().game, recipe.network)
    model = MaskablePPO("MlpPolicy", Learner(recipe).env, policy_kwargs=layers, device=recipe.device, **shared)
    model.set_logger(Logger(None, []))  # by default, each `learn` makes a temporary folder

    def work() -> int:
        model.learn(recipe.steps_per_update, log_interval=10**9, reset_num_timesteps=False)
        return recipe.steps_per_update

    return work
