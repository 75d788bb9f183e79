"""Finding a move's events, by playing it again as plain Python."""

import functools
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

import numpy as np

from ...events import EVERYONE, Event, listening
from ...game import Variant
from ...seat_names import named
from .state_batch import StateBatch


def batch_at(like: StateBatch, state: bytes, compiled: bool = True) -> StateBatch:
    """Return a batch of one game, in the position `state`."""
    batch = StateBatch(like.variant, 1, compiled)
    batch.words[0] = np.frombuffer(state, np.int64)
    return batch


def _listening_to(variant: Variant) -> AbstractContextManager[list[Event]]:
    return listening(variant.game.words and functools.partial(variant.game.words, variant))


def events_of(batch: StateBatch, actions: Iterable[int], state: bytes | None = None) -> list[Event]:
    """Return what happens when `actions` are played from `state`, by default that of `batch`, which is not changed."""
    variant, twin = batch.variant, batch_at(batch, state or batch.states.tobytes(), compiled=False)
    twin.refresh(twin.all)
    with _listening_to(variant) as events:
        for action in actions:
            mover = int(twin.to_act[0])
            if action < 0 or not twin.masks[0, action]:
                events.append(Event(EVERYONE, f"player_{mover} forfeits." if variant.seats > 1 else "Forfeited."))
            else:
                audience = EVERYONE if variant.game.is_open(action) else mover
                events.append(Event(audience, "", kind="move", values=(mover, variant.game.action_names[action])))
            twin.move(twin.all, np.array([action]))
    if variant.game.cooperative:  # it may share a rule that scores, but a team's seats have no points of their own
        events = [event._replace(points=None) for event in events]
    return events + [Event(EVERYONE, ending_of(variant, twin))] * bool(twin.over[0] and variant.game.ending)


def opening_rounds(batch: StateBatch) -> list[Event]:
    """Return the rounds that began as the game in a batch of one was set up."""
    twin = StateBatch(batch.variant, 1, compiled=False)
    with _listening_to(batch.variant) as events:
        twin.start(twin.all, batch.deals)
    return [event for event in events if event.begins_round]


def recent_events(batch: StateBatch, seat: int) -> list[str]:
    """Return what `seat` saw happen in a batch of one since `SingleGame.mark`."""
    single = batch.single
    if not (single.marked and single.since_mark):
        return []
    return known_to(seat, events_of(batch, single.since_mark, single.marked))


def ending_of(variant: Variant, batch: StateBatch) -> str:
    return variant.game.ending(batch.states[0], variant) if variant.game.ending else ""


def known_to(seat: int | None, events: Iterable[Event], names: Sequence[str] = ()) -> list[str]:
    """Return the sentences that `seat` may know. None knows them all."""
    return [named(one.text, names) for one in events if one.text and (seat is None or one.is_known_to(seat))]
