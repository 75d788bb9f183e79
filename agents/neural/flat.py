"""Playing one observation in NumPy, since torch's modules would cost far more than the sums.

A single Air Pirates environment against `pretrained` then steps 3.7 times as fast on an AMD EPYC
(`python benchmarks/special_paths.py one-row`).
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from torch import nn
from torch.nn.modules.module import _global_forward_hooks, _global_forward_pre_hooks

from .network import Network
from .standardiser import Standardiser

Layer = Callable[[np.ndarray], np.ndarray]
ZERO = np.float32(0)


def is_flat(network: Network) -> bool:
    """Whether it is plain stacks of layers, on the CPU, with no hook that going round them would skip."""
    if type(network) is not Network or network.trunk.per_item or network.trunk.pointer or network.device.type != "cpu":
        return False
    if network.trunk.state_size:
        return False
    return not (_global_forward_hooks or _global_forward_pre_hooks) and not any(
        module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module) for module in network.modules()
    )


def one_row_logits(network: Network) -> Layer | None:
    """Return a NumPy function of one observation, or None. It shares the weights, so it follows their training."""
    if not is_flat(network):
        return None
    trunk: Any = network.trunk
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
