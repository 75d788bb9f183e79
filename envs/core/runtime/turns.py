"""Asking whoever is to move. Environments, evaluations and games with a person all take their turns from here."""

from collections.abc import Callable, Iterator

import numpy as np

from .state_batch import StateBatch

CALLER = -1  # in `seating`, a seat that no agent plays
FORCED = -2  # in place of an agent, for a move that has one legal action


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
    while (slots := slots[~batch.over[slots] if while_in is None else batch.playing[slots, while_in[slots]]]).size:
        movers = seating[slots, batch.to_act[slots]]
        if skip_forced:
            movers[batch.masks[slots].sum(axis=1) == 1] = FORCED
        asked = movers != CALLER
        slots, movers = slots[asked], movers[asked]
        for mover, count in enumerate(np.bincount(movers - FORCED).tolist(), start=FORCED):
            if count:
                theirs = slots[movers == mover]
                yield mover, theirs, batch.masks[theirs].argmax(axis=1) if mover == FORCED else decide(mover, theirs)
