"""PPO's rollout buffer."""

import copy
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

ARRAYS = (
    "inputs", "masks", "targets", "actions", "teacher_actions", "log_probs", "values", "rewards", "continues",
    "advantages",
)  # fmt: skip
CACHE_LINE = 64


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
    magnet_logits: Any = np.zeros((0, 0), np.float32)  # none without `magnet_coef`

    def as_tensors(self) -> "Minibatch":
        return Minibatch(*(torch.as_tensor(column, device=self.inputs.device) for column in self))


class RolloutBuffer:
    """Arrays of shape (steps, slots, ...), filled in place. Only the network's `inputs` live on its device."""

    def __init__(self, inputs: Tensor, actions: int, predicted: np.ndarray, forecast: np.ndarray) -> None:
        """`predicted` and `forecast` are the positions of those fields in an observation."""
        self.inputs, shape = inputs, inputs.shape[:2]
        self.target_positions, self._predicted = np.append(predicted, forecast), predicted.size
        self.masks = np.zeros((*shape, actions), np.int8)
        self.targets = np.zeros((*shape, len(self.target_positions)), np.float32)
        self.actions, self.teacher_actions = np.zeros((2, *shape), np.int64)
        numbers = np.zeros((5, *shape), np.float32)
        self.log_probs, self.values, self.rewards, self.continues, self.advantages = numbers

    @property
    def nbytes(self) -> int:
        return sum(_aligned(getattr(self, name).nbytes) for name in ARRAYS)

    def placed_in(self, memory: np.ndarray) -> "RolloutBuffer":
        """Return a buffer like this one, whose arrays lie in the first `nbytes` of `memory`."""
        twin = copy.copy(self)
        for name in ARRAYS:
            array = getattr(self, name)
            part, memory = memory[: array.nbytes], memory[_aligned(array.nbytes) :]
            part = torch.from_numpy(part) if name == "inputs" else part
            setattr(twin, name, part.view(array.dtype).reshape(array.shape))
        return twin

    @property
    def returns(self) -> np.ndarray:
        return self.advantages + self.values

    def estimate_advantages(self, next_value: np.ndarray, gamma: float, gae_lambda: float) -> None:
        """Generalised advantage estimation (Schulman et al., 2016). `next_value` is the value after the last step."""
        advantage = np.zeros_like(next_value)
        for step in reversed(range(len(self.values))):
            discount = gamma * self.continues[step]
            td_error = self.rewards[step] + discount * next_value - self.values[step]
            self.advantages[step] = advantage = td_error + discount * gae_lambda * advantage
            next_value = self.values[step]

    def estimate_linked_advantages(
        self, successors: np.ndarray, bootstraps: np.ndarray, gamma: float, gae_lambda: float
    ) -> None:
        """The same where seats share a slot, and each row names the step of its seat's next decision.

        If that lies past the rollout, it is the number of steps, and `bootstraps` has its value.
        """
        (steps, slots), beyond = self.values.shape, np.zeros_like(self.values[:1])
        values, advantages = np.vstack([self.values, beyond]), np.vstack([self.advantages, beyond])
        for step in reversed(range(steps)):
            discount, later = gamma * self.continues[step], (successors[step], np.arange(slots))
            td_error = self.rewards[step] + discount * (values[later] + bootstraps[step]) - values[step]
            advantages[step] = td_error + discount * gae_lambda * advantages[later]
        self.advantages[:] = advantages[:steps]

    def explained_variance(self) -> float:
        """The share of the returns' variance that the values foresaw: 1 is perfect, and 0 no better than a constant."""
        variance = float(np.var(self.returns))
        return 1 - float(np.var(self.advantages)) / variance if variance else math.nan

    def minibatches(self, size: int | Fraction, rng: np.random.Generator, shuffle: bool) -> Iterator[Minibatch]:
        """Yield the rollout in random order: row by row if `shuffle`, and otherwise slice by slice.

        A worker's `size` may be a fraction, which gives it as many minibatches as the others.
        """
        rows = self.values.size
        columns = [
            column.reshape(rows, *column.shape[2:])
            for column in (
                self.inputs, self.masks, self.actions, self.log_probs, self.values, self.advantages, self.returns,
                self.teacher_actions, *np.dsplit(self.targets, [self._predicted]),
            )
        ]  # fmt: skip
        order = rng.permutation(rows) if shuffle else None
        for number in rng.permutation(math.ceil((rows - 1) / size)).tolist():
            part = slice(int(number * size), int((number + 1) * size))
            taken = part if order is None else order[part]
            yield Minibatch(*(column[taken] for column in columns))  # pyright: ignore[reportArgumentType]


def _aligned(size: int) -> int:
    return -(-size // CACHE_LINE) * CACHE_LINE
