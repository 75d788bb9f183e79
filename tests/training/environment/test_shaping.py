"""What shaping pays, and the statistics of training games, which it never enters."""

import csv

import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.envs import InputError, find_variant
from clockwork_rl.envs.core import features_of
from clockwork_rl.envs.core.runtime import SingleAgentBatch
from clockwork_rl.training.environment import Shaping
from clockwork_rl.training.environment.vec_env import GameVecEnv
from clockwork_rl.training.recipes.recipe import Recipe
from helpers import TINY

ROLL_TO_KNOWLEDGE, WAIT = 21, 4
CABAL = find_variant("cabal", {"hours": 3})


def recipe_with(shaping):
    return Recipe.parse({"game": "cabal", "shaping": shaping}, "Recipe")


def shaped(table, progress=0.0, share=1.0):
    shaping = Shaping(CABAL.game, recipe_with(table).shaping)
    shaping.fade(progress, share)
    env = GameVecEnv(SingleAgentBatch(CABAL, 1), bonuses=[shaping])
    env.seed(0)
    env.reset()
    return env


def wait_out_a_game(env):
    """The hours after each step are 3, 2, 1 and 0, and the last step loses."""
    return [env.advance(np.array([action])).step.rewards.item() for action in (ROLL_TO_KNOWLEDGE, WAIT, WAIT, WAIT)]


@pytest.mark.parametrize(
    ("shaping", "bonuses"),
    [
        ({}, [0, 0, 0, 0]),
        ({"hours_left": 0.5}, [0, -0.5, -0.5, -0.5]),
        ({"hours": 30}, [0, -0.5, -0.5, -0.5]),  # the observation has them in sixties
        ({"Hours-Left": {"level": 2}}, [6, 4, 2, 0]),
        ({"mine": {"field": "hours", "level": 60}}, [3, 2, 1, 0]),
        ({"hours_left": {"level": 1, "at_most": 2, "baseline": 2}}, [0, 0, -1, -2]),
        ({"hours_left": {"level": 1, "rise": 10}}, [3, -8, -9, -10]),
        ({"phase": {"level": 1}}, [1, 1, 1, 0]),  # a list counts as its sum, and no phase shows once over
        ({"setup": {"field": "phase[0]", "rise": 1}, "lost_on_time": 3}, [-1, 0, 0, 3]),
    ],
)
def test_a_term_pays_for_the_rise_or_the_level_and_a_new_game_starts_afresh(shaping, bonuses):
    env = shaped(shaping)
    for _ in range(2):
        assert wait_out_a_game(env) == pytest.approx(np.add(bonuses, [0, 0, 0, -1]), abs=1e-5)


@pytest.mark.parametrize(("progress", "paid"), [(0, 3 + 30), (0.25, 1.5 + 15), (0.9, 0 + 15)])
def test_a_term_fades_by_its_own_until_or_else_by_the_run_s_share(progress, paid):
    table = {"a": {"field": "hours_left", "level": 1, "until": 0.5}, "hours_left": {"level": 10}}
    env = shaped(table, progress, share=0.5 if progress else 1)
    assert wait_out_a_game(env)[0] == pytest.approx(paid)


def test_the_statistics_leave_shaping_out():
    env = shaped({"hours_left": {"level": 2}})
    wait_out_a_game(env), wait_out_a_game(env)
    means = env.episodes.take_means()
    expected = {"games": 2, "episode_return": -1, "episode_length": 4, "figures/lost_on_time": 1}
    assert {name: means[name] for name in expected} == expected
    assert np.isnan(env.episodes.take_means()["episode_return"])


@pytest.mark.parametrize(
    ("shaping", "message"),
    [
        ({"far": {"field": "hall.step", "level": 1}}, "Did you mean 'hall.steps'"),
        ({"far": {"field": "owned[9]", "level": 1}}, r"owned has the shape \(9,\)"),
        ({"hours": {"levle": 1}}, "Did you mean 'level'"),
        ({"hours": {"level": 1, "until": 0}}, "until: Input should be greater than 0"),
        ({"hours": "much"}, "valid number"),
        ({"hours": True}, "must be a number"),
    ],
)
def test_a_wrong_term_is_refused(shaping, message):
    with pytest.raises(InputError, match=message):
        recipe_with(shaping)


def test_a_plain_number_is_stored_as_one():
    stored = recipe_with({"parts_found": 0.3, "hours": {"level": 1}}).model_dump(mode="json", exclude_defaults=True)
    assert stored["shaping"] == {"parts_found": 0.3, "hours": {"level": 1}}


@pytest.mark.slow
def test_the_metrics_have_returns_lengths_figures_and_results_by_opponent(tmp_path):
    league = {"league": {"opponents": ["random", "thrifty"], "past_selves": 1}, "ppo.n_steps": 64, "steps": 16384}
    run = training.train("air-pirates-league", out=tmp_path, settings=TINY | league)
    rows = list(csv.DictReader(run.metrics.read_text().splitlines()))

    def mean(name):
        return np.mean([float(row[name]) for row in rows if row[name]])

    assert mean("against/random") > 0.3 > mean("against/thrifty")
    assert mean("episode_return") == pytest.approx(2 * mean("training_win_rate") - 1, abs=0.05)
    assert 10 < mean("episode_length") < 200
    assert 0 <= mean("clip_fraction") < 0.5
    assert mean("explained_variance") < 1
    figures = {f"figures/{name}" for name in features_of(find_variant("air-pirates").game.figures)}
    assert figures | {"against/latest-self", "against/past-selves"} <= rows[0].keys()
