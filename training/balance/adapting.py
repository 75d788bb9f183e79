"""Training an agent further on one variant. Importing this imports torch."""

from typing import Any

from ...agents import resolve, weights_of
from ...agents.neural import NeuralAgent
from ...envs.core import Variant
from ..recipes.machine import fit_to_machine, torch_threads
from ..recipes.request import RunRequest
from ..runs.learner import Learner


def adapted(agent: Any, variant: Variant, steps: int, seed: int) -> NeuralAgent:
    """Fine-tune with the game's default recipe, on training deals."""
    recipe = RunRequest.of(variant.game, {"steps": steps, "seed": seed}).load()
    recipe = fit_to_machine(recipe.for_fine_tuning("agent", agent.network.trunk.architecture))
    with torch_threads(1):
        learner = Learner(recipe, {name: resolve(name, variant) for name in recipe.league.opponents}, variant=variant)
        learner.network.load_weights(weights_of(agent.network))
        for _ in range(recipe.updates):
            learner.update()
    return NeuralAgent(learner.network.copy(), agent.greedy, variant)
