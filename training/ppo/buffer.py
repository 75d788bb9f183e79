"""PPO's rollout buffer."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .loss import Experience


class Minibatch(NamedTuple):
    inputs: Tensor
    targets: np.ndarray  # the values of the next observation that the network predicts
    experience: Experience


class RolloutBuffer:
    """Arrays of shape (steps, slots, ...), filled in place. Only the network's `inputs` live on its device."""

    def __init__(
        self, steps: int, observation_space: Any, action_space: Any, device: torch.device, *,
        gamma: float, gae_lambda: float, n_envs: int, dtype: torch.dtype, targets: int,
    ) -> None:  # fmt: skip
        self.gamma, self.gae_lambda = gamma, gae_lambda
        self.inputs = torch.empty(steps, n_envs, *observation_space.shape, dtype=dtype, device=device)  # standardised
        self.masks = np.zeros((steps, n_envs, int(action_space.n)), np.int8)
        self.targets = np.zeros((steps, n_envs, targets), np.float32)
        self.actions, self.teacher_actions = np.zeros((2, steps, n_envs), np.int64)
        numbers = np.zeros((5, steps, n_envs), np.float32)
        self.log_probabilities, self.values, self.rewards, self.continues, self.advantages = numbers

    def estimate_advantages(self, next_value: np.ndarray) -> None:
        """Generalised advantage estimation (Schulman et al., 2016). `next_value` is the value after the last step."""
        advantage = np.zeros_like(next_value)
        for step in reversed(range(len(self.values))):
            discount = self.gamma * self.continues[step]
            td_error = self.rewards[step] + discount * next_value - self.values[step]
            self.advantages[step] = advantage = td_error + discount * self.gae_lambda * advantage
            next_value = self.values[step]

    def explained_variance(self) -> float:
        """The share of the returns' variance that the values foresaw: 1 is perfect, and 0 no better than a constant."""
        variance = float(np.var(self.advantages + self.values))
        return 1 - float(np.var(self.advantages)) / variance if variance else math.nan

    def minibatches(self, size: int, rng: np.random.Generator) -> Iterator[Minibatch]:
        """Yield slices of the rollout in random order. Neighbouring rows are unrelated games, so none is shuffled."""
        returns, rows = self.advantages + self.values, self.values.size
        columns = (
            self.targets,
            self.masks,
            self.actions,
            self.log_probabilities,
            self.advantages,
            returns,
            self.teacher_actions,
        )
        inputs, flat = self.inputs.flatten(0, 1), [column.reshape(rows, *column.shape[2:]) for column in columns]
        for start in rng.permutation(range(0, rows - 1, size)):
            targets, *experience = (column[start : start + size] for column in flat)
            yield Minibatch(inputs[start : start + size], targets, Experience(*experience))
