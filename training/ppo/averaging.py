"""Keeping the networks of a group's workers the same, so that they can share each minibatch.

Two that do so on an AMD EPYC with bfloat16 train the default Clockworks recipe 30% faster than a pair, in which one
plays and one learns (`python benchmarks/special_paths.py sharing`).
"""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ...evaluation.parallel import WorkerGroup


def summed(tensors: Sequence[Tensor], group: WorkerGroup, weighting: Tensor | None = None) -> list[Tensor]:
    """Return the sum over the workers of each tensor. `weighting` first multiplies this worker's, laid end to end."""
    own = torch.cat([tensor.flatten().float() for tensor in tensors])
    if weighting is not None:
        own *= weighting
    total = torch.from_numpy(group.all_reduce_shared(own.numpy(force=True))).to(own.device)
    parts = total.split([tensor.numel() for tensor in tensors])
    return [part.view_as(tensor) for part, tensor in zip(parts, tensors, strict=True)]


class FlatGradients:
    """The gradients of the parameters that learn, as views of one vector. A few calls then treat them all."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        self._parameters: list[Tensor] = []
        for parameter in parameters:
            parameter.grad = None  # or the optimizer would go on moving one that has just been frozen
            if parameter.requires_grad:
                self._parameters.append(parameter)
        sizes = [parameter.numel() for parameter in self._parameters]
        self._vector = self._parameters[0].new_empty(sum(sizes))
        self._views = [  # laid out as their parameters are, which fused Adam takes for granted
            part.as_strided(parameter.shape, torch.empty_like(parameter).stride())
            for part, parameter in zip(self._vector.split(sizes), self._parameters, strict=True)
        ]

    def clear(self) -> None:
        """Call before each backward pass."""
        self._vector.zero_()
        for parameter, view in zip(self._parameters, self._views, strict=True):
            parameter.grad = view

    def average_and_clip(self, group: WorkerGroup, max_norm: float) -> None:
        """Take the mean of the workers' gradients, and clip it as `clip_grad_norm_` would."""
        if group.size > 1:
            self._vector.copy_(torch.from_numpy(group.all_reduce_shared(self._vector.numpy(force=True))))
        norm = self._vector.dot(self._vector).item() ** 0.5 / group.size
        self._vector *= min(max_norm / (norm + 1e-6), 1) / group.size


def average_buffers(network: nn.Module, group: WorkerGroup) -> None:
    """Take the mean of the workers' running statistics, such as the standardiser's."""
    if group.size > 1:
        buffers = [buffer for buffer in network.buffers() if buffer.is_floating_point()]
        gathered = group.all_gather([buffer.double().numpy(force=True) for buffer in buffers])
        for buffer, *values in zip(buffers, *gathered, strict=True):
            buffer.copy_(torch.as_tensor(np.mean(values, axis=0)))
