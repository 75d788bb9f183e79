"""Asking whoever is to move. Environments, evaluations and games with a person all take their turns from here.

Finding forced moves and grouping slots by mover are compiled. Over NumPy, on an AMD EPYC, that speeds up
`training.evaluate("clockworks-table", "scripted")` by 15%, and the environment of the Air Pirates recipe, against
`scripted`, by 31%.
"""

import functools
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ...jit import compile_driver, inlined
from ..states.drivers import OVER
from ..states.state_batch import StateBatch

CALLER = -1  # in `seating`, a seat that no agent plays
FORCED = -2  # in place of an agent, for a move that has one legal action
NOT_FORCED = -1  # in place of that action
NO_SEATS = np.zeros(0, np.int64)


def ask_movers(
    batch: StateBatch,
    slots: np.ndarray,
    seating: np.ndarray,
    decide: Callable[[int, np.ndarray], np.ndarray],
    while_in: np.ndarray | None = None,
    skip_forced: bool = False,
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Yield an agent, the slots where it is to move, and its actions, which must be applied before going on.

    A slot drops out when its game ends or a `CALLER` seat is to move. Agents are asked in rising order, which fixes
    what a seed gives each of them.

    Args:
        batch: The games.
        slots: Those to play.
        seating: The agent's number for each slot of the batch and each seat.
        decide: Returns an agent's actions in some slots.
        while_in: A seat for each slot of the batch. The slot also drops out once that seat is out.
        skip_forced: Ask nobody, not even the caller, when only one action is legal.
    """
    starts = np.empty(seating.max(initial=CALLER) - FORCED + 2, np.int64)
    seats = NO_SEATS if while_in is None else while_in
    whole = batch.flags, batch.playing, batch.to_act, batch.masks, seating, seats, skip_forced, starts
    while slots.size:
        kept, *_, grouped, actions = rows = np.empty((5, len(slots)), np.int64)
        slots = kept[: _grouper()(*whole, slots, rows)]
        for mover, (first, stop) in enumerate(pairwise(starts.tolist()), start=FORCED):
            if first < stop:
                theirs = grouped[first:stop]
                if mover == FORCED:
                    yield mover, theirs, actions[first:stop]
                    break  # once no move is forced, each agent can be asked about more games in one call
                yield mover, theirs, decide(mover, theirs)


def forced_actions(masks: np.ndarray) -> np.ndarray:
    """Return each row's only legal action, or NOT_FORCED if it has several. A row with none gets 0."""
    actions = np.empty(len(masks), np.int64)
    _forcer()(masks.view(np.int8), actions)
    return actions


@inlined
def _forced_action(mask: Any) -> int:
    count = total = np.int32(0)  # narrow sums with no branch, which vectorise
    for action in range(len(mask)):
        is_legal = np.int32(mask[action] != 0)
        count, total = np.int32(count + is_legal), np.int32(total + is_legal * np.int32(action))
    return NOT_FORCED if count > 1 else int(total)


@functools.cache
def _forcer() -> Callable[..., None]:
    def force(masks: Any, actions: Any) -> None:
        for row in range(len(masks)):
            actions[row] = _forced_action(masks[row])

    return compile_driver(force, "", "forced-actions")


@functools.cache
def _grouper() -> Callable[..., int]:
    """A long turn takes dozens of rounds with few slots left, in which NumPy's calls would cost more than the moves."""

    def group_by_mover(
        flags: Any, playing: Any, to_act: Any, masks: Any, seating: Any, while_in: Any, skip_forced: bool, starts: Any,
        slots: Any, rows: Any,
    ) -> int:  # fmt: skip
        """Return how many slots go on. A counting sort puts them in `grouped`, with each mover's from its `starts`."""
        kept, groups, forced, grouped, actions = rows[0], rows[1], rows[2], rows[3], rows[4]
        count = 0
        for group in range(len(starts)):
            starts[group] = 0
        for slot in slots:
            if playing[slot, while_in[slot]] if len(while_in) else not flags[slot, OVER]:
                action = _forced_action(masks[slot]) if skip_forced else NOT_FORCED
                mover = seating[slot, to_act[slot]] if action == NOT_FORCED else FORCED
                if mover != CALLER:
                    kept[count], groups[count], forced[count] = slot, mover - FORCED, action
                    starts[mover - FORCED] += 1
                    count += 1
        for group in range(1, len(starts)):
            starts[group] += starts[group - 1]
        for index in range(count - 1, -1, -1):
            starts[groups[index]] -= 1
            grouped[starts[groups[index]]], actions[starts[groups[index]]] = kept[index], forced[index]
        return count

    return compile_driver(group_by_mover, "", "group-by-mover")
