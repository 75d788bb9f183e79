"""How many threads a batch takes, and when it uses them."""

import functools
import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ....support import whole_number
from .thread_pool import LEAST_SLOTS_A_THREAD, MAX_THREADS, PATIENCE, run_on_threads

SLOTS_WORTH_A_THREAD, BYTES_WORTH_A_THREAD = 4096, 14 << 20
SECONDS_WORTH_WAKING = 200e-6  # a shorter call gains little, and loses if the cores are far apart or busy
TICK = 1e-9  # seconds; a coarse clock may see none pass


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
    """With None, one for every few thousand slots or dozen MiB of states. A smaller batch is seldom the bottleneck."""
    if threads is None:
        worthwhile = max(slots // SLOTS_WORTH_A_THREAD, slots * state_bytes // BYTES_WORTH_A_THREAD, 1)
        return min(worthwhile, usable_cores())
    return whole_number("threads", threads, 1, MAX_THREADS)


class ThreadedRunner:
    """Runs one batch's drivers on `threads` threads: a long call, and any that follows before the helpers sleep."""

    def __init__(self, threads: int) -> None:
        self._threads, self._seconds_a_slot, self._awake_until = threads, dict[Any, float](), 0.0

    def run(self, driver: Callable[..., None], whole: tuple[Any, ...], rows: tuple[Any, ...]) -> None:
        if (count := len(rows[0])) < 2 * LEAST_SLOTS_A_THREAD:
            return driver(*whole, *rows)
        started, known = time.perf_counter(), self._seconds_a_slot.get(driver, math.inf)
        is_long = known * count >= SECONDS_WORTH_WAKING
        if is_long or started < self._awake_until:
            done_here = run_on_threads(self._threads, driver, whole, rows) or 1
        else:
            driver(*whole, *rows)
            done_here = count
        ended = time.perf_counter()
        if is_long:
            self._awake_until = ended + PATIENCE
        seconds = (ended - started + TICK) / done_here
        self._seconds_a_slot[driver] = seconds if seconds < 1.1 * known else 1.1 * known  # a hiccup counts for little
