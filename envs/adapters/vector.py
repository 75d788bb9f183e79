"""One seat of many games as a native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from ..catalog import find_variant
from ..core import Game, InputError, View
from ..core.runtime import Agent, Position, SingleAgentBatch, Step, check_seed, new_deals
from ..support import Picklable, canonical, unknown, whole_number
from . import common

Infos = dict[str, Any]


class GameVectorEnv(Picklable, VectorEnv[np.ndarray, Any, np.ndarray]):
    renamed_attributes: ClassVar = {"_table": "_agent_batch"}

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        *,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        opponents: Agent | Sequence[Agent] = (),
        seat: int | None = None,
        strict: bool = False,
        threads: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.variant = variant = find_variant(game, options)
        self._agent_batch = SingleAgentBatch(variant, num_envs, opponents, seat, strict, threads=threads)
        self._all = self._agent_batch.batch.all
        self._dealt = False
        self.num_envs = len(self._all)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**common.METADATA, "autoreset_mode": self.autoreset_mode}
        self.render_mode = common.check_render_mode(render_mode)
        self.action_names = variant.game.action_names
        self.single_observation_space = common.observation_space(variant.game)
        self.single_action_space = common.action_space(variant.game)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, Infos]:
        """One seed gives unrelated games in all slots; a list deals each as a single environment would."""
        options = dict(options or {})
        slots = self._slots_to_reset(options.pop("reset_mask", None))
        if not isinstance(seed, Sequence | np.ndarray):
            super().reset(seed=None if seed is None else check_seed(seed))
            deals = new_deals(self.np_random, self.num_envs)
        else:
            deals = self._deals_from(list(seed))
        self._agent_batch.seed(self.np_random)
        self._agent_batch.start(slots, deals[slots], options)
        self._dealt = True
        return self._agent_batch.observe(self._all), self._infos(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Infos]:
        agent_batch = self._agent_batch
        waiting = np.flatnonzero(agent_batch.done)
        if not self._dealt or (waiting.size and self.autoreset_mode is AutoresetMode.DISABLED):
            raise ResetNeeded("Some slots have no game in progress. Call reset() first.")
        step = self._step_around(waiting, actions) if waiting.size else agent_batch.step(self._all, actions)
        endings = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and agent_batch.done.any():
            endings = self._replace_finished(step)
        infos = self._infos(step.illegal_action) | endings
        return agent_batch.observe(self._all), step.rewards, step.terminated, step.truncated, infos

    def action_masks(self) -> np.ndarray:
        return self._agent_batch.masks()

    def view(self, slot: int) -> View:
        return self.position(slot).view(self._agent_batch.seats[int(slot)])

    def position(self, slot: int) -> Position:
        """A copy of one slot's game, with every seat in the caller's hands."""
        if not self._dealt:
            raise ResetNeeded("There is no game yet. Call reset() first.")
        return Position(self._agent_batch.batch, whole_number("The slot", slot, 0, self.num_envs - 1))

    def render(self) -> tuple[Any, ...] | None:
        mode = self.render_mode
        return (
            tuple(common.render(self.variant, self.view(slot), mode) for slot in range(self.num_envs)) if mode else None
        )

    def _step_around(self, waiting: np.ndarray, actions: Any) -> Step:
        """Next-step autoreset: `waiting` slots ignore their actions and start new games."""
        actions = np.asarray(actions)
        if actions.shape != self._all.shape:
            raise InputError(f"Expected {self.num_envs} actions, not an array of shape {actions.shape}.")
        live = np.flatnonzero(~self._agent_batch.done)
        played = self._agent_batch.step(live, actions[live])
        self._agent_batch.restart(waiting)
        step = Step(*(np.zeros(self.num_envs, column.dtype) for column in played))
        for whole, column in zip(step, played, strict=True):
            whole[live] = column
        return step

    def _replace_finished(self, step: Step) -> Infos:
        ended = self._agent_batch.done.copy()
        finished = np.flatnonzero(ended)
        final_observations = np.full(self.num_envs, None, object)
        final_observations[finished] = np.fromiter(self._agent_batch.observe(finished), object, len(finished))
        final_info = {
            "action_mask": np.zeros_like(self._agent_batch.batch.masks),
            "illegal_action": step.illegal_action.copy(),
        }
        self._agent_batch.restart(finished)
        return _marked({"final_obs": final_observations, "final_info": _marked(final_info, ended)}, ended)

    def _infos(self, illegal_action: np.ndarray) -> Infos:
        infos = {"action_mask": self._agent_batch.masks(), "illegal_action": illegal_action}
        return _marked(infos, np.ones(self.num_envs, np.bool_))

    def _slots_to_reset(self, reset_mask: Any) -> np.ndarray:
        if reset_mask is None:
            return self._all
        reset_mask = np.asarray(reset_mask)
        if reset_mask.shape != self._all.shape or reset_mask.dtype != np.bool_:
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans.")
        if not self._dealt and not reset_mask.all():
            raise ResetNeeded("The first reset() must deal every slot.")
        return np.flatnonzero(reset_mask)

    def _deals_from(self, seeds: list[int | None]) -> np.ndarray:
        if len(seeds) != self.num_envs:
            raise InputError(f"Give one seed or a list of {self.num_envs}, not {len(seeds)}.")
        rngs = [self.np_random if seed is None else np.random.default_rng(check_seed(seed)) for seed in seeds]
        deals = np.concatenate([new_deals(rng, 1) for rng in rngs])
        self.np_random = np.random.default_rng(deals)
        return deals


def _marked(infos: Infos, present: np.ndarray) -> Infos:
    """Gymnasium pairs each info key with a `_key` that says which slots have it."""
    return infos | {f"_{key}": present.copy() for key in infos}


def _autoreset_mode(mode: str | AutoresetMode) -> AutoresetMode:
    for known in AutoresetMode:
        if mode is known or canonical(str(mode)) in (canonical(known.name), canonical(known.value)):
            return known
    raise unknown("autoreset_mode", mode, [canonical(known.name) for known in AutoresetMode])
