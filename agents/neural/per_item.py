"""Layers that share their weights across the items of a list in the observation.

Their tensors have the shape (features, items, batch). With the batch last, picking or joining features copies whole
rows, and a sum or softmax over a few items or features runs on long vectors, which is several times faster.
"""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import Game
from ..architecture import Architecture, PerItem, item_actions, predicted_positions
from .item_list import ItemList, take_rows
from .layers import layers_with_memory, run_on_columns
from .memory import Carry, read_layers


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
        widths = (items.width + (0 if self.symmetric else outside), *per_item.layers)
        self.layers, self.memory, last = layers_with_memory(widths, architecture, architecture.memory)
        self.predictor, embedding_width = nn.Linear(last, choices) if choices else None, last + choices
        self.width = (1 if self.symmetric else items.count + 1) * embedding_width + outside
        self.key_width = embedding_width + items.width if self.actions else 0

    @functools.cached_property
    def _order(self) -> np.ndarray:
        """The positions in an observation of each input of each item, and then of all that lies outside the list."""
        items = self._items
        beside = () if self.symmetric else items.outside_positions.repeat(items.count)
        return np.concatenate([items.positions.T.ravel(), beside, items.outside_positions]).astype(np.int64)

    def forward(self, observations: Tensor, carry: Carry | None) -> tuple[Tensor, Any, Any, Any]:
        """Return the input of the shared layers, and any keys of the items' actions, predictions and new states."""
        values, count = take_rows(observations.T.contiguous(), self._order), self._items.count
        cut = len(self._order) - len(self._items.outside_positions)
        inputs, outside = values[:cut].view(cut // count, count, values.shape[1]), values[cut:]
        if memory := getattr(self, "memory", None):
            embeddings, states = read_layers(self.layers, memory, inputs.transpose(0, 2).contiguous(), carry)
            embeddings = embeddings.transpose(0, 2).contiguous()
        else:
            embeddings, states = _apply(self.layers, inputs), None
        predictions = None
        if self.predictor:
            predictions = _apply([self.predictor], embeddings).float().log_softmax(0)
            embeddings = torch.cat([embeddings, predictions.exp().to(embeddings.dtype)])
            predictions = predictions.transpose(0, 2)
        pooled = [embeddings.mean(1)] if self.symmetric else [*embeddings.unbind(1), embeddings.sum(1)]
        keys = torch.cat([embeddings, inputs[: self._items.width].to(embeddings.dtype)]) if self.actions else None
        return torch.cat([*pooled, outside.to(embeddings.dtype)]).T, keys, predictions, states

    def scores(self, keys: Tensor, queries: Tensor) -> Tensor:
        """Return the product of each column of `queries` with its items' `keys`, a row for each item."""
        return (keys * queries[:, None]).sum(0)


def _apply(layers: Iterable[nn.Module], inputs: Tensor) -> Tensor:
    outputs = run_on_columns(layers, inputs.flatten(1))
    return outputs.view(outputs.shape[0], *inputs.shape[1:])
