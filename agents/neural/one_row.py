"""A flat network's logits for one observation, in NumPy. For one row, torch's overhead is most of its time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from torch import nn

from .network import Network
from .standardiser import Standardiser

Layer = Callable[[np.ndarray], np.ndarray]
ZERO = np.float32(0)


def one_row_logits(network: Network) -> Layer | None:
    """Return None for any other kind of network. The function shares the weights, so it follows their training."""
    trunk: Any = network.trunk
    if type(network) is not Network or trunk.per_item or trunk.pointer or network.device.type != "cpu":
        return None
    layers: list[Any] = [_layer(module) for module in (trunk.standardiser, *trunk.layers, *network.policy.children())]

    def logits(values: np.ndarray) -> np.ndarray:
        values = values[: trunk.width]
        for layer in layers:
            values = layer(values)
        return values

    return logits if all(layers) else None


def _layer(module: nn.Module) -> Layer | None:
    arrays = [tensor.numpy() for tensor in module.state_dict().values()]
    if type(module) is nn.Linear:
        weight, bias = arrays
        return lambda values: weight.dot(values) + bias
    if type(module) is Standardiser:
        mean, variance = arrays
        return lambda values: (values - mean) / np.sqrt(variance + np.float32(Standardiser.VARIANCE_FLOOR))
    plain: dict[type, Layer] = {
        nn.Identity: lambda values: values.astype(np.float32),
        nn.ReLU: lambda values: np.maximum(values, ZERO),
        nn.Tanh: np.tanh,
    }
    return plain.get(type(module))
