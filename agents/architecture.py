"""The settings that describe a network. They are checked without importing torch."""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from ..envs.core import Game, InputError, RecordClass, features_of, fields_of
from ..envs.support import Schema, canonical, choose_name, key_name, one_of, unknown

ACTIVATIONS = {
    "relu": "ReLU",
    "tanh": "Tanh",
    "elu": "ELU",
    "gelu": "GELU",
    "silu": "SiLU",
    "leaky-relu": "LeakyReLU",
}

FieldName = Annotated[str, AfterValidator(key_name)]
Layers = Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Field(max_length=8)]


class PerItem(Schema):
    """Layers that share their weights across the items of one list in the observation, such as its seats."""

    field: FieldName
    layers: Annotated[Layers, Field(min_length=1)]
    predict: FieldName | None = None  # a one-hot field of each item, whose value at the next step is predicted


class Pointer(Schema):
    """A pointer network, for a list whose items are also actions, one after another from `first_action`."""

    field: FieldName
    layers: Annotated[Layers, Field(min_length=1)]
    context: int = Field(default=64, ge=1, le=4096)  # the width of the layer that reads what is outside the list
    groups: Annotated[tuple[FieldName, ...], Field(min_length=1, max_length=16)]  # flags; each item has at least one
    first_action: Annotated[str, AfterValidator(canonical)]


class Architecture(Schema):
    """Widths of the hidden layers: first those that policy and value share, then each one's own."""

    per_item: PerItem | None = None
    pointer: Pointer | None = None
    shared: Layers = (128, 128)
    policy: Layers = ()
    value: Layers = ()
    standardise: bool = True  # centre and scale the observation first
    activation: Annotated[str, one_of("activation", ACTIVATIONS)] = "relu"

    def check_fit(self, game: Game) -> None:
        if self.per_item:
            item_positions(game, self.per_item.field)
            predicted_positions(game, self)
        if pointer := self.pointer:
            if self.per_item or self.standardise:
                raise InputError("network.pointer needs standardise = false, and no per_item.")
            group_columns(game, pointer)
            first = game.action_names.index(
                choose_name("pointer.first_action", pointer.first_action, game.action_names)
            )
            if first + len(item_positions(game, pointer.field)) > len(game.actions):
                raise InputError(f"pointer.first_action: too few actions follow it for each of {pointer.field}.")


def item_positions(game: Game, field: str) -> np.ndarray:
    """Where each item of the list `field` lies in the observation: a row of neighbouring positions for each."""
    lists = {
        name: shape for name, kind, shape, _ in fields_of(game.observation) if isinstance(kind, RecordClass) and shape
    }
    if field not in lists:
        raise unknown("list field", field, lists)
    inner = [
        feature.positions.ravel()
        for name, feature in features_of(game.observation).items()
        if name.startswith(f"{field}.")
    ]
    return np.sort(np.concatenate(inner)).reshape(lists[field][0], -1)


def _item_fields(game: Game, field: str, axes: int) -> dict[str, np.ndarray]:
    """The positions of those fields of a list's items that have so many axes, the list's own included."""
    return {
        name.partition(".")[2]: feature.positions
        for name, feature in features_of(game.observation).items()
        if name.startswith(f"{field}.") and feature.positions.ndim == axes
    }


def group_columns(game: Game, pointer: Pointer) -> list[int]:
    """Where each group's flag lies within an item."""
    start, flags = item_positions(game, pointer.field)[0, 0], _item_fields(game, pointer.field, 1)
    for group in set(pointer.groups) - flags.keys():
        raise unknown("pointer group", group, flags)
    return [int(flags[group][0] - start) for group in pointer.groups]


def predicted_positions(game: Game, architecture: Architecture) -> np.ndarray:
    """Shaped (items, choices), and empty if nothing is predicted."""
    per_item = architecture.per_item
    if not per_item or not per_item.predict:
        return np.zeros((0, 0), np.int64)
    choices = _item_fields(game, per_item.field, 2)
    if per_item.predict not in choices:
        raise unknown("per_item.predict", per_item.predict, choices)
    return choices[per_item.predict]
