"""Every interval is monotone, stays inside the possible range, and covers the truth about as often as it claims."""

import itertools

import numpy as np
import pytest
from scipy import stats

from clockwork_rl import training
from clockwork_rl.envs import find_variant
from clockwork_rl.evaluation.matches.scores import MAX_DISTINCT_RETURNS, ReturnCounts
from clockwork_rl.evaluation.statistics.intervals import (
    DealBootstrap,
    interquartile_mean,
    mean_interval,
    paired_difference,
    probability_of_beating,
    wilson_interval,
)
from clockwork_rl.evaluation.tournaments.ratings import ELO_PER_LOGIT, MEAN_RATING, rate_agents
from helpers import KUHN_POKER

LOSS_DRAW_WIN = np.array([-1.0, 0.0, 1.0])


def coverage(intervals, truth, weights=None):
    low, high = np.array(list(intervals)).T
    return np.average((low <= truth) & (truth <= high), weights=weights)


def assert_monotone(intervals, limits):
    """`intervals` are those of ever better results."""
    ends = np.array(list(intervals))
    assert (np.diff(ends, axis=0) >= -1e-9).all()
    assert ((limits[0] <= ends[:, 0]) & (ends[:, 0] < ends[:, 1]) & (ends[:, 1] <= limits[1])).all()


def return_interval(losses, draws, wins):
    return mean_interval(LOSS_DRAW_WIN, np.array([losses, draws, wins]), (-1, 1))


def by_block(results, blocks=500):
    """Totals for each block, from a row of results for each deal."""
    totals = np.zeros((min(len(results), blocks), *results.shape[1:]))
    np.add.at(totals, np.arange(len(results)) % blocks, results)
    return totals


def tournament_rate(wins, seed=0):
    """`wins` has how many of each deal's two games were won."""
    totals, games = by_block(np.column_stack([wins, np.full(len(wins), 2)])).T
    return DealBootstrap(len(totals), len(wins), np.random.default_rng(seed)).mean(totals, games)[1]


def first_rating(ahead, seed=0):
    totals, rng = by_block(ahead), np.random.default_rng(seed)
    return rate_agents(totals, DealBootstrap(len(totals), len(ahead), rng), rng)[0]


def duel(wins):
    return np.array([[[0, won], [2 - won, 0]] for won in wins])


def first_games_won(wins, deals):
    return (wins - 2 * np.arange(deals)).clip(0, 2)


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (3, 10), (81, 263), (0, 10**7), (9999, 10_000)])
def test_wilson_s_interval_matches_scipy(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert wilson_interval(wins, games) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("games", [1, 9, 20, 1000])
@pytest.mark.slow
def test_a_win_rate_s_interval_is_monotone_and_covers(games):
    intervals = [wilson_interval(wins, games) for wins in range(games + 1)]
    assert_monotone(intervals, (0, 1))
    rates = np.linspace(0.01, 0.99, 50)
    covered = [coverage(intervals, rate, stats.binom.pmf(range(games + 1), games, rate)) for rate in rates]
    assert 0.94 < np.mean(covered) < 0.97


@pytest.mark.parametrize("games", [1, 2, 9, 40])
def test_a_paired_difference_s_interval_is_monotone(games):
    for other in range(games):
        counts = range(games - other + 1)
        assert_monotone((paired_difference(count, other, games)[1] for count in counts), (-1, 1))
        assert_monotone((paired_difference(other, count, games)[1] for count in reversed(counts)), (-1, 1))
        gaps = [paired_difference(count, other, games) for count in counts]
        assert all(low <= gap <= high for gap, (low, high) in gaps)


@pytest.mark.parametrize(
    ("games", "first", "second", "most"),
    [(500, 0.06, 0.03, 0.96), (20, 0.02, 0, 1), (20, 0.95, 0, 1), (9, 0.4, 0.4, 1)],
)
@pytest.mark.slow
def test_a_paired_difference_s_interval_covers(games, first, second, most):
    draws = np.random.default_rng(0).multinomial(games, [first, second, 1 - first - second], 4000)
    assert 0.92 < coverage((paired_difference(a, b, games)[1] for a, b, _ in draws), first - second) <= most


@pytest.mark.parametrize("games", [1, 20, 1000])
def test_a_mean_return_s_interval_is_monotone(games):
    counts = sorted({*range(min(games, 20)), *range(max(games - 20, 0), games + 1)})
    assert_monotone((return_interval(games - wins, 0, wins) for wins in counts), (-1, 1))
    assert_monotone((return_interval(games - draws, draws, 0) for draws in counts), (-1, 1))
    assert_monotone((return_interval(0, games - wins, wins) for wins in counts), (-1, 1))


@pytest.mark.parametrize("chances", [(0.98, 0, 0.02), (0.9, 0, 0.1), (0.05, 0.9, 0.05), (0.4, 0.2, 0.4)])
@pytest.mark.parametrize("games", [5, 20, 200])
@pytest.mark.slow
def test_a_mean_return_s_interval_covers(games, chances):
    draws = np.random.default_rng(0).multinomial(games, chances, 1000)
    outcomes, times = np.unique(draws, axis=0, return_counts=True)
    assert coverage(itertools.starmap(return_interval, outcomes), LOSS_DRAW_WIN @ chances, times) > 0.93


def test_in_a_large_sample_a_mean_return_has_the_normal_interval():
    returns = np.repeat(LOSS_DRAW_WIN, counts := (1800, 200, 8000))
    normal = stats.norm.interval(0.95, returns.mean(), stats.sem(returns))
    assert return_interval(*counts) == pytest.approx(normal, abs=3e-4)


@pytest.mark.parametrize(("game", "options", "lowest"), [("cabal", {}, -1), ("air-pirates", {"players": 4}, -1 / 3)])
def test_straight_losses_leave_room_for_a_win(game, options, lowest):
    result = training.evaluate(game, lambda view, legal: "no", games=20, **options).results[0]
    low, high = result.return_ci95
    assert (result.losses, low, result.mean_return) == (20, pytest.approx(lowest), pytest.approx(lowest))
    assert high > lowest + 0.1 * (1 - lowest)


def test_a_game_s_own_payoffs_take_their_range_from_all_seats_in_bounded_memory():
    counts, rng = ReturnCounts(find_variant(KUHN_POKER, {})), np.random.default_rng(0)
    counts.add(np.zeros(1), np.zeros((1, 2)))
    assert counts.interval() is None
    counts.add(np.array([-2.0]), np.array([[-2.0, 2.0]]))
    assert counts.limits == (-2, 2)
    returns = rng.normal(size=(10, MAX_DISTINCT_RETURNS))
    for chunk in returns:
        counts.add(chunk, chunk[:, None])
    returns = np.append(returns, [0, -2])
    assert len(counts._own._values) <= MAX_DISTINCT_RETURNS
    assert counts.interval() == pytest.approx(stats.norm.interval(0.95, returns.mean(), stats.sem(returns)), abs=5e-5)


@pytest.mark.parametrize("deals", [1, 10, 500, 1200])
def test_a_tournament_s_rates_and_ratings_are_monotone(deals):
    games = 2 * deals
    results = [first_games_won(wins, deals) for wins in sorted({0, 1, 2, deals, games - 2, games - 1, games})]
    assert_monotone(map(tournament_rate, results), (0, 1))
    ratings = [first_rating(duel(wins)) for wins in results]
    assert_monotone((interval for _, interval in ratings), (-3000, 6000))
    assert all(low <= rating <= high for rating, (low, high) in ratings)


def test_deals_won_or_lost_whole_get_clopper_and_pearson_s_interval():
    expected = stats.binomtest(12, 40).proportion_ci(method="exact")
    assert tournament_rate(first_games_won(24, 40)) == pytest.approx(tuple(expected), abs=0.015)


@pytest.mark.parametrize("alike", [False, True], ids=["independent games", "games alike on a deal"])
@pytest.mark.parametrize(("deals", "rate"), [(5, 0.5), (10, 0.97), (50, 0.02), (100, 0.3)])
@pytest.mark.slow
def test_a_tournament_s_rates_and_ratings_cover(deals, rate, alike):
    rng, shape = np.random.default_rng(0), (150, deals)
    results = 2 * rng.binomial(1, rate, shape) if alike else rng.binomial(2, rate, shape)
    assert coverage((tournament_rate(wins, seed) for seed, wins in enumerate(results)), rate) > 0.92
    rating = MEAN_RATING + ELO_PER_LOGIT * np.log(rate / (1 - rate)) / 2
    assert coverage((first_rating(duel(wins), seed)[1] for seed, wins in enumerate(results[:100])), rating) > 0.89


def test_agents_that_never_lose_to_those_below_get_finite_intervals():
    rating, (low, high) = first_rating(np.tile(np.triu(np.full((4, 4), 2e6), 1), (500, 1, 1)))
    assert MEAN_RATING < low <= rating <= high < 20_000


def test_the_interquartile_mean_ignores_the_outer_quarters():
    assert interquartile_mean(np.array([100, 3, 4, 5, 6, -50, 0, 9.0]))[0] == 4.5


@pytest.mark.parametrize("runs", [2, 3, 5, 8, 12])
@pytest.mark.slow
def test_the_interquartile_mean_s_interval_covers_as_often_as_it_can(runs):
    samples = np.random.default_rng(0).normal(size=(300, runs))
    expected = min(1 - 2 * 0.5**runs, 0.95)  # the chance that the median lies between the worst and the best
    assert coverage((interquartile_mean(scores)[1] for scores in samples), 0) == pytest.approx(expected, abs=0.045)


def test_seeds_that_score_the_same_are_not_taken_for_certainty():
    scores = [np.where(np.arange(5) < better, 0.01, 0) for better in range(6)]
    assert_monotone((interquartile_mean(row, games=500)[1] for row in scores), (0, 1))


def test_the_probability_of_beating_is_mann_and_whitney_s():
    first, second = np.array([1, 3, 3, 7.0]), np.array([0, 3, 4.0])
    probability, (low, high) = probability_of_beating(first, second)
    assert low < probability == pytest.approx(stats.mannwhitneyu(first, second).statistic / 12)
    assert probability < high


@pytest.mark.parametrize(("runs", "others"), [(1, 1), (3, 3), (2, 7), (10, 10)])
def test_winning_more_seed_pairs_never_lowers_the_interval(runs, others):
    firsts = [(won - others * np.arange(runs)).clip(0, others) - 0.5 for won in range(runs * others + 1)]
    assert_monotone((probability_of_beating(first, np.arange(others))[1] for first in firsts), (0, 1))


@pytest.mark.parametrize(("runs", "others"), [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (3, 8), (6, 6)])
def test_equal_settings_are_called_different_at_most_one_time_in_twenty(runs, others):
    """Exactly, since every order of the runs is then as likely as another."""
    ranks = np.arange(runs + others)
    firsts = map(np.array, itertools.combinations(ranks, runs))
    assert coverage((probability_of_beating(first, np.delete(ranks, first))[1] for first in firsts), 0.5) >= 0.95


@pytest.mark.parametrize(("runs", "gap"), [(3, 1), (5, 1), (5, 3), (20, 1)])
@pytest.mark.slow
def test_the_probability_of_beating_s_interval_covers(runs, gap):
    samples = np.random.default_rng(0).normal(size=(500, 2, runs))
    intervals = (probability_of_beating(first + gap, second)[1] for first, second in samples)
    assert coverage(intervals, stats.norm.cdf(gap / 2**0.5)) > 0.93
