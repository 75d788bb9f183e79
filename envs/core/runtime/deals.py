"""Deal numbers. One number fixes all the luck in a game."""

from enum import IntEnum
from typing import Any

import numpy as np

from ...support import whole_number
from ..jit.compiler import int64, rule
from ..rng import scramble

MAX_SEED = 2**63 - 1
_DEAL_BITS = 61


class Purpose(IntEnum):
    """The top bits of a deal number, so that no deal can serve two purposes."""

    PLAY = 0
    TRAINING = 1
    SELECTION = 2
    EVALUATION = 3


def check_seed(seed: object) -> int:
    return whole_number("The seed", seed, 0, MAX_SEED)


def new_deals(rng: np.random.Generator, count: int, purpose: Purpose = Purpose.PLAY) -> np.ndarray:
    return rng.integers(2**_DEAL_BITS, size=count, dtype=np.int64) | (int(purpose) << _DEAL_BITS)


@rule
def following_deals(deals: Any) -> Any:
    """The next deal of one slot, or of an array of them. It depends on the last deal alone, and keeps its purpose."""
    fresh = scramble(deals + 1) >> (64 - _DEAL_BITS)
    return int64(fresh) | (deals >> _DEAL_BITS << _DEAL_BITS)
