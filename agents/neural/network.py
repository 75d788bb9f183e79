"""The policy and value network."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import Game, size_of
from ..architecture import ACTIVATIONS, Architecture, PerItem, predicted_positions
from ..tensor_file import Arrays
from .item_list import ItemList
from .pointer import PointerLayers


def activation_class(architecture: Architecture) -> type[nn.Module]:
    return getattr(nn, ACTIVATIONS[architecture.activation])


def hidden_layers(widths: tuple[int, ...], architecture: Architecture) -> list[nn.Module]:
    pairs = [(nn.Linear(before, after), activation_class(architecture)()) for before, after in pairwise(widths)]
    return [layer for pair in pairs for layer in pair]


class Standardiser(nn.Module):
    """Centres and scales each feature. Without it, rare features such as "the Hive is here" are learned late."""

    mean: Tensor
    variance: Tensor
    VARIANCE_FLOOR = 0.01

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("variance", torch.ones(width))

    @property
    def scale(self) -> Tensor:
        return (self.variance + self.VARIANCE_FLOOR).rsqrt()

    @torch.no_grad()
    def adapt(self, outputs: Tensor, rate: float) -> None:
        """Move the statistics by the share `rate` toward those of the observations that gave `outputs`."""
        sample = outputs.float() / self.scale + self.mean
        self.mean.lerp_(sample.mean(0), rate)
        self.variance.lerp_((sample - self.mean).square().mean(0), rate)

    def forward(self, observations: Tensor) -> Tensor:
        scale = self.scale
        return torch.addcmul(-self.mean * scale, observations, scale)


class PerItemLayers(nn.Module):
    """Embeds each item with the same weights. Passes on every embedding, their sum, and what lies outside the list."""

    def __init__(self, game: Game, architecture: Architecture, per_item: PerItem) -> None:
        super().__init__()
        self._items = items = ItemList(game, per_item.field)
        outside, choices = len(items.outside_positions), predicted_positions(game, architecture).shape[1]
        self.layers = nn.Sequential(*hidden_layers((items.width + outside, *per_item.layers), architecture))
        self.predictor = nn.Linear(per_item.layers[-1], choices) if choices else None
        self.width = (items.count + 1) * (per_item.layers[-1] + choices) + outside

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor | None]:
        items, outside = self._items.split(observations)
        embeddings = self.layers(torch.cat([items, outside[:, None].expand(-1, self._items.count, -1)], 2))
        predictions = None
        if self.predictor:
            # Choices go before items, because a softmax over a short last axis is very slow.
            predictions = self.predictor(embeddings).float().mT.contiguous().log_softmax(1).mT
            embeddings = torch.cat([embeddings, predictions.exp().to(embeddings.dtype)], 2)
        return torch.cat([embeddings.flatten(1), embeddings.sum(1), outside.to(embeddings.dtype)], 1), predictions


class TrunkOutputs(NamedTuple):
    features: Tensor
    predictions: Tensor | None = None  # log-probabilities
    pointed: tuple[Tensor, Tensor] | None = None  # some actions, and what to add to their logits


class Trunk(nn.Module):
    """The layers that policy and value share. Stable-Baselines3 takes it as a features extractor."""

    game: Game | None = None  # a pickle of version 1 names none

    def __init__(self, _space: object, game: Game, architecture: Architecture) -> None:
        super().__init__()
        self.game, self.architecture = game, architecture
        inputs, per_item = size_of(game.observation), architecture.per_item
        self.standardiser = Standardiser(inputs) if architecture.standardise else nn.Identity()
        self.per_item = PerItemLayers(game, architecture, per_item) if per_item else None

        def stack(widths: tuple[int, ...]) -> nn.Sequential:
            return nn.Sequential(*hidden_layers(widths, architecture))

        self.pointer = PointerLayers(game, architecture.pointer, stack) if architecture.pointer else None
        first = self.per_item or self.pointer
        widths = (first.width if first else inputs, *architecture.shared)
        self.layers, self.features_dim = stack(widths), widths[-1]
        self.query = nn.Linear(widths[-1], self.pointer.embedding_width) if self.pointer else None

    @torch.no_grad()
    def ignore(self, positions: np.ndarray) -> None:
        """Give no weight to these values of the observation, which lie outside any list that is read by item."""
        first: Any = self.pointer.context[0] if self.pointer else self.layers[0]
        columns = np.searchsorted(self.pointer.items.outside_positions, positions) if self.pointer else positions
        first.weight[:, columns.tolist()] = 0

    def read(self, inputs: Tensor) -> TrunkOutputs:
        """`inputs` are standardised observations."""
        if self.pointer and self.query:
            summary, embeddings, actions = self.pointer(inputs)
            features = self.layers(summary)
            scores = (
                torch.bmm(embeddings, self.query(features)[:, :, None]).squeeze(2) / self.pointer.embedding_width**0.5
            )
            return TrunkOutputs(features, pointed=(actions, scores))
        inputs, predictions = self.per_item(inputs) if self.per_item else (inputs, None)
        return TrunkOutputs(self.layers(inputs), predictions)

    def forward(self, observations: Tensor) -> Tensor:
        return self.read(self.standardiser(observations)).features


class Outputs(NamedTuple):
    """In float32, whatever the layers compute in."""

    logits: Tensor
    values: Tensor
    predictions: Tensor | None


class Network(nn.Module):
    def __init__(self, trunk: Trunk, policy: nn.Module, value: nn.Module) -> None:
        super().__init__()
        self.trunk, self.policy, self.value = trunk, policy, value

    @classmethod
    def build(cls, game: Game, architecture: Architecture) -> "Network":
        trunk = Trunk(None, game, architecture)

        def head(hidden: tuple[int, ...], outputs: int) -> nn.Module:
            widths = (trunk.features_dim, *hidden)
            return nn.Sequential(*hidden_layers(widths, architecture), nn.Linear(widths[-1], outputs))

        return cls(trunk, head(architecture.policy, len(game.actions)), head(architecture.value, 1))

    @classmethod
    def from_weights(cls, game: Game, architecture: Architecture, weights: Arrays) -> "Network":
        # The meta device allocates nothing for a file's claims, and leaves torch's generator alone.
        with torch.device("meta"):
            network = cls.build(game, architecture)
        network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, assign=True)
        return network.eval()

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def inputs(self, observations: np.ndarray) -> Tensor:
        """Return the standardised observations, which `forward` takes."""
        return self.trunk.standardiser(torch.as_tensor(observations, dtype=torch.float32, device=self.device))

    def forward(self, inputs: Tensor) -> Outputs:
        features, predictions, pointed = self.trunk.read(inputs)
        logits = self.policy(features).float()
        if pointed:
            logits = logits.index_add(1, pointed[0], pointed[1].float())
        return Outputs(logits, self.value(features).float().flatten(), predictions)
