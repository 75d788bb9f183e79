"""Moving and observing in a batch of one, where making arrays for each call would cost more than the rules do.

On an AMD EPYC, Cabal's Gymnasium and AEC environments step 1.7 times as fast as through `StateBatch.move` and
`observe`. Of that, `Repeated` gives a factor of 1.2.
"""

import weakref
from typing import Any

import numpy as np

from ...features import scalar_of
from ...jit import direct_call
from ...records import blanks
from .actions import check_actions
from .drivers import MOVE, Drivers
from .faults import FAULTS, blame_a_rule
from .slots import Slots


class Repeated:
    """A driver that is always given the same arrays. After `BUSY` calls, it skips Numba's check of their types."""

    BUSY = 256  # calls; finding the machine code costs about as much as that many checks

    def __init__(self, driver: Any, *arguments: Any) -> None:
        self._driver, self._arguments, self._calls = driver, arguments, 0

    def call(self) -> None:
        self._driver(*self._arguments)
        self._calls += 1
        if self._calls == self.BUSY:
            vars(self)["call"] = direct_call(self._driver, self._arguments)


class SingleGame:
    """Calls the batch's own drivers, always with the same arrays."""

    def __init__(self, batch: Slots, compiled: bool, drivers: Drivers, arrays: tuple[np.ndarray, ...]) -> None:
        self._batch: Any = weakref.proxy(batch)  # with no cycle, a search's many copies are freed at once
        self.mask, game = batch.masks[0], batch.variant.game
        self._action_or_seat, observation = np.zeros(1, np.int64), blanks(game.observation, 1)
        self._observation = observation.view(scalar_of(game.observation))
        self._move = Repeated(drivers.advance, MOVE, *arrays, batch.all, self._action_or_seat)
        self._observe = Repeated(drivers.observe, *arrays[:2], batch.all, self._action_or_seat, observation)
        self._compiled, self._states = compiled, batch.states
        self.marked, self.since_mark = b"", list[int]()

    def mark(self) -> None:
        """Have `recent_events` tell of the moves from here on."""
        self.marked, self.since_mark = self._states.tobytes(), []

    def move(self, action: int, strict: bool, marks: bool = True) -> None:
        """Check and apply an action. If it `marks`, it is the first of those that `recent_events` tells of."""
        if not 0 <= action < len(self.mask) or (strict and not self.mask[action]):
            action = check_actions(self._batch, self._batch.all, [action], strict)[0]
        if marks:
            self.mark()
        self.play(action)

    def observe(self, seat: int) -> np.ndarray:
        """Return a new array with what `seat` observes."""
        self._action_or_seat[0] = seat
        self.run(self._observe)
        return self._observation.copy()

    def play(self, action: int) -> None:
        """Apply a checked action."""
        self._action_or_seat[0] = action
        self.run(self._move)
        self.since_mark.append(action)
        if log := self._batch.log:
            log.add(self._batch.all, self._action_or_seat)

    def run(self, driver: Repeated) -> None:
        try:
            driver.call()
        except FAULTS as error:
            blame_a_rule(self._batch.variant.game, self._compiled, error)
