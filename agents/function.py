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
        answers = [self.answer(batch, slot) for slot in slots.tolist()]
        return np.array([self.action_named(answer, batch) for answer in answers], np.int64)

    def answer(self, batch: StateBatch, slot: int) -> object:
        """Return what the function returns in `slot`, unchecked."""
        return self._function(batch.view(slot, batch.to_act.item(slot)), batch.legal_names(slot))

    @staticmethod
    def action_named(answer: object, batch: StateBatch) -> int:
        return batch.variant.game.action_numbers.get(canonical(str(answer)), FORFEIT)
