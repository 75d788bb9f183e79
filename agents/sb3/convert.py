"""Turning a Stable-Baselines3 model, or a torch module, into one of our networks, and so into an agent file."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.policies import BaseModel
from stable_baselines3.common.torch_layers import FlattenExtractor
from torch import nn

from ...envs.core import Game, InputError, Variant
from ..agent_file import are_usable, write_agent
from ..architecture import ACTIVATIONS, Architecture
from ..familiarity import training_variants
from ..neural import Network, load_network
from ..neural.from_module import network_from_module
from ..tensor_file import weights_of
from .normalisation import check_unnormalised
from .policy import NetworkPolicy, network_of

NOT_STOCK = (
    "Only a model with the stock MlpPolicy or PPO's `network`, or a torch module of the form of `network.custom`, "
    "can be saved as an agent file."
)


def export_model(model: Any, path: Path, variant: Variant) -> None:
    """Write `model` as an agent file, or raise `InputError` if the file would not load and play as the model does."""
    if path.suffix.lower() == ".zip":
        raise InputError(f"A .zip is read as a Stable-Baselines3 model. Name the file {path.stem}.safetensors.")
    if isinstance(model, nn.Module) and not isinstance(model, BaseModel):
        write_agent(path, variant, network_from_module(model, variant.game))
        return
    if not hasattr(model, "get_vec_normalize_env"):
        raise InputError(NOT_STOCK)
    check_spaces(model.policy, variant.game)
    check_unnormalised(vars(model))
    write_agent(path, variant, as_network(model.policy, variant.game), learned=training_variants(model))


def check_spaces(policy: Any, game: Game) -> None:
    if policy.observation_space != game.observation_space() or policy.action_space != game.action_space():
        raise InputError(f"This model's observations and actions are not those of {game.name}.")


def as_network(policy: Any, game: Game) -> Network:
    """Return a copy of `policy` as a `Network`, or raise `InputError` if none would play as it does."""
    if hasattr(policy, "lstm_actor"):
        raise InputError("An agent file cannot hold a RecurrentPPO policy. Give its .zip, or use network.memory.")
    is_ours = isinstance(policy, NetworkPolicy)
    if not is_ours and not _has_stock_layers(policy):
        raise InputError(NOT_STOCK)
    architecture = policy.architecture if is_ours else _architecture_of(policy)
    weights = weights_of(policy.network if is_ours else network_of(policy))
    if not are_usable(weights, architecture):
        raise InputError("This model's weights are not all finite float32 numbers. Did its training diverge?")
    if is_ours:
        return policy.network.copy().cpu()
    with suppress(RuntimeError):  # the weights are not those of these layers
        if _plays_alike(policy, game, network := load_network(game, architecture, weights)):
            return network
    raise InputError(NOT_STOCK)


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
def _plays_alike(policy: Any, game: Game, network: Network) -> bool:
    """A subclass can hide anything in its layers."""
    space = game.observation_space()
    observations = np.random.default_rng(0).uniform(space.low, space.high, (16, len(space.low))).astype(np.float32)
    expected = policy.get_distribution(torch.as_tensor(observations, device=policy.device)).distribution.logits.cpu()
    found = network(network.inputs(observations)).logits.log_softmax(1)
    # The tolerance follows the logits' spread: a new policy's is tiny, and a GPU rounds differently.
    return bool((found - expected).abs().max() <= 1e-5 + 0.01 * (expected.max() - expected.min()))
