"""RLlib's PPO in self-play at the Air Pirates table, with one policy for every seat. It needs the extra `rllib`.

python examples/rllib_air_pirates.py [ITERATIONS]
"""

import os
import sys
from typing import Any

import numpy as np
import pettingzoo
import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune.registry import register_env
from torch import Tensor, nn

from clockwork_rl import training


class Captain(TorchRLModule, ValueFunctionAPI):
    """RLlib's default networks do not read action masks."""

    def setup(self) -> None:
        features = self.observation_space["observation"].shape[0]
        self.layers = nn.Sequential(nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, self.action_space.n + 1))

    def _forward(self, batch: dict[str, Any], **_more: Any) -> dict[str, Tensor]:
        seen = batch[Columns.OBS]
        logits = self.layers(seen["observation"])[:, 1:]
        return {Columns.ACTION_DIST_INPUTS: logits.masked_fill(seen["action_mask"] == 0, -1e8)}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Tensor:
        return self.layers(batch[Columns.OBS]["observation"])[:, 0]

    @torch.no_grad()
    def act(self, observations: np.ndarray, masks: np.ndarray, _rng: np.random.Generator) -> np.ndarray:
        """This makes it an agent that Clockwork RL can evaluate."""
        seen = {"observation": torch.as_tensor(observations), "action_mask": torch.as_tensor(masks)}
        return self._forward({Columns.OBS: seen})[Columns.ACTION_DIST_INPUTS].argmax(-1).numpy()


def make_table(_config: Any) -> PettingZooEnv:
    import clockwork_rl.envs  # noqa: F401 (a worker is a fresh process, and importing registers the ids)

    return PettingZooEnv(pettingzoo.make("aec", "clockwork_rl/air_pirates-v0"))


def main(iterations: int = 30) -> None:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray.init("local", include_dashboard=False, _node_ip_address="127.0.0.1")
    register_env("air-pirates", make_table)
    algorithm = (
        PPOConfig()
        .environment("air-pirates")
        .env_runners(num_env_runners=0, batch_mode="complete_episodes")
        .multi_agent(policies={"captain"}, policy_mapping_fn=lambda *_seat, **_more: "captain")
        .rl_module(rl_module_spec=RLModuleSpec(module_class=Captain))
        .training(train_batch_size_per_learner=2000, minibatch_size=250, num_epochs=4, lr=2e-3, gamma=1, lambda_=0.9)
        .debugging(seed=0)
        .build_algo()
    )
    for _ in range(iterations):
        steps = algorithm.train()["num_env_steps_sampled_lifetime"]
    [result] = training.evaluate("air-pirates", algorithm.get_module("captain"), against="random", games=1000).results
    print(f"After {steps:,.0f} steps it wins {result.win_rate:.1%} against random, with {result.forfeits} forfeits.")
    algorithm.stop()
    ray.shutdown()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
