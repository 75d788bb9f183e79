"""Tianshou's DQN as one of three Air Pirates captains, against two random ones.

python examples/tianshou_air_pirates.py [ITERATIONS]
"""

import sys

import numpy as np
import pettingzoo
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.algorithm.random import MARLRandomDiscreteMaskedOffPolicyAlgorithm
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.utils.net.common import Net
from tianshou.utils.torch_utils import policy_within_training_step

import clockwork_rl.envs  # noqa: F401 (importing registers the ids)

NUM_ENVS = 8
GAMES_PER_ITERATION = 16
UPDATES_PER_ITERATION = 32
TEST_GAMES = 96


def make_env() -> PettingZooEnv:
    # Tianshou stops at the first seat that is done, so without `end_together` no game would reach its winner.
    return PettingZooEnv(pettingzoo.make("aec", "clockwork_rl/air_pirates-v0", players=3, end_together=True))


def make_algorithm(env: PettingZooEnv) -> MultiAgentOffPolicyAlgorithm:
    shape = env.observation_space["observation"].shape
    model = Net(state_shape=shape, action_shape=env.action_space.n, hidden_sizes=[128, 128])
    policy = DiscreteQLearningPolicy(model=model, action_space=env.action_space, eps_training=0.2)
    # Tianshou takes the next step's observation, which is often another seat's, so look far ahead for the result.
    learner = DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3), gamma=0.999, n_step_return_horizon=300)
    opponent = MARLRandomDiscreteMaskedOffPolicyAlgorithm(env.action_space)
    return MultiAgentOffPolicyAlgorithm(algorithms=[learner, opponent, opponent], env=env)


def main(iterations: int = 20) -> None:
    np.random.seed(0)  # Tianshou draws from the global generators
    torch.manual_seed(0)
    algorithm, envs = make_algorithm(make_env()), DummyVectorEnv([make_env] * NUM_ENVS)
    envs.seed(0)
    buffer = VectorReplayBuffer(50_000, NUM_ENVS)
    collector = Collector(algorithm, envs, buffer, exploration_noise=True)
    for _ in range(iterations):
        with policy_within_training_step(algorithm.policy):
            collector.reset(reset_buffer=False)
            collector.collect(n_episode=GAMES_PER_ITERATION)
            for _ in range(UPDATES_PER_ITERATION):
                algorithm.update(buffer, sample_size=512)

    returns = Collector(algorithm, envs).collect(n_episode=TEST_GAMES, reset_before_collect=True).returns
    wins = (returns == 1).sum(axis=0)  # `returns` has a row for each game, and a column for each seat
    print(f"Of {TEST_GAMES} games, DQN wins {wins[0]}, and the random captains {wins[1]} and {wins[2]}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
