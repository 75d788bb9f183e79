"""Any game as a PettingZoo turn-based (AEC) environment."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from ..core import NOBODY
from ..core.runtime import ILLEGAL, Agent, action_number
from .pettingzoo_base import Observation, PettingZooBase


class GameAECEnv(PettingZooBase, AECEnv[str, Observation, Any]):  # pyright: ignore[reportIncompatibleVariableOverride]
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._deal(seed, options)
        self.rewards, self.terminations, self.truncations = self._outcome([0.0] * len(self.agents))
        self._cumulative_rewards = dict(self.rewards)
        self.infos = {agent: {"illegal_action": False} for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self.possible_agents[self._batch.to_act[0]]

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("No game is in progress. Call reset() first.")
        batch, mover = self._batch, self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            return self._was_dead_step(action)
        paid, standing = batch.payoffs.tolist(), batch.playing.tobytes()
        batch.single.move(action_number(action), self._strict)
        self.infos[mover] = {"illegal_action": batch.flags.item(0, ILLEGAL)}
        self._cumulative_rewards[mover] = 0.0
        if (seat := batch.to_act.item()) != NOBODY:
            self.agent_selection = self.possible_agents[seat]
        if batch.playing.tobytes() == standing and batch.payoffs.tolist() == paid:  # as after most moves
            self.rewards = dict.fromkeys(self.agents, 0.0)
        else:
            self.rewards, self.terminations, self.truncations = self._outcome(paid[0])
            self._accumulate_rewards()
            self._deads_step_first()
        self._show()

    def observe(self, agent: str) -> Observation:
        mask, on_turn = self._batch.masks[0], self._batch.to_act.item() == self._seat(agent)
        return self._observation(agent, mask.copy() if on_turn else np.zeros(len(mask), np.int8))

    def ask(self, agent: Agent, rng: np.random.Generator | None = None) -> int | None:
        """The action that `agent` would take as `agent_selection`: None if that seat is out, as `step` wants."""
        if not self.agents:
            raise ResetNeeded("No game is in progress. Call reset() first.")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            return None
        return self._ask(agent, self._batch, rng)
