"""Scores over several tasks and seeds, summed up as by Agarwal et al. (2021).

Scores have a row for each seed and a column for each task. Intervals are stratified bootstraps, which draw each task's
seeds afresh. With few seeds the plain percentiles are too narrow, so they are expanded as by Hesterberg (2015). A
single seed gives no interval.
"""

import math

import numpy as np

from .intervals import RESAMPLES, TAIL, Interval, percentile_interval, widened, wilson_interval


def aggregate_iqm(scores: np.ndarray) -> tuple[float, Interval | None]:
    """Return the mean of the middle half of all the scores, and its interval.

    A bootstrap cannot reach beyond the scores that it was given. So the interval also holds Yuen's t interval.
    """
    from scipy.stats import trim_mean

    mean = float(trim_mean(scores.ravel(), 0.25))
    if len(scores) == 1:
        return mean, None
    resampled = np.take_along_axis(np.sort(scores, axis=0)[None], _draws(scores, np.random.default_rng(0)), axis=1)
    replicates = trim_mean(resampled.reshape(RESAMPLES, -1), 0.25, axis=1)
    ordered, cut = np.sort(scores, axis=None), scores.size // 4
    influence = scores.clip(ordered[cut], ordered[-1 - cut])
    margin = (
        _quantile(influence) * math.sqrt(len(scores) * influence.var(axis=0, ddof=1).sum()) / (scores.size - 2 * cut)
    )
    return mean, widened(percentile_interval(replicates, _expanded_tail(influence)), (mean - margin, mean + margin))


def probability_of_improvement(first: np.ndarray, second: np.ndarray) -> tuple[float, Interval | None]:
    """Return the probability that a run of `first` beats one of `second` on a random task, a tie counting half.

    Where all the runs of one beat all those of the other, a bootstrap sees no doubt at all. So the interval also holds
    Wilson's, for as many trials as give the variance that two equal algorithms would have.
    """
    wins = (1 + np.sign(first[:, None] - second)) / 2  # by the first's seed, the second's, and the task
    (seeds, others, tasks), probability = wins.shape, float(wins.mean())
    if min(seeds, others) == 1:
        return probability, None
    rng = np.random.default_rng(0)
    replicates = np.einsum("rti,ijt,rtj->r", _shares(first, rng), wins, _shares(second, rng), optimize=True) / tasks
    trials = 3 * tasks * seeds * others // (seeds + others + 1)
    interval = percentile_interval(replicates, _expanded_tail(wins.mean(1 if seeds <= others else 0)))
    return probability, widened(interval, wilson_interval(probability * trials, trials))


def performance_profile(scores: np.ndarray, thresholds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the share of runs that score above each threshold, and the two ends of a plain bootstrap band."""
    above = scores[..., None] > thresholds
    replicates = np.einsum("rti,itk->rk", _shares(scores, np.random.default_rng(0)), above, optimize=True)
    low, high = np.quantile(replicates / scores.shape[1], [TAIL, 1 - TAIL], axis=0)
    return above.mean(axis=(0, 1)), low, high


def _draws(scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(len(scores), size=(RESAMPLES, *scores.shape))


def _shares(scores: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each resample and task, the share of its draws that fell on each seed."""
    seeds, tasks = scores.shape
    return rng.multinomial(seeds, np.full(seeds, 1 / seeds), (RESAMPLES, tasks)) / seeds


def _expanded_tail(influence: np.ndarray) -> float:
    from scipy.stats import norm

    return float(norm.sf(math.sqrt(len(influence) / (len(influence) - 1)) * _quantile(influence)))


def _quantile(influence: np.ndarray) -> float:
    """Return Student's, with Welch's degrees of freedom. `influence` is what each run adds to the statistic."""
    from scipy.stats import t

    variances = influence.var(axis=0).round(15)
    tasks = variances.sum() ** 2 / (variances**2).sum() if variances.any() else 1
    return float(t.isf(TAIL, (len(influence) - 1) * tasks))
