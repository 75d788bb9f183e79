"""Layers for a game whose actions name the items of a list in its observation, as Fleet's name its pieces.

Most lists have room to spare. An item that is in no group changes nothing, so only the others are embedded.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import Game, bounds_of
from ..architecture import Pointer, group_columns, item_actions
from .item_list import ItemList, take_rows
from .layers import transposed

COUNT_SPAN = 4  # what a count at its bound is scaled to; most are far below it, and would be drowned by the flags
ROWS = 512  # in bfloat16 each number of items builds its own kernels, so it is padded to a multiple of this
Stack = Callable[[tuple[int, ...]], nn.Sequential]


def input_scales(game: Game) -> np.ndarray:
    """Values are scaled by their bounds, which are the same for every item; running statistics would not be."""
    spans = np.abs(np.array(bounds_of(game.observation), np.float32)).max(axis=0)
    return 1 / np.where(spans > 1, spans / COUNT_SPAN, spans)


class Keys(NamedTuple):
    """A row for each item that is in a group, from all observations of a batch. The first two may have spare rows."""

    embeddings: Tensor
    owners: Tensor  # the observation that it is from
    places: Tensor  # among all the batch's items


class PointerLayers(nn.Module):
    """Embeds items with shared weights, and sums them by group. An item's embedding scores its action."""

    def __init__(self, game: Game, pointer: Pointer, stack: Stack) -> None:
        super().__init__()
        self.items = items = ItemList(game, pointer.field)
        self._groups, self._first_action = group_columns(game, pointer), item_actions(game, pointer).start
        scales = input_scales(game)
        self._scales = [torch.from_numpy(scales[part]) for part in (items.positions[0], items.outside_positions)]
        first, self.key_width = pointer.layers[0], pointer.layers[-1]
        self.context = stack((len(items.outside_positions), pointer.context))
        self.hint = nn.Linear(pointer.context, first, bias=False)
        self.entry = stack((items.width, first))
        self.layers = stack(pointer.layers)
        self.width = len(self._groups) * self.key_width + pointer.context

    @property
    def actions(self) -> range:
        return range(self._first_action, self._first_action + self.items.count)

    def forward(self, observations: Tensor) -> tuple[Tensor, Keys]:
        """Return the input of the shared layers, and the items' keys."""
        item_scale, outside_scale = (scale.to(observations.device) for scale in self._scales)
        (count, width), start, groups = self.items.positions.shape, self.items.positions.item(0), len(self._groups)
        outside = torch.cat([observations[:, :start], observations[:, start + count * width :]], 1)
        items, owners, places, members, memberships, flags = self._grouped_items(observations)
        context = _scaled(self.context, outside, outside_scale)
        hints = self.hint(context).index_select(0, owners)
        embeddings = self.layers(_scaled(self.entry, items, item_scale, hints))
        parts = embeddings.index_select(0, members) * flags[:, None]
        totals = owners.index_select(0, members) * groups + memberships
        sums = parts.new_zeros(observations.shape[0] * groups, self.key_width)
        sums.scatter_add_(0, totals[:, None].expand_as(parts), parts)
        return torch.cat([sums.view(-1, groups * self.key_width), context], 1), Keys(embeddings, owners, places)

    def _grouped_items(self, observations: Tensor) -> tuple[Tensor, ...]:
        """Return the items that are in a group, a row each, with their `Keys.owners` and `Keys.places`.

        Then, for each group that one is in, its row, the group's number and the value of its flag.
        """
        positions, groups, device = self.items.positions, len(self._groups), observations.device
        if torch.compiler.is_exporting() or torch.jit.is_tracing() or observations.requires_grad:  # pyright: ignore
            # All items, since a graph's shapes cannot follow the data.
            items = observations[:, positions.ravel()].reshape(-1, self.items.width)
            places, pairs = (torch.arange(items.shape[0] * each, device=device) for each in (1, groups))
            owners, flags = places // self.items.count, items[:, self._groups].flatten()
            return items, owners, places, pairs // groups, pairs % groups, flags
        pairs = np.flatnonzero(_is_set(observations, positions[:, self._groups].ravel()))
        places = pairs // groups
        is_first = np.diff(places, prepend=-1) != 0
        members, memberships, places = is_first.cumsum() - 1, pairs - places * groups, places[is_first]
        padded = np.pad(places, (0, -len(places) % ROWS)) if observations.dtype == torch.bfloat16 else places
        owners = padded // self.items.count
        starts = owners * observations.shape[1] + positions[:, 0][padded - owners * self.items.count]
        values = observations.flatten()
        items = take_rows(values.unfold(0, self.items.width, 1), starts)
        flags = take_rows(values, starts[members] + np.take(self._groups, memberships))
        return items, *(torch.as_tensor(one, device=device) for one in (owners, places, members, memberships)), flags

    def scores(self, keys: Keys, queries: Tensor) -> Tensor:
        """Return the product of each column of `queries` with its items' `keys`, a row for each item."""
        products = (keys.embeddings * transposed(queries).index_select(0, keys.owners)).sum(1)
        scores = products.new_zeros(queries.shape[1] * self.items.count)
        return scores.scatter_(0, keys.places, products[: keys.places.shape[0]]).view(-1, self.items.count).T


def _is_set(rows: Tensor, columns: np.ndarray) -> np.ndarray:
    """`rows[:, columns] != 0`. NumPy picks columns several times faster, but knows bfloat16 only by its bits."""
    if not rows.is_cpu:
        return (rows[:, columns] != 0).cpu().numpy()
    return (rows.view(torch.int16) if rows.dtype == torch.bfloat16 else rows).numpy().take(columns, axis=1) != 0


def _scaled(layer: nn.Sequential, inputs: Tensor, scale: Tensor, shift: Tensor | None = None) -> Tensor:
    """`layer` of `inputs * scale`. Scaling the weights instead is far less work."""
    linear, activation = layer
    assert isinstance(linear, nn.Linear)
    sums = nn.functional.linear(inputs, linear.weight * scale, linear.bias)
    return activation(sums if shift is None else sums.add_(shift))
