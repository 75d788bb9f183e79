"""PPO's speed: ours, and stock MaskablePPO's with the same network and settings."""

import inspect
import time
from typing import Any

from sb3_contrib import MaskablePPO

from ...agents.sb3 import trunk_arguments
from ...envs.core import Game
from ..runs.learner import Learner
from ..runs.machine import fit_to_machine, torch_threads
from ..runs.recipe import Recipe
from ..runs.request import RunRequest
from .timing import Work, rates

SECONDS = 3
# What stock MaskablePPO has no counterpart for.
LIKE_STOCK = {"ppo.optimizer": "adam", "ppo.barrier_coef": 0, "ppo.skip_forced": False, "precision": "float32"}


def _recipe(game: Game, settings: dict[str, Any]) -> Recipe:
    return fit_to_machine(RunRequest.of(game, settings).load())


def default_recipe_speed(game: Game) -> dict[str, Any]:
    """Opponents' moves count as the environment's time."""
    recipe = _recipe(game, {})
    with torch_threads(recipe.threads):
        learner = Learner(recipe)
        learner.update()
        seconds, updates, started = learner.model.seconds, 0, time.perf_counter()
        seconds.clear()
        while time.perf_counter() - started < SECONDS:
            learner.update()
            updates += 1
    total = seconds["rollout"] + seconds["update"]
    parts = {
        "environment": seconds["environment"],
        "inference": seconds["rollout"] - seconds["environment"],
        "update": seconds["update"],
    }
    return {
        "threads": recipe.threads,
        "precision": recipe.precision,
        "steps_per_second": round(updates * recipe.steps_per_update / total),
        "shares": {part: round(spent / total, 3) for part, spent in parts.items()},
    }


def against_stock(game: Game, thread_counts: list[int]) -> list[dict[str, Any]]:
    rows = []
    for threads in thread_counts:
        recipe, fastest = _recipe(game, LIKE_STOCK), _recipe(game, LIKE_STOCK | {"precision": "auto"})
        works = {("stock MaskablePPO", "float32"): _stock_work(recipe)}
        works |= {("clockwork-rl", ours.precision): _our_work(ours) for ours in (recipe, fastest)}
        with torch_threads(threads):
            timed = rates(works, seconds=1)
        rows += [{"name": name, "precision": kind, "threads": threads, **rate} for (name, kind), rate in timed.items()]
    return rows


def _our_work(recipe: Recipe) -> Work:
    learner = Learner(recipe)

    def work() -> int:
        learner.update()
        return recipe.steps_per_update

    return work


def _stock_work(recipe: Recipe) -> Work:
    """Stock MaskablePPO, on the same native batch as ours. It is spared the work of adding the items' logits."""
    shared = recipe.ppo.model_dump(include=set(inspect.signature(MaskablePPO).parameters))
    layers = trunk_arguments(recipe.variant().game, recipe.network)
    model = MaskablePPO("MlpPolicy", Learner(recipe).env, policy_kwargs=layers, device=recipe.device, **shared)

    def work() -> int:
        model.learn(recipe.steps_per_update, log_interval=10**9, reset_num_timesteps=False)
        return recipe.steps_per_update

    return work
