"""The league in a user's hands, learning from every seat, and the magnet."""

import pickle

import numpy as np
import pytest
import torch

from clockwork_rl import agents, training
from clockwork_rl.envs import InputError
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.learner import Learner
from helpers import KUHN_POKER, MAGNETIC, TINY

pytestmark = pytest.mark.slow


def play(env, steps):
    env.reset()
    for _ in range(steps):
        env.step(np.ones(env.num_envs, int))


def test_a_snapshot_is_frozen_and_the_oldest_gives_way():
    moves = ["pass"]
    league = training.League(past_selves=2, on_call=2, latest_share=0)
    env = training.make_vec_env(KUHN_POKER, 64, opponents=league, seed=0)
    league.add(lambda view, legal: moves[0])
    moves[0] = "bet"
    play(env, 10)
    assert league.take_scores()["past-selves"] == 1  # it still folds to every bet
    for _ in range(2):
        league.add(lambda view, legal: moves[0])
    play(env, 1)
    league.take_scores()
    play(env, 20)
    assert league.take_scores()["past-selves"] == pytest.approx(0.5, abs=0.05)


def test_an_environment_pickles_with_its_league():
    league = training.League(["thrifty"])
    env = training.make_vec_env("air-pirates", 8, opponents=league, seed=0, seat=1)
    league.add("gunner")
    env.reset()
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(100):
        actions = env.action_masks().argmax(axis=1)
        assert np.array_equal(env.step(actions)[0], twin.step(actions)[0])
    assert twin.agent_batch.league.opponents is twin.agent_batch.opponents


def test_a_league_refuses_what_cannot_work():
    league = training.League()
    with pytest.raises(InputError, match="First pass it to make_vec_env"):
        league.add("random")
    with pytest.raises(InputError, match="solo game"):
        training.make_vec_env("cabal", 1, opponents=league)
    training.make_vec_env("air-pirates", 1, opponents=league)
    with pytest.raises(InputError, match="another number of players"):
        training.make_vec_env("air-pirates", 1, opponents=league, players=3)
    with pytest.raises(InputError, match="latest_share"):
        training.League(latest_share=2)


def test_each_seat_s_return_is_its_own_hand_s():
    learner = Learner(RunRequest.of("kuhn-poker", TINY | {"ppo.slots": 512, "precision": "float32"}).load())
    learner.begin()
    learner._collect()
    rollout = learner.model.rollout_buffer  # before an update, the inputs are the observations, scaled
    has_king, has_jack = (rollout.inputs[:-3, :, card].numpy() > 0 for card in (2, 0))
    moves_made, returns, bets = (
        (rollout.inputs[:-3, :, 3:] > 0).sum(2).numpy(),
        rollout.returns[:-3],
        rollout.actions[:-3, :, 0] == 1,
    )
    assert set(moves_made.ravel()) == {0, 1, 2}
    assert set(returns[has_king & bets].round(4).tolist()) == {1, 2}
    assert set(returns[has_jack & ~bets & (moves_made > 0)].round(4).tolist()) == {-1}
    last_bets = (rollout.inputs[-1, :, 2].numpy() > 0) & (rollout.actions[-1, :, 0] == 1)
    assert set(rollout.returns[-1][last_bets].round(4).tolist()) == {1, 2}  # though the answer came after the rollout


def test_shaping_follows_each_seat():
    settings = TINY | MAGNETIC | {"league.latest_share": 1, "options.players": 3, "shaping.sections": 0.125}
    learner = Learner(RunRequest.of("air-pirates-league", settings).load())
    learner.update()
    assert set(learner.model.rollout_buffer.rewards.ravel().tolist()) == {0, 0.125}


def test_resume_restores_the_magnet(tmp_path):
    """test_several_workers.py does it with two workers."""

    def stop(progress):
        if progress.steps > 2500:
            raise KeyboardInterrupt

    settings = TINY | MAGNETIC
    unbroken = training.train("air-pirates-league", out=tmp_path / "unbroken", settings=settings)
    with pytest.raises(KeyboardInterrupt):
        training.train("air-pirates-league", out=tmp_path / "broken", settings=settings, on_progress=stop)
    resumed = training.train("air-pirates-league", out=tmp_path / "broken", resume=True)
    assert resumed.last.read_bytes() == unbroken.last.read_bytes()


def test_a_strong_magnet_holds_the_policy_near():
    def drift(**magnet):
        env = training.make_vec_env(KUHN_POKER, 256, seed=0)
        model = training.PPO(
            "MlpPolicy", env, n_steps=4, batch_size=256, n_epochs=1, learning_rate=3e-3, seed=0, **magnet
        )
        agent, observations = agents.load_agent(model.learn(20_000), KUHN_POKER), env.reset()
        return torch.tensor(agent.policy(observations, env.action_masks())[0] - 0.5).abs().mean()

    assert drift(magnet_coef=10, magnet_rate=0) < 0.05 < 0.2 < drift()
