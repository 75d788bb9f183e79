"""The reference settings of PPO. Each serves every task, and is frozen with the benchmark's version."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.utils import LinearSchedule

from ....envs.core import size_of
from ...environment.vec_env import GameVecEnv
from ...ppo.algorithm import PPO
from ...runs.own_algorithm import own_parameters

N_ENVS = 256
HIDDEN = [128, 128]
MEMORY = 64
SHARED: dict[str, Any] = {"n_steps": 16, "batch_size": 1024, "gamma": 0.995, "gae_lambda": 0.75, "ent_coef": 0.01}
OURS: dict[str, Any] = {"n_epochs": 1, "optimizer": "muon", "barrier_coef": 0.003, "vf_coef": 2.0, "shuffle": False}
LEARNING_RATE = 6e-3
STOCK: dict[str, Any] = {"n_epochs": 2}
STOCK_LEARNING_RATE = 2e-3


def inputs_of(env: GameVecEnv) -> int:
    """How many of the observation's values a reference network reads: those before `details`, in a big game."""
    game = env.agent_batch.variant.game
    return size_of(game.overview or game.observation)


def ppo(env: GameVecEnv, steps: int, seed: int, kind: type[PPO] = PPO, memory: int = 0) -> PPO:
    """A subclass keeps the default of any keyword that its own `__init__` names."""
    up_to = "details" if env.agent_batch.variant.game.overview else None
    network, rate = {"shared": HIDDEN, "memory": memory, "up_to": up_to}, LinearSchedule(LEARNING_RATE, 0, 1)
    settings = {"network": network, "learning_rate": rate, "device": "cpu", **SHARED, **OURS}
    own = [one.name for one in own_parameters(kind) if one.default is not one.empty]
    return kind("MlpPolicy", env, seed=seed, **{key: settings[key] for key in settings.keys() - own}).learn(steps)


def ppo_memory(env: GameVecEnv, steps: int, seed: int) -> PPO:
    return ppo(env, steps, seed, memory=MEMORY)


class ScaledInputs(BaseFeaturesExtractor):
    """Keeps the first `features_dim` values, and divides whole numbers by their bounds. Floats come scaled."""

    def __init__(self, observation_space: Any, features_dim: int) -> None:
        super().__init__(observation_space, features_dim)
        bounds = np.abs(np.array([observation_space.low, observation_space.high], np.float32))[:, :features_dim]
        is_whole = observation_space.dtype.kind == "i"
        self.scale = torch.as_tensor(1 / bounds.max(axis=0).clip(min=1)) if is_whole else 1.0

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return observations[:, : self.features_dim] * self.scale


def maskable_ppo(env: GameVecEnv, steps: int, seed: int) -> MaskablePPO:
    inputs = {"features_extractor_class": ScaledInputs, "features_extractor_kwargs": {"features_dim": inputs_of(env)}}
    layers = {"net_arch": HIDDEN, **inputs}
    rate = LinearSchedule(STOCK_LEARNING_RATE, 0, 1)
    model = MaskablePPO("MlpPolicy", env, rate, policy_kwargs=layers, seed=seed, device="cpu", **SHARED, **STOCK)
    return model.learn(steps)
