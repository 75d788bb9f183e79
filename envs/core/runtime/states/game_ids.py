"""Telling an agent with memory which game each of its rows is from."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ....support import Picklable
from .slots import Slots

NOT_ASKED = -1  # in place of a deal


class GameIds(Picklable):
    """An id for each seat of each slot of one batch, which no other batch in use has. It says nothing of the deal.

    The next game in a slot takes over its ids, so the memories that an agent keeps by id do not pile up.
    """

    def __init__(self, slots: int, seats: int) -> None:
        first = 0
        for start, stop in sorted((other.ids[0, 0], other.ids[-1, -1] + 1) for other in _in_use):
            if start < first + slots * seats:
                first = max(first, stop)
        self.ids = first + np.arange(slots * seats).reshape(slots, seats)
        self._asked: list[tuple[Any, np.ndarray]] = []  # each agent, and the deal that it last moved in at each seat
        _in_use.add(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        _in_use.add(self)

    def forget(self, slots: np.ndarray) -> None:
        """Call when new games are dealt, since one may have the deal of the last."""
        for _, deals in self._asked:
            deals[slots] = NOT_ASKED

    def deals_seen_by(self, owner: object) -> np.ndarray:
        """Return the live array of the deal in which an agent, or those that share a `SeatMemory`, last moved."""
        deals = next((deals for other, deals in self._asked if other is owner), None)
        if deals is None:
            self._asked.append((owner, deals := np.full(self.ids.shape, NOT_ASKED)))
        return deals

    @contextmanager
    def asking(self, agent: Any, batch: Slots, slots: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the ids of the seats to act, and whether each is `agent`'s first move. If it raises, none counts."""
        deals, seats = self.deals_seen_by(getattr(agent, "seat_memory", agent)), batch.to_act[slots]
        yield self.ids[slots, seats], deals[slots, seats] != batch.deals[slots]
        deals[slots, seats] = batch.deals[slots]


_in_use: weakref.WeakSet[GameIds] = weakref.WeakSet()
