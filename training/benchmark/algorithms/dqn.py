"""The reference DQN: Double DQN (van Hasselt et al., 2016) with a dueling head, which chooses among legal actions."""

import copy
from collections.abc import Iterator

import numpy as np
import torch
from torch import nn

from ...environment.vec_env import GameVecEnv
from .ppo import HIDDEN, ScaledInputs, inputs_of

MEMORY, BATCH_SIZE, N_STEPS = 2**17, 512, 3  # the last is the length of a return
GAMMA, LEARNING_RATE, TARGET_RATE = 0.99, 1e-3, 0.02
FINAL_EPSILON, EXPLORATION_FRACTION = 0.03, 0.3


class QNetwork(nn.Module):
    def __init__(self, env: GameVecEnv) -> None:
        super().__init__()
        (first, second), inputs, actions = HIDDEN, inputs_of(env), len(env.action_names)
        self.layers = nn.Sequential(
            ScaledInputs(env.observation_space, inputs),
            nn.Linear(inputs, first), nn.LayerNorm(first), nn.ReLU(),
            nn.Linear(first, second), nn.LayerNorm(second), nn.ReLU(), nn.Linear(second, 1 + actions),
        )  # fmt: skip

    def forward(self, observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        """Return each action's value, and -inf for an illegal one."""
        outputs = self.layers(observations)
        value, advantages = outputs[:, :1], outputs[:, 1:] * masks
        mean = advantages.sum(1, keepdim=True) / masks.sum(1, keepdim=True)
        return (value + advantages - mean).masked_fill(~masks, -torch.inf)

    @torch.no_grad()
    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self(torch.as_tensor(observations), torch.as_tensor(masks != 0)).argmax(1).numpy()


class ReplayBuffer:
    """A row for each of the latest steps of the VecEnv, so that what followed a step is in the next rows."""

    def __init__(self, n_envs: int) -> None:
        self.columns: list[torch.Tensor] = []
        self.n_envs, self.rows, self.added = n_envs, max(MEMORY // n_envs, 2 * N_STEPS), 0

    def add(self, *arrays: np.ndarray) -> None:
        values = [torch.as_tensor(array) for array in arrays]
        self.columns = self.columns or [value.new_empty((self.rows, *value.shape)) for value in values]
        for column, value in zip(self.columns, values, strict=True):
            column[self.added % self.rows] = value
        self.added += 1

    def sample(self) -> tuple[torch.Tensor, ...]:
        observations, masks, actions, rewards, dones = self.columns
        first = torch.randint(max(self.added - self.rows, 0), self.added - N_STEPS, (BATCH_SIZE,))
        slots = torch.randint(self.n_envs, (BATCH_SIZE,))
        returns, discounts = torch.zeros(BATCH_SIZE), torch.ones(BATCH_SIZE)
        now, *between, later = (((first + step) % self.rows, slots) for step in range(N_STEPS + 1))
        for at in (now, *between):
            returns, discounts = returns + discounts * rewards[at], discounts * GAMMA * ~dones[at]
        return observations[now], masks[now], actions[now], returns, discounts, observations[later], masks[later]


def td_loss(network: QNetwork, target: QNetwork, sample: tuple[torch.Tensor, ...]) -> torch.Tensor:
    observations, masks, actions, returns, discounts, *later = sample
    with torch.no_grad():
        wanted = returns + discounts * target(*later).gather(1, network(*later).argmax(1, keepdim=True))[:, 0]
    return nn.functional.smooth_l1_loss(network(observations, masks).gather(1, actions[:, None])[:, 0], wanted)


def dqn(env: GameVecEnv, steps: int, seed: int) -> Iterator[QNetwork]:
    """Yield the network, and then train it, with one gradient step for each step of the VecEnv."""
    rng, replay = np.random.default_rng(seed), ReplayBuffer(env.num_envs)
    network = QNetwork(env)
    target, optimizer = copy.deepcopy(network), torch.optim.Adam(network.parameters(), LEARNING_RATE, fused=True)
    yield network
    observations, rounds, inputs = env.reset(), steps // env.num_envs, inputs_of(env)
    for progress in np.arange(rounds) / rounds:
        masks, epsilon = env.action_masks() != 0, max(1 - progress / EXPLORATION_FRACTION, FINAL_EPSILON)
        at_random = (rng.random(masks.shape, np.float32) + masks).argmax(1)
        actions = np.where(rng.random(len(masks)) < epsilon, at_random, network.act(observations, masks, rng))
        following, rewards, dones, _ = env.step(actions)
        replay.add(observations[:, :inputs], masks, actions, rewards, dones)
        observations = np.asarray(following)
        if replay.added > N_STEPS:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - progress)
            optimizer.zero_grad()
            td_loss(network, target, replay.sample()).backward()
            optimizer.step()
            for slow, fast in zip(target.parameters(), network.parameters(), strict=True):
                slow.data.lerp_(fast.data, TARGET_RATE)
