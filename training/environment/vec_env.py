"""A native Stable-Baselines3 VecEnv with action masks."""

import functools
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from ...agents import resolve_opponents
from ...envs import adapters
from ...envs.core import InputError, Variant
from ...envs.core.runtime import Purpose, SingleAgentBatch, check_reset_seed, new_deals
from ...envs.support import Picklable
from .episodes import EpisodeStatistics
from .fields import Field, Fields, Readings, fields_of
from .reward import Reward
from .shaping import Shaping
from .transition import Transition


class GameVecEnv(Picklable, VecEnv):
    """One seat in each of many games, all stepped in one compiled call. `training.make_vec_env` makes one.

    As in any VecEnv, a finished game is replaced within its last step.


    Attributes:
        action_names: The meaning of each action index.
    """

    def __init__(
        self,
        agent_batch: SingleAgentBatch,
        purpose: Purpose = Purpose.PLAY,
        render_mode: str | None = None,
        bonuses: Sequence[Shaping | Reward | None] = (),
    ) -> None:
        """`purpose` marks the deals, so that training and evaluation share none. `bonuses` enter no statistic."""
        self.agent_batch, self.episodes = agent_batch, EpisodeStatistics(agent_batch)
        self._bonuses = [bonus for bonus in bonuses if bonus]
        self._readings: Readings | None = None  # of the games as they stand, kept for the bonuses
        self.render_mode = adapters.check_render_mode(render_mode)
        self.action_names = agent_batch.variant.game.action_names
        self._all = agent_batch.batch.all
        self._purpose = int(purpose)
        self._rng = np.random.default_rng()
        self._actions: Any = None
        game = agent_batch.variant.game
        super().__init__(len(self._all), game.observation_space(), game.action_space())
        self.metadata = adapters.new_metadata()  # after the base class, which writes its own

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_readings", "fields")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"_readings": None})
        self.episodes = state.get("episodes") or EpisodeStatistics(self.agent_batch)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Set the seed of the next `reset`: a whole number from 0, or None for a new one."""
        return super().seed(None if seed is None else check_reset_seed(seed))

    def reset(self) -> np.ndarray:
        """Deal new games, using up any `seed` and `set_options` given before, and return their observations."""
        # SB3 gives slot i the seed + i. Only the first is used, or neighbouring seeds would share games.
        if self._seeds[0] is not None:
            self._rng = np.random.default_rng(self._seeds[0])
        deals = new_deals(self._rng, self.num_envs, Purpose(self._purpose))
        self.agent_batch.seed(self._rng)
        if any(self._options):
            for slot in self._all[:, None]:
                self.agent_batch.start(slot, deals[slot], self._options[slot[0]])
        else:
            self.agent_batch.start(self._all, deals)
        self._reset_seeds()
        self._reset_options()
        self._readings, self.episodes.lengths[:] = None, 0
        self._render_if_human()
        return self.observe()

    def observe(self) -> np.ndarray:
        """Return a new array with each slot's observation."""
        return self.agent_batch.observe(self._all)

    def advance(self, actions: Any) -> Transition:
        """Do what `step` does, but return arrays, which is much faster. Its observations must not be edited."""
        if self.agent_batch.done.any():
            raise gymnasium.error.ResetNeeded("No games are in progress. Call reset() first.")
        before = self._readings or (self._read(self.observe()) if self._bonuses else None)
        step, self._readings = self.agent_batch.step(self._all, actions), None
        finished = np.flatnonzero(self.agent_batch.done)
        final = Readings(self.agent_batch.observe(finished), self.episodes.count_step(finished))
        self.agent_batch.restart(finished)
        observations = self.observe()
        if before:
            self._readings = self._read(observations)
            fields = Fields(self.fields, before), Fields(self.fields, self._readings, finished, final)
            step = step._replace(rewards=sum((bonus.rewards(*fields) for bonus in self._bonuses), step.rewards))
        self._render_if_human()
        return Transition(step, observations, finished, final, self.episodes.figure_names)

    def _read(self, observations: np.ndarray) -> Readings:
        slots = self._all if self.pays_for_figures else self._all[:0]
        return Readings(observations, self.agent_batch.batch.measure(slots, self.agent_batch.seats[slots]))

    @property
    def parts(self) -> "Sequence[GameVecEnv]":
        """The environments whose slots these are, one after another."""
        return [self]

    @property
    def starts(self) -> list[int]:
        """The first slot of each of `parts`, and then the number of slots."""
        return [0, *accumulate(part.num_envs for part in self.parts)]

    @property
    def agent_batches(self) -> list[SingleAgentBatch]:
        return [part.agent_batch for part in self.parts]

    @property
    def bonuses(self) -> list[Shaping | Reward]:
        return self._bonuses

    @property
    def pays_for_figures(self) -> bool:
        return any(bonus.uses_figures for bonus in self._bonuses)

    @functools.cached_property
    def fields(self) -> dict[str, Field]:
        return fields_of(self.agent_batch.variant.game)

    def snapshot(self) -> dict[str, np.ndarray]:
        """Return the live arrays that hold the games in progress."""
        agent_batch = self.agent_batch
        own = {"seats": agent_batch.seats, "seating": agent_batch.seating, "lengths": self.episodes.lengths}
        return agent_batch.batch.snapshot() | own

    def restore(self, snapshot: Mapping[str, np.ndarray]) -> None:
        """Go on with the games of a `snapshot`."""
        self._readings = None
        for name, array in self.snapshot().items():
            array[...] = snapshot.get(name, 0) if name == "lengths" else snapshot[name]  # format 1 may lack them

    def step_async(self, actions: np.ndarray) -> None:
        """Keep an action for each slot, for `step_wait` to play."""
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        """Play the actions, then the opponents' moves up to this seat's next decision.

        Returns:
            Observations, rewards, `dones` and infos. Each info has `illegal_action` and `TimeLimit.truncated`. Where a
            game ended it also has `terminal_observation`, and the game's `figures` by name.

        Raises:
            InputError: An action is missing or out of range. No game is changed.
            IllegalActionError: An action is masked out and `strict` is set. No game is changed.
            gymnasium.error.ResetNeeded: `reset` has not been called.
        """
        moved = self.advance(self._actions)
        observations = moved.observations.copy() if self._bonuses else moved.observations
        dones = moved.step.terminated | moved.step.truncated
        return observations, moved.step.rewards.astype(np.float32), dones, moved.infos

    def action_masks(self) -> np.ndarray:
        """Return a new `int8` array with a row for each slot, and 1 for each legal action."""
        return self.agent_batch.masks()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        """Call a method of some slots as if each were a single environment, and return a result for each.

        Args:
            method_name: `action_masks`, `view`, `position`, `ask` or `render`.
            *args: Passed to the method.
            indices: A slot or a list of them. By default all.
            **kwargs: Passed to the method.

        Raises:
            AttributeError: The slots have no such method.
        """
        if method_name == "action_masks":  # MaskablePPO asks before every step
            return self.action_masks() if indices is None else self.action_masks()[list(self._get_indices(indices))]
        if method_name not in adapters.SLOT_METHODS:
            raise AttributeError(f"The slots have {', '.join(adapters.SLOT_METHODS)}, not {method_name}.")
        slots = (adapters.Slot(self.agent_batch, slot, self.render_mode) for slot in self._get_indices(indices))
        return [getattr(slot, method_name)(*args, **kwargs) for slot in slots]

    def get_images(self) -> Sequence[np.ndarray | None]:
        """Return an RGB array of each slot, whatever the render mode."""
        return [adapters.render(self.agent_batch.variant, view, "rgb_array") for view in self.env_method("view")]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return an attribute, which all slots share, once for each of `indices`."""
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Set an attribute of all slots.

        Raises:
            InputError: `indices` is given, or the name is that of an option, `opponents`, `seat`, `strict` or
                `threads`, which are fixed when the environment is made.
        """
        adapters.check_settable(self.agent_batch.variant.game, attr_name)
        if indices is not None:
            raise InputError("All slots share their attributes. Leave out `indices`.")
        setattr(self, attr_name, adapters.check_render_mode(value) if attr_name == "render_mode" else value)

    def env_is_wrapped(self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None) -> list[bool]:
        """Return False for each of `indices`, since a slot has no Gymnasium wrappers."""
        return [False] * len(list(self._get_indices(indices)))

    def close(self) -> None:
        """Do nothing, since the environment holds no window, file or process."""

    def _render_if_human(self) -> None:
        if self.render_mode == "human":
            self.env_method("render")


def default_vec_env(variant: Variant, slots: int) -> GameVecEnv:
    """Against the game's usual opponent."""
    return GameVecEnv(SingleAgentBatch(variant, slots, resolve_opponents(None, variant), threads=None))
