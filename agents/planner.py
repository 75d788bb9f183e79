"""A user's own search as an agent."""

from typing import Any

import numpy as np

from ..envs.core.runtime import Position, StateBatch, action_number
from ..envs.support import Picklable


class Planner(Picklable):
    """Asks `plan(position, rng)`. The position is already redrawn, so it holds nothing that its seat cannot know."""

    def __init__(self, planner: Any) -> None:
        self._planner = planner

    def choose(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        determinizations = batch.copy(slots)
        determinizations.redraw(determinizations.all, determinizations.to_act.copy(), rng)
        actions = [self._planner.plan(Position(determinizations, slot), rng) for slot in range(len(slots))]
        return np.array([action_number(action) for action in actions], np.int64)
