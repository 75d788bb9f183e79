import numpy as np
import pytest

from clockwork_rl.evaluation.statistics import aggregate_iqm, performance_profile, probability_of_improvement

SCORES = np.array([[0.0, 1.0], [0.2, 3.0], [0.4, 5.0], [0.6, 100.0]])


def test_the_iqm_is_the_mean_of_the_middle_half_of_all_runs():
    mean, (low, high) = aggregate_iqm(SCORES)
    assert mean == pytest.approx((0.4 + 0.6 + 1 + 3) / 4)
    assert low < mean < high


def test_tasks_that_differ_add_no_doubt():
    assert aggregate_iqm(np.tile([0.0, 1.0, 2.0, 7.0], (5, 1))) == (1.5, (1.5, 1.5))


def test_one_seed_gives_no_interval():
    assert aggregate_iqm(SCORES[:1])[1] is None
    assert probability_of_improvement(SCORES[:1], SCORES)[1] is None


def test_the_interval_covers_with_five_seeds():
    means, rng = np.linspace(0, 1, 10), np.random.default_rng(0)
    intervals = [aggregate_iqm(means + rng.normal(0, 0.1, (5, 10)))[1] for _ in range(100)]
    assert 90 <= sum(low <= 0.5 <= high for low, high in intervals) < 100


def test_an_algorithm_does_not_improve_on_itself():
    probability, (low, high) = probability_of_improvement(SCORES, SCORES)
    assert low < probability == 0.5 < high


def test_a_few_runs_that_all_win_leave_doubt():
    probability, (low, high) = probability_of_improvement(np.array([[3.0], [4.0]]), np.array([[1.0], [2.0]]))
    assert low < 0.5 < probability == high == 1


def test_the_profile_counts_runs_above_each_threshold():
    shares, low, high = performance_profile(SCORES, np.array([-1, 0, 0.5, 100]))
    assert shares.tolist() == [1, 7 / 8, 5 / 8, 0]
    assert ((low <= shares) & (shares <= high)).all()
