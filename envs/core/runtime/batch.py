"""A batch of games with every seat in the caller's hands."""

from typing import Any, ClassVar

import numpy as np

from ...support import Picklable, whole_number
from ..game import Variant, View
from .actions import check_actions
from .deals import check_seed, new_deals
from .position import Position
from .state_batch import StateBatch, Step


class Batch(Picklable):
    """Plays `slots` games side by side. With `autoreset`, a finished game is replaced within its last step."""

    renamed_attributes: ClassVar = {"_positions": "_batch"}

    def __init__(
        self,
        variant: Variant,
        slots: int,
        seed: int | None = None,
        strict: bool = False,
        autoreset: bool = True,
        threads: int | None = None,
    ) -> None:
        self._batch = StateBatch(variant, slots, threads=threads)
        self._strict, self._autoreset = strict, bool(autoreset)
        self._rng = np.random.default_rng()
        self.slots = len(self._batch)
        self.seats = variant.seats
        self.action_names = variant.game.action_names
        self.reset(seed)

    @property
    def to_act(self) -> np.ndarray:
        """The seat to move in each slot, or -1 where the game is over."""
        return self._batch.to_act.copy()

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(check_seed(seed))
        self._batch.start(self._batch.all, new_deals(self._rng, self.slots))

    def observe(self) -> np.ndarray:
        """Each slot as its seat to act sees it; a finished game as seat 0 does."""
        return self._batch.observe(self._batch.all)

    def action_masks(self) -> np.ndarray:
        return self._batch.masks.copy()

    def position(self, slot: int) -> Position:
        """A copy of one slot's game."""
        return Position(self._batch, whole_number("The slot", slot, 0, self.slots - 1))

    def view(self, slot: int, seat: int | None = None) -> View:
        return self.position(slot).view(seat)

    def step(self, actions: Any) -> Step:
        """The rewards have a column for each seat."""
        batch = self._batch
        return batch.step(check_actions(batch, batch.all, actions, self._strict), self._autoreset)
