"""PPO's loss (Schulman et al., 2017) and its gradient at the network's outputs, in one compiled pass.

In torch it takes some forty small operations, which cost more than a small network does.
tests/training/ppo/test_ppo.py holds it to stock MaskablePPO's.
"""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...agents.neural import legal_softmax, scratch_for
from ...envs.core.jit import compile_driver

STATISTICS = ("policy_loss", "value_loss", "entropy", "approx_kl", "clip_fraction")
POLICY_LOSS, VALUE_LOSS, ENTROPY, APPROX_KL, CLIP_FRACTION = range(len(STATISTICS))


class Coefficients(NamedTuple):
    clip_range: float
    vf_coef: float
    ent_coef: float
    barrier_coef: float  # of the legal actions' mean log-probability, whose gradient does not vanish as entropy's does
    teacher_coef: float  # of the cross-entropy with the teacher's action


class Experience(NamedTuple):
    """What the loss needs of a minibatch, with a row for each step."""

    masks: np.ndarray
    actions: np.ndarray
    log_probabilities: np.ndarray  # of `actions`, under the policy that played them
    advantages: np.ndarray
    returns: np.ndarray
    teacher_actions: np.ndarray


class Gradients(NamedTuple):
    logits: np.ndarray
    values: np.ndarray
    statistics: np.ndarray  # the means of STATISTICS


def gradients(logits: np.ndarray, values: np.ndarray, batch: Experience, coefficients: Coefficients) -> Gradients:
    """Return the gradient of the minibatch's mean loss with respect to `logits` and `values`."""
    advantages = (batch.advantages - batch.advantages.mean()) / (batch.advantages.std(ddof=1) + 1e-8)
    errors = values - batch.returns
    grads = Gradients(np.zeros_like(logits), 2 * coefficients.vf_coef / len(values) * errors, np.zeros(len(STATISTICS)))
    _policy_gradients()(
        logits, batch.masks, batch.actions, batch.log_probabilities, advantages, batch.teacher_actions,
        tuple(map(float, coefficients)), *scratch_for(batch.masks), grads.logits, grads.statistics,
    )  # fmt: skip
    grads.statistics[VALUE_LOSS] = np.square(errors).mean()
    return grads


@functools.cache
def _policy_gradients() -> Callable[..., None]:
    def policy_gradients(
        logits: Any, masks: Any, actions: Any, old_log_probabilities: Any, advantages: Any, teacher_actions: Any,
        coefficients: Any, legal: Any, probabilities: Any, grads: Any, statistics: Any,
    ) -> None:  # fmt: skip
        clip_range, _, ent_coef, barrier_coef, teacher_coef = coefficients
        row_weight = 1 / len(masks)
        for row in range(len(masks)):
            count, logsumexp = legal_softmax(logits[row], masks[row], legal, probabilities)
            log_ratio = logits[row, actions[row]] - logsumexp - old_log_probabilities[row]
            ratio = math.exp(log_ratio)
            unclipped = advantages[row] * ratio
            clipped = advantages[row] * min(max(ratio, 1 - clip_range), 1 + clip_range)
            surrogate_grad = unclipped if unclipped <= clipped else 0.0  # with respect to the log-ratio
            entropy = 0.0
            for index in range(count):
                entropy -= probabilities[index] * (logits[row, legal[index]] - logsumexp)
            for index in range(count):
                action, probability = legal[index], probabilities[index]
                grads[row, action] = row_weight * (
                    surrogate_grad * (probability - (action == actions[row]))
                    + ent_coef * probability * (logits[row, action] - logsumexp + entropy)
                    + barrier_coef * (probability - 1 / count)
                    + teacher_coef * (probability - (action == teacher_actions[row]))
                )
            statistics[POLICY_LOSS] -= row_weight * min(unclipped, clipped)
            statistics[ENTROPY] += row_weight * entropy
            statistics[APPROX_KL] += row_weight * (ratio - 1 - log_ratio)
            if abs(ratio - 1) > clip_range:
                statistics[CLIP_FRACTION] += row_weight

    return compile_driver(policy_gradients, "", "policy-gradients")
