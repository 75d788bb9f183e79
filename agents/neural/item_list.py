"""A list in an observation, whose items a network reads with shared weights."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...envs.core import Game, size_of
from ...envs.support import Upgradable
from ..architecture import item_positions


class ItemList(Upgradable):
    def __init__(self, game: Game, field: str, also: tuple[str, ...] = ()) -> None:
        self.positions = positions = item_positions(game, field, also)
        self.count, self.width = positions.shape
        self.outside_positions = np.setdiff1d(np.arange(size_of(game.observation)), positions)


def take_rows(array: Any, rows: slice | np.ndarray) -> Any:
    """`array[rows]`. For a tensor, `index_select` copies whole rows, where indexing goes number by number."""
    if isinstance(array, Tensor) and not isinstance(rows, slice):
        return array.index_select(0, torch.as_tensor(rows, device=array.device))
    return array[rows]
