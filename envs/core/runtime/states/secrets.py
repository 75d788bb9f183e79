"""Finding out whether a game hides something from a seat, when the game does not say."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...records import Record, RecordClass, fields_of
from ...rng import Stream
from .deals import new_deals

PROBED_GAMES, PROBED_MOVES = 512, 12  # later, hardly any two games still look alike to a seat


def find_secret(batch: Any) -> str | None:
    """Look for two games that have looked the same to a seat all along, but whose states differ.

    `batch` is a new `StateBatch`, which is played at random.
    """
    rng = np.random.default_rng(0)
    batch.start(batch.all, new_deals(rng, len(batch)))
    histories = np.zeros((batch.variant.seats, len(batch)), np.int64)  # a hash of all that each seat saw and did
    for _ in range(PROBED_MOVES):
        if not (live := np.flatnonzero(~batch.over)).size:
            break
        states = _with_piles_sorted(batch.states[live])
        for seat, history in enumerate(histories):
            history[live] = [hash((history[slot], _shown(batch, slot, seat))) for slot in live.tolist()]
            _, firsts, groups = np.unique(history[live], return_index=True, return_inverse=True)
            twins = firsts[groups]
            secrets = [
                f"`{name}` is {column[twins[unlike[0]]]} or {column[unlike[0]]}"
                for name, kind, column in state_fields(batch.variant.game.state, states)
                if kind is not Stream and (unlike := np.flatnonzero(column != column[twins])).size
            ]
            if secrets:
                return f"Seat {seat} cannot tell whether the state's {min(secrets, key=len)}."
        actions = ((batch.masks[live] != 0) * (1 + rng.random(batch.masks[live].shape))).argmax(axis=1)
        histories[batch.to_act[live], live] += actions
        batch.move(live, actions)
    return None


def _shown(batch: Any, slot: int, seat: int) -> tuple[Any, ...]:
    observation, to_act = batch.observe(np.array([slot]), np.array([seat])), batch.to_act[slot]
    mask = batch.masks[slot].tobytes() if to_act == seat else None
    return json.dumps(batch.view(slot, seat)), observation.tobytes(), to_act, mask


def _with_piles_sorted(records: np.ndarray) -> np.ndarray:
    """Sort each pile's cards, in place. Their order is no secret, since `draw` picks at random."""
    names = records.dtype.names or ()
    if "cards" in names and "count" in names and records["cards"].ndim == records.ndim + 1:
        cards = records["cards"]
        cards[np.arange(cards.shape[-1]) >= records["count"][..., None]] = 0
        cards.sort()
    for name in names:
        _with_piles_sorted(records[name])
    return records


def subscript(index: Any) -> str:
    return "".join(f"[{step}]" for step in index)


def state_fields(record: type[Record], values: np.ndarray, prefix: str = "") -> Iterator[tuple[str, type, np.ndarray]]:
    """Yield the name, the type and the column of each number or stream in an array of records."""
    for name, kind, shape, _notes in fields_of(record):
        for index in np.ndindex(shape):
            path, column = prefix + name + subscript(index), values[name][:, *index]
            if isinstance(kind, RecordClass) and kind is not Stream:
                yield from state_fields(kind, column, f"{path}.")  # pyright: ignore[reportArgumentType]
            else:
                yield path, kind, column
