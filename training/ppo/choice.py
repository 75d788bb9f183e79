"""Whose loops run: our fast ones, or those that `PPO` inherits from MaskablePPO.

The fast loops step the games as arrays, call the policy's layers directly and fill the buffer in place. So they run
only where that skips nothing of the user's.
"""

import inspect
from typing import Any

from gymnasium import spaces
from sb3_contrib.common.maskable import callbacks as maskable_callbacks
from sb3_contrib.common.maskable.distributions import MaskableCategoricalDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common import callbacks

from ...agents.sb3 import NetworkPolicy
from ...envs.core import InputError
from ..environment.mixed import MixedVecEnv
from ..environment.vec_env import GameVecEnv
from .base import BasePPO
from .rollout.buffer import LinkedBuffer, RolloutBuffer, was_played_fast
from .settings import check_kept_share

STOCK_POLICIES = (MaskableActorCriticPolicy, NetworkPolicy)
LOOP_METHODS = ("collect_rollouts", "train", "compute_advantages", "_setup_model", "_update_info_buffer")
# As they were on import, in each class and its bases. torch's are left out, since torch patches some of them itself.
METHODS = {
    kind: [
        (base, name, method)
        for base in kind.__mro__
        for name, method in inspect.getmembers(base, inspect.isfunction)
        if not method.__module__.startswith("torch")
    ]
    for kind in (*STOCK_POLICIES, MaskableCategoricalDistribution, RolloutBuffer, GameVecEnv, MixedVecEnv)
}


def uses_fast_loops(model: BasePPO, env: Any, callback: Any, buffer: Any, steps: int) -> bool:
    """Decide for one rollout, and the update that follows it."""
    only_fast = _first(_needs_fast_rollout(model))
    if obstacle := skipped_by_fast_loops(model, env, buffer, steps):
        if only_fast:
            raise InputError(f"{only_fast} needs PPO's own loops, which would skip {obstacle}. Leave out one of them.")
        return False
    if only_fast or model.in_run:
        return True
    # The fast loops would serve these too, but code that was written for MaskablePPO should get its very numbers.
    is_assigned = model.policy is not model.built_policy
    return not (is_assigned or model.overrides("collect_rollouts", "train") or _has_users_code(callback))


def skipped_by_fast_loops(model: BasePPO, env: Any, buffer: Any, steps: int) -> str | None:
    policy = model.policy
    if env is not model.env or not _is_plain(env, GameVecEnv, MixedVecEnv):
        return "what the environment adds to that of make_vec_env"
    if not _is_plain(policy, *STOCK_POLICIES) or not _is_plain(policy.action_dist, MaskableCategoricalDistribution):
        return "the policy's own methods"
    if policy._forward_hooks or policy._forward_pre_hooks:
        return "the policy's hooks"
    if not _is_plain(buffer, RolloutBuffer) or not steps == buffer.buffer_size == model.n_steps:
        return "your rollout buffer"
    return "your _update_info_buffer" if model.overrides("_update_info_buffer") else None


def is_lean(model: BasePPO) -> bool:
    """Whether no code of the user's can reach the buffer, which then keeps no observations and is never reset."""
    return model.in_run and not model.run_has_callback and not model.overrides(*LOOP_METHODS)


def uses_own_update(model: BasePPO) -> bool:
    """Whether the update must be ours: after a fast rollout, or for something that MaskablePPO's would drop."""
    buffer = model.rollout_buffer
    if was_played_fast(buffer):
        return True
    played = _needs_fast_rollout(model)
    recorded = {
        "A teacher": model.is_taught,
        "network.per_item.predict": model.predicted_at.size,
        "network.forecast": model.forecast_at.size,
    }
    computed = {
        "An overridden loss": model.overrides("loss"),
        "barrier_coef": model.barrier_coef,
        "magnet_coef": model.magnet_coef,
        "precision": model.precision != "float32",
    }
    is_recorded = isinstance(buffer, LinkedBuffer) and buffer.is_recorded
    if need := _first(played if is_recorded else played | recorded):
        raise InputError(
            f"{need} needs what PPO's own collect_rollouts puts in PPO's own buffer. Leave out rollout_buffer_class, "
            "and call super().collect_rollouts in any override."
        )
    if need := _first(recorded | computed):
        _check_heads(model, need)
    return need is not None


def _check_heads(model: BasePPO, need: str) -> None:
    """Our update reads one row of logits and a value for each step, and never calls `evaluate_actions`."""
    if not isinstance(model.action_space, spaces.Discrete):
        raise InputError(f"{need} needs Discrete actions, not {model.action_space}. Leave it out.")
    if getattr(model.policy.evaluate_actions, "__func__", None) not in [one.evaluate_actions for one in STOCK_POLICIES]:
        raise InputError(
            f"{need} needs PPO's own update, which would skip the policy's evaluate_actions. Leave it out, or override "
            "the policy's get_distribution and predict_values instead."
        )


def _needs_fast_rollout(model: BasePPO) -> dict[str, Any]:
    """Return each setting that only the fast loops support, and whether it is in use."""
    check_kept_share(model.kept_share, bool(model.recurrence))
    return {
        "network.memory": model.recurrence,
        "league.every_seat": model.every_seat,
        "kept_share": model.kept_share < 1,
    }


def _first(needs: dict[str, Any]) -> str | None:
    return next((name for name, is_used in needs.items() if is_used), None)


def _is_plain(thing: Any, *kinds: type) -> bool:
    """Whether it is of one of these very classes, and no method has been replaced on it or on its class."""
    kind = type(thing)
    is_patched = any(getattr(base, name, None) is not method for base, name, method in METHODS.get(kind, ()))
    return kind in kinds and not is_patched and not any(callable(getattr(kind, name, None)) for name in vars(thing))


def _has_users_code(callback: Any) -> bool:
    """The callbacks that come with the libraries only count steps, evaluate, log, save and stop."""
    if callback is None:
        return False
    home = getattr(callback, "__module__", None)  # of its class, or of a function
    if home not in (callbacks.__name__, maskable_callbacks.__name__) or not _is_plain(callback, type(callback)):
        return True
    children = [getattr(callback, name, None) for name in ("callback", "callback_on_new_best")]
    return any(map(_has_users_code, [*children, *getattr(callback, "callbacks", ())]))
