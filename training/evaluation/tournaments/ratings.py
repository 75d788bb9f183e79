"""Ratings, cycles and the Nash mixture, from who finished ahead of whom."""

import itertools
import math

import numpy as np

from ..statistics import Z95, Interval, percentile_interval

MEAN_RATING = 1500
ELO_PER_LOGIT = 400 / math.log(10)
MAX_NEWTON_STEPS = 100


def fit_ratings(ahead: np.ndarray) -> np.ndarray:
    """Bradley-Terry ratings on the Elo scale, for each square table in `ahead`.

    Every agent is credited with one drawn game, shared among the others. That keeps the rating of one that always
    wins or always loses finite. Newton's method fits all the tables at once.
    """
    ahead, strengths = _with_prior(ahead), np.zeros(ahead.shape[:-1])
    for _ in range(MAX_NEWTON_STEPS):
        surplus, curvature = _slopes(ahead, strengths)
        # Adding 1 throughout pins the mean, which the results leave free.
        step = np.linalg.solve(curvature + 1, surplus[..., None])[..., 0]
        longest = np.abs(step).max(axis=-1, keepdims=True)
        strengths += step / np.maximum(longest, 1)
        if longest.max() < 1e-7:
            break
    return MEAN_RATING + ELO_PER_LOGIT * (strengths - strengths.mean(axis=-1, keepdims=True))


def rating_intervals(ahead: np.ndarray, ratings: np.ndarray) -> list[Interval]:
    """From the observed table, and ratings as observed (first) and as resampled (the rest).

    The bootstrap cannot see the doubt in a record that no resample changes, so there Wald's interval stands in.
    """
    curvature = _slopes(_with_prior(ahead), ratings[0] / ELO_PER_LOGIT)[1]
    margins = Z95 * ELO_PER_LOGIT * np.sqrt(np.linalg.pinv(curvature, rcond=1e-13, hermitian=True).diagonal())
    intervals = []
    for agent, (rating, margin) in enumerate(zip(ratings[0].tolist(), margins.tolist(), strict=True)):
        low, high = percentile_interval(ratings[1:, agent])
        unvarying = high - low < 1e-3 or not ahead[agent].any() or not ahead[:, agent].any()
        intervals.append((rating - margin, rating + margin) if unvarying else (low, high))
    return intervals


def _with_prior(ahead: np.ndarray) -> np.ndarray:
    count = ahead.shape[-1]
    return ahead + (1 - np.eye(count)) / (2 * (count - 1))


def _slopes(ahead: np.ndarray, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log-likelihood's gradient, and its negated Hessian."""
    expected = 1 / (1 + np.exp(strengths[..., None, :] - strengths[..., :, None]))
    meetings = ahead + ahead.mT
    information = meetings * expected * (1 - expected)
    curvature = np.eye(ahead.shape[-1]) * information.sum(axis=-1, keepdims=True) - information
    return (ahead - meetings * expected).sum(axis=-1), curvature


def find_cycles(beats: np.ndarray) -> list[tuple[int, int, int]]:
    """Each three agents of which the first beats the second, the second the third, and the third the first."""
    return [
        (a, b, c)
        for a, b, c in itertools.permutations(range(len(beats)), 3)
        if a < b and a < c and beats[a, b] and beats[b, c] and beats[c, a]
    ]


def nash_mixture(scores: np.ndarray) -> np.ndarray:
    """A mixture of agents that no single one beats, where `scores` is the row's share of points."""
    from scipy.optimize import linprog

    count = len(scores)
    # The game is symmetric and so worth nothing: any mixture that never loses on average is optimal.
    answer = linprog(np.zeros(count), A_ub=0.5 - scores.T, b_ub=np.zeros(count), A_eq=np.ones((1, count)), b_eq=[1])
    return answer.x.clip(0) + 0.0
