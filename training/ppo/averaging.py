"""Keeping the networks of a team's workers the same."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ..workers import Team


def summed(tensors: Sequence[Tensor], team: Team, weighting: Tensor | None = None) -> tuple[Tensor, list[Tensor]]:
    """Return the sum over the workers of each tensor: as one vector, and as views of that in the tensors' shapes.

    `weighting` multiplies this worker's vector.
    """
    own = torch.cat([tensor.flatten().float() for tensor in tensors])
    if weighting is not None:
        own *= weighting
    total = torch.from_numpy(team.sum_quickly(own.numpy(force=True))).to(own.device)
    parts = total.split([tensor.numel() for tensor in tensors])
    return total, [part.view_as(tensor) for part, tensor in zip(parts, tensors, strict=True)]


def average_gradients(parameters: Sequence[Tensor], team: Team, max_norm: float) -> None:
    """Give each parameter the mean of the workers' gradients, clipped as `clip_grad_norm_` would."""
    learning = [parameter for parameter in parameters if parameter.requires_grad]
    total, grads = summed([torch.zeros_like(one) if one.grad is None else one.grad for one in learning], team)
    total *= min(max_norm / (total.norm().item() / team.size + 1e-6), 1) / team.size
    for parameter, grad in zip(learning, grads, strict=True):
        parameter.grad = grad


def average_buffers(network: nn.Module, team: Team) -> None:
    """Do the same for running statistics, such as the standardiser's."""
    if team.size > 1:
        buffers = [buffer for buffer in network.buffers() if buffer.is_floating_point()]
        gathered = team.gather([buffer.double().numpy(force=True) for buffer in buffers])
        for buffer, *values in zip(buffers, *gathered, strict=True):
            buffer.copy_(torch.as_tensor(np.mean(values, axis=0)))
