"""Any game as a PettingZoo turn-based (AEC) environment."""

from typing import Any

import numpy as np
from pettingzoo import AECEnv

from ..core import NOBODY
from ..core.runtime import ILLEGAL, Agent, action_number
from .pettingzoo_base import Observation, PettingZooBase


class GameAECEnv(PettingZooBase, AECEnv[str, Observation, Any]):  # pyright: ignore[reportIncompatibleVariableOverride]
    """Every seat of a game, one move at a time. `pettingzoo.make("aec", id)` returns it.

    The agents are `player_0`, `player_1` and so on, clockwise.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`. An id supplies it.
        end_together: Keep a seat that is out among `agents` until the game ends, and give it its reward then. Tianshou,
            TorchRL and SuperSuit require this. A seat with no move then has a mask with only action 0, which is
            ignored. By default a seat is terminated and rewarded as it goes out.
        max_cycles: Truncate the game after this many cycles, with no reward. A cycle is one move for each seat that is
            in when it starts, which is one step of a Parallel environment.
        strict: Raise `IllegalActionError` for an illegal action, which otherwise puts that seat out.
        render_mode: `ansi` (text), `rgb_array` (a picture) or `human` (prints the text at each reset and step).
        **options: The game's options, which `clockwork games` lists.

    Raises:
        InputError: The game or an argument is not valid. For an unknown keyword it is also a `TypeError`.

    Attributes:
        action_names: The meaning of each action index.

    Example:
        >>> import pettingzoo
        >>> import clockwork_rl.envs
        >>> env = pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", players=3)
        >>> env.reset(seed=1)
        >>> returns = dict.fromkeys(env.agents, 0.0)
        >>> for agent in env.agent_iter():
        ...     observation, reward, terminated, truncated, info = env.last()
        ...     returns[agent] += reward
        ...     mask = observation["action_mask"]
        ...     env.step(None if terminated or truncated else env.action_space(agent).sample(mask))
        >>> sum(returns.values())
        0.0
    """

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a new game. `last()` then gives the first observation.

        Args:
            seed: A whole number from 0. It fixes this game and those that follow.
            options: Fixes parts of the deal, in games that offer that. The game's page lists the keys.

        Raises:
            InputError: The seed or an option is not valid.
        """
        self._deal(seed, options)
        self.rewards, self.terminations, self.truncations = self._settle([0.0] * len(self.agents))
        self._cumulative_rewards = dict(self.rewards)
        self.infos = {agent: {"illegal_action": False} for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self.possible_agents[self._batch.to_act[0]]

    def step(self, action: Any) -> None:
        """Play `action` for `agent_selection`, and select the next agent.

        Args:
            action: An index into `action_names`, or None if the agent is terminated or truncated. One that is masked
                out puts the seat out, and sets `illegal_action` in its info.

        Raises:
            InputError: `action` is not an integer in range. The game is unchanged.
            IllegalActionError: `action` is masked out and `strict` is set. The game is unchanged.
            gymnasium.error.ResetNeeded: No game is in progress.
        """
        self._require_agents()
        batch, mover = self._batch, self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            return self._was_dead_step(action)
        payoffs, playing = batch.payoffs.tolist(), batch.playing.tobytes()
        self._move(action_number(action))
        self.infos[mover] = {"illegal_action": batch.flags.item(0, ILLEGAL)}
        self._cumulative_rewards[mover] = 0.0
        if (seat := batch.to_act.item()) != NOBODY:
            self.agent_selection = self.possible_agents[seat]
        if batch.playing.tobytes() == playing and batch.payoffs.tolist() == payoffs and not self._out_of_cycles:
            self.rewards = dict.fromkeys(self.agents, 0.0)  # as after most moves
        else:
            self.rewards, self.terminations, self.truncations = self._settle(payoffs[0])
            self._accumulate_rewards()
            self._deads_step_first()
        self._render_if_human()

    def observe(self, agent: str) -> Observation:
        """Return what `agent` sees.

        Returns:
            New arrays under `observation` and `action_mask`. The mask is all zero off turn, or has only action 0
            under `end_together`. Where moves are simultaneous, every seat that has yet to choose is on turn.
        """
        batch, seat = self._batch, self._seat(agent)
        to_act = batch.to_act.item()
        if seat == to_act:
            return self._observation(seat, batch.masks[0].copy())
        # `aec_to_parallel` takes every mask at the start of a round.
        yet_to_choose = self.variant.game.simultaneous and seat > to_act and batch.playing[0, seat]
        return self._observation(seat, self._with_seat_to_act(seat).masks[0] if yet_to_choose else None)

    def ask(self, agent: Agent, rng: np.random.Generator | None = None) -> int | None:
        """Return the action that `agent` would take as `agent_selection`, without playing it.

        Args:
            agent: What `load_agent` returns.
            rng: The source of the agent's random choices. By default a new, unseeded one.

        Returns:
            An action for `step`, or None if the seat is terminated or truncated.

        Raises:
            gymnasium.error.ResetNeeded: No game is in progress.
        """
        self._require_agents()
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            return None
        return self._ask(agent, self._batch, rng)
