"""A setting's score across its seeds."""

import numpy as np

from ...evaluation.statistics import Interval, interquartile_mean, widened

FEW_SEEDS = 5


def across_seeds(scores: np.ndarray, games: int | None) -> tuple[float, Interval | None]:
    """Return the interquartile mean and its 95% interval. `games` is the games behind win rates, and else None.

    A bootstrap cannot reach beyond its scores, which is too narrow for under `FEW_SEEDS`. Student's t interval can.
    """
    from scipy.stats import sem, t

    mean, interval = interquartile_mean(scores, games)
    if interval is None or len(scores) >= FEW_SEEDS:
        return mean, interval
    middle, margin = float(scores.mean()), float(t.ppf(0.975, len(scores) - 1) * sem(scores))
    low, high = widened(interval, (middle - margin, middle + margin))
    return mean, (low, high) if games is None else (max(low, 0.0), min(high, 1.0))
