"""Agents that tell their games apart, and Stable-Baselines3's models as agents."""

import gymnasium as gym
import pytest
from sb3_contrib import RecurrentPPO
from stable_baselines3 import DQN

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import InputError


class Clock:
    """In Cabal the hours never rise within a game."""

    HOURS = envs.observation_fields("cabal")["hours"]

    def __init__(self):
        self.hours, self.games = {}, 0

    def act_with_memory(self, observations, masks, rng, game_ids, first_moves):
        assert len(set(game_ids)) == len(game_ids)
        for game, first, hours in zip(game_ids, first_moves, observations[:, self.HOURS], strict=True):
            assert hours == 1 if first else hours <= self.hours[game]
            self.hours[game], self.games = hours, self.games + first
        return (masks * (1 + rng.random(masks.shape))).argmax(1)


class Counter:
    def __init__(self):
        self.moves, self.games = {}, 0

    def act_with_memory(self, observations, masks, rng, game_ids, first_moves):
        for game, first in zip(game_ids, first_moves, strict=True):
            self.moves[game], self.games = 1 if first else self.moves[game] + 1, self.games + first
        return masks.argmax(1)


def test_an_id_follows_its_game_as_the_batch_shrinks():
    [result] = training.evaluate("cabal", clock := Clock(), games=200).results
    assert (result.error, clock.games) == (None, 200)


def test_each_seat_has_an_id_of_its_own():
    result = training.evaluate("air-pirates", "random", against=(counter := Counter()), games=30, players=3)
    assert (result.against_error, counter.games) == (None, 2 * 30 * 2)  # the baseline `scripted` plays too
    training.tournament("air-pirates", [counter := Counter(), "random"], games=30)
    assert counter.games == 30


def test_an_opponent_s_memory_starts_afresh_with_each_game_and_does_not_pile_up():
    env = gym.make("clockwork_rl/AirPirates-v0", opponents=(counter := Counter()), seat=1)
    for _ in range(5):
        env.reset(seed=0)
    assert (counter.games, len(counter.moves)) == (5, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("algorithm", "policy"), [(DQN, "MlpPolicy"), (RecurrentPPO, "MlpLstmPolicy"), (training.PPO, "MlpPolicy")]
)
def test_a_zip_plays_as_its_model_but_only_with_trust(algorithm, policy, tmp_path):
    small = {"buffer_size": 10} if algorithm is DQN else {}
    model = algorithm(policy, training.make_vec_env("cabal", 2), seed=0, **small)
    model.save(path := tmp_path / "model.zip")
    with pytest.raises(InputError, match="trust=True"):
        agents.load_agent(path, "cabal")
    live, stored = training.evaluate("cabal", [model, path], games=20, trust=True).results
    assert (stored.figures, stored.forfeits) == (live.figures, 0)
    with pytest.raises(InputError, match="not those of air-pirates"):
        agents.load_agent(path, "air-pirates", trust=True)
