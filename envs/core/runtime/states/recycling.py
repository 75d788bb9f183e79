"""Reusing the memory of large results that nobody holds any more."""

import weakref
from collections import deque
from typing import Any

import numpy as np

# From this size, glibc gives a freed block back to the system, which must then zero the next one page by page.
LARGE_BYTES = 31 << 20


class Recycler:
    """Keeps the memory of at most one array, from when that array and all its views are gone."""

    def __init__(self) -> None:
        self._spare = deque[np.ndarray](maxlen=1)

    def empty(self, rows: int, columns: int, scalar: Any) -> np.ndarray:
        """Like `np.empty`."""
        size = rows * columns * np.dtype(scalar).itemsize
        if size < LARGE_BYTES:
            return np.empty((rows, columns), scalar)
        memory = self._spare.pop() if self._spare and self._spare[0].size == size else np.empty(size, np.uint8)
        # Made from a memoryview, so that its views keep it alive, and not just `memory`.
        lent = np.frombuffer(memory.data, scalar)
        weakref.finalize(lent, self._spare.append, memory)
        return lent.reshape(rows, columns)
