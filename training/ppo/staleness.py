"""Learning from a rollout that was played by the weights of the update before.

Plain PPO would learn at as little as half its pace, for two reasons. The critic's targets would be built on values that
it has already improved on, and the last update would have used up the policy's clip range.

Both functions edit the rollout through its minibatches, whose arrays are views of it.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from torch import Tensor

from ...agents.neural import log_probabilities_of
from .buffer import Minibatch, RolloutBuffer
from .loss import Heads

LONG_UPDATE = 16  # gradient steps; fewer seldom use up the clip range, so moving it does not repay a forward pass
MOST_WEIGHT = 5


def centre_clip_range(rollout: RolloutBuffer, rows: slice, logits_of: Callable[[Tensor], np.ndarray]) -> None:
    """Clip around the present policy, and weight the rows to make up: decoupled PPO (Hilton et al., 2022)."""
    batch = rollout.minibatch(rows)
    present = log_probabilities_of(logits_of(batch.inputs), batch.masks, batch.actions)
    log_weights = np.minimum(present - batch.old_log_probabilities, np.log(MOST_WEIGHT))
    rollout.importance_weights.reshape(-1)[rows], batch.old_log_probabilities[:] = np.exp(log_weights), present


def revalued_minibatches(
    rollout: RolloutBuffer, slices: Sequence[slice], forward: Callable[[Minibatch], Heads], gamma: float,
    gae_lambda: float,
) -> Iterator[tuple[Minibatch, Heads]]:  # fmt: skip
    """Yield each minibatch, from the rollout's end, with advantages from the values of its own forward pass."""
    for rows in reversed(slices):
        heads = forward(batch := rollout.minibatch(rows))
        batch.old_values[:] = heads.values.numpy(force=True)
        rollout.estimate_advantages(gamma, gae_lambda, rows)
        weighted = (batch.advantages - batch.advantages.mean()) * rollout.importance_weights.reshape(-1)[rows]
        yield batch._replace(advantages=weighted, returns=batch.advantages + batch.old_values), heads
