"""Backpropagation without autograd, for a plain stack of ReLU layers.

It makes the same matrix products, so the gradients are the same. It spares the graph, and the casts of autocast.
"""

from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.modules.module import _global_backward_hooks, _global_backward_pre_hooks

from ...agents.neural import as_integers, is_flat, relu_
from .loss import Heads


class Backpropagation:
    """Call `backward` once after each `forward`. The weights may change between such pairs."""

    def __init__(self, hidden: Sequence[nn.Linear], heads: Sequence[nn.Linear], dtype: torch.dtype) -> None:
        self._layers = [*(_Layer([linear], dtype) for linear in hidden), _Layer(heads, dtype)]
        self._inputs: list[Tensor] = []  # of each layer

    @classmethod
    def of(cls, network: Any, dtype: torch.dtype) -> Self | None:
        """Return None for a network that needs autograd."""
        if not is_flat(network) or not network.can_join_heads or network.trunk.forecaster:
            return None
        layers = list(network.trunk.layers)
        if [*map(type, layers)] != [nn.Linear, nn.ReLU] * (len(layers) // 2) or _is_watched_or_frozen(network):
            return None
        hidden, heads = layers[::2], network.head_layers
        is_tied_or_unbiased = len(list(network.parameters())) != 2 * len([*hidden, *heads])
        return None if is_tied_or_unbiased else cls(hidden, heads, dtype)

    def forward(self, inputs: Tensor) -> Heads:
        *hidden, heads = self._layers
        self._inputs = [inputs]
        for layer in hidden:
            self._inputs.append(relu_(layer.forward(self._inputs[-1])))
        outputs = heads.forward(self._inputs[-1]).float()
        return Heads(outputs[:, :-1], outputs[:, -1], None, None)

    def backward(self, logit_grads: Tensor, value_grads: Tensor) -> None:
        """Set each parameter's gradient, which must have been allocated."""
        grads = torch.cat([logit_grads, value_grads[:, None]], 1).to(self._inputs[0].dtype)
        for layer in reversed(self._layers):
            layer.set_gradients(grads, inputs := self._inputs.pop())
            if self._inputs:
                grads = grads @ layer.weight
                as_integers(grads).mul_(as_integers(inputs).sign_())  # the ReLU's derivative


class _Layer:
    """Linear layers that read the same inputs, as one matrix in the precision of the products."""

    def __init__(self, parts: Sequence[nn.Linear], dtype: torch.dtype) -> None:
        self._widths = [part.out_features for part in parts]
        self.weight = torch.empty(sum(self._widths), parts[0].in_features, dtype=dtype)
        self._bias = torch.empty(sum(self._widths), dtype=dtype)
        self._parameters = [*(part.weight for part in parts), *(part.bias for part in parts)]
        self._copies = list(zip(self._split(self.weight, self._bias), self._parameters, strict=True))

    def _split(self, weight: Tensor, bias: Tensor) -> Sequence[Tensor]:
        if len(self._widths) == 1:
            return weight, bias
        return *weight.split_with_sizes(self._widths), *bias.split_with_sizes(self._widths)

    def forward(self, inputs: Tensor) -> Tensor:
        for copy, parameter in self._copies:
            copy.copy_(parameter.detach())
        return torch.addmm(self._bias, inputs, self.weight.T)

    def set_gradients(self, output_grads: Tensor, inputs: Tensor) -> None:
        grads = self._split(output_grads.T @ inputs, output_grads.sum(0))
        for parameter, grad in zip(self._parameters, grads, strict=True):
            parameter.grad.copy_(grad)  # pyright: ignore[reportOptionalMemberAccess]


def _is_watched_or_frozen(network: nn.Module) -> bool:
    hooks: list[Any] = [_global_backward_hooks, _global_backward_pre_hooks]
    hooks += [module._backward_hooks or module._backward_pre_hooks for module in network.modules()]
    hooks += [one._backward_hooks or one._post_accumulate_grad_hooks for one in network.parameters()]
    return any(hooks) or not all(one.requires_grad for one in network.parameters())
