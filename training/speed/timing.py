"""Timing on a machine whose speed drifts."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

Work = Callable[[], int]  # does a short stretch of work, and returns the steps taken
Key = TypeVar("Key")


def rates(works: Mapping[Key, Work], seconds: float, rounds: int = 5) -> dict[Key, dict[str, Any]]:
    """Each work's median steps a second, and its range. They take turns, so that a slow spell hits all alike."""
    for work in works.values():
        work()  # compiles
    samples = [[_rate(work, seconds) for work in works.values()] for _ in range(rounds)]
    return {
        key: {"steps_per_second": round(statistics.median(taken)), "range": [round(min(taken)), round(max(taken))]}
        for key, taken in zip(works, zip(*samples, strict=True), strict=True)
    }


def _rate(work: Work, seconds: float) -> float:
    started, steps = time.perf_counter(), work()
    while (spent := time.perf_counter() - started) < seconds:
        steps += work()
    return steps / spent
