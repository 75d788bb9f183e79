"""A softmax over the legal actions alone, and sampling from it. Most actions are illegal, so this beats torch's."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core.jit import compile_driver, inlined


@inlined
def legal_softmax(logits: Any, mask: Any, legal: Any, chances: Any) -> tuple[int, Any]:
    """Lists the legal actions and their chances. Returns their count, and a logit less its log-chance."""
    count = 0
    for action in range(len(mask)):
        legal[count] = action
        count += mask[action] != 0
    highest, total = np.float32(-np.inf), 0.0
    for index in range(count):
        highest = max(highest, logits[legal[index]])
    for index in range(count):
        chances[index] = math.exp(logits[legal[index]] - highest)
        total += chances[index]
    for index in range(count):
        chances[index] /= total
    return count, highest + math.log(total)


def scratch_for(masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(masks.shape[1] + 1, np.int64), np.zeros(masks.shape[1])


def sample(logits: np.ndarray, masks: np.ndarray, uniform: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An action for each row and its log-chance, given a number in [0, 1) for each."""
    actions, log_chances = np.empty(len(masks), np.int64), np.empty(len(masks), np.float32)
    _sampler()(logits, masks.view(np.int8), uniform, *scratch_for(masks), actions, log_chances)
    return actions, log_chances


@functools.cache
def _sampler() -> Callable[..., None]:
    def draw(logits: Any, masks: Any, uniform: Any, legal: Any, chances: Any, actions: Any, log_chances: Any) -> None:
        for row in range(len(masks)):
            count, offset = legal_softmax(logits[row], masks[row], legal, chances)
            index, left = 0, 1.0 - uniform[row] - chances[0]
            while left > 0 and index < count - 1:
                index += 1
                left -= chances[index]
            actions[row], log_chances[row] = legal[index], logits[row, legal[index]] - offset

    return compile_driver(draw, "", "sample")
