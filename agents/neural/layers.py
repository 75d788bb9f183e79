"""Making plain stacks of layers, and running them with the batch as their last axis."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.modules.module import _global_forward_hooks, _global_forward_pre_hooks

from ..architecture import ACTIVATIONS, Architecture
from .memory import Memory


def activation_class(architecture: Architecture) -> type[nn.Module]:
    return getattr(nn, ACTIVATIONS[architecture.activation])


def hidden_layers(widths: tuple[int, ...], architecture: Architecture) -> list[nn.Module]:
    activation = activation_class(architecture)
    settings = {"inplace": True} if activation is nn.ReLU else {}  # a minibatch's tensors barely fit in the cache
    pairs = [(nn.Linear(before, after), activation(**settings)) for before, after in pairwise(widths)]
    return [layer for pair in pairs for layer in pair]


def layers_with_memory(
    widths: tuple[int, ...], architecture: Architecture, memory: int
) -> tuple[nn.Sequential, Any, int]:
    """Return what `read_layers` takes, which is hidden layers and any `Memory`, and the width of their outputs."""
    if not memory:
        return nn.Sequential(*hidden_layers(widths, architecture)), None, widths[-1]
    later = (widths[1] + memory, *widths[2:])
    layers = nn.Sequential(*hidden_layers(widths[:2], architecture), *hidden_layers(later, architecture))
    return layers, Memory(widths[1], memory), later[-1]


def run_heads(heads: Sequence[nn.Module], features: Tensor) -> Sequence[Tensor]:
    """Return each head's outputs, with a column for each row of `features`.

    Heads that are one linear layer each are joined, since a narrow product costs mostly its call.
    """
    linears: Any = [_only_linear(head) for head in heads]
    if None in linears:
        return [transposed(head(features)) for head in heads]
    weight, bias = torch.cat([one.weight for one in linears]), torch.cat([one.bias for one in linears])
    return torch.addmm(bias[:, None], weight, features.T).split([one.out_features for one in linears])


def run_on_columns(layers: Iterable[nn.Module], values: Tensor) -> Tensor:
    """Run the layers along the first axis of a matrix."""
    for layer in layers:
        if linear := _only_linear(layer):
            values = torch.addmm(linear.bias[:, None], linear.weight, values)
        else:
            values = layer(values) if type(layer) is nn.ReLU else layer(values.T).T
    return values


def _only_linear(module: nn.Module) -> nn.Linear | None:
    """Return the linear layer whose product does all that calling `module` would."""
    if has_hooks([module]) or module._backward_hooks:
        return None
    if type(module) is nn.Sequential and len(module) == 1:
        return _only_linear(*module)
    return module if type(module) is nn.Linear and module.bias is not None else None


def has_hooks(modules: list[nn.Module]) -> bool:
    """Whether going round these modules would skip some of a user's code."""
    for module in map(vars, modules):
        if module["_forward_hooks"] or module["_forward_pre_hooks"] or "forward" in module:
            return True
    return bool(_global_forward_hooks or _global_forward_pre_hooks)


def transposed(matrix: Tensor) -> Tensor:
    """`matrix.T.contiguous()`, whose gradient is contiguous too. Otherwise all that it flows into would be strided."""
    if (result := matrix.T.contiguous()).requires_grad:
        result.register_hook(lambda gradient: gradient.T.contiguous().T)
    return result
