"""The arrays that hold many games, and what can be read from them without running a driver."""

import json
import operator
from typing import Any

import numpy as np

from ....support import Picklable, whole_number
from ...game import Variant, View
from ...records import blanks
from .drivers import ILLEGAL, OVER, TRUNCATED
from .move_log import MoveLog

MAX_SLOTS = 2**18
BUILT_IN_MODULES = __name__.partition("core.runtime")[0]


class Slots(Picklable):
    """`size` slots, each holding one game. `StateBatch` plays them."""

    ARRAYS = ("states", "deals", "masks", "to_act", "flags", "payoffs", "playing")
    log: MoveLog | None = None

    def __init__(self, variant: Variant, size: int) -> None:
        size = whole_number("The number of slots", size, 1, MAX_SLOTS)
        self.variant = variant
        self.all = np.arange(size)
        self.states = blanks(variant.game.state, size)
        self.deals = np.zeros(size, np.int64)
        self.masks = np.zeros((size, len(variant.game.actions)), np.int8)
        self.to_act = np.zeros(size, np.int64)
        self.flags = np.zeros((size, 3), np.bool_)
        self.payoffs = np.zeros((size, variant.seats))  # each seat's total so far
        self.playing = np.zeros((size, variant.seats), np.bool_)

    def keep_log(self) -> MoveLog:
        """Log the moves from now on. Most batches never need it, and `copy` leaves it out."""
        self.log = self.log or MoveLog(len(self))
        return self.log

    def __len__(self) -> int:
        return len(self.all)

    @property
    def over(self) -> np.ndarray:
        return self.flags[:, OVER]

    @property
    def truncated(self) -> np.ndarray:
        return self.flags[:, TRUNCATED]

    @property
    def illegal(self) -> np.ndarray:
        """Whether each slot's last move was a forfeit."""
        return self.flags[:, ILLEGAL]

    @property
    def places(self) -> np.ndarray:
        """Each seat's finishing place; 1 for those still in."""
        return np.maximum(self.states["lost_in_place"][:, : self.variant.seats], 1)

    @property
    def words(self) -> np.ndarray:
        """The live states as plain integers, with a row for each slot."""
        return self.states.view(np.int64).reshape(len(self), self.states.itemsize // 8)

    def snapshot(self) -> dict[str, np.ndarray]:
        """The live arrays, with states as plain integers: writing to them restores the games."""
        return {name: getattr(self, "words" if name == "states" else name) for name in self.ARRAYS}

    def view(self, slot: int, seat: int) -> View:
        view = self.variant.game.view(self.states[slot], self.variant, int(seat))
        if getattr(self.variant.game.view, "__module__", "").startswith(BUILT_IN_MODULES):
            return view
        # A field of the state is a NumPy value, which is easily left in a user's view.
        return json.loads(json.dumps(view, default=operator.methodcaller("tolist")))

    def arrangement(self, slot: int) -> dict[str, Any]:
        """Return the options for `start` that repeat what agents announced in `seat_agent`."""
        describe = self.variant.game.arrangement
        return describe(self.states[slot]) if describe else {}

    def legal_names(self, slot: int) -> list[str]:
        names = self.variant.game.action_names
        return [names[action] for action in self.masks[slot].nonzero()[0].tolist()]
