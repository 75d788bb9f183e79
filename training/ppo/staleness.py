"""Learning from a rollout that was played by the weights of the update before.

Plain PPO would learn at as little as half its pace, for two reasons. The critic's targets would be built on values that
it has already improved on, and the last update would have used up the policy's clip range.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
from torch import Tensor

from ...agents.neural import log_probabilities_of
from .buffer import Minibatch, RolloutBuffer
from .loss import Heads

LONG_UPDATE = 16  # gradient steps; fewer seldom use up the clip range, so moving it does not repay a forward pass
MOST_WEIGHT = 5


class StaleRollout:
    """Edits the rollout through its minibatches, whose arrays are views of it."""

    def __init__(self, rollout: RolloutBuffer, size: int | Fraction, gamma: float, gae_lambda: float) -> None:
        self._rollout, self._slices, self._discounts = rollout, rollout.slices(size), (gamma, gae_lambda)
        self._weights: np.ndarray | None = None

    def centre_clip_range(self, logits_of: Callable[[Tensor], np.ndarray], n_epochs: int) -> None:
        """Clip around the present policy, and weight the rows to make up: Hilton et al.'s (2022) decoupled PPO."""
        if len(self._slices) * n_epochs < LONG_UPDATE:
            return
        self._weights = weights = np.empty(self._rollout.values.size, np.float32)
        for rows in self._slices:
            batch = self._rollout.minibatch(rows)
            present = log_probabilities_of(logits_of(batch.inputs), batch.masks, batch.actions)
            weights[rows] = np.exp(np.minimum(present - batch.old_log_probabilities, np.log(MOST_WEIGHT)))
            batch.old_log_probabilities[:] = present

    def forward_passes(self, forward: Callable[[Minibatch], Heads]) -> Iterator[tuple[Minibatch, Heads]]:
        """Yield each minibatch, from the rollout's end, with advantages from the values of its own forward pass."""
        for rows in reversed(self._slices):
            heads = forward(batch := self._rollout.minibatch(rows))
            batch.old_values[:] = heads.values.numpy(force=True)
            self._rollout.estimate_advantages(*self._discounts, rows)
            advantages, returns = batch.advantages, batch.advantages + batch.old_values
            if self._weights is not None:
                advantages = (advantages - advantages.mean()) * self._weights[rows]
            yield batch._replace(advantages=advantages, returns=returns), heads
