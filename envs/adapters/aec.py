"""Any game as a PettingZoo turn-based (AEC) environment."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from ..core.agent import Agent
from . import common
from .table import Observation, Table


class GameAECEnv(Table, AECEnv[str, Observation, Any]):  # pyright: ignore[reportIncompatibleVariableOverride]
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._deal(seed, options)
        self.rewards, self.terminations, self.truncations = self._outcome(self._game.payoffs[0])
        self._cumulative_rewards = dict(self.rewards)
        self.infos = {agent: {"illegal_action": False} for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self.possible_agents[self._game.to_act[0]]

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("No game is in progress. Call reset() first.")
        game, mover = self._game, self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            return self._was_dead_step(action)
        paid = game.payoffs[0].copy()
        game.move(game.all, game.check_actions(game.all, common.one_action(action), self._strict))
        self.rewards, self.terminations, self.truncations = self._outcome(paid)
        self.infos[mover] = {"illegal_action": bool(game.illegal[0])}
        self._cumulative_rewards[mover] = 0.0
        self._accumulate_rewards()
        if not game.over[0]:
            self.agent_selection = self.possible_agents[game.to_act[0]]
        self._deads_step_first()
        self._show()

    def observe(self, agent: str) -> Observation:
        mask = self._game.masks[0]
        return self._observation(
            agent, mask.copy() if self._game.to_act[0] == self._seat(agent)[0] else np.zeros_like(mask)
        )

    def ask(self, agent: Agent, rng: np.random.Generator | None = None) -> int | None:
        """The action that `agent` would take as `agent_selection`: None if that seat is out, as `step` wants."""
        if not self.agents:
            raise ResetNeeded("No game is in progress. Call reset() first.")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            return None
        return self._ask(agent, self._game, rng)
