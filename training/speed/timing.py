"""Timing on a machine whose speed drifts."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

Work = Callable[[], int]  # does a short stretch of work, and returns the steps taken
Key = TypeVar("Key")


def rates(works: Mapping[Key, Work], seconds: float, rounds: int = 5) -> dict[Key, dict[str, Any]]:
    """Each work's median steps a second, and its range."""
    return {key: summary(taken) for key, taken in samples(works, seconds, rounds).items()}


def samples(works: Mapping[Key, Work], seconds: float, rounds: int) -> dict[Key, list[float]]:
    """Each work's steps a second in each round. They take turns, so that a slow spell hits all alike."""
    for work in works.values():
        work()  # compiles
    turns = [{key: _rate(work, seconds) for key, work in works.items()} for _ in range(rounds)]
    return {key: [turn[key] for turn in turns] for key in works}


def summary(taken: list[float]) -> dict[str, Any]:
    return {"steps_per_second": round(statistics.median(taken)), "range": [round(min(taken)), round(max(taken))]}


def speedup(taken: list[float], base: list[float]) -> float:
    """The median of the rounds' ratios. A ratio of medians could set a fast spell against a slow one."""
    return round(statistics.median(one / other for one, other in zip(taken, base, strict=True)), 2)


def _rate(work: Work, seconds: float) -> float:
    started, steps = time.perf_counter(), work()
    while (spent := time.perf_counter() - started) < seconds:
        steps += work()
    return steps / spent
