"""A PPO model that starts from an agent's weights."""

from collections.abc import Mapping
from typing import Any

from ...agents import weights_of
from ...agents.neural import NeuralAgent
from ...envs.core import InputError
from ..environment.vec_env import default_vec_env
from .algorithm import PPO

SLOTS = 256
# Stable-Baselines3's own small minibatches, ten epochs and short horizon would soon undo a trained policy.
GENTLE = {"learning_rate": 1e-4, "n_steps": 32, "batch_size": 2048, "n_epochs": 1, "gamma": 0.998, "gae_lambda": 0.9}


def model_from(agent: NeuralAgent, env: Any, settings: Mapping[str, Any]) -> PPO:
    if env is None:
        if agent.variant is None:
            raise InputError("This agent does not know its game's options. Give to_sb3 an environment.")
        env = default_vec_env(agent.variant, SLOTS)
    trunk = agent.network.trunk
    model = PPO("MlpPolicy", env, network=trunk.architecture.model_dump(mode="json"), **GENTLE | dict(settings))
    if trunk.game and trunk.game.encoding != (played := model.game_env.agent_batch.variant.game).encoding:
        raise InputError(f"The agent plays {trunk.game.name}, and the environment {played.name}.")
    model.policy.network.load_weights(weights_of(agent.network))  # pyright: ignore
    model.policy.set_training_mode(False)
    model.warm_started, model.training_variants = True, list(agent.training_variants)
    return model
