"""The intervals behind every reported rate and difference."""

import math

Z95 = 1.959963984540054

Interval = tuple[float, float]


def wilson_interval(wins: int, games: int) -> Interval:
    from scipy.stats import binomtest  # takes most of a second to import

    low, high = binomtest(int(wins), int(games)).proportion_ci(method="wilson")
    return float(low), float(high)


def paired_difference(only_first: int, only_second: int, games: int) -> tuple[float, Interval]:
    """The first agent's win rate less the second's, from the deals that just one of them won.

    The interval is Agresti and Min's (2005): Wald's, after half a game is added to each of the four outcomes.
    """
    first, second, total = only_first + 0.5, only_second + 0.5, games + 2
    centre = (first - second) / total
    margin = Z95 * math.sqrt(first + second - (first - second) ** 2 / total) / total
    return (only_first - only_second) / games, (max(centre - margin, -1.0), min(centre + margin, 1.0))
