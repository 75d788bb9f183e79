"""One position, to look ahead from: copy it, redraw what a seat cannot know, list its actions, apply one."""

from typing import ClassVar

import numpy as np

from ...support import InputError, Picklable, choose_name, whole_number
from ..game import View
from .actions import action_number
from .deals import check_seed
from .state_batch import StateBatch


class Position(Picklable):
    """It holds the true state, secrets and coming luck included, until it is redrawn."""

    renamed_attributes: ClassVar = {"_game": "_batch"}

    def __init__(self, batch: StateBatch, slot: int = 0) -> None:
        """A copy of one slot."""
        self._batch = batch.copy(np.array([slot]))

    @property
    def action_names(self) -> list[str]:
        return self._batch.variant.game.action_names

    @property
    def to_act(self) -> int:
        """The seat to move, or -1 once the game is over."""
        return int(self._batch.to_act[0])

    @property
    def over(self) -> bool:
        return bool(self._batch.over[0])

    @property
    def payoffs(self) -> list[float]:
        """What each seat has been paid so far."""
        return self._batch.payoffs[0].tolist()

    def copy(self) -> "Position":
        return Position(self._batch)

    def redraw(self, seat: int | None = None, rng: np.random.Generator | int | None = None) -> None:
        """Replace all that `seat` cannot know, coming luck included, with a guess that fits what it has seen."""
        rng = rng if rng is None or isinstance(rng, np.random.Generator) else check_seed(rng)
        self._batch.redraw(self._batch.all, np.array([self._seat(seat)]), np.random.default_rng(rng))

    def legal_actions(self) -> list[int]:
        return self._batch.masks[0].nonzero()[0].tolist()

    def apply(self, action: int | str) -> None:
        """Play an action, by number or name. An illegal one raises, and changes nothing."""
        if self.over:
            raise InputError("The game is over, so no action is legal.")
        if isinstance(action, str):
            action = self.action_names.index(choose_name("action", action, self.action_names))
        self._batch.single.move(action_number(action), strict=True)

    def observe(self, seat: int | None = None) -> np.ndarray:
        return self._batch.single.observe(self._seat(seat))

    def view(self, seat: int | None = None) -> View:
        return self._batch.view(0, self._seat(seat))

    def _seat(self, seat: int | None) -> int:
        """By default the seat to act, or seat 0 once the game is over."""
        return max(self.to_act, 0) if seat is None else whole_number("The seat", seat, 0, self._batch.variant.seats - 1)
