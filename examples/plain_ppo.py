"""A short PPO of your own, on the Gymnasium vector environment of Air Pirates.

python examples/plain_ppo.py [UPDATES]
"""

import sys

import gymnasium as gym
import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from clockwork_rl import training

SLOTS, STEPS, MINIBATCHES = 512, 32, 16
LAMBDA, CLIP, ENTROPY = 0.9, 0.2, 0.01


class Agent(nn.Module):
    def __init__(self, features: int, actions: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, actions + 1))

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Categorical, Tensor]:
        outputs = self.layers(observations)
        return Categorical(logits=outputs[:, 1:].masked_fill(masks == 0, -1e8)), outputs[:, 0]

    @torch.no_grad()
    def act(self, observations: np.ndarray, masks: np.ndarray, _rng: np.random.Generator) -> np.ndarray:
        """This makes it an agent that Clockwork RL can evaluate."""
        return self(torch.as_tensor(observations), torch.as_tensor(masks))[0].mode.numpy()


@torch.no_grad()
def collect(agent: Agent, envs: gym.vector.VectorEnv, seen: tuple[Tensor, Tensor]) -> tuple[list[Tensor], tuple]:
    steps = []
    for _ in range(STEPS):
        policy, values = agent(*seen)
        actions = policy.sample()
        observations, rewards, terminated, truncated, infos = envs.step(actions.numpy())
        outcome = torch.as_tensor(rewards).float(), torch.as_tensor(~(terminated | truncated))
        steps.append((*seen, actions, policy.log_prob(actions), values, *outcome))
        seen = torch.as_tensor(observations), torch.as_tensor(infos["action_mask"])
    *columns, values, rewards, continues = map(torch.stack, zip(*steps, strict=True))
    advantages, advantage, next_value = torch.zeros_like(values), 0, agent(*seen)[1]
    for step in reversed(range(STEPS)):
        advantage = rewards[step] - values[step] + continues[step] * (next_value + LAMBDA * advantage)
        advantages[step], next_value = advantage, values[step]
    return [column.flatten(0, 1) for column in (*columns, advantages, advantages + values)], seen


def learn(agent: Agent, optimizer: torch.optim.Optimizer, rollout: list[Tensor]) -> None:
    for rows in torch.randperm(SLOTS * STEPS).chunk(MINIBATCHES):
        observations, masks, actions, old_log_probs, advantages, returns = (column[rows] for column in rollout)
        policy, values = agent(observations, masks)
        ratio = (policy.log_prob(actions) - old_log_probs).exp()
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        gain = torch.min(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
        optimizer.zero_grad()
        ((values - returns) ** 2 - gain - ENTROPY * policy.entropy()).mean().backward()
        optimizer.step()


def main(updates: int = 200) -> None:
    torch.manual_seed(0)
    # With same-step resets every step is a real move, so all of them can be learned from.
    envs = gym.make_vec("clockwork_rl/AirPirates-v0", SLOTS, opponents="random", autoreset_mode="same-step")
    agent = Agent(envs.single_observation_space.shape[0], envs.single_action_space.n)
    optimizer = torch.optim.Adam(agent.parameters(), lr=3e-3)
    observations, infos = envs.reset(seed=0)
    seen = torch.as_tensor(observations), torch.as_tensor(infos["action_mask"])
    for _ in range(updates):
        rollout, seen = collect(agent, envs, seen)
        learn(agent, optimizer, rollout)
    [result] = training.evaluate("air-pirates", agent, against="random", games=1000).results
    print(f"It wins {result.win_rate:.1%} against random.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
