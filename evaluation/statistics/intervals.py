"""The intervals and tests behind every reported rate, mean and difference.

All intervals are two-sided, at 95%. Each stays inside the range that its quantity can take, and is monotone: a better
result never lowers either end. SciPy is imported where it is used, since it would slow the start of every command.
"""

import math
from collections.abc import Sequence

import numpy as np

TAIL = 0.025  # the chance that an interval misses on one given side
Z95 = 1.959963984540054
RESAMPLES = 5000
BLOCKS = 500  # of deals, at most, where results are kept by block

Interval = tuple[float, float]


def wilson_interval(wins: float, games: int) -> Interval:
    """Return Wilson's score interval for a win rate over independent games."""
    centre = wins + Z95**2 / 2
    margin = Z95 * math.sqrt(wins * (games - wins) / games + Z95**2 / 4)
    low, high = (float(bound / (games + Z95**2)) for bound in (centre - margin, centre + margin))
    return 0.0 if wins == 0 else low, 1.0 if wins == games else high


def paired_difference(only_first: int, only_second: int, games: int) -> tuple[float, Interval]:
    """Return the first agent's win rate minus the second's, from the deals that just one of them won.

    Each deal counts +1, 0 or -1, and the interval is `mean_interval` for those.
    """
    counts = np.array([only_second, games - only_first - only_second, only_first])
    return (only_first - only_second) / games, mean_interval(np.array([-1, 0, 1]), counts, (-1, 1))


def mean_interval(values: np.ndarray, counts: np.ndarray, limits: Interval) -> Interval:
    """Return Owen's empirical likelihood interval for a mean, given how often each value occurred.

    Each end is found after adding half an observation at that end of `limits`, the possible range. It stands for the
    outcomes that a small sample may have missed. In a large sample the result is the normal interval.
    """
    lowest, highest = limits
    span = highest - lowest
    above_lowest = ((values - lowest) / span).round(9).clip(0, 1)
    low, high = (
        lowest + span * _least_mean(above_lowest, counts),
        highest - span * _least_mean(1 - above_lowest, counts),
    )
    return float(low), float(high)


def _least_mean(values: np.ndarray, counts: np.ndarray) -> float:
    """Return the lower end of `mean_interval` for values from 0 to 1."""
    from scipy.optimize import brentq

    if not values @ counts:
        return 0.0
    values, counts = np.append(values, 0), np.append(counts, 0.5)
    total = counts.sum()

    # The likeliest distribution with a smaller mean divides each count by 1 + tilt * value.
    def excess_deviance(log_tilt: float) -> float:
        tilted = math.exp(log_tilt) * values
        removed = counts @ (tilted / (1 + tilted))
        return 2 * (counts @ np.log1p(tilted) + total * math.log1p(-removed / total)) - Z95**2

    log_tilt: float = brentq(excess_deviance, -50, 50)  # pyright: ignore[reportAssignmentType]
    return float(np.average(values, weights=counts / (1 + math.exp(log_tilt) * values)))


def two_rates_p_value(first_wins: float, first_games: float, second_wins: float, second_games: float) -> float:
    """Return the p-value of the two-sided pooled z-test, for independent samples."""
    pooled = (first_wins + second_wins) / (first_games + second_games)
    spread = math.sqrt(pooled * (1 - pooled) * (1 / first_games + 1 / second_games))
    gap = abs(first_wins / first_games - second_wins / second_games)
    return math.erfc(gap / spread / math.sqrt(2)) if spread else 1.0


def paired_p_value(only_first: int, only_second: int) -> float:
    """Return the p-value of McNemar's exact test, from the deals that just one of two players won."""
    from scipy.stats import binom

    return min(2 * float(binom.cdf(min(only_first, only_second), only_first + only_second, 0.5)), 1.0)


def block_mean(
    blocks: np.ndarray, less: np.ndarray | None, limits: Interval, tail: float = TAIL, is_rate: bool = True
) -> tuple[float, Interval | None]:
    """Return a mean, or its difference from that of `less` on the same deals, and Student's interval over the blocks.

    A sample understates the long tail of a skewed figure, so that side is widened as in a score interval. Outcomes too
    rare to have come up get room by the rule of three: always for a rate, and otherwise if the figure never varied.

    Args:
        blocks: Two rows: each block's total, and its number of observations.
        less: The same for the mean to subtract, or None.
        limits: The range of one observation. An end may be infinite.
        tail: The chance that the interval misses on one side.
        is_rate: Whether observations usually lie at the ends of `limits`. If not, a single block gives no interval.
    """
    from scipy.stats import norm, t

    mean, residuals, count = 0.0, np.zeros(blocks.shape[1]), blocks.shape[1]
    for sign, (totals, sizes) in [(1, blocks), *([] if less is None else [(-1, less)])]:
        own = totals.sum() / sizes.sum()
        mean, residuals = mean + sign * float(own), residuals + sign * (totals - own * sizes) / sizes.sum()
    if count == 1 and not is_rate:
        return mean, None
    squares, span = float(np.sum(residuals.round(14) ** 2)), limits[1] - limits[0]
    margin = -t.ppf(tail, count - 1) * math.sqrt(squares * count / (count - 1)) if count > 1 else math.inf
    skew = norm.ppf(tail) ** 2 / 2 * np.sum(residuals**3) / squares if squares else 0.0
    unseen = (
        0.0 if squares and not is_rate else -math.log(tail) * (span if math.isfinite(span) else 1) / blocks[1].sum()
    )
    below, above = (max(pull + math.hypot(pull, margin), unseen) for pull in (max(-skew, 0), max(skew, 0)))
    low, high = limits if less is None else (-span, span)
    return mean, (float(max(mean - below, low)), float(min(mean + above, high)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Return the p-values with Holm's correction, which controls the chance of any false positive among them."""
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1).tolist()


def percentile_interval(replicates: np.ndarray, tail: float = TAIL) -> Interval:
    low, high = np.quantile(replicates, [tail, 1 - tail])
    return float(low), float(high)


def widened(interval: Interval, to_hold: Interval) -> Interval:
    return min(interval[0], to_hold[0]), max(interval[1], to_hold[1])


class DealBootstrap:
    """Rubin's Bayesian bootstrap over blocks of deals, for results that are independent only from deal to deal.

    Attributes:
        deals: How many deals the blocks hold in all.
        weights: A random weight for each replicate (row) and block (column).
    """

    REPLICATES = 1000

    def __init__(self, blocks: int, deals: int, rng: np.random.Generator) -> None:
        self.deals = deals
        self.weights = rng.exponential(size=(self.REPLICATES, blocks))
        self._extra_deal = rng.exponential(size=self.REPLICATES)

    def mean(self, totals: np.ndarray, counts: np.ndarray, limits: Interval = (0.0, 1.0)) -> tuple[float, Interval]:
        """Return a mean and its interval, from each block's total and number of observations. By default, a rate.

        As in Gaffke's bound, each end is found after adding one deal with every result at that end of `limits`. For
        single games that are won or lost, this gives Clopper and Pearson's interval.
        """
        mean = float(totals.sum() / counts.sum())
        extra = self._extra_deal * max(counts.sum() / self.deals, 1)
        weighted, sizes = self.weights @ totals, self.weights @ counts + extra
        low = percentile_interval((weighted + extra * limits[0]) / sizes)[0]
        high = percentile_interval((weighted + extra * limits[1]) / sizes)[1]
        return mean, widened((max(low, limits[0]), min(high, limits[1])), (mean, mean))


def interquartile_mean(scores: np.ndarray, games: int | None = None) -> tuple[float, Interval | None]:
    """Return the mean of the middle half of several runs' scores, and its interval. One run has no interval.

    The interval is Hesterberg's expanded percentile bootstrap, which corrects the plain one's narrowness in small
    samples. It cannot reach beyond the scores, so with under five runs it covers well below 95%.

    Args:
        scores: One for each run.
        games: If the scores are win rates, the games behind all of them. The interval then holds Wilson's for that
            many games too, so that runs which score the same are not taken for certainty.
    """
    from scipy.stats import norm, t, trim_mean

    runs, mean = len(scores), float(trim_mean(scores, 0.25))
    if runs == 1:
        return mean, None
    resampled = np.random.default_rng(0).choice(np.sort(scores), (RESAMPLES, runs))
    tail = float(norm.cdf(math.sqrt(runs / (runs - 1)) * t.ppf(TAIL, runs - 1)))
    interval = percentile_interval(trim_mean(resampled, 0.25, axis=1), tail)
    return mean, widened(interval, wilson_interval(mean * games, games) if games else (mean, mean))


def probability_of_beating(first: np.ndarray, second: np.ndarray) -> tuple[float, Interval]:
    """Return the probability that a run from `first` scores above one from `second`, a tie counting half.

    That is Mann and Whitney's U over the number of pairs. The interval is Newcombe's score interval for it (2006,
    method 5), with a continuity correction of half a pair.
    """
    from scipy.optimize import brentq

    pairs, mean_runs = len(first) * len(second), (len(first) + len(second)) / 2
    won = float((1 + np.sign(first[:, None] - second)).sum() / 2)

    def standard_error(p: float) -> float:
        return math.sqrt(p * (1 - p) * (1 + (mean_runs - 1) * ((1 - p) / (2 - p) + p / (1 + p))) / pairs)

    def lower_end(won: float) -> float:
        share = (won - 0.5) / pairs
        if share <= 0:
            return 0.0
        return brentq(lambda p: share - p - Z95 * standard_error(p), 0, share)  # pyright: ignore[reportReturnType]

    return won / pairs, (lower_end(won), 1 - lower_end(pairs - won))
