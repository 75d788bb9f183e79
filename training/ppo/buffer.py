"""PPO's rollout buffer."""

import copy
import functools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...envs.core.jit import compile_driver

ARRAYS = (
    "inputs", "last_inputs", "masks", "targets", "actions", "teacher_actions", "log_probs", "values", "rewards",
    "continues", "advantages", "successors", "bootstraps", "proximal_log_probs",
)  # fmt: skip
CACHE_LINE = 64
NO_LOGITS = np.zeros((0, 0), np.float32)


class Minibatch(NamedTuple):
    """A row for each step. `PPO.loss` gets tensors; elsewhere all but `inputs` are NumPy arrays."""

    inputs: Tensor  # the observations, standardised if the network does that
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

    def as_tensors(self) -> "Minibatch":
        return self._make([*(torch.as_tensor(column, device=self.inputs.device) for column in self[:-1]), self.carry])


class RolloutBuffer:
    """Arrays of shape (steps, slots, ...), filled in place. Only the network's `inputs` live on its device.

    `successors` has the step of the same seat's next decision. If that lies past the rollout, it is the number of
    steps, and `bootstraps` has its value.
    """

    def __init__(self, inputs: Tensor, actions: int, predicted: np.ndarray, forecast: np.ndarray) -> None:
        """`predicted` and `forecast` are the positions of those fields in an observation."""
        self.inputs, shape = inputs, inputs.shape[:2]
        self.last_inputs = torch.zeros_like(inputs[0])  # of the observations after the last step
        self.target_positions, self._predicted = np.append(predicted, forecast), predicted.size
        self.masks = np.zeros((*shape, actions), np.int8)
        self.targets = np.zeros((*shape, len(self.target_positions)), np.float32)
        self.actions, self.teacher_actions = np.zeros((2, *shape), np.int64)
        numbers = np.zeros((6, *shape), np.float32)
        self.log_probs, self.values, self.rewards, self.continues, self.advantages, self.bootstraps = numbers
        self.proximal_log_probs = np.zeros(shape, np.float32)  # of a stale rollout; NaN where they are yet to be found
        self.successors = np.zeros(shape, np.int32)

    @property
    def nbytes(self) -> int:
        return sum(_aligned(getattr(self, name).nbytes) for name in ARRAYS)

    def placed_in(self, memory: np.ndarray) -> "RolloutBuffer":
        """Return a buffer like this one, whose arrays lie in the first `nbytes` of `memory`."""
        twin = copy.copy(self)
        for name in ARRAYS:
            array = getattr(self, name)
            part, memory = memory[: array.nbytes], memory[_aligned(array.nbytes) :]
            part = torch.from_numpy(part) if name.endswith("inputs") else part
            setattr(twin, name, part.view(array.dtype).reshape(array.shape))
        return twin

    @property
    def returns(self) -> np.ndarray:
        return self.advantages + self.values

    def estimate_advantages(self, gamma: float, gae_lambda: float, rows: slice = slice(None)) -> None:
        """Generalised advantage estimation (Schulman et al., 2016). `rows` build on the estimates of later ones."""
        _estimator()(
            self.rewards, self.continues, self.values, self.successors, self.bootstraps, self.advantages,
            np.float32(gamma), np.float32(gae_lambda), *rows.indices(self.values.size)[:2],
        )  # fmt: skip

    def explained_variance(self) -> float:
        """The share of the returns' variance that the values foresaw: 1 is perfect, and 0 no better than a constant."""
        variance = float(np.var(self.returns))
        return 1 - float(np.var(self.advantages)) / variance if variance else math.nan

    def slices(self, size: int | Fraction) -> list[slice]:
        """Cut the rows into minibatches, from the first step to the last. A lone row at the end is left out.

        A worker's `size` may be a fraction, which gives it as many minibatches as the others.
        """
        count = math.ceil((self.values.size - 1) / size)
        return [slice(int(number * size), int((number + 1) * size)) for number in range(count)]

    def minibatches(self, size: int | Fraction, rng: np.random.Generator, shuffle: bool) -> Iterator[Minibatch]:
        """Yield the rollout in random order: row by row if `shuffle`, and otherwise slice by slice."""
        slices, order = self.slices(size), rng.permutation(self.values.size) if shuffle else None
        for number in rng.permutation(len(slices)).tolist():
            yield self.minibatch(slices[number] if order is None else order[slices[number]])

    def minibatch(self, rows: slice | np.ndarray, carry: Any = None) -> Minibatch:
        columns = (
            self.inputs, self.masks, self.actions, self.log_probs, self.values, self.advantages, self.teacher_actions,
            self.targets,
        )  # fmt: skip
        taken: list[Any] = [column.reshape(self.values.size, *column.shape[2:])[rows] for column in columns]
        *first, values, advantages, teacher_actions, targets = taken
        predicted, forecast = targets[:, : self._predicted], targets[:, self._predicted :]
        return Minibatch._make(
            [*first, values, advantages, advantages + values, teacher_actions, predicted, forecast, NO_LOGITS, carry]
        )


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
