"""The intervals and tests behind every reported rate and difference."""

import math
from collections.abc import Sequence

import numpy as np

Z95 = 1.959963984540054
RESAMPLES = 5000

Interval = tuple[float, float]


def wilson_interval(wins: float, games: int) -> Interval:
    """Written out, because importing scipy.stats would add a second to every command."""
    centre = wins + Z95**2 / 2
    margin = Z95 * math.sqrt(wins * (games - wins) / games + Z95**2 / 4)
    low, high = (float(bound / (games + Z95**2)) for bound in (centre - margin, centre + margin))
    return 0.0 if wins == 0 else low, 1.0 if wins == games else high


def paired_difference(only_first: int, only_second: int, games: int) -> tuple[float, Interval]:
    """The first agent's win rate less the second's, from the deals that just one of them won.

    The interval is Agresti and Min's (2005): Wald's, after half a game is added to each of the four outcomes.
    """
    first, second, total = only_first + 0.5, only_second + 0.5, games + 2
    centre = (first - second) / total
    margin = Z95 * math.sqrt(first + second - (first - second) ** 2 / total) / total
    return (only_first - only_second) / games, (max(centre - margin, -1.0), min(centre + margin, 1.0))


def mean_interval(total: float, squares: float, count: float) -> Interval:
    """The normal interval for a mean, from the sum of the values and of their squares."""
    mean = total / count
    margin = Z95 * math.sqrt(max(squares / count - mean**2, 0) / max(count - 1, 1))
    return float(mean - margin), float(mean + margin)


def two_rates_p_value(first_wins: float, first_games: float, second_wins: float, second_games: float) -> float:
    """The two-sided pooled z-test, for independent samples."""
    pooled = (first_wins + second_wins) / (first_games + second_games)
    spread = math.sqrt(pooled * (1 - pooled) * (1 / first_games + 1 / second_games))
    gap = abs(first_wins / first_games - second_wins / second_games)
    return math.erfc(gap / spread / math.sqrt(2)) if spread else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction. Calling those under a level real makes any false call rarer than that level."""
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1).tolist()


def percentile_interval(replicates: np.ndarray) -> Interval:
    low, high = np.percentile(replicates, [2.5, 97.5])
    return float(low), float(high)


def resampled_rate(successes: np.ndarray, trials: np.ndarray) -> tuple[float, Interval]:
    """A rate and its interval, from counts as observed (first) and as the bootstrap resampled them (the rest).

    When the resamples are all alike they say nothing about the spread, and Wilson's interval stands in.
    """
    rates = successes[trials > 0] / trials[trials > 0]
    low, high = percentile_interval(rates[1:])
    return float(rates[0]), (low, high) if low < high else wilson_interval(round(2 * successes[0]) / 2, int(trials[0]))


def interquartile_mean(scores: np.ndarray) -> tuple[float, Interval | None]:
    """The mean of the middle half of several runs' scores (Agarwal et al., 2021). One run has no interval."""
    from scipy.stats import trim_mean

    resampled = np.random.default_rng(0).choice(np.sort(scores), (RESAMPLES, len(scores)))
    interval = percentile_interval(trim_mean(resampled, 0.25, axis=1)) if len(scores) > 1 else None
    return float(trim_mean(scores, 0.25)), interval


def probability_of_beating(first: np.ndarray, second: np.ndarray) -> tuple[float, Interval]:
    """That a run from `first` scores above one from `second`, a tie counting half. Each side is resampled apart."""
    points, rng = (1 + np.sign(np.sort(first)[:, None] - np.sort(second))) / 2, np.random.default_rng(0)
    ours, theirs = (rng.multinomial(runs, np.full(runs, 1 / runs), RESAMPLES) for runs in points.shape)
    shares = np.append(points.mean(), ((ours @ points) * theirs).sum(axis=1) / points.size)
    pairs = np.full(len(shares), min(points.shape))
    return resampled_rate(shares * pairs, pairs)
