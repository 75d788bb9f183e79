"""One seat of many games as a native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..catalog import variant_from_keywords
from ..core import Game, InputError, View
from ..core.runtime import Agent, Position, SingleAgentBatch, Step, check_reset_seed, new_deals
from ..support import Picklable, canonical, unknown, whole_number
from . import common
from .slot import SLOT_METHODS, Slot

Infos = dict[str, Any]


class GameVectorEnv(Picklable, VectorEnv[np.ndarray, Any, np.ndarray]):
    """One seat in each of many games, all stepped in one compiled call. `gymnasium.make_vec` returns it.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`. An id supplies it.
        num_envs: The number of slots, each of which holds one game at a time.
        autoreset_mode: When a finished game is replaced: `next-step`, `same-step`, `disabled` or an `AutoresetMode`.
        max_episode_steps: Truncate a game after this many steps, as Gymnasium's `TimeLimit` does. None or -1 for no
            limit.
        opponents: One agent for all other seats, or one for each, clockwise from this one. Through
            `gymnasium.make_vec`, anything that `load_agent` takes, and by default the game's scripted agent.
        seat: The seat to play, from 0. By default it is drawn for each game.
        strict: Raise `IllegalActionError` for an illegal action, which otherwise forfeits that game.
        threads: How many threads share the slots. It changes no result. By default it follows the batch's size.
        render_mode: `ansi` (text), `rgb_array` (pictures) or `human` (prints every slot at each reset and step).
        **options: The game's options, which `clockwork games` lists.

    Attributes:
        action_names: The meaning of each action index.

    Raises:
        InputError: The game or an argument is not valid. For an unknown keyword it is also a `TypeError`.

    Example:
        >>> import gymnasium as gym
        >>> import clockwork_rl.envs
        >>> env = gym.make_vec("clockwork_rl/Cabal-v0", num_envs=3, max_episode_steps=1)
        >>> observations, infos = env.reset(seed=1)
        >>> observations, rewards, terminated, truncated, infos = env.step(infos["action_mask"].argmax(axis=1))
        >>> truncated.tolist()
        [True, True, True]
    """

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        *,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        opponents: Agent | Sequence[Agent] = (),
        seat: int | None = None,
        strict: bool = False,
        threads: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.variant = variant = variant_from_keywords(game, options)
        self._agent_batch = SingleAgentBatch(variant, num_envs, opponents, seat, strict, threads=threads)
        self._all = self._agent_batch.batch.all
        self._dealt = False
        self.num_envs = len(self._all)
        self._max_episode_steps = common.check_limit("max_episode_steps", max_episode_steps)
        self._elapsed_steps = np.zeros(self.num_envs, np.int64)  # counted only under a limit
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = common.new_metadata(autoreset_mode=self.autoreset_mode)
        self.render_mode = common.check_render_mode(render_mode)
        self.action_names = variant.game.action_names
        self.single_observation_space = variant.game.observation_space()
        self.single_action_space = variant.game.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, Infos]:
        """Deal new games.

        Args:
            seed: One whole number from 0, which gives the slots unrelated games. Or a list with one for each slot,
                which deals that slot's first game as a single environment would.
            options: `reset_mask`, an array of booleans, picks the slots to deal. Other keys fix parts of each deal,
                in games that offer that.

        Returns:
            The observations, and an info dict like that of `step`.

        Raises:
            InputError: The seed or `reset_mask` is not valid.
        """
        options = dict(options or {})
        slots = self._slots_to_reset(options.pop("reset_mask", None))
        if not isinstance(seed, Sequence | np.ndarray):
            super().reset(seed=None if seed is None else check_reset_seed(seed))
            deals = new_deals(self.np_random, self.num_envs)
        else:
            deals = self._seed_each_slot(list(seed))
        self._agent_batch.seed(self.np_random)
        self._agent_batch.start(slots, deals[slots], options)
        self._restart_clocks(slots)
        self._dealt = True
        self._render_if_human()
        return self._agent_batch.observe(self._all), self._infos(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Infos]:
        """Play an action in every slot, then the opponents' moves up to this seat's next decision.

        Args:
            actions: An integer for each slot. One that is masked out forfeits that game.

        Returns:
            Arrays of observations, rewards, `terminated` and `truncated`, and an info dict with the arrays
            `action_mask` and `illegal_action`. Under `same-step`, games that ended add `final_obs` and `final_info`.

        Raises:
            InputError: An action is missing or out of range. No game is changed.
            IllegalActionError: An action is masked out and `strict` is set. No game is changed.
            gymnasium.error.ResetNeeded: A slot has no game in progress, and autoreset will not deal one.
        """
        ended = self._ended()
        if not self._dealt or (ended.any() and self.autoreset_mode is AutoresetMode.DISABLED):
            raise ResetNeeded("Some slots have no game in progress. Call reset() first.")
        step = self._step_or_restart(ended, actions) if ended.any() else self._play(self._all, actions)
        self._render_if_human()
        final_infos = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := self._ended()).any():
            final_infos = self._final_infos(ended, step)
            self._restart(np.flatnonzero(ended))
            self._render_if_human(np.flatnonzero(ended))
        infos = self._infos(step.illegal_action) | final_infos
        return self._agent_batch.observe(self._all), step.rewards, step.terminated, step.truncated, infos

    def action_masks(self) -> np.ndarray:
        """Return a new `int8` array with a row for each slot and 1 for each legal action; zeros for a finished game."""
        return self._agent_batch.masks()

    def view(self, slot: int) -> View:
        """Return what this seat knows in `slot`, as a JSON-ready dict."""
        return self._slot(slot).view()

    def position(self, slot: int) -> Position:
        """Return a copy of the game in `slot` to look ahead from. It holds every seat's secrets until it is redrawn."""
        return self._slot(slot).position()

    def render(self) -> tuple[Any, ...] | None:
        """Return each slot's text (`ansi`) or RGB array (`rgb_array`), or print the texts (`human`)."""
        return self.call("render") if self.render_mode else None

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call a method, or read an attribute, of each slot as if it were a single environment.

        Args:
            name: One of the methods `action_masks`, `view`, `position`, `ask` and `render`, or an attribute such as
                `action_names` or `observation_space`.
            *args: Passed to the method.
            **kwargs: Passed to the method.

        Returns:
            A tuple with a result for each slot.

        Raises:
            AttributeError: The slots have no such method or attribute.

        Example:
            >>> import gymnasium as gym
            >>> import clockwork_rl.envs
            >>> env = gym.make_vec("clockwork_rl/Cabal-v0", num_envs=2)
            >>> observations, infos = env.reset(seed=1)
            >>> [view["phase"] for view in env.call("view")]
            ['setup', 'setup']
        """
        if name in SLOT_METHODS:
            return tuple(getattr(self._slot(slot), name)(*args, **kwargs) for slot in range(self.num_envs))
        value = getattr(self, f"single_{name}" if name in ("observation_space", "action_space") else name, self.call)
        if callable(value):
            raise AttributeError(f"The slots have no {name!r}. Their methods are {', '.join(SLOT_METHODS)}.")
        return (value,) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Return `call(name)`, as Gymnasium's own vector environments do."""
        return self.call(name)

    def _slot(self, slot: int) -> Slot:
        return Slot(self._agent_batch, whole_number("The slot", slot, 0, self.num_envs - 1), self.render_mode)

    def _render_if_human(self, slots: np.ndarray | None = None) -> None:
        if self.render_mode == "human":
            for slot in self._all if slots is None else slots:
                self._slot(int(slot)).render()

    def _ended(self) -> np.ndarray:
        """Return a new array that marks the slots whose game is over or has reached the step limit."""
        if self._max_episode_steps is None:
            return self._agent_batch.done.copy()
        return self._agent_batch.done | (self._elapsed_steps >= self._max_episode_steps)

    def _play(self, slots: np.ndarray, actions: Any) -> Step:
        step = self._agent_batch.step(slots, actions)
        if self._max_episode_steps is None:
            return step
        self._elapsed_steps[slots] += 1
        return step._replace(truncated=step.truncated | (self._elapsed_steps[slots] >= self._max_episode_steps))

    def _restart(self, slots: np.ndarray) -> None:
        self._agent_batch.restart(slots)
        self._restart_clocks(slots)

    def _restart_clocks(self, slots: np.ndarray) -> None:
        if self._max_episode_steps is not None:
            self._elapsed_steps[slots] = 0

    def _step_or_restart(self, ended: np.ndarray, actions: Any) -> Step:
        """Next-step autoreset: the slots that have `ended` ignore their actions and start new games."""
        actions = np.asarray(actions)
        if actions.shape != self._all.shape:
            raise InputError(f"Expected {self.num_envs} actions, not an array of shape {actions.shape}.")
        live = np.flatnonzero(~ended)
        played = self._play(live, actions[live])
        self._restart(np.flatnonzero(ended))
        step = Step(*(np.zeros(self.num_envs, column.dtype) for column in played))
        for whole, column in zip(step, played, strict=True):
            whole[live] = column
        return step

    def _final_infos(self, ended: np.ndarray, step: Step) -> Infos:
        slots = np.flatnonzero(ended)
        final_observations = np.full(self.num_envs, None, object)
        final_observations[slots] = np.fromiter(self._agent_batch.observe(slots), object, len(slots))
        masks = np.zeros_like(self._agent_batch.batch.masks)
        cut_short = np.flatnonzero(ended & ~self._agent_batch.done)  # by the step limit, so they still have moves
        masks[cut_short] = self._agent_batch.batch.masks[cut_short]
        final_info = _with_presence({"action_mask": masks, "illegal_action": step.illegal_action.copy()}, ended)
        return _with_presence({"final_obs": final_observations, "final_info": final_info}, ended)

    def _infos(self, illegal_action: np.ndarray) -> Infos:
        infos = {"action_mask": self._agent_batch.masks(), "illegal_action": illegal_action}
        return _with_presence(infos, np.ones(self.num_envs, np.bool_))

    def _slots_to_reset(self, reset_mask: Any) -> np.ndarray:
        if reset_mask is None:
            return self._all
        reset_mask = np.asarray(reset_mask)
        if reset_mask.shape != self._all.shape or reset_mask.dtype != np.bool_:
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans.")
        if not self._dealt and not reset_mask.all():
            raise ResetNeeded("The first reset() must reset every slot.")
        return np.flatnonzero(reset_mask)

    def _seed_each_slot(self, seeds: list[int | None]) -> np.ndarray:
        """Return the deal that each seed gives a single environment, and seed `np_random` from them all."""
        if len(seeds) != self.num_envs:
            raise InputError(f"Give one seed or a list of {self.num_envs}, not {len(seeds)}.")
        rngs = [self.np_random if seed is None else np.random.default_rng(check_reset_seed(seed)) for seed in seeds]
        deals = np.concatenate([new_deals(rng, 1) for rng in rngs])
        self.np_random = np.random.default_rng(deals)
        # The setter leaves -1, which `reset` would refuse. Gymnasium's own vector environments give a tuple too.
        self._np_random_seed = tuple(seeds)  # pyright: ignore[reportAttributeAccessIssue]
        return deals


def _with_presence(infos: Infos, present: np.ndarray) -> Infos:
    """Pair each info key with the `_key` by which Gymnasium says which slots have it."""
    return infos | {f"_{key}": present.copy() for key in infos}


def _autoreset_mode(mode: str | AutoresetMode) -> AutoresetMode:
    for known in AutoresetMode:
        if mode is known or canonical(str(mode)) in (canonical(known.name), canonical(known.value)):
            return known
    raise unknown("autoreset_mode", mode, [canonical(known.name) for known in AutoresetMode])
