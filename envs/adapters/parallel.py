"""Any game of simultaneous moves as a PettingZoo Parallel environment."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from ..core import Game, InputError
from ..core.runtime import Agent, StateBatch, action_number, check_actions
from .pettingzoo_base import Observation, PettingZooBase

Infos = dict[str, dict[str, Any]]


class GameParallelEnv(PettingZooBase, ParallelEnv[str, Observation, Any]):  # pyright: ignore[reportIncompatibleVariableOverride]
    def __init__(self, game: str | Game, **arguments: Any) -> None:
        super().__init__(game, **arguments)
        if not self.variant.game.simultaneous:
            raise InputError(f"{self.variant.game.name} is played in turns. Use the AEC environment.")

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        self._deal(seed, options)
        return self._observations(), {agent: {"illegal_action": False} for agent in self.agents}

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Actions for agents that are out are ignored."""
        if not self.agents:
            raise ResetNeeded("No game is in progress. Call reset() first.")
        if missing := [agent for agent in self.agents if agent not in actions]:
            raise InputError(f"Every agent still in needs an action. Missing: {', '.join(missing)}.")
        batch = self._batch
        # All are checked before any is played, so that an error leaves the round untouched.
        checked = {
            agent: check_actions(self._with_move(agent), batch.all, [action_number(actions[agent])], self._strict)
            for agent in self.agents
        }
        paid, infos = batch.payoffs.tolist()[0], {agent: {"illegal_action": False} for agent in self.agents}
        while checked and not batch.over[0]:
            mover = self.possible_agents[batch.to_act[0]]
            batch.move(batch.all, checked.pop(mover))
            infos[mover]["illegal_action"] = bool(batch.illegal[0])
        observations, outcome = self._observations(), self._outcome(paid)
        self.agents = [agent for agent in self.agents if batch.playing[0, self._seat(agent)]]
        self._show()
        return observations, *outcome, infos

    def ask(self, agent: Agent, player: str, rng: np.random.Generator | None = None) -> int:
        """The action that `agent` would take as `player`."""
        if not (batch := self._with_move(player)).masks.any():
            raise InputError(f"{player} is out, and has no move.")
        return self._ask(agent, batch, rng)

    def _observations(self) -> dict[str, Observation]:
        return {agent: self._observation(agent, self._with_move(agent).masks[0]) for agent in self.agents}

    def _with_move(self, agent: str) -> StateBatch:
        """A copy of the game in which `agent` is the first to be asked. Its mask is empty if `agent` is out."""
        batch, seat = self._batch.copy(self._batch.all), self._seat(agent)
        batch.states["to_act"] = seat
        batch.states["over"] |= not batch.playing[0, seat]
        batch.refresh(batch.all)
        return batch
