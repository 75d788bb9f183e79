"""Any game of simultaneous moves as a PettingZoo Parallel environment."""

from typing import Any

import numpy as np
from pettingzoo import ParallelEnv

from ..core import Game, InputError
from ..core.runtime import Agent, action_number, check_actions
from .pettingzoo_base import IDLE_ACTION, Observation, PettingZooBase

Infos = dict[str, dict[str, Any]]


class GameParallelEnv(PettingZooBase, ParallelEnv[str, Observation, Any]):  # pyright: ignore[reportIncompatibleVariableOverride]
    """Every seat of a game of simultaneous moves, a round at a time. `pettingzoo.make("parallel", id)` returns it.

    It takes the same arguments as `GameAECEnv`. It also has the same agents, spaces, `state`, `view`, `events`,
    `position` and `render`.

    Attributes:
        action_names: The meaning of each action index.

    Example:
        >>> import pettingzoo
        >>> import clockwork_rl.envs
        >>> env = pettingzoo.make("parallel", "clockwork_rl/clockworks-v0", end_together=True)
        >>> observations, infos = env.reset(seed=1)
        >>> while env.agents:
        ...     actions = {agent: observations[agent]["action_mask"].argmax() for agent in env.agents}
        ...     observations, rewards, terminations, truncations, infos = env.step(actions)
        >>> list(rewards) == env.possible_agents
        True
    """

    def __init__(self, game: str | Game, **arguments: Any) -> None:
        super().__init__(game, **arguments)
        if not self.variant.game.simultaneous:
            raise InputError(f"{self.variant.game.name} is played in turns. Use the AEC environment.")

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Deal a new game.

        Args:
            seed: A whole number from 0. It fixes this game and those that follow.
            options: Fixes parts of the deal, in games that offer that. The game's page lists the keys.

        Returns:
            Observations and infos, by agent.

        Raises:
            InputError: The seed or an option is not valid.
        """
        self._deal(seed, options)
        return self._observations(), {agent: {"illegal_action": False} for agent in self.agents}

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Play one round.

        Args:
            actions: An index into `action_names` for each agent that is in. Those for seats that are out are ignored.
                One that is masked out puts the seat out, and sets `illegal_action` in its info.

        Returns:
            Observations, rewards, terminations, truncations and infos, for the agents listed before the round.

        Raises:
            InputError: An action is missing, or is not an integer in range. The game is unchanged.
            IllegalActionError: An action is masked out and `strict` is set. The game is unchanged.
            gymnasium.error.ResetNeeded: No game is in progress.
        """
        self._require_agents()
        batch = self._batch
        movers = [agent for agent in self.agents if self._is_in(agent)]
        if missing := [agent for agent in movers if agent not in actions]:
            raise InputError(f"Every remaining agent needs an action. Missing: {', '.join(missing)}.")
        # All are checked before any is played, so that an error leaves the round untouched.
        checked = {agent: self._check_action(agent, actions[agent]) for agent in movers}
        payoffs, infos = batch.payoffs.tolist()[0], {agent: {"illegal_action": False} for agent in self.agents}
        batch.single.mark()
        while checked and not batch.over[0]:
            mover = self.possible_agents[batch.to_act[0]]
            self._move(checked.pop(mover), marks=False)
            infos[mover]["illegal_action"] = bool(batch.illegal[0])
        observations, outcome = self._observations(), self._settle(payoffs)
        self.agents = [
            agent for agent in self.agents if not (outcome.terminations[agent] or outcome.truncations[agent])
        ]
        self._render_if_human()
        return observations, outcome.rewards, outcome.terminations, outcome.truncations, infos

    def ask(self, agent: Agent, player: str, rng: np.random.Generator | None = None) -> int:
        """Return the action that `agent` would take as `player`, without playing it.

        Args:
            agent: What `load_agent` returns.
            player: One of `agents`. A seat that is out, but stays under `end_together`, gets action 0.
            rng: The source of the agent's random choices. By default a new, unseeded one.

        Raises:
            InputError: `player` is unknown, or has left the game.
        """
        is_in = self._is_in(player)
        if player not in self.agents:
            raise InputError(f"{player} is out, and has no move.")
        return self._ask(agent, self._with_seat_to_act(self._seats[player]), rng) if is_in else IDLE_ACTION

    def _is_in(self, agent: str) -> bool:
        return bool(self._batch.playing[0, self._seat(agent)])

    def _check_action(self, agent: str, action: Any) -> int:
        batch = self._with_seat_to_act(self._seats[agent])
        return int(check_actions(batch, batch.all, [action_number(action)], self._strict)[0])

    def _observations(self) -> dict[str, Observation]:
        def observe(agent: str) -> Observation:
            seat = self._seats[agent]
            return self._observation(seat, self._with_seat_to_act(seat).masks[0] if self._is_in(agent) else None)

        return {agent: observe(agent) for agent in self.agents}
