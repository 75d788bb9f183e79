"""A list in an observation, whose items a network reads with shared weights."""

import numpy as np
import torch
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
            order = torch.from_numpy(np.append(self.positions, self.outside_positions)).to(observations.device)
            ordered = observations.gather(1, order.expand(observations.shape[0], -1))
            return ordered[:, : self.positions.size].unflatten(1, (self.count, -1)), ordered[:, self.positions.size :]
        outside = torch.cat([observations[:, : self._start], observations[:, self._stop :]], 1)
        return observations[:, self._start : self._stop].unflatten(1, (self.count, -1)), outside
