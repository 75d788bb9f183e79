"""The settings that describe a network, checked without torch. docs/reference/recipes.md shows each field's text."""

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
    """The list in the observation, such as `seats`."""
    also: FieldNames = ()
    """Fields outside that list whose last axis runs over the same items. Each item is encoded with its entries."""
    layers: Annotated[Layers, Field(min_length=1)]
    """The widths of the layers that encode each item."""
    predict: FieldName | None = None
    """A one-hot field of each item. The network learns to predict its value at the next step, and uses that prediction
    as an input."""
    first_action: ActionName | None = None
    """The first of a series of consecutive actions, one for each item. Each item's encoding then scores its own
    action."""
    symmetric: bool = False
    """Whether the items are interchangeable. Each is then encoded alone, all share the same input statistics, and the
    shared layers get only the mean of the encodings."""


class Pointer(Schema):
    """A pointer network, for a list whose items are also actions, one after another from `first_action`."""

    field: FieldName
    """The list in the observation."""
    layers: Annotated[Layers, Field(min_length=1)]
    """The widths of the layers that encode each item."""
    context: int = Field(default=64, ge=1, le=4096)
    """The width of the layer that encodes the rest of the observation."""
    groups: Annotated[tuple[FieldName, ...], Field(min_length=1, max_length=16)]
    """Flags of an item, each of which defines a group. The shared layers get the sum of the encodings in each group. An
    item that can be chosen must be in at least one."""
    first_action: ActionName
    """The action that chooses the list's first item. Those of the other items follow it in order."""


class Architecture(Schema):
    """Widths of the hidden layers: first those that policy and value share, then each one's own."""

    custom: Reference | None = None
    """The `file.py:name` of your own torch module, relative to the recipe. It replaces all the layers below."""
    per_item: PerItem | None = None
    pointer: Pointer | None = None
    up_to: FieldName | None = None
    """A field of the observation. The network gets only the fields before it, which is faster."""
    forecast: FieldNames = ()
    """Observation fields that lie between 0 and 1. An auxiliary head learns to predict their values after the action
    taken, which teaches the shared layers the rules."""
    shared: Layers = (128, 128)
    """The widths of the hidden layers that the policy and the value function share."""
    policy: Layers = ()
    """The widths of the policy's own hidden layers, after the shared ones."""
    value: Layers = ()
    """The widths of the value function's own hidden layers, after the shared ones."""
    memory: int = Field(default=0, ge=0, le=4096)
    """The width of a recurrent layer, or 0 for none. With `per_item`, each item has a state of this width."""
    standardise: bool = True
    """Whether to centre and scale the observation by running statistics, which the agent file keeps. With `custom`,
    the default is `false`."""
    activation: Annotated[str, one_of("activation", ACTIVATIONS)] = "relu"
    """The activation function of the hidden layers."""

    @model_validator(mode="before")
    @classmethod
    def _a_custom_network_has_only_its_own_layers(cls, data: Any) -> Any:
        if not isinstance(data, Mapping) or not (table := with_plain_keys(data)).get("custom"):
            return data
        for key in ("per_item", "pointer", "up_to", "forecast", "shared", "policy", "value", "memory"):
            if table.get(key):
                raise InputError(f"network.custom defines all the layers. Remove {key}.")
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
    return replace(game, observation=RecordClass(game.observation.__name__, (Features,), members))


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
            raise InputError(
                f"network.forecast: {feature.name} does not lie between 0 and 1. Name a boolean or a fraction."
            )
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
    if missing := set(pointer.groups) - flags.keys():
        raise unknown("pointer group", min(missing), flags)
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
