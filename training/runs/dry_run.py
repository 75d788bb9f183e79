"""Trying a user's algorithm before its run has a folder. Importing it imports torch."""

import warnings

import torch

from ...envs.core import InputError
from ..ppo.algorithm import PPO
from ..recipes.machine import settle_precision, torch_threads
from ..recipes.recipe import Recipe
from .learner import Learner
from .own_algorithm import algorithm_class, blamed_on_algorithm, saved_state


def dry_run(recipe: Recipe) -> Recipe:
    """Make one update with a model that is then dropped. Return the recipe with an `overlap` that suits the class."""
    kind = algorithm_class(recipe.algorithm)
    if kind.learn is not PPO.learn:
        warnings.warn(f"A run calls collect_rollouts and train, and never {kind.__name__}.learn.", stacklevel=1)
    # A cluster's driver may have no GPU, and picks none.
    here = recipe.device if (torch.device(recipe.device).index or 0) < torch.cuda.device_count() else "cpu"
    with torch_threads(recipe.threads):
        learner = Learner(settle_precision(recipe.model_copy(update={"device": here})))
        with blamed_on_algorithm(recipe):
            learner.update()
        saved_state(learner.model)
    try:
        learner.model.pair_up()
    except InputError:
        if recipe.overlap is True:
            raise
        return recipe.model_copy(update={"overlap": False})
    return recipe
