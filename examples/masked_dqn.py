"""A masked Double DQN that learns Connect Four from both seats of its own games.

python examples/masked_dqn.py [UPDATES]
"""

import copy
import sys

import numpy as np
import torch
from torch import nn

from clockwork_rl import envs, training
from clockwork_rl.examples.connect_four import game

SLOTS, MEMORY, BATCH_SIZE, GAMMA, EPSILON, TARGET_RATE = 128, 100_000, 256, 0.95, 0.15, 0.02


class Greedy:
    """An agent is any object with this `act`."""

    def __init__(self, q_network: nn.Module, epsilon: float = 0.0) -> None:
        self.q_network, self.epsilon = q_network, epsilon

    @torch.no_grad()
    def act(self, observations: np.ndarray, masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        values = self.q_network(torch.as_tensor(observations).float()).numpy()
        explores = rng.random((len(masks), 1)) < self.epsilon
        return np.where(masks, np.where(explores, rng.random(masks.shape), values), -np.inf).argmax(axis=1)


class ReplayBuffer:
    def __init__(self) -> None:
        self.columns, self.added = [], 0

    def add(self, transitions: envs.Transitions) -> None:
        self.columns = self.columns or [np.zeros((MEMORY, *new.shape[1:]), new.dtype) for new in transitions]
        rows = (self.added + np.arange(len(transitions.seats))) % MEMORY
        for column, new in zip(self.columns, transitions, strict=True):
            column[rows] = new
        self.added += len(rows)

    def sample(self, rng: np.random.Generator) -> envs.Transitions:
        rows = rng.integers(min(self.added, MEMORY), size=BATCH_SIZE)
        return envs.Transitions(*(torch.as_tensor(column[rows]) for column in self.columns))


def td_loss(q_network: nn.Module, target: nn.Module, seen: envs.Transitions) -> torch.Tensor:
    """The next observation is the same seat's, so nothing here knows that there are two players."""
    with torch.no_grad():
        later = seen.next_observations.float()
        best = q_network(later).masked_fill(seen.next_masks == 0, -torch.inf).argmax(1, keepdim=True)
        wanted = seen.rewards + GAMMA * target(later).gather(1, best)[:, 0] * ~(seen.terminated | seen.truncated)
    found = q_network(seen.observations.float()).gather(1, seen.actions[:, None])[:, 0]
    return nn.functional.smooth_l1_loss(found, wanted)


def main(updates: int) -> None:
    torch.manual_seed(1)
    batch, rng, memory = envs.make_batch(game, SLOTS, seed=1), np.random.default_rng(1), ReplayBuffer()
    [inputs], actions = batch.observation_space.shape, batch.action_space.n
    q_network = nn.Sequential(
        nn.Linear(inputs, 256), nn.ReLU(), nn.Linear(256, 128), nn.ReLU(), nn.Linear(128, actions)
    )
    target, optimizer = copy.deepcopy(q_network), torch.optim.Adam(q_network.parameters(), 1e-3)
    for _ in range(updates):
        memory.add(batch.collect(batch.ask(Greedy(q_network, EPSILON), rng)))
        if memory.added >= BATCH_SIZE:
            optimizer.zero_grad()
            td_loss(q_network, target, memory.sample(rng)).backward()
            optimizer.step()
            for slow, fast in zip(target.parameters(), q_network.parameters(), strict=True):
                slow.data.lerp_(fast.data, TARGET_RATE)
    print(training.evaluate(game, Greedy(q_network), against="random", games=2000))


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if sys.argv[1:] else 10_000)
