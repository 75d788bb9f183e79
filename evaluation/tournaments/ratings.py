"""Ratings, cycles and the Nash mixture, from who finished ahead of whom."""

import itertools
import math
from typing import Any

import numpy as np

from ..statistics import DealBootstrap, Interval, percentile_interval, widened

MEAN_RATING = 1500
ELO_PER_LOGIT = 400 / math.log(10)
MAX_NEWTON_STEPS = 100
LEAST_PRIOR = 1e-3  # of a drawn game, so that every replicate has a finite fit


def fit_ratings(ahead: np.ndarray, drawn_games: float = 1) -> np.ndarray:
    """Return Bradley-Terry ratings on the Elo scale, fitted by Newton's method.

    Args:
        ahead: How often the row's agent finished ahead of the column's. A stack of such matrices is fitted at once.
        drawn_games: The prior. Each agent is credited with this many draws, shared among the others, which keeps the
            rating of one that always wins or always loses finite.
    """
    ahead, strengths = ahead + drawn_games * _one_draw_each(ahead.shape[-1]), np.zeros(ahead.shape[:-1])
    for _ in range(MAX_NEWTON_STEPS):
        gradient, information = _gradient_and_information(ahead, strengths)
        # Adding 1 throughout pins the mean, which the results leave free.
        step = np.linalg.solve(information + 1, gradient[..., None])[..., 0]
        longest = np.abs(step).max(axis=-1, keepdims=True)
        strengths += step / np.maximum(longest, 1)
        if longest.max() < 1e-7:
            break
    return MEAN_RATING + ELO_PER_LOGIT * (strengths - strengths.mean(axis=-1, keepdims=True))


def rate_agents(
    ahead: np.ndarray, bootstrap: DealBootstrap, rng: np.random.Generator, anchor: int | None = None
) -> list[tuple[float, Interval]]:
    """Return each agent's rating and its interval, from a matrix like that of `fit_ratings` for each block of deals.

    Each replicate adds Jeffreys' prior: for each agent, half a deal won and half a deal lost, with random weights. So
    a perfect record has an interval too. For two agents and one game a deal, this is Jeffreys' interval.
    With an `anchor`, that agent has MEAN_RATING in every replicate, so the intervals are of differences from it.
    """
    total, agents = ahead.sum(axis=0), ahead.shape[-1]
    meetings_per_deal = 2 * total.sum() / (agents * bootstrap.deals)
    prior = meetings_per_deal * rng.gamma(_one_draw_each(agents), size=(bootstrap.REPLICATES, agents, agents))
    replicates = fit_ratings(np.tensordot(bootstrap.weights, ahead, 1) + prior, LEAST_PRIOR)
    ratings = fit_ratings(total)
    if anchor is not None:
        ratings, replicates = (fit - fit[..., [anchor]] + MEAN_RATING for fit in (ratings, replicates))
    return [
        (rating, widened(percentile_interval(column), (rating, rating)))
        for rating, column in zip(ratings.tolist(), replicates.T, strict=True)
    ]


def _one_draw_each(agents: int) -> np.ndarray:
    return (1 - np.eye(agents)) / (2 * (agents - 1))


def _gradient_and_information(ahead: np.ndarray, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the log-likelihood's gradient, and its negated Hessian."""
    expected = 1 / (1 + np.exp(strengths[..., None, :] - strengths[..., :, None]))
    upsets, variances = ahead * expected.mT, (ahead + ahead.mT) * expected * expected.mT
    information = np.eye(ahead.shape[-1]) * variances.sum(axis=-1, keepdims=True) - variances
    return (upsets - upsets.mT).sum(axis=-1), information


def find_cycles(beats: np.ndarray) -> list[tuple[int, int, int]]:
    """Return each triple in which the first beats the second, the second the third, and the third the first."""
    return [
        (a, b, c)
        for a, b, c in itertools.permutations(range(len(beats)), 3)
        if a < b and a < c and beats[a, b] and beats[b, c] and beats[c, a]
    ]


def nash_mixture(leads: np.ndarray) -> np.ndarray:
    """Return the most even mixture of agents that no single one beats, given each row's lead over each column.

    That is the maximum-entropy Nash equilibrium of Balduzzi et al., "Re-evaluating Evaluation" (2018). It is unique,
    and gives equal agents equal shares.
    """
    from scipy.optimize import minimize
    from scipy.special import logsumexp, softmax

    leads, count = leads / (np.abs(leads).max() or 1), len(leads)

    # The game is symmetric and so worth nothing. This is the dual of: most entropy, with `mixture @ leads >= 0`.
    def dual(multipliers: np.ndarray) -> tuple[Any, np.ndarray]:
        return logsumexp(leads @ multipliers), softmax(leads @ multipliers) @ leads

    precision = {"ftol": 0, "gtol": 1e-10, "maxcor": 30}
    answer = minimize(dual, np.zeros(count), jac=True, bounds=[(0, None)] * count, options=precision)
    mixture = softmax(leads @ answer.x).round(6)
    return mixture / mixture.sum()
