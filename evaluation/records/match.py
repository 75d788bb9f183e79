"""One game and its moves so far."""

import copy
import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ...envs.core import InputError, Variant
from ...envs.core.runtime import FORFEIT, StateBatch
from ...envs.render import seat_names

MAX_MOVES = 20_000
PERSON = "you"  # the name of a seat that no agent played


class Match:
    """One deal and the actions played on it.

    `names` label the seats, and are never loaded as agents. `arrangement` holds the options given to reset.
    """

    taken_back = 0  # how often a person took a move back

    def __init__(self, variant: Variant, deal: int, names: Sequence[str], arrangement: Mapping[str, Any]) -> None:
        self.variant, self.deal, self.names, self.arrangement = variant, deal, list(names), dict(arrangement)
        self.actions: list[int] = []
        self.batch = self._dealt()

    def _dealt(self) -> StateBatch:
        batch = StateBatch(self.variant, 1)
        batch.start(batch.all, np.array([self.deal]), self.arrangement)
        return batch

    @functools.cached_property
    def replies(self) -> dict[int, list[str]]:
        """A text agent's, by move. They are secrets of its seat."""
        return {}

    @functools.cached_property
    def seat_names(self) -> list[str]:
        """What a person reads for each seat: "You", or the agent's name with the seat's colour or letter."""
        return seat_names(self.batch, self.names, self.names.index(PERSON) if PERSON in self.names else None)

    @property
    def over(self) -> bool:
        return bool(self.batch.over[0])

    @property
    def to_act(self) -> int:
        return int(self.batch.to_act[0])

    def play(self, action: int) -> None:
        """Play `action`. An illegal one forfeits, and is stored as FORFEIT."""
        if len(self.actions) == MAX_MOVES:
            raise InputError(f"A game is limited to {MAX_MOVES:,} moves here.")
        self.batch.move(self.batch.all, np.array([action]))
        self.actions.append(FORFEIT if self.batch.illegal[0] else action)

    def take_back(self, number: int) -> None:
        """Return to the position after `number` moves. Its luck stays as it was dealt."""
        self.actions, self.batch = self.actions[:number], self.positions([number])
        self.replies = {move: words for move, words in self.replies.items() if move < number}
        self.taken_back += 1

    def copy(self) -> "Match":
        twin = copy.copy(self)
        twin.actions, twin.batch = list(self.actions), self.batch.copy(self.batch.all)
        twin.replies = dict(self.replies)
        return twin

    def positions(self, numbers: Sequence[int]) -> StateBatch:
        """Return a batch of the positions after each of `numbers` moves."""
        positions, rows = StateBatch(self.variant, len(numbers)), {number: row for row, number in enumerate(numbers)}
        for number, batch in enumerate(self.history()):
            for name, array in batch.snapshot().items() if number in rows else ():
                positions.snapshot()[name][rows[number]] = array[0]
        return positions

    def history(self) -> Iterator[StateBatch]:
        """Yield the position before each move, then the current one. The same batch is yielded each time, moved on."""
        batch = self._dealt()
        for action in np.array(self.actions, np.int64)[:, None]:
            yield batch
            batch.move(batch.all, action)
        yield batch
