"""Finding the field and the values that a failed check should name."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core import Game, features_of
from ..core.runtime import StateBatch, state_fields, subscript


def observation_field(game: Game, position: int) -> str:
    """Return the name of one entry of the observation vector, such as `hand[2]`."""
    for name, feature in features_of(game.observation).items():
        if len(places := np.argwhere(feature.positions == position)):
            return name + subscript(places[0])
    raise IndexError(position)


def state_difference(first: StateBatch, second: StateBatch) -> str | None:
    if np.array_equal(first.words, second.words):
        return None
    record = first.variant.game.state
    columns = zip(state_fields(record, first.states), state_fields(record, second.states), strict=True)
    for (name, _, ours), (_, _, theirs) in columns:
        if (slots := np.flatnonzero(ours != theirs)).size:
            return f"the state's `{name}` is {ours[slots[0]]} or {theirs[slots[0]]}"
    return None


def observation_difference(game: Game, first: np.ndarray, second: np.ndarray) -> str | None:
    if np.array_equal(first, second):
        return None
    row, position = np.argwhere(first != second)[0]
    name = observation_field(game, position)
    return f"the observation's `{name}` is {first[row, position]:g} or {second[row, position]:g}"


def mask_difference(game: Game, first: np.ndarray, second: np.ndarray) -> str | None:
    if np.array_equal(first, second):
        return None
    return f"the action `{game.action_names[np.argwhere(first != second)[0][1]]}` is legal in only one"


def view_difference(first: Any, second: Any, path: str = "") -> str | None:
    if first == second:
        return None
    if isinstance(first, Mapping) and isinstance(second, Mapping) and first.keys() == second.keys():
        key = next(key for key in first if first[key] != second[key])
        return view_difference(first[key], second[key], f"{path}.{key}".lstrip("."))
    where = f"the view's `{path}`" if path else "the view"
    return f"{where} is {first!r:.80} or {second!r:.80}"


def batch_difference(first: StateBatch, second: StateBatch, observed: np.ndarray) -> str | None:
    """Return the first thing that differs between two batches of one size, or None. Only some slots are `observed`."""
    game = first.variant.game
    if difference := state_difference(first, second) or mask_difference(game, first.masks, second.masks):
        return difference
    for name in ("to_act", "flags", "payoffs", "playing"):
        ours, theirs = getattr(first, name), getattr(second, name)
        if not np.array_equal(ours, theirs):
            slot = np.argwhere(ours != theirs)[0][0]
            return f"`{name}` is {ours[slot].tolist()} or {theirs[slot].tolist()}"
    return observation_difference(game, first.observe(observed), second.observe(observed))
