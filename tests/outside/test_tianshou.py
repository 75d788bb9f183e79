import re

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from tianshou.algorithm.random import MARLRandomDiscreteMaskedOffPolicyAlgorithm
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv

from helpers import example


@pytest.mark.parametrize(("end_together", "expected"), [(True, [-0.5, -0.5, 1]), (False, [-0.5, 0, 0])])
def test_three_player_air_pirates_reaches_its_winner_only_if_seats_end_together(end_together, expected):
    def make():
        arguments = {"players": 3, "end_together": end_together, "strict": True}
        return PettingZooEnv(pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", **arguments))

    np.random.seed(0)
    envs = DummyVectorEnv([make] * 2)
    envs.seed(0)
    collector = Collector(MARLRandomDiscreteMaskedOffPolicyAlgorithm(make().action_space), envs)
    assert np.sort(collector.collect(n_episode=8, reset_before_collect=True).returns).tolist() == [expected] * 8


def test_a_gymnasium_id_fills_a_buffer_with_its_info():
    envs, buffer = DummyVectorEnv([lambda: gym.make("clockwork_rl/Cabal-v0")] * 2), VectorReplayBuffer(1000, 2)
    envs.seed(0)
    policy = MARLRandomDiscreteMaskedOffPolicyAlgorithm(envs.action_space[0])
    Collector(policy, envs, buffer).collect(n_episode=4, random=True, reset_before_collect=True)
    steps = buffer.sample(0)[0]  # unmasked random actions, so every game ends in a forfeit
    assert (steps.info.illegal_action.dtype, steps.info.illegal_action.tolist()) == (bool, steps.done.tolist())


def test_the_example_trains_and_every_game_has_a_winner(tmp_path):
    games, *wins = map(int, re.findall(r"\d+", example("tianshou_air_pirates", 1, tmp_path)))
    assert (len(wins), sum(wins)) == (3, games)
