import csv

import gymnasium as gym
import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.training.recipes.request import find_recipe, load_recipe
from clockwork_rl.training.runs.checkpoint import TrainingState
from clockwork_rl.training.runs.learner import Learner
from helpers import TINY

pytestmark = pytest.mark.slow

PIRATES = "clockwork_rl/AirPirates-v0"


def make_learner(**settings):
    settings = TINY | {"precision": "float32"} | {key.replace("__", "."): value for key, value in settings.items()}
    return Learner(load_recipe(find_recipe("air-pirates-league"), settings))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_learner_sees_every_result_from_every_seat(players):
    learner, seen = make_learner(options__players=players), set()
    env, agent_batch = learner.env, learner.env.agent_batch
    for _ in range(250):
        assert (agent_batch.batch.to_act == agent_batch.seats).all()
        assert (agent_batch.masks().sum(axis=1) > 1).all()  # forced moves are skipped
        seats = agent_batch.seats.copy()
        step = env.advance(agent_batch.masks().argmax(axis=1)).step
        assert (step.rewards[~step.terminated] == 0).all()
        seen |= set(zip(seats[step.terminated].tolist(), step.rewards[step.terminated].tolist(), strict=True))
    assert {(seat, -1 / (players - 1)) for seat in range(players)} <= seen


def test_self_play_learns_from_every_seat(tmp_path):
    settings = TINY | {"steps": 250_000, "ppo.slots": 256, "ppo.batch_size": 512, "options.players": 3, "workers": 1}
    settings |= {"league.opponents": [], "league.past_selves": 4, "shaping.sections": 0.1, "evaluation.checkpoints": 1}
    run = training.train("air-pirates-league", out=tmp_path / "run", settings=settings)
    training.evaluate("air-pirates", run.last, against="random", games=900, players=3, out=tmp_path)
    games = list(csv.DictReader((tmp_path / "games.csv").read_text().splitlines()))
    for seat in "012":
        assert np.mean([game["result"] == "win" for game in games if game["seat"] == seat]) > 0.5  # from one in three


def test_opponents_that_beat_the_learner_are_met_more_often():
    learner = make_learner(league__opponents=["random", "scripted"], league__past_selves=0, steps=10**6, ppo__slots=128)
    for _ in range(8):
        learner.update()
    random, scripted, latest = learner.league.shares()
    assert scripted > 2 * random > 0
    assert latest == learner.recipe.league.latest_share


def test_resume_restores_the_pool(tmp_path):
    def stop(progress):
        if progress.steps > 7000:
            raise KeyboardInterrupt

    settings = TINY | {"steps": 12_288, "league.past_selves": 5}
    unbroken = training.train("air-pirates-league", out=tmp_path / "unbroken", settings=settings)
    with pytest.raises(KeyboardInterrupt):
        training.train("air-pirates-league", out=tmp_path / "broken", settings=settings, on_progress=stop)
    resumed = training.train("air-pirates-league", out=tmp_path / "broken", resume=True)
    assert resumed.last.read_bytes() == unbroken.last.read_bytes()
    learner = Learner(load_recipe(resumed.recipe_file))
    TrainingState.initial(learner).load(resumed.checkpoint)
    assert len(learner.league.opponents) == len(learner.recipe.league.opponents) + 1 + 5


def test_one_seat_ids_draw_the_seat_and_take_opponents_in_any_form():
    asked = set()

    def watcher(view, legal):
        asked.add(view["seat"])
        return legal[0]

    env = gym.make(PIRATES, players=3, seat=2, opponents=[watcher, "Thrifty"])
    env.reset(seed=0)
    assert (env.unwrapped.view()["seat"], env.unwrapped.view()["throws"], asked) == (2, [1, 1, 0], {0})
    many = gym.make_vec(PIRATES, 60, players=3, opponents="hoarder")
    many.reset(seed=0)
    assert {many.view(slot)["seat"] for slot in range(60)} == {0, 1, 2}


def test_in_bfloat16_the_latest_self_plays_with_the_weights_of_the_last_update():
    learner = Learner(load_recipe(find_recipe("air-pirates-league"), TINY | {"precision": "bfloat16"}))
    for _ in range(2):
        learner.update()
    learner._collect()
    latest, observations = learner.league.opponents[learner.league.latest], learner.env.observe()
    present = learner.network(learner.network.inputs(observations)).logits.detach().numpy()
    assert latest._logits(observations) == pytest.approx(present, abs=1e-5)
