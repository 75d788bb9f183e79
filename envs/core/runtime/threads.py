"""Sharing a driver's slots among threads. Slots are independent, so the thread count changes no result."""

import functools
import os
import queue
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from ...support import whole_number

MAX_THREADS = 256
SLOTS_WORTH_A_THREAD, BYTES_WORTH_A_THREAD = 4096, 14 << 20
LEAST_SLOTS_A_THREAD = 32
SECONDS_WORTH_A_THREAD = 150e-6  # waking one, and waiting for it, takes about half of this
TIMED_EVERY = 17  # calls that are too short to share; a prime, so that drivers which take turns all get timed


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
    """Runs one batch's drivers on up to `threads` threads: as many as each driver has lately had work for."""

    def __init__(self, threads: int) -> None:
        self._threads, self._short_calls = threads, 0
        self._seconds_a_slot: dict[Any, float] = {}

    def run(self, driver: Callable[..., None], whole: Sequence[Any], rows: Sequence[Any]) -> None:
        """`driver(*whole, *rows)`, with each thread given a stretch of every array in `rows`."""
        count, known = len(rows[0]), self._seconds_a_slot.get(driver)
        if count < 2 * LEAST_SLOTS_A_THREAD:
            return driver(*whole, *rows)
        if known is not None and known * count < 2 * SECONDS_WORTH_A_THREAD:
            self._short_calls += 1
            return driver(*whole, *rows) if self._short_calls % TIMED_EVERY else self._run_timed(driver, whole, rows)
        worthwhile = count if known is None else int(known * count / SECONDS_WORTH_A_THREAD)
        parts, finished = min(self._threads, worthwhile, count // LEAST_SLOTS_A_THREAD), queue.SimpleQueue()
        edges = (count * part // parts for part in range(parts + 1))
        ours, *theirs = ([array[first:stop] for array in rows] for first, stop in pairwise(edges))
        for number, stretch in enumerate(theirs):
            _helper(os.getpid(), number).put((functools.partial(driver, *whole, *stretch), finished))
        try:
            self._run_timed(driver, whole, ours)
        finally:
            errors = [finished.get() for _ in theirs]
        for error in filter(None, errors):
            raise error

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


def _do(call: Callable[[], None], finished: queue.SimpleQueue[BaseException | None]) -> None:
    try:
        finished.put(call())
    except BaseException as error:
        finished.put(error)
