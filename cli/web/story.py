"""A match's positions, moves and events, each worked out once and kept."""

import time
from typing import Any

import numpy as np

from ...envs.core import Event, View, named
from ...envs.core.runtime import StateBatch, batch_at, events_of, opening_rounds
from ...envs.render import shown_view
from ...envs.support import whole_number
from ...evaluation.records import Match, move_in_words

TELLING_SECONDS = 0.04  # a long game's events come over several requests
CHECKPOINT_MOVES = 16


class Story:
    def __init__(self, match: Match) -> None:
        self._match, self._checkpoints = match, [match.positions([0])]
        self._events: dict[int, list[Event]] = {}
        self._turns: list[tuple[int, list[bool]]] = []  # before each move: who is to act, and which seats are still in
        self._logs: dict[int, list[dict[str, Any]]] = {}  # by the seat that saw the moves

    def cut(self, number: int) -> None:
        """Forget all after `number` moves."""
        del self._checkpoints[number // CHECKPOINT_MOVES + 1 :], self._turns[number:]
        self._events = {move: events for move, events in self._events.items() if move < number}
        self._logs = {seat: log[:number] for seat, log in self._logs.items()}

    def position(self, number: int, stop: int | None = None) -> StateBatch:
        """Return the position after `number` moves, or at a `stop` within the next."""
        number = whole_number("The move", number, 0, len(self._match.actions))
        if stop is not None:
            return batch_at(self._match.batch, self._up_to(number, stop)[-1].state or b"")
        last = min(number // CHECKPOINT_MOVES, len(self._checkpoints) - 1)
        batch = self._checkpoints[last].copy(self._match.batch.all)
        for made in range(last * CHECKPOINT_MOVES, number):
            batch.move(batch.all, np.array(self._match.actions[made : made + 1]))
            if made + 1 == len(self._checkpoints) * CHECKPOINT_MOVES:
                self._checkpoints.append(batch.copy(batch.all))
        return batch

    def events(self, first: int, stop: int) -> list[Event]:
        """Return all that happened in a range of moves, secrets included."""
        for number in range(first, stop):
            if number not in self._events:
                self._events[number] = events_of(self.position(number), self._match.actions[number : number + 1])
        return [event for number in range(first, stop) for event in self._events[number]]

    def movers(self) -> list[int]:
        """Return the seat that made each move."""
        if missing := self._match.actions[len(self._turns) :]:
            batch = self.position(len(self._turns))
            for action in missing:
                self._turns.append((int(batch.to_act[0]), batch.playing[0].tolist()))
                batch.move(batch.all, np.array([action]))
        return [mover for mover, _ in self._turns]

    def out_at(self, seat: int) -> int | None:
        """Return the moves made when `seat` went out of a game that went on."""
        self.movers()
        return next((number for number, (_, playing) in enumerate(self._turns) if not playing[seat]), None)

    def view(self, batch: StateBatch, seat: int, since: int, number: int, stop: int | None) -> View:
        """Return what `seat` is shown of a `position`, if it last looked after `since` moves or at a later stop."""
        events = self.events(since, number) + ([] if stop is None else self._up_to(number, stop))
        passed = [at for at, event in enumerate(events if stop is None else events[:-1]) if event.state]
        before = batch_at(batch, events[passed[-1]].state or b"") if passed else self.position(since)
        recent = events[passed[-1] + 1 :] if passed else events
        return shown_view(batch, seat, self._match.seat_names, recent, before.view(0, seat))

    def log(self, seat: int, with_replies: bool) -> list[dict[str, Any]]:
        """Return the moves as `seat` saw them, as far as there is time to tell."""
        match, log, deadline = self._match, self._logs.setdefault(seat, []), time.monotonic() + TELLING_SECONDS
        while (number := len(log)) < len(match.actions) and time.monotonic() < deadline:
            batch, names = self.position(number), match.seat_names
            mover, known = int(batch.to_act[0]), (one for one in self.events(number, number + 1) if _is_told(one, seat))
            replies = match.replies.get(number, []) if with_replies and mover == seat else []
            words = move_in_words(batch, match.actions[number], seat, names)
            log.append(
                {"seat": mover, "words": words, "events": [_told(one, names) for one in known], "replies": replies}
            )
        return log

    def opening(self) -> list[dict[str, Any]]:
        """Return the rounds that began before the first move, as the log tells events."""
        return [_told(event, self._match.seat_names) for event in opening_rounds(self._match.batch)]

    def _up_to(self, number: int, stop: int) -> list[Event]:
        events = self.events(number, min(number + 1, len(self._match.actions)))
        stops = [at for at, event in enumerate(events) if event.state]
        return events[: stops[whole_number("The stop", stop, 0, len(stops) - 1)] + 1]


def _is_told(event: Event, seat: int) -> bool:
    return event.is_known_to(seat) and bool(event.text or event.state or (event.points and event.points[1]))


def _told(event: Event, names: list[str]) -> dict[str, Any]:
    level = event.begins_round and ("chapter" if event.kind == "chapter" else "round")
    more = {"points": event.points, "level": level, "stop": bool(event.state)}
    return {"text": named(event.text, names)} | {key: value for key, value in more.items() if value}
