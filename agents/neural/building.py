"""Making the network that an `Architecture` describes."""

import torch
from torch import nn

from ...envs.core import Game
from ..architecture import Architecture
from ..tensor_file import Arrays
from .custom import CustomNetwork
from .layers import hidden_layers
from .network import Network, Trunk


def build_network(game: Game, architecture: Architecture) -> Network:
    """Return one with random weights. torch's generator is left alone."""
    with torch.random.fork_rng(devices=[]):
        trunk = Trunk(None, game, architecture)
        if architecture.custom:
            return CustomNetwork(trunk, game, architecture.custom)

        def head(hidden: tuple[int, ...], outputs: int) -> nn.Module:
            widths = (trunk.features_dim, *hidden)
            return nn.Sequential(*hidden_layers(widths, architecture), nn.Linear(widths[-1], outputs))

        return Network(trunk, head(architecture.policy, len(game.actions)), head(architecture.value, 1))


def load_network(game: Game, architecture: Architecture, weights: Arrays) -> Network:
    # The meta device allocates nothing for a file's claims. A user's class may hold tensors that are not weights.
    with torch.device("cpu" if architecture.custom else "meta"):
        network = build_network(game, architecture)
    network.load_weights(weights, assign=not architecture.custom)
    return network.eval()
