"""A network's forward pass for playing, in NumPy. For a few rows, torch's modules cost far more than the sums.

A single Air Pirates environment against `pretrained` then steps 3.3 times as fast on an AMD EPYC
(`python benchmarks/special_paths.py numpy`).
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from ...envs.core import size_of
from ..architecture import group_columns, item_actions, item_positions
from .network import Network
from .pointer import input_scales
from .products import linear
from .standardiser import Standardiser

Layer = Callable[[np.ndarray], np.ndarray]
# Returns the input of the shared layers, and any keys of the items' actions, with those actions.
ItemLayers = Callable[[np.ndarray], tuple[np.ndarray, Any, Any]]
ZERO = np.float32(0)
MOST_ROWS, MOST_INPUTS = 512, 1 << 20  # at a time; with more, the layers' outputs fall out of the cache


class NumpyNetwork:
    """Shares the weights of `network`, so it follows their training. It runs on one thread.

    Raises:
        NotImplementedError: The network has a part that only torch can run.
    """

    def __init__(self, network: Network) -> None:
        trunk: Any = network.trunk
        weight = next(network.parameters())
        is_ours = type(network) is Network and trunk.game and not trunk.state_size
        if not (is_ours and weight.is_cpu and weight.dtype == torch.float32):
            raise NotImplementedError
        self.width, self._standardise = trunk.width, _layer(trunk.standardiser)
        self._items = _pointer(trunk) if trunk.pointer else _per_item(trunk) if trunk.per_item else None
        self._shared, self._query = _layer(trunk.layers), trunk.query and _layer(trunk.query)
        self._policy, self._value = _layer(network.policy), _layer(network.value)
        self._at_once = min(MOST_ROWS, 2 ** max(MOST_INPUTS // self.width, 1).bit_length() // 2)

    def __call__(self, observations: np.ndarray, with_values: bool) -> tuple[np.ndarray, Any]:
        """Return the logits, and the values if they are wanted."""
        if (rows := len(observations)) > self._at_once:
            parts = np.split(observations, range(self._at_once, rows, self._at_once))
            logits, values = zip(*(self(part, with_values) for part in parts), strict=True)
            return np.concatenate(logits), np.concatenate(values) if with_values else None
        inputs, keys, actions = self._standardise(observations[:, : self.width].astype(np.float32, copy=False)), None, 0
        if self._items:
            inputs, keys, actions = self._items(inputs)
        logits = self._policy(features := self._shared(inputs))
        if keys is not None:
            logits[:, actions] += np.matvec(keys, self._query(features)) / keys.shape[2] ** 0.5
        return logits, self._value(features)[:, 0] if with_values else None


def _per_item(trunk: Any) -> ItemLayers:
    """What `PerItemLayers` does."""
    game, settings = trunk.architecture.as_read(trunk.game), trunk.architecture.per_item
    positions, actions = item_positions(game, settings.field, settings.also), item_actions(game, settings)
    outside = np.setdiff1d(np.arange(size_of(game.observation)), positions)
    read = positions if settings.symmetric else np.hstack([positions, np.tile(outside, (len(positions), 1))])
    layers, predictor = _layer(trunk.per_item.layers), trunk.per_item.predictor and _layer(trunk.per_item.predictor)
    shares = np.full(len(positions), 1 / len(positions) if settings.symmetric else 1, np.float32)

    def forward(inputs: np.ndarray) -> tuple[np.ndarray, Any, Any]:
        embeddings = layers(items := inputs.take(read, 1))
        if predictor:
            logits = predictor(embeddings)
            odds = np.exp(logits - logits.max(2, keepdims=True))
            embeddings = np.concatenate([embeddings, odds / odds.sum(2, keepdims=True)], 2)
        each = [] if settings.symmetric else [embeddings.reshape(len(inputs), -1)]
        keys = np.concatenate([embeddings, items[..., : positions.shape[1]]], 2) if actions else None
        pooled = np.concatenate([*each, shares @ embeddings, inputs.take(outside, 1)], 1)
        return pooled, keys, slice(actions.start, actions.stop)

    return forward


def _pointer(trunk: Any) -> ItemLayers:
    """What `PointerLayers` does."""
    game, settings = trunk.architecture.as_read(trunk.game), trunk.architecture.pointer
    positions, scales = item_positions(game, settings.field), input_scales(game)
    start, stop, groups = positions.min(), positions.max() + 1, np.array(group_columns(game, settings))
    item_scales, outside_scales = scales[positions[0]], np.delete(scales, positions)
    first_action, pointer = item_actions(game, settings).start, trunk.pointer
    read_context, hint, layers = map(_layer, (pointer.context, pointer.hint, pointer.layers))
    entry, activation = map(_layer, pointer.entry)

    def forward(inputs: np.ndarray) -> tuple[np.ndarray, Any, Any]:
        items = inputs[:, start:stop].reshape(len(inputs), *positions.shape)
        members = items.take(groups, 2)
        used = np.flatnonzero(members.any((0, 2)))
        context = read_context(np.concatenate([inputs[:, :start], inputs[:, stop:]], 1) * outside_scales)
        embeddings = layers(activation(entry(items.take(used, 1) * item_scales) + hint(context)[:, None]))
        members = members.take(used, 1)
        keys = embeddings if len(inputs) == 1 else embeddings * members.any(2, keepdims=True)
        return (
            np.concatenate([(members.mT @ embeddings).reshape(len(inputs), -1), context], 1),
            keys,
            used + first_action,
        )

    return forward


def _layer(module: nn.Module) -> Layer:
    if type(module) in (nn.Sequential, nn.Identity):
        layers = [_layer(child) for child in module._modules.values() if child is not None]
        return layers[0] if len(layers) == 1 else functools.partial(_in_turn, layers)
    # Vectors become rows, since NumPy is quickest with arrays of one shape.
    arrays = [np.atleast_2d(tensor.numpy()) for tensor in module.state_dict().values()]
    if type(module) is nn.Linear:
        weight, *bias = arrays
        return functools.partial(linear, weight, bias[0] if bias else np.zeros((1, len(weight)), np.float32))
    if type(module) is Standardiser:
        (mean, variance), floor = arrays, np.float32(Standardiser.VARIANCE_FLOOR)
        return lambda values: (values - mean) / np.sqrt(variance + floor)
    if type(module) is nn.ReLU:
        return functools.partial(np.maximum, ZERO)
    if type(module) is nn.Tanh:
        return np.tanh
    raise NotImplementedError


def _in_turn(layers: list[Layer], values: np.ndarray) -> np.ndarray:
    for layer in layers:
        values = layer(values)
    return values
