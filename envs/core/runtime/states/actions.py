"""Checking the actions that users give. The drivers trust whatever passes."""

import operator
from typing import Any

import numpy as np

from ....support import InputError
from .slots import Slots


class IllegalActionError(InputError):
    """An action that the rules do not allow now. The game is left as it was.

    `Position.apply` raises it, and so do environments and batches made with `strict=True`. Without `strict`, an
    illegal action forfeits the game instead.

    Example:
        >>> from clockwork_rl import envs
        >>> batch = envs.make_batch("cabal", 1, seed=0, strict=True)
        >>> try:
        ...     batch.step(batch.action_masks().argmin(axis=1))
        ... except envs.IllegalActionError:
        ...     print("refused")
        refused
    """


def action_number(action: Any) -> int:
    try:
        return operator.index(action)
    except TypeError:
        raise InputError(f"An action is one integer, an index into action_names, not {action!r}.") from None


def check_actions(batch: Slots, slots: np.ndarray, actions: Any, strict: bool = False) -> np.ndarray:
    """Return `actions` as an array for `StateBatch.move`. A finished game's action is ignored."""
    given = np.asarray(actions)
    if given.shape != slots.shape or given.dtype.kind not in "iu":
        raise InputError(f"Expected {len(slots)} integer action(s), not {given.dtype} values of shape {given.shape}.")
    count = batch.masks.shape[1]
    unsigned = given.view(np.uint64) if given.dtype == np.int64 else given.astype(np.uint64)
    if len(given) and unsigned[unsigned.argmax()] >= count:  # a negative one wraps; `max` is slower to call
        given = np.where(batch.over[slots], 0, given)
        if (wrong := given[(given < 0) | (given >= count)]).size:
            raise InputError(f"Action {wrong[0]} is out of range: actions run from 0 to {count - 1}.")
    if strict and (refused := (batch.masks[slots, given] == 0) & ~batch.over[slots]).any():
        slot, action = slots[refused][0], given[refused][0]
        where = f" in slot {slot}" if len(batch) > 1 else ""
        raise IllegalActionError(
            f"{batch.variant.game.action_names[action]!r} is not legal{where}. "
            f"Legal actions: {', '.join(batch.legal_names(slot))}."
        )
    return np.ascontiguousarray(given, np.int64)
