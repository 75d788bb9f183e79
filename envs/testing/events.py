"""The check that events tell no seat what it cannot know."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core import EVERYONE, Event, Game, stream_columns
from ..core.runtime import StateBatch, events_of, new_deals
from .playing import dealt, play

GAMES, MOVES = 3, 70


def check_events(game: str | Game, **options: Any) -> None:
    """Every event can be formatted, and none reveals hidden information."""
    batch, rng = dealt(game, options, GAMES), np.random.default_rng(4)
    for live, actions in itertools.islice(_games_on_end(batch, rng), MOVES):
        row = rng.integers(len(live))
        true, action = batch.copy(live[row : row + 1]), int(actions[row])
        events = events_of(true, [action])
        for seat in range(batch.variant.seats) if events and batch.variant.game.has_secrets else ():
            for other, move in _indistinguishable(true, action, seat, rng):
                told, instead = _heard(seat, events), _heard(seat, events_of(other, [move]))
                assert told == instead, (
                    f"Seat {seat} is told {[one for one in told if one not in instead] or told}, which depends on a "
                    "secret. Report it only to a seat that may know it, or else show it in the view."
                )


def _heard(seat: int, events: list[Event]) -> list[object]:
    """The sentences that reach `seat`, and the values and points that its picture and log are given."""
    known = [event for event in events if event.seat in (EVERYONE, seat)]
    return [part for one in known for part in (one.text, one.kind and (one.kind, one.values), one.points) if part]


def _games_on_end(batch: StateBatch, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for _ in range(MOVES):
        yield from play(batch)
        batch.start(batch.all, new_deals(rng, len(batch)))


def _indistinguishable(true: StateBatch, action: int, seat: int, rng: Any) -> Iterator[tuple[StateBatch, int]]:
    """Yield positions and moves that differ from the true ones only in what `seat` does not learn by the move."""
    game, after = true.variant.game, _after(true, action)
    luck = stream_columns(game.state)

    def hides(other: StateBatch, move: int) -> StateBatch | None:
        later = _after(other, move)
        return later if not (after.over[0] or later.over[0]) and later.view(0, seat) == after.view(0, seat) else None

    if true.to_act[0] != seat and not game.is_open(action):
        secret_moves = [move for move in np.flatnonzero(true.masks[0]).tolist() if not game.is_open(move)]
        yield from ((true, move) for move in secret_moves if move != action and hides(true, move))

    redrawn = true.copy(true.all)
    redrawn.redraw(redrawn.all, np.array([seat]), rng)
    redrawn.words[0][luck] = true.words[0][luck]
    if (later := hides(redrawn, action)) and _differ_in_secrets_alone(after, later, seat, luck):
        yield redrawn, action

    for stream in luck[after.words[0][luck] != true.words[0][luck]]:  # each that the move used
        luckier = true.copy(true.all)
        luckier.words[0][stream] = rng.integers(2**63)
        if (later := hides(luckier, action)) and _differ_in_secrets_alone(after, later, seat, luck):
            yield luckier, action


def _differ_in_secrets_alone(first: StateBatch, second: StateBatch, seat: int, luck: np.ndarray) -> bool:
    def same(batches: list[StateBatch]) -> bool:
        one, other = (np.delete(batch.words[0], luck) for batch in batches)
        return np.array_equal(one, other)

    redrawn = [batch.copy(batch.all) for batch in (first, second)]
    for batch in redrawn:
        batch.redraw(batch.all, np.array([seat]), np.random.default_rng(0))
    return same(redrawn) and not same([first, second])


def _after(batch: StateBatch, action: int) -> StateBatch:
    later = batch.copy(batch.all)
    later.move(later.all, np.array([action]))
    return later
