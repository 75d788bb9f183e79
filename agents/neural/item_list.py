"""A list in an observation, whose items a network reads with shared weights."""

import numpy as np
import torch
from torch import Tensor

from ...envs.core import Game, size_of
from ..architecture import item_positions


class ItemList:
    def __init__(self, game: Game, field: str) -> None:
        positions = item_positions(game, field)
        self.count, self.width = positions.shape
        self.first_positions: np.ndarray = positions[0]
        self.outside_positions = np.setdiff1d(np.arange(size_of(game.observation)), positions)
        self._start, self._stop = int(positions.min()), int(positions.max()) + 1

    def split(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """The items, a row each, and all that lies outside the list."""
        outside = torch.cat([observations[:, : self._start], observations[:, self._stop :]], 1)
        return observations[:, self._start : self._stop].unflatten(1, (self.count, -1)), outside
