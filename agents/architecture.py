"""The settings that describe a network. They are checked without importing torch."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, get_type_hints

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from ..envs.core import Feature, Features, Game, InputError, RecordClass, features_of, fields_of
from ..envs.support import Reference, Schema, canonical, choose_name, key_name, one_of, unknown, with_plain_keys

ACTIVATIONS = {
    "relu": "ReLU",
    "tanh": "Tanh",
    "elu": "ELU",
    "gelu": "GELU",
    "silu": "SiLU",
    "leaky-relu": "LeakyReLU",
}

FieldName = Annotated[str, AfterValidator(key_name)]
FieldNames = Annotated[tuple[FieldName, ...], Field(max_length=64)]
ActionName = Annotated[str, AfterValidator(canonical)]
Layers = Annotated[tuple[Annotated[int, Field(ge=1, le=4096)], ...], Field(max_length=8)]


class PerItem(Schema):
    """Layers that share their weights across the items of one list in the observation, such as its seats."""

    field: FieldName
    also: FieldNames = ()  # fields outside the list whose last axis runs over the same items
    layers: Annotated[Layers, Field(min_length=1)]
    predict: FieldName | None = None  # a one-hot field of each item, whose value at the next step is predicted
    first_action: ActionName | None = None  # the first of a run of actions, one for each item
    symmetric: bool = False  # the network cannot tell the items apart by their order


class Pointer(Schema):
    """A pointer network, for a list whose items are also actions, one after another from `first_action`."""

    field: FieldName
    layers: Annotated[Layers, Field(min_length=1)]
    context: int = Field(default=64, ge=1, le=4096)  # the width of the layer that reads what is outside the list
    groups: Annotated[tuple[FieldName, ...], Field(min_length=1, max_length=16)]  # flags; each item has at least one
    first_action: ActionName


class Architecture(Schema):
    """Widths of the hidden layers: first those that policy and value share, then each one's own."""

    custom: Reference | None = None  # a user's class, in place of all the layers below
    per_item: PerItem | None = None
    pointer: Pointer | None = None
    up_to: FieldName | None = None  # the network reads only the observation's fields before this one
    forecast: FieldNames = ()  # flags whose values after each action are predicted
    shared: Layers = (128, 128)
    policy: Layers = ()
    value: Layers = ()
    memory: int = Field(default=0, ge=0, le=4096)  # the width of a recurrent layer; with `per_item`, each item's
    standardise: bool = True  # centre and scale the observation first
    activation: Annotated[str, one_of("activation", ACTIVATIONS)] = "relu"

    @model_validator(mode="before")
    @classmethod
    def _a_custom_network_has_only_its_own_layers(cls, data: Any) -> Any:
        if not isinstance(data, Mapping) or not (table := with_plain_keys(data)).get("custom"):
            return data
        for key in ("per_item", "pointer", "up_to", "forecast", "shared", "policy", "value", "memory"):
            if table.get(key):
                raise InputError(f"custom makes all of its own layers. Take out {key}.")
        return {"shared": (), "standardise": False} | table

    def fits(self, other: "Architecture") -> bool:
        """Whether their weights can be exchanged. A user's class may have moved, so only its weights can tell."""
        if self.custom and other.custom:
            return self.standardise == other.standardise
        return self == other.model_copy(update={"up_to": self.up_to})

    def as_read(self, game: Game) -> Game:
        """Return `game` with only the part of its observation that the network reads."""
        return _cut_short(game, self.up_to) if self.up_to else game

    def check_fit(self, game: Game) -> None:
        game = self.as_read(game)
        forecast_positions(game, self)
        if self.memory and not (self.per_item or self.shared):
            raise InputError("network.memory reads the first of the shared layers. Give shared at least one.")
        if per_item := self.per_item:
            item_positions(game, per_item.field, per_item.also)
            item_actions(game, per_item)
            predicted_positions(game, self)
        if pointer := self.pointer:
            if self.per_item or self.standardise:
                raise InputError("network.pointer needs standardise = false, and no per_item.")
            group_columns(game, pointer)
            item_actions(game, pointer)


@functools.cache
def _cut_short(game: Game, field: str) -> Game:
    hints = get_type_hints(game.observation, include_extras=True)
    names = [name for name, *_ in fields_of(game.observation)]
    if field not in names[1:]:
        raise unknown("network.up_to field", field, names[1:])
    kept = {name: hints[name] for name in names[: names.index(field)]}
    members = {"__annotations__": kept, "scalar_types": game.observation.scalar_types}
    return replace(game, observation=RecordClass(game.observation.__name__, (Features,), members), overview=None)


def item_actions(game: Game, settings: PerItem | Pointer) -> range:
    """Return the action of each item of the list. There are none without a `first_action`."""
    if settings.first_action is None:
        return range(0)
    key = "pointer.first_action" if isinstance(settings, Pointer) else "per_item.first_action"
    first = game.action_names.index(choose_name(key, settings.first_action, game.action_names))
    actions = range(first, first + len(item_positions(game, settings.field)))
    if actions.stop > len(game.actions):
        raise InputError(f"{key}: too few actions follow it for each of {settings.field}.")
    return actions


def item_positions(game: Game, field: str, also: tuple[str, ...] = ()) -> np.ndarray:
    """Return a row for each item of the list `field`: where its values, and its entries of `also`, are observed."""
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
    count = lists[field][0]
    rows = [np.sort(np.concatenate(inner)).reshape(count, -1)]
    for name in also:
        positions = _feature(game, "per_item.also field", name).positions
        if positions.shape[-1:] != (count,) or np.isin(positions, np.hstack(rows)).any():
            raise InputError(f"per_item.also: {name} must be a further list of {count}, one entry for each of {field}.")
        rows.append(positions.reshape(-1, count).T)
    return np.hstack(rows)


def forecast_positions(game: Game, architecture: Architecture) -> np.ndarray:
    """Return where the values of the `forecast` fields are observed."""
    features = [_feature(game, "forecast field", name) for name in architecture.forecast]
    for feature in features:
        if feature.bounds != (0, 1):
            raise InputError(f"network.forecast: {feature.name} does not lie between 0 and 1. Name a flag or a share.")
    return np.array([position for feature in features for position in feature.positions.flat], np.int64)


def _feature(game: Game, kind: str, name: str) -> Feature:
    features = features_of(game.observation)
    if name not in features:
        raise unknown(kind, name, features)
    return features[name]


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
