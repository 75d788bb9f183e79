"""The gradient of `loss.ppo_loss` at the network's outputs, mostly in one compiled pass.

In torch it takes some forty small operations, which cost more than a small network does.
tests/training/ppo/test_loss.py holds the two together, term by term.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...agents.neural import legal_softmax, scratch_for
from ...envs.core.jit import compile_driver
from .buffer import Minibatch
from .loss import Coefficients, Heads

STATISTICS = ("policy_loss", "value_loss", "entropy", "approx_kl", "clip_fraction")
POLICY_LOSS, VALUE_LOSS, ENTROPY, APPROX_KL, CLIP_FRACTION = range(len(STATISTICS))


def gradients(batch: Minibatch, heads: Heads, weights: Coefficients) -> tuple[list[Tensor], np.ndarray]:
    """Return the gradient for each of `heads` that the network has, and the means of STATISTICS."""
    logits, values, advantages = _numpy(heads.logits), _numpy(heads.values), batch.advantages
    if weights.normalize_advantage:
        advantages = (advantages - advantages.mean()) / (advantages.std(ddof=1) + 1e-8)
    logit_grads, statistics = np.zeros_like(logits), np.zeros(len(STATISTICS))
    coefficients = weights.clip_range, weights.ent_coef, weights.barrier_coef, weights.magnet_coef, weights.teacher_coef
    _policy_gradients()(
        logits, batch.masks, batch.actions, batch.old_log_probabilities, advantages, batch.teacher_actions,
        batch.magnet_logits, tuple(map(float, coefficients)), *scratch_for(batch.masks), logit_grads, statistics,
    )  # fmt: skip

    clipped = values.clip(batch.old_values - weights.clip_range_vf, batch.old_values + weights.clip_range_vf)
    errors = clipped - batch.returns
    statistics[VALUE_LOSS] = np.square(errors).mean()
    grads = [logit_grads, 2 * weights.vf_coef / len(values) * errors * (clipped == values)]

    if heads.predictions is not None:  # log-probabilities, so their cross-entropy's gradient is the targets', negated
        one_hots = batch.predicted.reshape(heads.predictions.shape)
        grads.append(-weights.prediction_coef / max(one_hots.sum(), 1) * one_hots)
    if heads.forecasts is not None:
        grads.append(
            weights.forecast_coef / len(values) * (_numpy(heads.forecasts.detach().sigmoid()) - batch.forecast)
        )
    return [torch.from_numpy(grad).to(heads.logits.device) for grad in grads], statistics


def _numpy(tensor: Tensor) -> np.ndarray:
    return np.ascontiguousarray(tensor.numpy(force=True))


@functools.cache
def _policy_gradients() -> Callable[..., None]:
    def policy_gradients(
        logits: Any, masks: Any, actions: Any, old_log_probabilities: Any, advantages: Any, teacher_actions: Any,
        magnet_logits: Any, coefficients: Any, legal: Any, probabilities: Any, grads: Any, statistics: Any,
    ) -> None:  # fmt: skip
        clip_range, ent_coef, barrier_coef, magnet_coef, teacher_coef = coefficients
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
            if magnet_coef:  # the two logsumexps cancel out of this gradient
                mean_gap = 0.0
                for index in range(count):
                    mean_gap += probabilities[index] * (logits[row, legal[index]] - magnet_logits[row, legal[index]])
                for index in range(count):
                    gap = logits[row, legal[index]] - magnet_logits[row, legal[index]]
                    grads[row, legal[index]] += row_weight * magnet_coef * probabilities[index] * (gap - mean_gap)
            statistics[POLICY_LOSS] -= row_weight * min(unclipped, clipped)
            statistics[ENTROPY] += row_weight * entropy
            statistics[APPROX_KL] += row_weight * (ratio - 1 - log_ratio)
            if abs(ratio - 1) > clip_range:
                statistics[CLIP_FRACTION] += row_weight

    return compile_driver(policy_gradients, "", "policy-gradients")
