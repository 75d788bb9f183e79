"""Moving and observing in a batch of one, where making arrays for each call would cost more than the rules do."""

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np

from ...features import scalar_of
from ...records import blanks
from ..players.agent import Chooser, single_chooser
from ..states.actions import check_actions
from ..states.drivers import MOVE, Drivers, Repeated
from ..states.faults import FAULTS, blame_a_rule
from ..states.replay_for_events import events_of, known_to

if TYPE_CHECKING:
    from ..states.state_batch import StateBatch


class SingleGame:
    """Calls the batch's own drivers, always with the same arrays."""

    def __init__(self, batch: "StateBatch", drivers: Drivers, arrays: tuple[np.ndarray, ...]) -> None:
        self._batch: Any = weakref.proxy(batch)  # with no cycle, a search's many copies are freed at once
        self.mask, game = batch.masks[0], batch.variant.game
        self._action_or_seat, observation = np.zeros(1, np.int64), blanks(game.observation, 1)
        self._observation = observation.view(scalar_of(game.observation))
        self._move = Repeated(drivers.advance, MOVE, *arrays, batch.all, self._action_or_seat)
        self._observe = Repeated(drivers.observe, *arrays[:2], batch.all, self._action_or_seat, observation)
        self._choosers: dict[int, tuple[Any, Chooser]] = {}
        self._states, self._marked, self._since = batch.states, b"", list[int]()

    def mark(self) -> None:
        """Have `events` tell of the moves from here on."""
        self._marked, self._since = self._states.tobytes(), []

    def events(self, seat: int) -> list[str]:
        return (
            known_to(seat, events_of(self._batch.copy(self._batch.all), self._since, self._marked))
            if self._marked and self._since
            else []
        )

    def move(self, action: int, strict: bool, marks: bool = True) -> None:
        """Check and apply an action. If it `marks`, it is the first of those that `events` tells of."""
        if not 0 <= action < len(self.mask) or (strict and not self.mask[action]):
            action = check_actions(self._batch, self._batch.all, [action], strict)[0]
        if marks:
            self.mark()
        self._play(action)

    def move_for(self, agent: Any, rng: np.random.Generator) -> None:
        """Ask `agent` for the move of the seat to act, and apply it."""
        if id(agent) not in self._choosers:
            self._choosers[id(agent)] = agent, single_chooser(agent, self._batch)  # kept, so that its id stays its own
        self._play(self._choosers[id(agent)][1](rng))

    def observe(self, seat: int) -> np.ndarray:
        """Return a new array with what `seat` observes."""
        self._action_or_seat[0] = seat
        self.run(self._observe)
        return self._observation.copy()

    def _play(self, action: int) -> None:
        self._action_or_seat[0] = action
        self.run(self._move)
        self._since.append(action)
        if log := self._batch.log:
            log.add(self._batch.all, self._action_or_seat)

    def run(self, driver: Repeated) -> None:
        try:
            driver.call()
        except FAULTS as error:
            blame_a_rule(self._batch.variant.game, self._batch.compiled, error)
