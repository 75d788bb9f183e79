"""Quick ways to play a flat network. For a few hundred rows, torch's modules and autocast cost as much as its sums."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.modules.module import _global_forward_hooks, _global_forward_pre_hooks

from .network import Network
from .standardiser import Standardiser

Layer = Callable[[np.ndarray], np.ndarray]
ZERO = np.float32(0)
INTEGERS_OF_SAME_WIDTH = {torch.bfloat16: torch.int16, torch.float32: torch.int32}


def as_integers(values: Tensor) -> Tensor:
    """Return a view of their bits, which have the same signs. torch works on bfloat16 by way of float32, slowly."""
    return values.view(INTEGERS_OF_SAME_WIDTH[values.dtype])


def relu_(values: Tensor) -> Tensor:
    """Like `torch.relu_`, except that a NaN whose sign bit is set becomes 0."""
    as_integers(values).clamp_min_(0)
    return values


def is_flat(network: Any) -> bool:
    """Whether it is plain stacks of layers, on the CPU, with no hook that going round them would skip."""
    if type(network) is not Network or network.trunk.per_item or network.trunk.pointer or network.device.type != "cpu":
        return False
    return not (_global_forward_hooks or _global_forward_pre_hooks) and not any(
        module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module) for module in network.modules()
    )


def frozen_logits(network: Any, dtype: torch.dtype, with_value: bool = False) -> Callable[[Tensor], np.ndarray] | None:
    """Return a function from standardised inputs to logits, with the weights as they are now, in `dtype`.

    `with_value` adds the value as a last column. The result is None for a network that has no quick way.
    """
    if not is_flat(network) or (with_value and not network.can_join_heads):
        return None
    layers = [*network.trunk.layers, *([] if with_value else network.policy.children())]
    steps = [_affine(one.weight, one.bias, dtype) if type(one) is nn.Linear else _in_place(one) for one in layers]
    if with_value:
        weight, bias = network.joined_heads()
        steps.append(_affine(weight, bias, dtype))

    def logits(values: Tensor) -> np.ndarray:
        for step in steps:
            values = step(values)
        return values.float().numpy(force=True)

    return logits


def _affine(weight: Tensor, bias: Tensor, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    weight, bias = (tensor.detach().to(dtype, copy=True) for tensor in (weight, bias))
    return functools.partial(torch.addmm, bias, mat2=weight.T)


def _in_place(module: nn.Module) -> Callable[[Tensor], Tensor]:
    return relu_ if type(module) is nn.ReLU else module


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
