"""Layers for a game whose actions name the items of a list in its observation, as Fleet's name its pieces."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import Game, bounds_of
from ..architecture import Pointer, group_columns, item_actions
from .item_list import ItemList, columns

COUNT_SPAN = 4  # what a count at its bound is scaled to; most are far below it, and would be drowned by the flags
Stack = Callable[[tuple[int, ...]], nn.Sequential]


def input_scales(game: Game) -> np.ndarray:
    """Values are scaled by their bounds, which are the same for every item; running statistics would not be."""
    spans = np.abs(np.array(bounds_of(game.observation), np.float32)).max(axis=0)
    return 1 / np.where(spans > 1, spans / COUNT_SPAN, spans)


class PointerLayers(nn.Module):
    """Embeds items with shared weights, and sums them by group. An item's embedding scores its action."""

    def __init__(self, game: Game, pointer: Pointer, stack: Stack) -> None:
        super().__init__()
        self.items = items = ItemList(game, pointer.field)
        self._groups, self._first_action = group_columns(game, pointer), item_actions(game, pointer).start
        scales = input_scales(game)
        self._scales = [torch.from_numpy(scales[part]) for part in (items.first_positions, items.outside_positions)]
        first, self.key_width = pointer.layers[0], pointer.layers[-1]
        self.context = stack((len(items.outside_positions), pointer.context))
        self.hint = nn.Linear(pointer.context, first, bias=False)
        self.entry = stack((items.width, first))
        self.layers = stack(pointer.layers)
        self.width = len(self._groups) * self.key_width + pointer.context

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the input of the shared layers, the items' embeddings, and the action of each item."""
        item_scale, outside_scale = (scale.to(observations.device) for scale in self._scales)
        items, outside = self.items.split(observations)
        members = columns(items, self._groups)
        if torch.compiler.is_exporting():  # an exported graph's shapes cannot follow the data
            used = torch.arange(self.items.count, device=items.device)
        else:
            # Most lists have room to spare, and an item that is in no group in any row changes nothing.
            used = members.sum(0).sum(1).nonzero().flatten()
            items, members = items.index_select(1, used), members.index_select(1, used)
        context = _scaled(self.context, outside, outside_scale)
        embeddings = self.layers(_scaled(self.entry, items, item_scale, self.hint(context)[:, None]))
        sums = torch.bmm(members.mT.to(embeddings.dtype), embeddings)
        return torch.cat([sums.flatten(1), context], 1), embeddings, used + self._first_action


def _scaled(layer: nn.Sequential, inputs: Tensor, scale: Tensor, shift: Tensor | None = None) -> Tensor:
    """`layer` of `inputs * scale`. Scaling the weights instead is far less work."""
    linear, activation = layer
    assert isinstance(linear, nn.Linear)
    sums = nn.functional.linear(inputs, linear.weight * scale, linear.bias)
    return activation(sums if shift is None else sums + shift)
