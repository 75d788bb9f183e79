"""A plain function as an agent."""

from collections.abc import Callable

import numpy as np

from ..envs.core import View
from ..envs.core.drivers import FORFEIT
from ..envs.core.errors import canonical
from ..envs.core.positions import Positions


class FunctionAgent:
    """A user's `function(view, legal) -> action name`. A name that is not legal forfeits."""

    def __init__(self, function: Callable[[View, list[str]], str]) -> None:
        self._function = function

    def choose(self, positions: Positions, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        numbers = {name: number for number, name in enumerate(positions.variant.game.action_names)}
        names = [
            self._function(positions.view(slot, int(positions.to_act[slot])), positions.legal_names(slot))
            for slot in slots.tolist()
        ]
        return np.array([numbers.get(canonical(str(name)), FORFEIT) for name in names], np.int64)
