"""A plain function as an agent."""

from collections.abc import Callable

import numpy as np

from ..envs.core import View
from ..envs.core.runtime import FORFEIT, StateBatch
from ..envs.support import Picklable, canonical


class FunctionAgent(Picklable):
    """A user's `function(view, legal) -> action name`. A name that is not legal forfeits."""

    def __init__(self, function: Callable[[View, list[str]], str]) -> None:
        self._function = function

    def choose(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        numbers = {name: number for number, name in enumerate(batch.variant.game.action_names)}
        names = [
            self._function(batch.view(slot, int(batch.to_act[slot])), batch.legal_names(slot))
            for slot in slots.tolist()
        ]
        return np.array([numbers.get(canonical(str(name)), FORFEIT) for name in names], np.int64)
