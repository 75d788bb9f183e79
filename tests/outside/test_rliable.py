"""The benchmark's statistics against those of rliable, by the authors of Agarwal et al. (2021)."""

import numpy as np
import pytest
from rliable import library, metrics

from clockwork_rl.evaluation.statistics import aggregate_iqm, performance_profile, probability_of_improvement


def scores(seeds, seed, shift=0.0):
    """Rounded, so that there are ties."""
    return (np.linspace(0, 1, 10) + shift + np.random.default_rng(seed).normal(0, 0.3, (seeds, 10))).round(1)


@pytest.fixture(autouse=True)
def _seeded():
    np.random.seed(0)  # rliable draws from the global generator


def theirs(statistic, data):
    points, intervals = library.get_interval_estimates({"": data}, lambda *one: np.array([statistic(*one)]), reps=8000)
    return points[""][0], intervals[""][:, 0]


@pytest.mark.parametrize(("seeds", "widest"), [(3, 1.6), (5, 1.3), (40, 1.08)])
def test_the_iqm_is_the_same_and_its_interval_is_wider_only_with_few_seeds(seeds, widest):
    mean, (low, high) = aggregate_iqm(scores(seeds, 1))
    expected, interval = theirs(metrics.aggregate_iqm, scores(seeds, 1))
    assert mean == pytest.approx(expected)
    assert (0.95 if seeds > 5 else 1.05) < (high - low) / np.ptp(interval) < widest
    assert (low + high) / 2 == pytest.approx(interval.mean(), abs=0.1 * np.ptp(interval))


def test_the_probability_of_improvement_is_the_same():
    for sizes in (3, 5), (5, 5), (5, 3):
        first, second = scores(sizes[0], 1, 0.1), scores(sizes[1], 2)
        expected = metrics.probability_of_improvement(first, second)
        assert probability_of_improvement(first, second)[0] == pytest.approx(expected)


def test_its_interval_is_the_same_with_many_seeds():
    first, second = scores(20, 1, 0.1), scores(20, 2)
    _, interval = theirs(lambda x, y: ((1 + np.sign(x[:, None] - y)) / 2).mean(), (first, second))
    assert probability_of_improvement(first, second)[1] == pytest.approx(interval, abs=0.01)


def test_the_performance_profile_is_the_same():
    thresholds = np.linspace(-0.5, 1.5, 9)
    expected, bands = library.create_performance_profile({"": scores(5, 1)}, thresholds, reps=2000)
    shares, *band = performance_profile(scores(5, 1), thresholds)
    assert shares == pytest.approx(expected[""])
    assert np.array(band) == pytest.approx(bands[""], abs=0.021)
