"""Deal numbers. One number fixes all the luck in a game."""

from enum import IntEnum

import numpy as np

from .errors import whole_number
from .luck import scramble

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


def following_deals(deals: np.ndarray) -> np.ndarray:
    """Each slot's next deal. It depends on that slot's last deal alone, and keeps its purpose."""
    fresh = scramble(deals.astype(np.uint64) + 1) >> (64 - _DEAL_BITS)
    return fresh.astype(np.int64) | (deals >> _DEAL_BITS << _DEAL_BITS)
