"""How many threads a batch takes."""

import functools
import os
from contextlib import suppress
from pathlib import Path

from ...support import whole_number

MAX_THREADS = 256
SLOTS_WORTH_A_THREAD, BYTES_WORTH_A_THREAD = 4096, 14 << 20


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
