"""One seat of any game as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from ..catalog import variant_from_keywords
from ..core import Game, View
from ..core.runtime import Agent, Position, SingleAgentBatch, action_number, new_deals, recent_events
from ..support import Picklable
from . import common
from .slot import Slot


class GameEnv(Picklable, gymnasium.Env[np.ndarray, Any]):
    """One seat of a game, with agents in the others. `gymnasium.make` returns it inside the usual wrappers.

    An observation is a flat vector, and an action is an index into `action_names`. A step runs to this seat's next
    decision, and sums the rewards in between. `copy.deepcopy` and `pickle` keep the game in progress.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`. An id supplies it.
        opponents: One agent for all other seats, or one for each, clockwise from this one. Through `gymnasium.make`,
            anything that `load_agent` takes, and by default the game's scripted agent.
        seat: The seat to play, from 0. By default it is drawn at each reset.
        strict: Raise `IllegalActionError` for an illegal action, which otherwise forfeits the game.
        render_mode: `ansi` (text), `rgb_array` (a picture) or `human` (prints the text at each reset and step).
        **options: The game's options, which `clockwork games` lists.

    Attributes:
        action_names: The meaning of each action index.

    Raises:
        InputError: The game or an argument is not valid. For an unknown keyword it is also a `TypeError`.

    Example:
        >>> import gymnasium as gym
        >>> import clockwork_rl.envs
        >>> env = gym.make("clockwork_rl/Cabal-v0", hours=2)
        >>> observation, info = env.reset(seed=1)
        >>> done = False
        >>> while not done:
        ...     action = env.action_space.sample(info["action_mask"])
        ...     observation, reward, terminated, truncated, info = env.step(action)
        ...     done = terminated or truncated
        >>> reward
        -1.0
    """

    metadata = common.new_metadata()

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
        self.variant = variant = variant_from_keywords(game, options)
        self.metadata = common.new_metadata()
        self.render_mode = common.check_render_mode(render_mode)
        self.observation_space = variant.game.observation_space()
        self.action_space = variant.game.action_space()
        self.action_names = variant.game.action_names
        self._agent_batch = SingleAgentBatch(variant, 1, opponents, seat, strict)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Deal a new game, and play the opponents up to this seat's first decision.

        Args:
            seed: A whole number from 0. It fixes this game and those that follow, seats and opponents included.
            options: Fixes parts of the deal, in games that offer that. The game's page lists the keys.

        Returns:
            The observation, and an info dict like that of `step`.
        """
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        deals = new_deals(self.np_random, 1)
        self._agent_batch.seed(self.np_random)
        self._agent_batch.start(self._agent_batch.batch.all, deals, options)
        self._agent_batch.batch.single.mark()
        return self._observation_and_info(illegal_action=False)

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """Play `action`, then the opponents' moves up to this seat's next decision.

        Args:
            action: An index into `action_names`. One that is masked out forfeits the game.

        Returns:
            The observation, reward, `terminated`, `truncated` and an info dict. The dict holds the NumPy arrays
            `action_mask`, and `illegal_action`, a single boolean that is true if this action forfeited.

        Raises:
            InputError: `action` is not an integer in range. The game is unchanged.
            IllegalActionError: `action` is masked out and `strict` is set. The game is unchanged.
            gymnasium.error.ResetNeeded: No game is in progress.
        """
        agent_batch = self._agent_batch
        if agent_batch.done.item():
            raise ResetNeeded("No game is in progress. Call reset() first.")
        reward, terminated, truncated, illegal_action = agent_batch.step_alone(action_number(action))
        observation, info = self._observation_and_info(illegal_action)
        return observation, reward, terminated, truncated, info

    def action_masks(self) -> np.ndarray:
        """Return a new `int8` array with 1 for each legal action. It is all zero once the game is over."""
        agent_batch = self._agent_batch
        return agent_batch.masks()[0] if agent_batch.done.item() else agent_batch.batch.single.mask.copy()

    def view(self) -> View:
        """Return what this seat knows, as a JSON-ready dict."""
        return Slot(self._agent_batch, 0).view()

    def events(self) -> list[str]:
        """Return what this seat saw happen in the last `step`, the opponents' moves included, in sentences."""
        return recent_events(self._agent_batch.batch, self._agent_batch.seats.item())

    def position(self) -> Position:
        """Return a copy of the game to look ahead from. It holds every seat's secrets until it is redrawn."""
        return Slot(self._agent_batch, 0).position()

    def ask(self, agent: Agent, rng: np.random.Generator | None = None) -> int:
        """Return the action that `agent` would take in this seat now, without playing it.

        Args:
            agent: What `load_agent` returns.
            rng: The source of the agent's random choices. By default a new, unseeded one.

        Raises:
            gymnasium.error.ResetNeeded: No game is in progress.

        Example:
            >>> import gymnasium as gym
            >>> from clockwork_rl import agents
            >>> env = gym.make("clockwork_rl/Cabal-v0").unwrapped
            >>> observation, info = env.reset(seed=1)
            >>> int(info["action_mask"][env.ask(agents.load_agent("random", "cabal"))])
            1
        """
        return Slot(self._agent_batch, 0).ask(agent, rng)

    def render(self) -> Any:
        """Return this seat's view as text (`ansi`) or as an RGB array (`rgb_array`), or print it (`human`)."""
        return Slot(self._agent_batch, 0, self.render_mode).render()

    def set_wrapper_attr(self, name: str, value: Any, *, force: bool = True) -> bool:
        """Set an attribute as Gymnasium does, but raise `InputError` for an option, which would not take effect."""
        common.check_settable(self.variant.game, name)
        return super().set_wrapper_attr(name, value, force=force)

    def _observation_and_info(self, illegal_action: bool) -> tuple[np.ndarray, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        # TorchRL needs a dtype on each value, and Gymnasium's vector environments would stack a `np.bool_` as objects.
        info = {"action_mask": self.action_masks(), "illegal_action": np.array(illegal_action)}
        return self._agent_batch.batch.single.observe(self._agent_batch.seats.item()), info
