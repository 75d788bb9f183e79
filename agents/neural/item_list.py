"""A list in an observation, whose items a network reads with shared weights."""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from ...envs.core import Game, size_of
from ..architecture import item_positions


class ItemList:
    _scattered = False  # for pickles that name none

    def __init__(self, game: Game, field: str, also: tuple[str, ...] = ()) -> None:
        self.positions = positions = item_positions(game, field, also)
        self.count, self.width = positions.shape
        self.first_positions: np.ndarray = positions[0]
        self.outside_positions = np.setdiff1d(np.arange(size_of(game.observation)), positions)
        self._start, self._stop = int(positions.min()), int(positions.max()) + 1
        self._scattered = bool(also)

    def split(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Return the items, a row each, and all that lies outside the list."""
        if self._scattered:
            items, outside = (columns(observations, part) for part in (self.positions, self.outside_positions))
            return items.unflatten(1, (self.count, -1)), outside
        outside = torch.cat([observations[:, : self._start], observations[:, self._stop :]], 1)
        return observations[:, self._start : self._stop].unflatten(1, (self.count, -1)), outside


def take_rows(array: Any, rows: slice | np.ndarray) -> Any:
    """`array[rows]`. For a tensor, `index_select` copies whole rows, where indexing goes number by number."""
    if isinstance(array, Tensor) and not isinstance(rows, slice):
        return array.index_select(0, torch.as_tensor(rows, device=array.device))
    return array[rows]


def columns(rows: Tensor, positions: ArrayLike) -> Tensor:
    """`rows[..., positions]`, by whichever call is quickest."""
    index = torch.from_numpy(np.ravel(positions)).to(rows.device)
    if rows.dtype == torch.float32 and rows.ndim == 2:
        return rows.index_select(1, index)
    return rows.gather(-1, index.expand(*rows.shape[:-1], -1))
