"""A softmax over the legal actions alone, and sampling from it. Most actions are illegal, so this beats torch's."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core.jit import compile_driver, inlined


@inlined
def legal_softmax(logits: Any, mask: Any, legal: Any, probabilities: Any) -> tuple[int, Any]:
    """Return the number of legal actions and the logsumexp of their logits. Fill `legal` and `probabilities`."""
    count = 0
    for action in range(len(mask)):
        legal[count] = action  # kept only if it is legal; a branch here would be mispredicted
        count += mask[action] != 0
    highest, total = np.float32(-np.inf), 0.0
    for index in range(count):
        highest = max(highest, logits[legal[index]])
    for index in range(count):
        probabilities[index] = math.exp(logits[legal[index]] - highest)
        total += probabilities[index]
    for index in range(count):
        probabilities[index] /= total
    return count, highest + math.log(total)


def scratch_for(masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the two arrays that `legal_softmax` fills."""
    return np.zeros(masks.shape[1] + 1, np.int64), np.zeros(masks.shape[1])


def sample(logits: np.ndarray, masks: np.ndarray, uniform: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return an action for each row and its log-probability. `uniform` has a random number in [0, 1) for each."""
    actions, log_probabilities = np.empty(len(masks), np.int64), np.empty(len(masks), np.float32)
    _sampler()(logits, masks.view(np.int8), uniform, *scratch_for(masks), actions, log_probabilities)
    return actions, log_probabilities


def pick_actions(logits: np.ndarray, legal: np.ndarray, greedy: bool, rng: np.random.Generator) -> np.ndarray:
    """Return each row's best legal action if `greedy`, and otherwise a sampled one."""
    if greedy:
        return np.where(legal, logits, -np.inf).argmax(axis=1)
    return sample(logits, legal, rng.random(len(legal), np.float32))[0]


def probabilities_of(logits: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Return the probability of every action. A row with no legal action is all zero."""
    probabilities = np.zeros(masks.shape, np.float32)
    _softmax()(logits, masks.view(np.int8), *scratch_for(masks), probabilities)
    return probabilities


def log_probabilities_of(logits: np.ndarray, masks: np.ndarray, actions: np.ndarray) -> np.ndarray:
    log_probabilities = np.empty(len(masks), np.float32)
    _scorer()(logits, masks, actions, *scratch_for(masks), log_probabilities)
    return log_probabilities


@functools.cache
def _softmax() -> Callable[..., None]:
    def softmax(logits: Any, masks: Any, legal: Any, of_legal: Any, probabilities: Any) -> None:
        for row in range(len(masks)):
            if masks[row].any():
                count, _ = legal_softmax(logits[row], masks[row], legal, of_legal)
                for index in range(count):
                    probabilities[row, legal[index]] = of_legal[index]

    return compile_driver(softmax, "", "softmax")


@functools.cache
def _scorer() -> Callable[..., None]:
    def score(logits: Any, masks: Any, actions: Any, legal: Any, probabilities: Any, log_probabilities: Any) -> None:
        for row in range(len(masks)):
            _, logsumexp = legal_softmax(logits[row], masks[row], legal, probabilities)
            log_probabilities[row] = logits[row, actions[row]] - logsumexp

    return compile_driver(score, "", "log-probabilities")


@functools.cache
def _sampler() -> Callable[..., None]:
    def draw(
        logits: Any, masks: Any, uniform: Any, legal: Any, probabilities: Any, actions: Any, log_probabilities: Any
    ) -> None:
        for row in range(len(masks)):
            count, logsumexp = legal_softmax(logits[row], masks[row], legal, probabilities)
            index, left = 0, 1.0 - uniform[row] - probabilities[0]
            while left > 0 and index < count - 1:
                index += 1
                left -= probabilities[index]
            actions[row], log_probabilities[row] = legal[index], logits[row, legal[index]] - logsumexp

    return compile_driver(draw, "", "sample")
