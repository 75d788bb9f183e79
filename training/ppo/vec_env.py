"""A native Stable-Baselines3 VecEnv with action masks."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from ...envs import adapters
from ...envs.core import InputError
from ...envs.core.runtime import Purpose, SingleAgentBatch, Step, check_seed, new_deals
from ...envs.support import Picklable


class Transition(NamedTuple):
    step: Step
    observations: np.ndarray  # of the new game, where one ended
    finished: np.ndarray  # slot numbers
    final_observations: np.ndarray  # a row for each of `finished`


class GameVecEnv(Picklable, VecEnv):
    renamed_attributes: ClassVar = {"table": "agent_batch"}

    def __init__(
        self, agent_batch: SingleAgentBatch, purpose: Purpose = Purpose.PLAY, render_mode: str | None = None
    ) -> None:
        self.agent_batch = agent_batch
        self.render_mode = adapters.check_render_mode(render_mode)
        self.metadata = adapters.METADATA
        self.action_names = agent_batch.variant.game.action_names
        self._all = agent_batch.batch.all
        self._purpose = int(purpose)
        self._rng = np.random.default_rng()
        self._actions: Any = None
        game = agent_batch.variant.game
        super().__init__(len(self._all), adapters.observation_space(game), adapters.action_space(game))

    def reset(self) -> np.ndarray:
        # SB3 gives slot i the seed + i. Only the first is used, or neighbouring seeds would share games.
        if self._seeds[0] is not None:
            self._rng = np.random.default_rng(check_seed(self._seeds[0]))
        deals = new_deals(self._rng, self.num_envs, Purpose(self._purpose))
        self.agent_batch.seed(self._rng)
        if any(self._options):
            for slot in self._all[:, None]:
                self.agent_batch.start(slot, deals[slot], self._options[slot[0]])
        else:
            self.agent_batch.start(self._all, deals)
        self._reset_seeds()
        self._reset_options()
        return self.agent_batch.observe(self._all)

    def advance(self, actions: Any) -> Transition:
        """`step` without a dict for each slot."""
        step = self._play(actions)
        finished = np.flatnonzero(self.agent_batch.done)
        final_observations = self.agent_batch.observe(finished)
        self.agent_batch.restart(finished)
        return Transition(step, self.agent_batch.observe(self._all), finished, final_observations)

    def _play(self, actions: Any) -> Step:
        if self.agent_batch.done.any():
            raise gymnasium.error.ResetNeeded("No games are in progress. Call reset() first.")
        return self.agent_batch.step(self._all, actions)

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        step, observations, finished, final_observations = self.advance(self._actions)
        infos: list[dict[str, Any]] = [
            {"illegal_action": illegal, "TimeLimit.truncated": truncated}
            for illegal, truncated in zip(step.illegal_action.tolist(), step.truncated.tolist(), strict=True)
        ]
        for slot, observation in zip(finished, final_observations, strict=True):
            infos[slot]["terminal_observation"] = observation
        return observations, step.rewards.astype(np.float32), step.terminated | step.truncated, infos

    def action_masks(self) -> np.ndarray:
        return self.agent_batch.masks()

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        slots = list(self._get_indices(indices))
        if method_name == "action_masks":
            return self.action_masks() if indices is None else self.action_masks()[slots]
        views = (self.agent_batch.batch.view(slot, self.agent_batch.seats[slot]) for slot in slots)
        if method_name == "view":
            return list(views)
        if method_name == "render":
            return [
                self.render_mode and adapters.render(self.agent_batch.variant, view, self.render_mode) for view in views
            ]
        raise AttributeError(f"The slots have action_masks, view and render, not {method_name}.")

    def get_images(self) -> Sequence[np.ndarray | None]:
        return [adapters.render(self.agent_batch.variant, view, "rgb_array") for view in self.env_method("view")]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise InputError("All slots share their attributes. Leave out `indices`.")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None) -> list[bool]:
        return [False] * len(list(self._get_indices(indices)))

    def close(self) -> None:
        pass
