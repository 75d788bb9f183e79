"""One seat of any game as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from ..catalog import find_variant
from ..core import Game, View
from ..core.runtime import Agent, Position, SingleAgentBatch, action_number, ask, new_deals
from ..support import Picklable
from . import common


class GameEnv(Picklable, gymnasium.Env[np.ndarray, Any]):
    renamed_attributes: ClassVar = {"_table": "_agent_batch"}

    metadata = common.METADATA

    def __init__(
        self,
        game: str | Game,
        *,
        opponents: Agent | Sequence[Agent] = (),
        seat: int | None = None,
        strict: bool = False,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.variant = variant = find_variant(game, options)
        self.render_mode = common.check_render_mode(render_mode)
        self.observation_space = common.observation_space(variant.game)
        self.action_space = common.action_space(variant.game)
        self.action_names = variant.game.action_names
        self._agent_batch = SingleAgentBatch(variant, 1, opponents, seat, strict)
        self._slot = self._agent_batch.batch.all
        self._dealt = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        deals = new_deals(self.np_random, 1)
        self._agent_batch.seed(self.np_random)
        self._agent_batch.start(self._slot, deals, options)
        self._dealt = True
        return self._report(illegal_action=False)

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        self._require_a_move()
        step = self._agent_batch.step(self._slot, [action_number(action)])
        observation, info = self._report(bool(step.illegal_action[0]))
        return observation, float(step.rewards[0]), bool(step.terminated[0]), bool(step.truncated[0]), info

    def action_masks(self) -> np.ndarray:
        return self._agent_batch.masks()[0]

    def view(self) -> View:
        """What this seat knows, as JSON-ready data."""
        return self.position().view(self._agent_batch.seats[0])

    def position(self) -> Position:
        """A copy of the game, with every seat in the caller's hands."""
        if not self._dealt:
            raise ResetNeeded("There is no game yet. Call reset() first.")
        return Position(self._agent_batch.batch)

    def ask(self, agent: Agent, rng: np.random.Generator | None = None) -> int:
        """The action that `agent`, of any kind, would take now."""
        self._require_a_move()
        return int(ask(agent, self._agent_batch.batch, self._slot, np.random.default_rng(rng))[0])

    def render(self) -> Any:
        return common.render(self.variant, self.view(), self.render_mode) if self.render_mode else None

    def _require_a_move(self) -> None:
        if self._agent_batch.done[0]:
            raise ResetNeeded("No game is in progress. Call reset() first.")

    def _report(self, illegal_action: bool) -> tuple[np.ndarray, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks(), "illegal_action": illegal_action}
        return self._agent_batch.batch.single.observe(self._agent_batch.seats[0]), info
