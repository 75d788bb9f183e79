"""Seeds and deals. A seed starts a generator, which draws deals; a deal is the number that fixes a game's chance."""

from enum import IntEnum
from numbers import Integral
from typing import Any

import numpy as np

from ....support import whole_number
from ...jit import int64, rule
from ...rng import scramble

MAX_SEED = 2**64 - 1
MAX_DEAL = 2**63 - 1  # deals are held as int64
_DEAL_BITS = 61


class Purpose(IntEnum):
    """The top bits of a deal number, so that no deal can serve two purposes."""

    PLAY = 0
    TRAINING = 1
    SELECTION = 2
    EVALUATION = 3


def check_seed(seed: object) -> int:
    """Return `seed` as an int, or raise `InputError` unless it is a whole number of up to 64 bits."""
    return whole_number("The seed", seed, 0, MAX_SEED)


def check_reset_seed(seed: object) -> int:
    """Like `check_seed`, but with no upper limit, because the `np_random_seed` that Gymnasium draws has 128 bits."""
    return int(seed) if isinstance(seed, Integral) and int(seed) > MAX_SEED else check_seed(seed)


def new_deals(rng: np.random.Generator, count: int, purpose: Purpose = Purpose.PLAY) -> np.ndarray:
    """Draw `count` deals that are marked for `purpose`."""
    return rng.integers(2**_DEAL_BITS, size=count, dtype=np.int64) | (int(purpose) << _DEAL_BITS)


@rule
def following_deals(deals: Any) -> Any:
    """Return the next deal after one, or after each of an array. It depends on nothing else, and keeps the purpose."""
    fresh = scramble(deals + 1) >> (64 - _DEAL_BITS)
    return int64(fresh) | (deals >> _DEAL_BITS << _DEAL_BITS)
