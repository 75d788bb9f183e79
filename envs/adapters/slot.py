"""One slot of a `SingleAgentBatch`. The Gymnasium, vector and Stable-Baselines3 environments answer through it."""

from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from ..core import View
from ..core.runtime import Agent, Position, SingleAgentBatch, ask
from . import common

SLOT_METHODS = ("action_masks", "view", "position", "ask", "render")


class Slot(NamedTuple):
    """Has the methods of `GameEnv` that leave the game as it is, and is documented there."""

    agent_batch: SingleAgentBatch
    number: int
    render_mode: str | None = None

    def action_masks(self) -> np.ndarray:
        mask = self.agent_batch.batch.masks[self.number]
        return np.zeros_like(mask) if self.agent_batch.done[self.number] else mask.copy()

    def view(self) -> View:
        return self.position().view(self.agent_batch.seats[self.number])

    def position(self) -> Position:
        if not self.agent_batch.batch.states["seats"][self.number]:  # all zero until the first deal
            raise ResetNeeded("There is no game yet. Call reset() first.")
        return Position(self.agent_batch.batch, self.number)

    def ask(self, agent: Agent, rng: np.random.Generator | None = None) -> int:
        if self.agent_batch.done[self.number]:
            raise ResetNeeded("No game is in progress. Call reset() first.")
        return int(ask(agent, self.agent_batch.batch, np.array([self.number]), np.random.default_rng(rng))[0])

    def render(self) -> Any:
        return common.render(self.agent_batch.variant, self.view(), self.render_mode) if self.render_mode else None
