"""Turning a Stable-Baselines3 model into an agent file."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.torch_layers import FlattenExtractor
from torch import nn

from ...envs.adapters import action_space, observation_space
from ...envs.core import Game, InputError, Variant
from ..agent_file import weights_of, write_agent
from ..architecture import ACTIVATIONS, Architecture
from ..tensor_file import Arrays
from .network import Network

NOT_STOCK = "Only a MaskablePPO model with the stock MlpPolicy can be saved as an agent file."


def network_of(policy: Any) -> Network:
    """Return the layers of an actor-critic `policy` as a `Network`. They are shared, not copied."""
    hidden = policy.mlp_extractor
    return Network(
        policy.features_extractor,
        nn.Sequential(*hidden.policy_net, policy.action_net),
        nn.Sequential(*hidden.value_net, policy.value_net),
    )


def export_model(model: Any, path: Path, variant: Variant) -> None:
    """Write `model` as an agent file, or raise `InputError` if the file would not load and play as the model does."""
    if path.suffix.lower() == ".zip":
        raise InputError(f"A .zip is taken for a Stable-Baselines3 checkpoint. Name the file {path.stem}.safetensors.")
    policy: Any = getattr(model, "policy", None)
    if hasattr(policy, "lstm_actor"):
        raise InputError("An agent file holds no memory, so it cannot hold a recurrent policy. Use MaskablePPO.")
    if not _has_stock_layers(policy):
        raise InputError(NOT_STOCK)
    if model.get_vec_normalize_env() is not None and model.get_vec_normalize_env().norm_obs:
        raise InputError("This model needs VecNormalize, which an agent file does not hold. Use norm_obs=False.")
    game = variant.game
    if policy.observation_space != observation_space(game) or policy.action_space != action_space(game):
        raise InputError(f"This model's observations and actions are not those of {game.name}.")
    architecture, weights = _architecture_of(policy), weights_of(network_of(policy))
    if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in weights.values()):
        raise InputError("This model's weights are not all finite float32 numbers. Did its training diverge?")
    if not _plays_alike(policy, game, architecture, weights):
        raise InputError(NOT_STOCK)
    write_agent(path, variant, architecture, weights)


def _has_stock_layers(policy: Any) -> bool:
    stacks = [getattr(getattr(policy, "mlp_extractor", None), name, None) for name in ("policy_net", "value_net")]
    is_stock = all(isinstance(stack, nn.Sequential) for stack in stacks)
    return is_stock and type(policy.features_extractor) is FlattenExtractor


def _architecture_of(policy: Any) -> Architecture:
    activations = {getattr(nn, name): key for key, name in ACTIVATIONS.items()}
    activation = policy.activation_fn
    settings = {
        "shared": (),
        "standardise": False,
        "policy": _widths(policy.mlp_extractor.policy_net),
        "value": _widths(policy.mlp_extractor.value_net),
        "activation": activations.get(activation, getattr(activation, "__name__", repr(activation))),
    }
    return Architecture.parse(settings, "The model")


def _widths(layers: nn.Sequential) -> list[int]:
    return [layer.out_features for layer in layers if isinstance(layer, nn.Linear)]


@torch.no_grad()
def _plays_alike(policy: Any, game: Game, architecture: Architecture, weights: Arrays) -> bool:
    """Load the weights as a reader would, and compare the two policies. A subclass can hide anything in its layers."""
    try:
        network = Network.from_weights(game, architecture, weights)
    except RuntimeError:
        return False
    space = observation_space(game)
    observations = np.random.default_rng(0).uniform(space.low, space.high, (16, len(space.low))).astype(np.float32)
    expected = policy.get_distribution(torch.as_tensor(observations, device=policy.device)).distribution.logits.cpu()
    found = network(network.inputs(observations)).logits.log_softmax(1)
    # The tolerance follows the logits' spread: a new policy's is tiny, and a GPU rounds differently.
    return bool((found - expected).abs().max() <= 1e-5 + 0.01 * (expected.max() - expected.min()))
