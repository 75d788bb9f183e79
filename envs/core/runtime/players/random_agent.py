"""The agent that picks uniformly among the legal actions."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ....support import Picklable
from ...jit import compile_driver, inlined, int64, uint64

if TYPE_CHECKING:
    from ..states.state_batch import StateBatch

# A mask is read eight flags at a time, as the bytes of one integer. Multiplying by this adds each byte to all above it.
ONES = 0x0101_0101_0101_0101


class RandomAgent(Picklable):
    """Picks uniformly among the legal actions."""

    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        masks = np.ascontiguousarray(masks, np.int8)
        actions, width = np.empty(masks.shape[:-1], np.int64), masks.shape[-1]
        _picker(width)(masks.reshape(-1, width), rng.random(actions.size), actions.reshape(-1))
        return actions[()]

    def choose(self, batch: "StateBatch", slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self.act(slots, batch.masks[slots], rng)

    def chooser_for(self, batch: "StateBatch") -> Callable[[np.random.Generator], int]:
        mask = batch.masks[0]

        def choose(rng: np.random.Generator) -> int:
            legal, uniform = mask.nonzero()[0].tolist() or [0], rng.random()
            return legal[int(uniform * len(legal))]

        return choose


@inlined
def _running_counts(mask: Any, first: int, flags: int) -> Any:
    """Return an integer whose bytes count the legal actions from `first` up to each of the next eight."""
    word = uint64(0)
    for index in range(flags):
        word |= uint64(np.uint8(mask[uint64(first + index)])) << uint64(8 * index)
    return uint64(word * uint64(ONES))


@inlined
def _top_byte(word: Any) -> int:
    return int64(word >> uint64(56))


@inlined
def _bytes_up_to(counts: Any, most: int) -> int:
    """Return how many of the bytes are at most `most`. Their high bits hold the eight comparisons."""
    ones = uint64(ONES)
    return _top_byte(uint64(((uint64(128 + most) * ones - counts) >> uint64(7) & ones) * ones))


@functools.cache
def _picker(width: int) -> Callable[..., None]:
    """Compiled for one width, which lets the compiler turn eight reads of a byte into one read."""
    last = (width - 1) // 8 * 8

    def pick(masks: Any, uniform: Any, actions: Any) -> None:
        for row in range(len(masks)):
            mask = masks[row]
            last_counts = _running_counts(mask, last, width - last)
            legal = _top_byte(last_counts)
            for first in range(0, last, 8):
                legal += _top_byte(_running_counts(mask, first, 8))
            wanted, so_far, start, passed = int(uniform[row] * legal), 0, 0, 0
            for first in range(0, last, 8):
                so_far += _top_byte(_running_counts(mask, first, 8))
                start, passed = start + 8 * (so_far <= wanted), so_far if so_far <= wanted else passed
            counts = _running_counts(mask, start, 8) if start < last else last_counts
            actions[row] = start + _bytes_up_to(counts, wanted - passed) if legal else 0

    def pick_of_few(masks: Any, uniform: Any, actions: Any) -> None:
        """Narrow sums with no branch, which vectorise across the rows."""
        if masks.shape[1] != width:  # the compiler needs to know how far apart they are
            raise AssertionError("these masks have another width")
        for row in range(len(masks)):
            legal = so_far = action = np.int32(0)
            for index in range(width):
                legal = np.int32(legal + masks[row, index])
            for index in range(width):
                so_far = np.int32(so_far + masks[row, index])
                action = np.int32(action + (so_far <= np.int32(uniform[row] * legal)))
            actions[row] = action if legal else 0

    return compile_driver(pick if last else pick_of_few, "", f"random-{width}")
