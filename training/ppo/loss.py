"""PPO's loss and its gradient at the network's outputs, in one compiled pass.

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

PARTS = ("policy_loss", "value_loss", "entropy", "approx_kl")


class Weights(NamedTuple):
    clip_range: float
    value: float
    entropy: float
    barrier: float  # of the legal actions' mean log-probability, whose pull does not fade as entropy's does
    teacher: float


class Experience(NamedTuple):
    masks: np.ndarray
    actions: np.ndarray
    log_probabilities: np.ndarray
    advantages: np.ndarray
    returns: np.ndarray
    lessons: np.ndarray  # the teacher's actions


class Slopes(NamedTuple):
    logits: np.ndarray
    values: np.ndarray
    parts: np.ndarray  # PARTS, as means


def slopes(logits: np.ndarray, values: np.ndarray, seen: Experience, weights: Weights) -> Slopes:
    advantages = (seen.advantages - seen.advantages.mean()) / (seen.advantages.std(ddof=1) + 1e-8)
    found = Slopes(np.zeros_like(logits), 2 * weights.value / len(values) * (values - seen.returns), np.zeros(4))
    _policy_slopes()(
        logits, seen.masks, seen.actions, seen.log_probabilities, advantages, seen.lessons, tuple(map(float, weights)),
        *scratch_for(seen.masks), found.logits, found.parts,
    )  # fmt: skip
    found.parts[1] = np.square(values - seen.returns).mean()
    return found


@functools.cache
def _policy_slopes() -> Callable[..., None]:
    def policy_slopes(
        logits: Any, masks: Any, actions: Any, old: Any, advantages: Any, lessons: Any, weights: Any,
        legal: Any, chances: Any, found: Any, parts: Any,
    ) -> None:  # fmt: skip
        clip_range, _, entropy_weight, barrier, teacher = weights
        share = 1 / len(masks)
        for row in range(len(masks)):
            count, offset = legal_softmax(logits[row], masks[row], legal, chances)
            log_ratio = logits[row, actions[row]] - offset - old[row]
            ratio, entropy = math.exp(log_ratio), 0.0
            plain, clipped = advantages[row] * ratio, advantages[row] * min(max(ratio, 1 - clip_range), 1 + clip_range)
            pull = plain if plain <= clipped else 0.0
            for index in range(count):
                entropy -= chances[index] * (logits[row, legal[index]] - offset)
            for index in range(count):
                action, chance = legal[index], chances[index]
                found[row, action] = share * (
                    pull * (chance - (action == actions[row]))
                    + entropy_weight * chance * (logits[row, action] - offset + entropy)
                    + barrier * (chance - 1 / count)
                    + teacher * (chance - (action == lessons[row]))
                )
            parts[0] -= share * min(plain, clipped)
            parts[2] += share * entropy
            parts[3] += share * (ratio - 1 - log_ratio)

    return compile_driver(policy_slopes, "", "policy-slopes")
