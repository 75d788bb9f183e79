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
    """Many games side by side, with every seat in your hands. Make one with `make_batch`.

    Each step applies one action in each slot, for whichever seat is to move there. With `autoreset`, a finished game
    is replaced by a new deal within its last step.

    Attributes:
        slots: The number of games.
        seats: The number of players in each.
        action_names: The name of each action, by its number.

    Example:
        >>> from clockwork_rl import envs
        >>> batch = envs.make_batch("air-pirates", 8, seed=0, players=3)
        >>> first_legal = batch.action_masks().argmax(axis=1)
        >>> batch.step(first_legal).rewards.shape
        (8, 3)
    """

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
        """Deal a new game in every slot. The same `seed` gives the same deals; None goes on from the last one."""
        if seed is not None:
            self._rng = np.random.default_rng(check_seed(seed))
        self._batch.start(self._batch.all, new_deals(self._rng, self.slots))

    def observe(self) -> np.ndarray:
        """Return a row for each slot: what the seat to move observes, or seat 0 in a finished game."""
        return self._batch.observe(self._batch.all)

    def action_masks(self) -> np.ndarray:
        """Return a row for each slot, with 1 for each legal action."""
        return self._batch.masks.copy()

    def position(self, slot: int) -> Position:
        """Return a copy of one slot's game, to look ahead from."""
        return Position(self._batch, whole_number("The slot", slot, 0, self.slots - 1))

    def view(self, slot: int, seat: int | None = None) -> View:
        """Return what `seat` may know of one slot, as a readable dict. By default it is the seat to move."""
        return self.position(slot).view(seat)

    def step(self, actions: Any) -> Step:
        """Apply one action in each slot. An illegal one forfeits the game for its seat.

        Args:
            actions: An integer for each slot. That of a finished game is ignored.

        Returns:
            The arrays `rewards`, with a column for each seat, `terminated`, `truncated` and `illegal_action`.

        Raises:
            InputError: There is not one action for each slot, or one is out of range.
            IllegalActionError: An action is illegal, and the batch is `strict`. No slot has moved.
        """
        batch = self._batch
        return batch.step(check_actions(batch, batch.all, actions, self._strict), self._autoreset)
