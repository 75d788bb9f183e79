"""Sharing a batch's slots among threads. Slots are independent, so the thread count changes no result.

The drivers release the interpreter lock. Numba's own `prange` would lose a rule's errors, and its pools abort after a
fork or when two threads call them. On two cores of an AMD EPYC, `make_batch("cabal", 8192)` steps 1.9 times as fast as
with `threads=1`.
"""

import functools
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import loky
import numpy as np

from ....support import whole_number

MAX_THREADS = 256
LEAST_SLOTS_SHARED = 128  # with fewer, even timing a call would slow it
SLOTS_WORTH_A_THREAD, BYTES_WORTH_A_THREAD = 4096, 14 << 20
LEAST_BYTES_SHARED = 5 << 19  # a thread. Smaller states stay in one core's cache, and sharing moves them to and fro
SECONDS_WORTH_A_THREAD = 100e-6  # about twice what it costs to wake one and wait for it


def usable_cores() -> int:
    """Return how many cores this process may use, given its affinity and its container's quota."""
    return loky.cpu_count()


def threads_for(slots: int, state_bytes: int, threads: object) -> int:
    """With None, one for every few thousand slots or dozen MiB of states. A smaller batch is seldom the bottleneck."""
    if threads is None:
        total = slots * state_bytes
        worthwhile = max(min(slots // SLOTS_WORTH_A_THREAD, total // LEAST_BYTES_SHARED), total // BYTES_WORTH_A_THREAD)
        return min(max(worthwhile, 1), usable_cores())
    return whole_number("threads", threads, 1, MAX_THREADS)


class ThreadedRunner:
    """Runs one batch's drivers, on up to `threads` threads where a call is long enough to gain from them."""

    def __init__(self, threads: int) -> None:
        self._threads, self._seconds_a_slot = threads, dict[Any, float]()

    def run(self, driver: Callable[..., None], whole: tuple[Any, ...], rows: tuple[np.ndarray, ...]) -> None:
        """Call `driver(*whole, *rows)`, with each thread given a stretch of the arrays in `rows`."""
        if (count := len(rows[0])) < LEAST_SLOTS_SHARED:
            return driver(*whole, *rows)
        # A driver's first call is never shared: it may compile, which Ctrl+C can stop only in the main thread.
        seconds_a_slot = self._seconds_a_slot.get(driver, 0.0)
        threads = min(self._threads, count, int(count * seconds_a_slot / SECONDS_WORTH_A_THREAD))
        own, futures = rows, list[Future[None]]()
        try:
            if threads > 1:
                ends = [count * number // threads for number in range(threads + 1)]
                own, *others = ([row[first:stop] for row in rows] for first, stop in pairwise(ends))
                futures.extend(_start(driver, *whole, *share) for share in others)
            started = time.perf_counter()
            driver(*whole, *own)
            self._seconds_a_slot[driver] = (time.perf_counter() - started) / len(own[0])
        finally:
            errors = [future.exception() for future in futures]  # which waits for each
        for error in filter(None, errors):
            raise error


def _start(driver: Callable[..., None], *arguments: Any) -> Future[None]:
    try:
        return _pool(os.getpid()).submit(driver, *arguments)
    except RuntimeError as error:
        if "shutdown" not in str(error):
            raise
    # A pool takes no work once the main thread has returned, but a user's other threads may play on.
    (done := Future[None]()).set_result(driver(*arguments))
    return done


@functools.cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """A forked process needs a new one. Threads start as they are needed."""
    return ThreadPoolExecutor(MAX_THREADS, "clockwork")
