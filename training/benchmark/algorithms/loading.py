"""Turning an algorithm's name into a function that trains it."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from stable_baselines3.common.base_class import BaseAlgorithm

from ....envs.core import InputError
from ....envs.core.runtime import MAX_SLOTS
from ....envs.support import load_reference, whole_number
from ...ppo.algorithm import PPO
from .dqn import dqn
from .ppo import N_ENVS, maskable_ppo, ppo, ppo_memory

BUILT_IN = {"ppo": ppo, "ppo-memory": ppo_memory, "maskable-ppo": maskable_ppo, "dqn": dqn}
USERS_N_ENVS = 16  # Stable-Baselines3's defaults suit few games: its PPO takes 2,048 steps in each before it learns


class Trainer(NamedTuple):
    train: Callable[[Any, int, int], Any]  # (env, steps, seed)
    n_envs: int


def load_trainer(name: str) -> Trainer:
    """`name` is a key of `BUILT_IN`, or `file.py:name`."""
    if name in BUILT_IN:
        return Trainer(BUILT_IN[name], N_ENVS)
    found, shown = cast(Any, load_reference(name)), Path(name).name
    if isinstance(found, type) and issubclass(found, PPO):
        train, usual = partial(ppo, kind=found), N_ENVS
    elif isinstance(found, type) and issubclass(found, BaseAlgorithm):
        train, usual = partial(_train_with_its_defaults, found), USERS_N_ENVS
    elif not isinstance(found, type) and _takes_three_arguments(found):
        train, usual = found, USERS_N_ENVS
    else:
        raise InputError(
            f"{shown} is no algorithm. Give a subclass of training.PPO or of any Stable-Baselines3 algorithm, or a "
            "function (env, steps, seed) that returns an agent."
        )
    return Trainer(train, whole_number(f"The n_envs of {shown}", getattr(found, "n_envs", usual), 1, MAX_SLOTS))


def _train_with_its_defaults(kind: Any, env: Any, steps: int, seed: int) -> BaseAlgorithm:
    policy = next((name for name in kind.policy_aliases if name.startswith("Mlp")), "MlpPolicy")
    return kind(policy, env, seed=seed, device="cpu").learn(steps)


def _takes_three_arguments(function: Any) -> bool:
    try:
        inspect.signature(function).bind(1, 2, 3)
    except (TypeError, ValueError):
        return False
    return True
