"""Refusing a model that expects `VecNormalize`'s observations, whose statistics no model or .zip holds."""

from collections.abc import Mapping
from typing import Any

from ...envs.core import InputError

ADVICE = "Train it with VecNormalize(env, norm_obs=False), or with training.PPO's network={'standardise': True}."


def check_unnormalised(attributes: Mapping[str, Any], name: object = "This model") -> None:
    """`attributes` are a model's, or the same as its .zip stores them."""
    normalised = _expects_normalised(attributes)
    if normalised is None:
        raise InputError(
            f"{name} was trained with VecNormalize, and no longer shows whether that changed its observations. "
            "If it had norm_obs=False, give the .zip that was saved after learning, or load that without an env."
        )
    if normalised:
        raise InputError(f"{name} needs VecNormalize's observations, but an agent gets the raw ones. {ADVICE}")


def _expects_normalised(attributes: Mapping[str, Any]) -> bool | None:
    wrapper, last = attributes.get("_vec_normalize_env"), attributes.get("_last_obs")
    if wrapper is not None and wrapper.norm_obs:
        return True
    if (known := attributes.get("normalised_observations")) is not None:  # our PPO notes it
        return known
    if attributes.get("_last_original_obs") is None:
        return False
    # Centring turns some of the game's zeros negative, which shows wherever the space allows no negative value.
    never_negative = attributes["observation_space"].low >= 0
    if last is not None and never_negative.any():
        return bool((last[:, never_negative] < 0).any())
    is_off_policy = "replay_buffer_class" in attributes  # these keep the original observation with no wrapper too
    return False if wrapper is not None or is_off_policy else None
