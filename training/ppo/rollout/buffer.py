"""PPO's rollout buffer: sb3-contrib's, with what the fast loops, self-play and the further losses need."""

import copy
import functools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableDictRolloutBuffer, MaskableRolloutBuffer
from stable_baselines3.common import buffers
from torch import Tensor

from ....agents.neural import take_rows
from ....envs.core import InputError
from ....envs.core.jit import compile_driver

SHARED = (
    "inputs", "last_inputs", "action_masks", "targets", "actions", "teacher_actions", "log_probs", "values", "rewards",
    "continues", "advantages", "successors", "bootstraps", "proximal_log_probs",
)  # fmt: skip
FLATTENED = ("observations", "actions", "values", "log_probs", "advantages", "returns", "action_masks")  # by `get`
NUMBERS = ("rewards", "episode_starts", "values", "log_probs", "advantages", "returns")
CACHE_LINE = 64
NO_LOGITS = np.zeros((0, 0), np.float32)


class Minibatch(NamedTuple):
    """A row for each step. `PPO.loss` gets tensors; elsewhere all but `inputs` are NumPy arrays."""

    inputs: Any  # the observations, standardised if the network does that
    masks: Any
    actions: Any
    old_log_probabilities: Any  # of `actions`, under the policy that played them
    old_values: Any
    advantages: Any
    returns: Any
    teacher_actions: Any
    predicted: Any  # the one-hot fields of the next observation that the network predicts
    forecast: Any  # the flags of the next observation that it forecasts
    magnet_logits: Any = NO_LOGITS  # none without `magnet_coef`
    carry: Any = None  # a network with memory takes it beside `inputs`

    def as_tensors(self, device: torch.device) -> "Minibatch":
        return self._make([self.inputs, *(torch.as_tensor(column, device=device) for column in self[1:-1]), self.carry])


class LinkedBuffer(buffers.RolloutBuffer):
    """Links each row to the same seat's next decision, which in self-play is not the next step.

    Attributes:
        successors: The step of that decision. If it lies past the rollout, the number of steps.
        bootstraps: Its value, where it lies past the rollout.
        continues: 1, or 0 where the game ended before it.
    """

    def reset(self) -> None:
        super().reset()
        shape = self.buffer_size, self.n_envs
        self.continues, self.bootstraps = np.zeros((2, *shape), np.float32)
        self.successors, self.teacher_actions = np.zeros(shape, np.int32), np.zeros(shape, np.int64)
        self.keep_targets(*np.zeros((2, 0), np.int64))
        self.by_seat = self.is_recorded = False

    def keep_targets(self, predicted: np.ndarray, forecast: np.ndarray) -> None:
        """Make room for the values at these positions of each next observation. Only PPO's own rollouts fill it."""
        self.target_positions, self._predicted, self.is_recorded = np.append(predicted, forecast), predicted.size, True
        self.targets = np.zeros((self.buffer_size, self.n_envs, len(self.target_positions)), np.float32)

    def add_targets(self, step: int, observations: np.ndarray, dones: np.ndarray, final: np.ndarray) -> None:
        if (positions := self.target_positions).size:
            self.targets[step] = observations[:, positions]
            self.targets[step, dones] = final[:, positions]

    def link_steps(self, last_dones: Any = None) -> None:
        """With one seat in each game, the links follow from `episode_starts`."""
        if not self.by_seat:
            self.successors[:] = np.arange(1, self.buffer_size + 1)[:, None]
            self.continues[:-1] = 1 - self.episode_starts[1:]
            if last_dones is not None:
                self.continues[-1] = np.logical_not(last_dones)

    @property
    def next_values(self) -> np.ndarray:
        """The value of the same seat's next decision, or 0 where the game ended first."""
        within = np.take_along_axis(self.values, np.minimum(self.successors, self.buffer_size - 1), 0)
        return self.continues * np.where(self.successors < self.buffer_size, within, self.bootstraps)

    def compute_returns_and_advantage(self, last_values: Tensor, dones: np.ndarray) -> None:
        """With several seats in a game it needs neither argument: each seat has its own last value."""
        if self.by_seat:
            self.estimate_advantages()
        else:
            self.bootstraps[-1] = last_values.float().numpy(force=True).ravel()
            self.link_steps(dones)
            super().compute_returns_and_advantage(last_values, dones)

    def estimate_advantages(self, rows: slice | None = None) -> None:
        """Generalised advantage estimation (Schulman et al., 2016), and the returns.

        Given `rows`, it finds only their advantages, which build on those of later rows.
        """
        _estimator()(
            self.rewards, self.continues, self.values, self.successors, self.bootstraps, self.advantages,
            np.float32(self.gamma), np.float32(self.gae_lambda), *(rows or slice(None)).indices(self.values.size)[:2],
        )  # fmt: skip
        if rows is None:
            self.returns = self.advantages + self.values

    def restore_layout(self) -> None:
        """Undo what `get` did to the shapes, and what a user's assignments did to the types."""
        shape = self.buffer_size, self.n_envs
        if self.generator_ready:
            for name in FLATTENED:
                flat = np.asarray(getattr(self, name))
                array = flat.reshape(*shape[::-1], *(() if name in NUMBERS else flat.shape[1:])).swapaxes(0, 1)
                setattr(self, name, np.ascontiguousarray(array))
        self.generator_ready = False
        for name in NUMBERS:
            setattr(self, name, array := np.ascontiguousarray(getattr(self, name), np.float32))
            if array.shape != shape:
                raise InputError(f"rollout_buffer.{name} must keep the shape {shape}, and has {array.shape}.")

    def _get_samples(self, batch_inds: np.ndarray, env: Any = None) -> Any:
        self._sampled = batch_inds
        return super()._get_samples(batch_inds, env)  # pyright: ignore[reportAbstractUsage]

    def _further_columns(self, at: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the teacher's actions, and the predicted and forecast fields, of rows that run step by step."""
        rows = self.teacher_actions.size
        targets = self.targets.reshape(rows, self.targets.shape[2])[at]
        return self.teacher_actions.reshape(rows)[at], targets[:, : self._predicted], targets[:, self._predicted :]


class DictRolloutBuffer(LinkedBuffer, MaskableDictRolloutBuffer):  # pyright: ignore
    pass


class RolloutBuffer(LinkedBuffer, MaskableRolloutBuffer):  # pyright: ignore[reportIncompatibleMethodOverride]
    """After a fast rollout it also has `inputs`: the observations as the network reads them, on its device."""

    def reset(self) -> None:
        super().reset()
        self.inputs: Any = None
        self.is_lean = False

    def keep_inputs(self, inputs: Tensor, by_seat: bool) -> None:
        self.inputs, self.by_seat = inputs, by_seat
        self.last_inputs = torch.zeros_like(inputs[0])  # of the observations after the last step

    def make_lean(self) -> None:
        """Keep only what the fast loops read."""
        self.observations: Any = None
        self.action_masks, self.is_lean = np.zeros(self.action_masks.shape, np.int8), True
        self.proximal_log_probs = np.zeros_like(self.values)  # of a stale rollout; NaN where they are yet to be found

    def flatten(self) -> None:
        """Leave the arrays as `get` does, and so as MaskablePPO's update does."""
        for name in FLATTENED:
            setattr(self, name, self.swap_and_flatten(getattr(self, name)))
        self.generator_ready = True

    @property
    def nbytes(self) -> int:
        return sum(_aligned(getattr(self, name).nbytes) for name in SHARED)

    def placed_in(self, memory: np.ndarray) -> "RolloutBuffer":
        """Return a lean buffer like this one, whose arrays lie in the first `nbytes` of `memory`."""
        twin = copy.copy(self)
        for name in SHARED:
            array = getattr(self, name)
            part, memory = memory[: array.nbytes], memory[_aligned(array.nbytes) :]
            part = torch.from_numpy(part) if name.endswith("inputs") else part
            setattr(twin, name, part.view(array.dtype).reshape(array.shape))
        return twin

    def slices(self, size: int | Fraction) -> list[slice]:
        """Cut the rows into minibatches, from the first step to the last. A lone row at the end is left out.

        A worker's `size` may be a fraction, which gives it as many minibatches as the others.
        """
        count = math.ceil((self.values.size - 1) / size)
        return [slice(int(number * size), int((number + 1) * size)) for number in range(count)]

    def minibatches(self, slices: list[slice], rng: np.random.Generator, shuffle: bool) -> Iterator[Minibatch]:
        """Yield the rollout in random order: row by row if `shuffle`, and otherwise slice by slice."""
        order = rng.permutation(self.values.size) if shuffle else None
        for number in rng.permutation(len(slices)).tolist():
            yield self.minibatch(slices[number] if order is None else order[slices[number]])

    def filtered_minibatches(self, count: int, share: float, rng: np.random.Generator) -> Iterator[Minibatch]:
        """Of `count` minibatches, yield only `share`, filled with the rows of the largest absolute advantages."""
        count = math.ceil(count * share)
        dropped = max(self.values.size - max(round(self.values.size * share), 2 * count), 0)
        kept = np.argpartition(np.abs(self.advantages.ravel()), dropped)[dropped:]
        return map(self.minibatch, np.array_split(rng.permutation(np.sort(kept)), count))

    def minibatch(self, rows: slice | np.ndarray, carry: Any = None) -> Minibatch:
        columns = (
            self.inputs,
            self.action_masks,
            self.actions,
            self.log_probs,
            self.values,
            self.advantages,
            self.returns,
        )
        taken: list[Any] = [take_rows(one.reshape(self.values.size, *one.shape[2:]), rows) for one in columns]
        inputs, masks, actions, *numbers = taken
        masks, actions = masks.astype(np.int8, copy=False), actions.ravel().astype(np.int64, copy=False)
        return Minibatch._make([inputs, masks, actions, *numbers, *self._further_columns(rows), NO_LOGITS, carry])


def was_played_fast(buffer: Any) -> bool:
    return isinstance(buffer, RolloutBuffer) and buffer.inputs is not None


def sampled_minibatch(buffer: Any, samples: Any, inputs: Any) -> Minibatch:
    """Return the `samples` that any buffer's `get` has just given."""
    masks, actions = samples.action_masks.to(torch.int8), samples.actions.long().flatten()
    numbers = samples.old_log_prob, samples.old_values, samples.advantages, samples.returns
    columns = [column.numpy(force=True) for column in (masks, actions, *(one.float() for one in numbers))]
    if isinstance(buffer, LinkedBuffer):
        slots, steps = np.divmod(buffer._sampled, buffer.buffer_size)
        further = buffer._further_columns(steps * buffer.n_envs + slots)
    else:
        further = columns[1], *np.zeros((2, len(actions), 0), np.float32)
    return Minibatch._make([inputs, *columns, *further, NO_LOGITS, None])


@functools.cache
def _estimator() -> Callable[..., None]:
    def estimate(
        rewards: Any, continues: Any, values: Any, successors: Any, bootstraps: Any, advantages: Any, gamma: Any,
        gae_lambda: Any, first: int, stop: int,
    ) -> None:  # fmt: skip
        steps, slots = values.shape
        for step in range((stop - 1) // slots, first // slots - 1, -1):
            for slot in range(max(first - step * slots, 0), min(stop - step * slots, slots)):
                later = successors[step, slot]
                next_value = values[later, slot] if later < steps else bootstraps[step, slot]
                next_advantage = advantages[later, slot] if later < steps else np.float32(0)
                discount = gamma * continues[step, slot]
                td_error = rewards[step, slot] + discount * next_value - values[step, slot]
                advantages[step, slot] = td_error + discount * gae_lambda * next_advantage

    return compile_driver(estimate, "", "advantages")


def _aligned(size: int) -> int:
    return -(-size // CACHE_LINE) * CACHE_LINE
