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
        return self.actions_named(self.answers(batch, slots), batch)

    def answers(self, batch: StateBatch, slots: np.ndarray) -> list[object]:
        """Return what the function returns in each slot, unchecked."""
        return [
            self._function(batch.view(slot, int(batch.to_act[slot])), batch.legal_names(slot))
            for slot in slots.tolist()
        ]

    @staticmethod
    def actions_named(answers: list[object], batch: StateBatch) -> np.ndarray:
        numbers = {name: number for number, name in enumerate(batch.variant.game.action_names)}
        return np.array([numbers.get(canonical(str(name)), FORFEIT) for name in answers], np.int64)
