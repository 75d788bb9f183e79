"""Checking the arguments that `PPO` has beyond MaskablePPO's."""

from collections.abc import Mapping
from typing import Annotated, Any

from ...agents import Architecture
from ...agents.sb3 import NetworkPolicy
from ...envs.core import InputError
from ...envs.support import Schema, absolute_reference, one_of
from ..environment.settings import Share
from ..environment.vec_env import GameVecEnv
from .settings import KeptShare, Optimizer, Weight


class FurtherArguments(Schema):
    optimizer: Optimizer
    precision: Annotated[str, one_of("precision", ("float32", "bfloat16"))]
    shuffle: bool
    barrier_coef: Weight
    magnet_coef: Weight
    magnet_rate: Share
    kept_share: KeptShare
    prediction_coef: Weight
    forecast_coef: Weight
    teacher_coef: Weight


def games_in(env: Any) -> GameVecEnv | None:
    """Return our VecEnv from inside any wrappers."""
    return inner if isinstance(inner := getattr(env, "unwrapped", None), GameVecEnv) else None


def check_env(env: Any) -> GameVecEnv:
    if (games := games_in(env)) is None:
        raise InputError(f"`network` and `teacher` need an environment from training.make_vec_env, not {env!r:.60}.")
    return games


def check_muon(policy_kwargs: Mapping[str, Any]) -> None:
    if given := sorted(policy_kwargs.keys() & {"optimizer_class", "optimizer_kwargs"}):
        raise InputError(f'optimizer="muon" replaces the optimizer that {given[0]} describes. Leave out one of them.')


def network_policy(
    policy: Any, env: Any, network: Mapping[str, Any], policy_kwargs: Mapping[str, Any] | None
) -> tuple[type[NetworkPolicy], dict[str, Any]]:
    """Return the policy class and the `policy_kwargs` for a recipe's `network` table."""
    optimizer = dict(policy_kwargs or {})
    if policy != "MlpPolicy" or optimizer.keys() - {"optimizer_class", "optimizer_kwargs"}:
        raise InputError('`network` describes all the layers. Give "MlpPolicy", and no layers in policy_kwargs.')
    game, architecture = check_env(env).agent_batch.variant.game, Architecture.parse(network, "network")
    if env.observation_space.shape != game.observation_space().shape:
        raise InputError("`network` reads the game's own observations, and a wrapper has changed their shape.")
    architecture.check_fit(game)
    table = architecture.model_dump(mode="json")
    table["custom"] = architecture.custom and absolute_reference(architecture.custom)
    return NetworkPolicy, {"game": game, "network": table, **optimizer}
