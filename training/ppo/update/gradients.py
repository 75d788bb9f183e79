"""The gradient of `loss.ppo_loss` at the network's outputs, mostly in one compiled pass.

In torch it takes some forty small operations. Sparing them speeds up the recipe `air-pirates-league` by 16% on an
AMD EPYC with bfloat16 (`python benchmarks/special_paths.py loss`).
tests/training/ppo/test_loss.py checks that the two agree, term by term.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ....agents.neural import legal_softmax, scratch_for
from ....envs.core.jit import compile_driver, inlined
from ..rollout.buffer import Minibatch
from .loss import Coefficients, Heads

STATISTICS = ("policy_loss", "value_loss", "entropy", "approx_kl", "clip_fraction")
POLICY_LOSS, VALUE_LOSS, ENTROPY, APPROX_KL, CLIP_FRACTION = range(len(STATISTICS))


def gradients(batch: Minibatch, heads: Heads, weights: Coefficients) -> tuple[list[Tensor], np.ndarray]:
    """Return the gradient for each of `heads` that the network has, and the means of STATISTICS."""
    logits, values = _numpy(heads.logits), _numpy(heads.values)
    grads, statistics = [np.zeros(one.shape, np.float32) for one in (logits, values)], np.zeros(len(STATISTICS))
    coefficients = weights.clip_range, weights.ent_coef, weights.barrier_coef, weights.magnet_coef, weights.teacher_coef
    _policy_gradients()(
        logits, batch.masks, batch.actions, batch.old_log_probabilities, batch.advantages, batch.teacher_actions,
        batch.magnet_logits, weights.normalize_advantage, tuple(map(float, coefficients)), *scratch_for(batch.masks),
        grads[0], statistics,
    )  # fmt: skip
    statistics[VALUE_LOSS] = _value_gradients()(
        values, batch.old_values, batch.returns, float(weights.clip_range_vf), float(weights.vf_coef), grads[1]
    )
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


@inlined
def _mean_and_deviation(values: Any) -> tuple[float, float]:
    mean = squares = 0.0
    for value in values:
        mean += value
    mean /= len(values)
    for value in values:
        squares += (value - mean) ** 2
    return mean, math.sqrt(squares / max(len(values) - 1, 1)) + 1e-8


@functools.cache
def _value_gradients() -> Callable[..., float]:
    def value_gradients(values: Any, old_values: Any, returns: Any, clip: float, vf_coef: float, grads: Any) -> float:
        """Fill `grads`, and return the mean squared error."""
        squares, weight = 0.0, 2 * vf_coef / len(values)
        for row, value in enumerate(values):
            clipped = min(max(value, old_values[row] - clip), old_values[row] + clip)
            error = clipped - returns[row]
            grads[row] = weight * error if clipped == value else 0.0
            squares += error**2
        return squares / len(values)

    return compile_driver(value_gradients, "", "value-gradients")


@functools.cache
def _policy_gradients() -> Callable[..., None]:
    def policy_gradients(
        logits: Any, masks: Any, actions: Any, old_log_probabilities: Any, advantages: Any, teacher_actions: Any,
        magnet_logits: Any, normalize: bool, coefficients: Any, legal: Any, probabilities: Any, grads: Any,
        statistics: Any,
    ) -> None:  # fmt: skip
        clip_range, ent_coef, barrier_coef, magnet_coef, teacher_coef = coefficients
        row_weight = 1 / len(masks)
        mean, deviation = _mean_and_deviation(advantages) if normalize else (0.0, 1.0)
        for row in range(len(masks)):
            advantage = (advantages[row] - mean) / deviation
            count, logsumexp = legal_softmax(logits[row], masks[row], legal, probabilities)
            log_ratio = logits[row, actions[row]] - logsumexp - old_log_probabilities[row]
            ratio = math.exp(log_ratio)
            unclipped = advantage * ratio
            clipped = advantage * min(max(ratio, 1 - clip_range), 1 + clip_range)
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
