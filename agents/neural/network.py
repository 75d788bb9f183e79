"""The policy and value network."""

import copy
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import Game, InputError, size_of
from ..architecture import (
    ACTIVATIONS,
    Architecture,
    PerItem,
    forecast_positions,
    item_actions,
    item_positions,
    predicted_positions,
)
from ..tensor_file import Arrays
from .item_list import ItemList
from .memory import Carry, Memory, read_layers
from .pointer import PointerLayers
from .standardiser import Standardiser


def activation_class(architecture: Architecture) -> type[nn.Module]:
    return getattr(nn, ACTIVATIONS[architecture.activation])


def hidden_layers(widths: tuple[int, ...], architecture: Architecture) -> list[nn.Module]:
    activation = activation_class(architecture)
    settings = {"inplace": True} if activation is nn.ReLU else {}  # a minibatch's tensors barely fit in the cache
    pairs = [(nn.Linear(before, after), activation(**settings)) for before, after in pairwise(widths)]
    return [layer for pair in pairs for layer in pair]


def _stack(widths: tuple[int, ...], architecture: Architecture, memory: int) -> tuple[nn.Sequential, Any, int]:
    """Return what `read_layers` takes, which is hidden layers and any `Memory`, and the width of their outputs."""
    if not memory:
        return nn.Sequential(*hidden_layers(widths, architecture)), None, widths[-1]
    later = (widths[1] + memory, *widths[2:])
    layers = nn.Sequential(*hidden_layers(widths[:2], architecture), *hidden_layers(later, architecture))
    return layers, Memory(widths[1], memory), later[-1]


class PerItemLayers(nn.Module):
    """Embeds each item with the same weights.

    An item is read beside all that lies outside the list, and the shared layers get every embedding and their sum.
    If `symmetric`, an item is read alone, and they get only the mean.
    """

    symmetric, actions = False, range(0)  # for pickles that name neither

    def __init__(self, game: Game, architecture: Architecture, per_item: PerItem) -> None:
        super().__init__()
        self._items = items = ItemList(game, per_item.field, per_item.also)
        self.symmetric, self.actions = per_item.symmetric, item_actions(game, per_item)
        outside, choices = len(items.outside_positions), predicted_positions(game, architecture).shape[1]
        inputs = items.width + (0 if self.symmetric else outside)
        self.layers, self.memory, last = _stack((inputs, *per_item.layers), architecture, architecture.memory)
        self.predictor, embedding_width = nn.Linear(last, choices) if choices else None, last + choices
        self.width = (1 if self.symmetric else items.count + 1) * embedding_width + outside
        self.key_width = embedding_width + items.width if self.actions else 0

    def forward(self, observations: Tensor, carry: Carry | None) -> tuple[Tensor, Any, Any, Any]:
        """Return the input of the shared layers, and any keys of the items' actions, predictions and new states."""
        items, outside = self._items.split(observations)
        inputs = items if self.symmetric else torch.cat([items, outside[:, None].expand(-1, self._items.count, -1)], 2)
        embeddings, states = read_layers(self.layers, getattr(self, "memory", None), inputs, carry)
        predictions = None
        if self.predictor:
            # Choices go before items, because a softmax over a short last axis is very slow.
            predictions = self.predictor(embeddings).float().mT.contiguous().log_softmax(1).mT
            embeddings = torch.cat([embeddings, predictions.exp().to(embeddings.dtype)], 2)
        pooled = [embeddings.mean(1)] if self.symmetric else [embeddings.flatten(1), embeddings.sum(1)]
        keys = torch.cat([embeddings, items.to(embeddings.dtype)], 2) if self.actions else None
        return torch.cat([*pooled, outside.to(embeddings.dtype)], 1), keys, predictions, states


class TrunkOutputs(NamedTuple):
    features: Tensor
    predictions: Tensor | None = None  # log-probabilities
    pointed: tuple[Tensor, Tensor] | None = None  # some actions, and what to add to their logits
    states: Tensor | None = None


class Trunk(nn.Module):
    """The layers that policy and value share. Stable-Baselines3 takes it as a features extractor."""

    game: Game | None = None  # a pickle of version 1 names none
    width: int | None = None  # how much of the observation it reads
    state_size = 0  # how many numbers one seat's memory holds

    def __init__(self, _space: object, game: Game, architecture: Architecture) -> None:
        super().__init__()
        self.game, self.architecture = game, architecture
        game, per_item = architecture.as_read(game), architecture.per_item
        self.width = inputs = size_of(game.observation)
        alike = item_positions(game, per_item.field, per_item.also) if per_item and per_item.symmetric else None
        self.standardiser = Standardiser(inputs, alike) if architecture.standardise else nn.Identity()
        self.per_item = PerItemLayers(game, architecture, per_item) if per_item else None

        def stack(widths: tuple[int, ...]) -> nn.Sequential:
            return nn.Sequential(*hidden_layers(widths, architecture))

        self.pointer = PointerLayers(game, architecture.pointer, stack) if architecture.pointer else None
        first = self.per_item or self.pointer
        widths = (first.width if first else inputs, *architecture.shared)
        self.layers, self.memory, last = _stack(widths, architecture, 0 if per_item else architecture.memory)
        self.features_dim = last
        self.state_size = architecture.memory * (len(item_positions(game, per_item.field)) if per_item else 1)
        key_width = first.key_width if first else 0
        self.query = nn.Linear(last, key_width) if key_width else None
        forecasts = len(game.actions) * len(forecast_positions(game, architecture))
        self.forecaster = nn.Linear(last, forecasts) if forecasts else None

    @torch.no_grad()
    def ignore(self, positions: np.ndarray) -> None:
        """Give no weight to these values of the observation, which lie outside any list that is read by item."""
        first: Any = self.pointer.context[0] if self.pointer else self.layers[0]
        columns = np.searchsorted(self.pointer.items.outside_positions, positions) if self.pointer else positions
        first.weight[:, columns.tolist()] = 0

    def inputs(self, observations: Tensor) -> Tensor:
        """Return what `read` takes: the part of the observations that the network reads, standardised."""
        return self.standardiser(observations[..., : self.width].float())

    def read(self, inputs: Tensor, carry: Carry | None = None) -> TrunkOutputs:
        """`inputs` are standardised observations."""
        keys = actions = predictions = item_states = None
        if self.pointer:
            inputs, keys, actions = self.pointer(inputs)
        elif self.per_item:
            inputs, keys, predictions, item_states = self.per_item(inputs, carry)
            actions = torch.arange(self.per_item.actions.start, self.per_item.actions.stop, device=inputs.device)
        features, states = read_layers(self.layers, getattr(self, "memory", None), inputs, carry)
        states = item_states if states is None else states
        if keys is None or actions is None or self.query is None:
            return TrunkOutputs(features, predictions, None, states)
        query = self.query(features)
        # `bmm` is slow for a few short keys.
        scores = torch.bmm(keys, query[:, :, None]).squeeze(2) if self.pointer else (keys * query[:, None]).sum(2)
        return TrunkOutputs(features, predictions, (actions, scores / keys.shape[2] ** 0.5), states)

    def forward(self, observations: Tensor) -> Tensor:
        return self.read(self.inputs(observations)).features


class Outputs(NamedTuple):
    """In float32, whatever the layers compute in."""

    logits: Tensor
    values: Tensor
    predictions: Tensor | None
    features: Tensor  # the trunk's, in its own precision
    states: Tensor | None = None  # of the memory after each row, likewise


def _with_items(logits: Tensor, pointed: tuple[Tensor, Tensor] | None) -> Tensor:
    return logits.float().index_add(1, pointed[0], pointed[1].float()) if pointed else logits.float().contiguous()


class Network(nn.Module):
    source_digest = ""  # of the file of a user's own class

    def __init__(self, trunk: Trunk, policy: nn.Module, value: nn.Module) -> None:
        super().__init__()
        self.trunk, self.policy, self.value = trunk, policy, value

    def load_weights(self, weights: Arrays, assign: bool = False) -> None:
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()}, assign=assign)

    def copy(self, weights: Arrays | None = None) -> Self:
        """Return an independent network for playing, with `weights` if they are given."""
        twin = copy.deepcopy(self, {id(self.trunk.game): self.trunk.game})
        if weights is not None:
            twin.load_weights(weights)
        return twin.eval()

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def inputs(self, observations: np.ndarray, out: Tensor | None = None) -> Tensor:
        """Return the standardised observations, which `forward` takes: in `out`, or else in float32."""
        if (width := self.trunk.width) and observations.shape[-1] < width:
            raise InputError(f"The network reads {width} values of an observation, not {observations.shape[-1]}.")
        shareable = np.require(observations, requirements=["C", "W"])  # torch takes no reversed or read-only view
        inputs = self.trunk.inputs(torch.as_tensor(shareable, device=self.device))
        return inputs if out is None else out.copy_(inputs)

    def forward(self, inputs: Tensor, carry: Carry | None = None) -> Outputs:
        features, predictions, pointed, states = self.trunk.read(inputs, carry)
        logits, values = _with_items(self.policy(features), pointed), self.value(features)
        return Outputs(logits, values.float().flatten(), predictions, features, states)

    def logits(self, inputs: Tensor) -> Tensor:
        """The part of `forward` that playing needs."""
        features, _, pointed, _ = self.trunk.read(inputs)
        return _with_items(self.policy(features), pointed)

    def forecast(self, features: Tensor, actions: np.ndarray | Tensor) -> Tensor | None:
        """Return the logits of the `forecast` flags after `actions`, or None if the network forecasts nothing."""
        if not self.trunk.architecture.forecast:
            return None
        trunk: Any = self.trunk
        by_action = trunk.forecaster(features).unflatten(1, (len(trunk.game.actions), -1))
        return by_action[np.arange(len(actions)), actions].float()
