"""A recipe's `[[schedule]]`, and learning from part of each rollout."""

import json

import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.envs import InputError
from clockwork_rl.training.recipes.machine import fit_to_machine, overlaps
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.learner import Learner

RECIPE = """
game = "air-pirates"
steps = 2048
workers = 1
network.shared = [8]
ppo = { slots = 32, n_steps = 8, batch_size = 64, learning_rate = 0.01, gamma = 0.5, ent_coef = 0.1 }
league = { opponents = ["scripted"], latest_share = 1, past_selves = 0 }

[[schedule]]
at = 0.25
learning_rate_share = 0.6
Gamma = 1

[[schedule]]
at = 0.5
exploration_share = 0
latest_share = 0.5
"""


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "recipe.toml").write_text(RECIPE)
    return lambda settings: fit_to_machine(RunRequest.of(tmp_path / "recipe.toml", settings).load())


def course(recipe):
    learner, rows = Learner(recipe), []
    for _ in range(recipe.updates):
        rate, model = learner.update()["learning_rate"], learner.model
        rows.append([rate, model.rollout_buffer.gamma, model.ent_coef, learner.league.shares()[1]])
    return np.transpose(rows)


def test_settings_go_through_their_points_and_then_hold_or_go_to_their_final_shares(recipe):
    rates, gammas, entropies, latest_shares = course(recipe({}))
    assert rates == pytest.approx([0.01, 0.008, 0.006, 0.005, 0.004, 0.003, 0.002, 0.001])
    assert gammas == pytest.approx([0.5, 0.75, 1, 1, 1, 1, 1, 1])
    assert entropies == pytest.approx([0.1, 0.075, 0.05, 0.025, 0, 0.025, 0.05, 0.075])
    assert latest_shares == pytest.approx([1, 0.875, 0.75, 0.625, 0.5, 0.5, 0.5, 0.5])


def test_a_run_shorter_than_min_fade_steps_fades_slowly_but_its_learning_rate_still_runs_out(recipe):
    rates, gammas, *_ = course(recipe({"min_fade_steps": 4096}))
    assert gammas == pytest.approx([0.5, 0.625, 0.75, 0.875, 1, 1, 1, 1])
    assert rates == pytest.approx([0.01, 0.008, 0.006, 0.005, 0.004, 0.003, 0.002, 0.001])


@pytest.mark.parametrize(
    ("settings", "shaped_steps"),
    [({"steps": 3e6}, 7e6), ({}, 7e6), ({"steps": 100e6}, 25e6), ({"steps": 3e6, "fade_steps": 4e6}, 1e6)],
)
def test_a_shortened_cabal_run_keeps_its_shaping(settings, shaped_steps):
    cabal = RunRequest.of("cabal", settings).load()
    [end] = [point.at for point in cabal.schedule if point.shaping_share == 0]
    assert end * cabal.fade_length == shaped_steps


def test_fine_tuning_fades_over_its_own_length():
    cabal = RunRequest.of("cabal", {"steps": 1e5}).load()
    assert cabal.for_fine_tuning("pretrained", cabal.network).fade_length == 1e5


def test_a_point_at_0_makes_a_warm_up(recipe):
    points = [{"at": 0, "learning_rate_share": 0}, {"at": 0.25, "learning_rate_share": 1}]
    rates, *_ = course(recipe({"schedule": points, "ppo.final_learning_rate_share": 1}))
    assert rates == pytest.approx([0, 0.005, *[0.01] * 6])


def test_an_opponent_that_the_schedule_brings_in_is_not_held_out(recipe, tmp_path):
    settings = {"evaluation": {"against": "scripted", "checkpoints": 1, "selection_games": 4, "games": 4}}
    with pytest.warns(UserWarning, match="learn little"):
        run = training.train(tmp_path / "recipe.toml", out=tmp_path / "run", settings=settings)
    assert json.loads(run.facts_file.read_text())["training"]["trained_against"]


def test_an_override_holds_for_the_whole_run(recipe):
    rates, gammas, _, latest_shares = course(recipe({"ppo.gamma": 0.9, "league.latest_share": 0}))
    assert rates[2] == pytest.approx(0.006)
    assert set(gammas) == {0.9}
    assert set(latest_shares) == {0}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"schedule": [{"at": 0.5}, {"at": 0.5}]}, "rising order"),
        ({"schedule": [{"at": 0.5, "gama": 1}]}, "Did you mean 'gamma'"),
        ({"schedule": [{"at": 5e6}]}, "at"),
        ({"schedule": [{"at": 0, "latest_share": 0}]}, "starts at league.latest_share"),
        ({"ppo.kept_share": 0.5, "network.memory": 4}, "kept_share"),
    ],
)
def test_mistakes_are_refused(recipe, settings, message):
    with pytest.raises(InputError, match=message):
        recipe(settings)


def test_only_the_largest_advantages_are_learned_from():
    seen = []

    class Watched(training.PPO):
        def loss(self, batch, heads):
            seen.append(batch.advantages.numpy())
            return super().loss(batch, heads)

    env = training.make_vec_env("cabal", 32, seed=0)
    model = Watched("MlpPolicy", env, n_steps=8, batch_size=32, n_epochs=1, kept_share=0.25, seed=0).learn(256)
    assert [len(advantages) for advantages in seen] == [32, 32]
    assert np.array_equal(np.sort(np.abs(seen).ravel()), np.sort(np.abs(model.rollout_buffer.advantages).ravel())[-64:])


def test_workers_do_not_pair_up_to_learn_from_part_of_a_rollout(recipe):
    assert overlaps(recipe({}), 2)
    assert not overlaps(recipe({"ppo.kept_share": 0.5}), 2)
