"""Turning a Stable-Baselines3 model into an agent file."""

from pathlib import Path
from typing import Any

from stable_baselines3.common.torch_layers import FlattenExtractor
from torch import nn

from ...envs.adapters import action_space, observation_space
from ...envs.core import InputError, Variant
from ..agent_file import weights_of, write_agent
from ..architecture import ACTIVATIONS, Architecture
from .network import Network


def network_of(policy: Any) -> Network:
    """The layers of an actor-critic `policy`, shared rather than copied."""
    hidden = policy.mlp_extractor
    return Network(
        policy.features_extractor,
        nn.Sequential(*hidden.policy_net, policy.action_net),
        nn.Sequential(*hidden.value_net, policy.value_net),
    )


def export_model(model: Any, path: Path, variant: Variant) -> None:
    policy: Any = getattr(model, "policy", None)
    if not hasattr(policy, "mlp_extractor") or type(policy.features_extractor) is not FlattenExtractor:
        raise InputError("Only a MaskablePPO model with the stock MlpPolicy can be saved as an agent file.")
    if model.get_vec_normalize_env() is not None and model.get_vec_normalize_env().norm_obs:
        raise InputError("This model needs VecNormalize, which an agent file does not hold. Use norm_obs=False.")
    game = variant.game
    if policy.observation_space != observation_space(game) or policy.action_space != action_space(game):
        raise InputError(f"This model's observations and actions are not those of {game.name}.")
    activations = {getattr(nn, name): key for key, name in ACTIVATIONS.items()}
    settings = {
        "shared": (),
        "standardise": False,
        "policy": _widths(policy.mlp_extractor.policy_net),
        "value": _widths(policy.mlp_extractor.value_net),
        "activation": activations.get(policy.activation_fn, policy.activation_fn.__name__),
    }
    write_agent(path, variant, Architecture.parse(settings, "The model"), weights_of(network_of(policy)))


def _widths(layers: nn.Sequential) -> list[int]:
    return [layer.out_features for layer in layers if isinstance(layer, nn.Linear)]
