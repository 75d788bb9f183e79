"""Learning from a rollout that was played by the weights of the update before.

Plain PPO would learn at as little as half its pace, for two reasons. The critic's targets would be built on values that
it has already improved on, and the last update would have used up the policy's clip range. So the range is centred on
the policy that an update begins with, and rows are weighted to make up: decoupled PPO (Hilton et al., 2022).

That takes a forward pass. A wider clip range in its place learns less, and a pass over half of the rows much less.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from torch import Tensor

from ....agents.neural import log_probabilities_of
from ..rollout.buffer import Minibatch, RolloutBuffer
from .loss import Heads

MOST_WEIGHT = 5


def fill_proximal(rollout: RolloutBuffer, slices: Iterable[slice], logits_of: Callable[[Tensor], np.ndarray]) -> None:
    """Fill in these rows of `proximal_log_probs`, except where another worker with the same weights has."""
    proximal = rollout.proximal_log_probs.reshape(-1)
    for rows in slices:
        if np.isnan(proximal[rows]).any():
            batch = rollout.minibatch(rows)
            proximal[rows] = log_probabilities_of(logits_of(batch.inputs), batch.masks, batch.actions)


def revalued_minibatches(
    rollout: RolloutBuffer, slices: Sequence[slice], forward: Callable[[Minibatch], Heads]
) -> Iterator[tuple[Minibatch, Heads]]:
    """Yield each minibatch, from the rollout's end, with advantages from the values of its own forward pass."""
    for rows in reversed(slices):
        heads = forward(batch := rollout.minibatch(rows))
        batch.old_values[:] = heads.values.numpy(force=True)  # its arrays are views of the rollout's
        rollout.estimate_advantages(rows)
        proximal = rollout.proximal_log_probs.reshape(-1)[rows]
        weights = np.exp(np.minimum(proximal - batch.old_log_probabilities, np.log(MOST_WEIGHT))).astype(np.float32)
        advantages, returns = (
            (batch.advantages - batch.advantages.mean()) * weights,
            batch.advantages + batch.old_values,
        )
        yield batch._replace(old_log_probabilities=proximal, advantages=advantages, returns=returns), heads
