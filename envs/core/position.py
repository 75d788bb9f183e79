"""One position, to look ahead from: copy it, redraw what a seat cannot know, list its actions, apply one."""

import operator
from typing import Any

import numpy as np

from .deals import check_seed
from .errors import InputError, choose_name, whole_number
from .game import View
from .positions import Positions


def action_number(action: Any) -> int:
    try:
        return operator.index(action)
    except TypeError:
        raise InputError(f"An action is one integer, an index into action_names, not {action!r}.") from None


class Position:
    """It holds the true state, secrets and coming luck included, until it is redrawn."""

    def __init__(self, positions: Positions, slot: int = 0) -> None:
        """A copy of one slot."""
        self._game = positions.copy(np.array([slot]))

    @property
    def action_names(self) -> list[str]:
        return self._game.variant.game.action_names

    @property
    def to_act(self) -> int:
        """The seat to move, or -1 once the game is over."""
        return int(self._game.to_act[0])

    @property
    def over(self) -> bool:
        return bool(self._game.over[0])

    @property
    def payoffs(self) -> list[float]:
        """What each seat has been paid so far."""
        return self._game.payoffs[0].tolist()

    def copy(self) -> "Position":
        return Position(self._game)

    def redraw(self, seat: int | None = None, rng: np.random.Generator | int | None = None) -> None:
        """Replace all that `seat` cannot know, coming luck included, with a guess that fits what it has seen."""
        rng = rng if rng is None or isinstance(rng, np.random.Generator) else check_seed(rng)
        self._game.redraw(self._game.all, np.array([self._seat(seat)]), np.random.default_rng(rng))

    def legal_actions(self) -> list[int]:
        return self._game.masks[0].nonzero()[0].tolist()

    def apply(self, action: int | str) -> None:
        """Play an action, by number or name. An illegal one raises, and changes nothing."""
        if self.over:
            raise InputError("The game is over, so no action is legal.")
        if isinstance(action, str):
            action = self.action_names.index(choose_name("action", action, self.action_names))
        self._game.move_one(action_number(action), strict=True)

    def observe(self, seat: int | None = None) -> np.ndarray:
        return self._game.observe_one(self._seat(seat))

    def view(self, seat: int | None = None) -> View:
        return self._game.view(0, self._seat(seat))

    def _seat(self, seat: int | None) -> int:
        """By default the seat to act, or seat 0 once the game is over."""
        return max(self.to_act, 0) if seat is None else whole_number("The seat", seat, 0, self._game.variant.seats - 1)
