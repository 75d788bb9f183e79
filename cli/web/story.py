"""A match's moves and their events in words, told once and kept."""

import itertools
import time
from typing import Any

from ...envs.core.runtime import StateBatch, batch_at, events_of, known_to
from ...envs.support import whole_number
from ...evaluation.records import Match, narrate

TELLING_SECONDS = 0.08  # a long game's events come over several requests


class Story:
    """What `viewer` may know. None knows everything."""

    def __init__(self, match: Match, viewer: int | None) -> None:
        self._match, self._viewer = match, viewer
        self._log: list[str] = []
        self._events: list[list[str]] = []
        self._rounds: list[tuple[int, str]] = []
        self._stops: dict[int, list[tuple[str, bytes]]] = {}
        self._out_at: int | None = None

    def so_far(self) -> dict[str, Any]:
        match, deadline = self._match, time.monotonic() + TELLING_SECONDS
        for number, batch in itertools.islice(enumerate(match.history()), len(self._events), None):
            if self._viewer is not None and not (self._out_at or batch.over[0] or batch.playing[0, self._viewer]):
                self._out_at = number
            if len(self._log) == number < len(match.actions):
                self._log.append(narrate(match, batch, number, self._viewer))
            if len(self._events) == number < len(match.actions) and time.monotonic() < deadline:
                self._tell(number, batch)
        return {
            "log": self._log,
            "events": self._events,
            "rounds": self._rounds,  # the moves made when each began, and its name
            "stops": {number: [text for text, _ in stops] for number, stops in self._stops.items()},
            "out_at": self._out_at,  # the moves made when the viewer went out of a game that goes on
        }

    def stop(self, number: int, stop: int) -> StateBatch:
        """Return a position within move `number`."""
        stops = self._stops.get(number, [])
        return batch_at(self._match.batch, stops[whole_number("The stop", stop, 0, len(stops) - 1)][1])

    def _tell(self, number: int, batch: StateBatch) -> None:
        events = events_of(batch, self._match.actions[number : number + 1])
        self._events.append(known_to(self._viewer, events))
        self._rounds += [(number + 1, event.text) for event in events if event.begins_round]
        if stops := [(event.text, event.state) for event in events if event.state]:
            self._stops[number] = stops
