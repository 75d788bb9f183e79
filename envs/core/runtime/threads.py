"""Sharing a driver's slots among threads. Slots are independent, so the thread count changes no result."""

import functools
import os
import queue
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from ...support import whole_number

MAX_THREADS = 256
SLOTS_WORTH_A_THREAD, BYTES_WORTH_A_THREAD = 4096, 14 << 20
LEAST_SLOTS_A_THREAD = 32
SECONDS_WORTH_A_THREAD = 150e-6  # waking one, and waiting for it, takes about half of this
TIMED_EVERY = 16  # of a driver's calls that are too short to share
TICK = 1e-9  # seconds; a coarse clock may see none pass
PACE_RATE = 0.3  # how far one call moves the estimate of a thread's pace

Reply = float | BaseException  # when a thread finished, or why it failed


def usable_cores() -> int:
    """Return how many cores this process may use, given its affinity and its container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_quotas(Path("/"))])


@functools.cache
def _quotas(root: Path) -> list[int]:
    """Return the limit, in whole cores, of each Linux control group that this process is in."""
    groups, quotas = root / "sys/fs/cgroup", []
    sources = [[groups / "cpu/cpu.cfs_quota_us", groups / "cpu/cpu.cfs_period_us"], [groups / "cpu.max"]]
    with suppress(OSError):
        own = Path((root / "proc/self/cgroup").read_text().partition("0::/")[2].strip())
        sources += [[groups / group / "cpu.max"] for group in (own, *own.parents)]
    for files in sources:
        with suppress(OSError, ValueError):  # there is no such group, or it says "max"
            quota, period = map(int, " ".join(file.read_text() for file in files).split())
            quotas += [max(quota // period, 1)] if quota > 0 else []
    return quotas


def threads_for(slots: int, state_bytes: int, threads: object) -> int:
    """With None, one for every few thousand slots or dozen MiB of states. Less steps about as fast on one."""
    if threads is None:
        worthwhile = max(slots // SLOTS_WORTH_A_THREAD, slots * state_bytes // BYTES_WORTH_A_THREAD, 1)
        return min(worthwhile, usable_cores())
    return whole_number("threads", threads, 1, MAX_THREADS)


class Spreader:
    """Runs one batch's drivers on up to `threads` threads: as many as each driver has lately had work for.

    Cores differ in speed, by design or because they are shared, so a thread's stretch follows its recent pace.
    """

    def __init__(self, threads: int) -> None:
        self._paces = [1.0] * threads  # in slots a second, over the threads' mean
        self._seconds_a_slot: dict[Any, float] = {}
        self._short_calls = Counter[Any]()

    def run(self, driver: Callable[..., None], whole: Sequence[Any], rows: Sequence[Any]) -> None:
        """`driver(*whole, *rows)`, with each thread given a stretch of every array in `rows`."""
        count, known = len(rows[0]), self._seconds_a_slot.get(driver)
        if count < 2 * LEAST_SLOTS_A_THREAD:
            return driver(*whole, *rows)
        if known is not None and known * count < 2 * SECONDS_WORTH_A_THREAD:
            self._short_calls[driver] += 1
            is_timed = self._short_calls[driver] % TIMED_EVERY == 0
            return self._run_timed(driver, whole, rows) if is_timed else driver(*whole, *rows)
        worthwhile = count if known is None else int(known * count / SECONDS_WORTH_A_THREAD)
        reached = [0.0, *accumulate(self._paces[: min(worthwhile, count // LEAST_SLOTS_A_THREAD)])]
        edges = list(pairwise(round(count * pace / reached[-1]) for pace in reached))
        ours, *theirs = ([array[first:stop] for array in rows] for first, stop in edges)
        replies, started = [queue.SimpleQueue[Reply]() for _ in theirs], time.perf_counter()
        for number, stretch in enumerate(theirs):
            _helper(os.getpid(), number).put((functools.partial(driver, *whole, *stretch), replies[number]))
        try:
            self._run_timed(driver, whole, ours)
        finally:
            ends = [time.perf_counter(), *(reply.get() for reply in replies)]
        rates = []
        for (first, stop), end in zip(edges, ends, strict=True):
            if isinstance(end, BaseException):
                raise end
            rates.append((stop - first) / (end - started + TICK))
        self._follow(rates)

    def _follow(self, rates: list[float]) -> None:
        mean = sum(rates) / len(rates)
        for thread, rate in enumerate(rates):
            self._paces[thread] += PACE_RATE * (min(max(rate / mean, 0.5), 2) - self._paces[thread])

    def _run_timed(self, driver: Callable[..., None], whole: Sequence[Any], rows: Sequence[Any]) -> None:
        started = time.perf_counter()
        driver(*whole, *rows)
        seconds = (time.perf_counter() - started) / len(rows[0])
        known = self._seconds_a_slot.get(driver, seconds)
        self._seconds_a_slot[driver] = min(seconds, 1.1 * known)  # a hiccup counts for little


@functools.cache
def _helper(_process: int, _number: int) -> queue.SimpleQueue[Any]:
    """Start a thread, and return its queue. A forked process needs new ones. An executor takes twice as long a call."""

    def serve() -> None:
        while True:
            _do(*calls.get())

    calls = queue.SimpleQueue()
    threading.Thread(target=serve, name="clockwork", daemon=True).start()
    return calls


def _do(call: Callable[[], None], reply: queue.SimpleQueue[Reply]) -> None:
    try:
        call()
        reply.put(time.perf_counter())
    except BaseException as error:
        reply.put(error)
