"""Keeping the networks of a group's workers the same, so that they can share each minibatch.

On an AMD EPYC with bfloat16, two workers train the default Clockworks recipe 30% faster this way than if one collects
rollouts and the other learns (`python benchmarks/special_paths.py sharing`).
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.optimizer import register_optimizer_step_pre_hook

from ....envs.core import InputError
from ....evaluation.parallel import WorkerGroup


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
            if parameter.requires_grad:
                self._parameters.append(parameter)
            else:
                parameter.grad = None  # or the optimizer would go on moving one that has just been frozen
        sizes = [parameter.numel() for parameter in self._parameters]
        self._message = self._parameters[0].new_empty(sum(sizes) + len(sizes))  # for the other workers
        self._vector, self._used = self._message.split([sum(sizes), len(sizes)])
        self._views = [  # laid out as their parameters are, which fused Adam takes for granted
            part.as_strided(parameter.shape, torch.empty_like(parameter).stride())
            for part, parameter in zip(self._vector.split(sizes), self._parameters, strict=True)
        ]

    def clear(self) -> None:
        """Call before each backward pass."""
        for parameter in self._parameters:
            parameter.grad = None

    def average_and_clip(self, group: WorkerGroup, max_norm: float = math.inf) -> None:
        """Take the mean of the workers' gradients, and clip it as `clip_grad_norm_` would.

        A parameter that no worker has used still has no gradient, so the optimizer does not even decay it.
        """
        used = [parameter.grad is not None for parameter in self._parameters]
        for parameter, view in zip(self._parameters, self._views, strict=True):
            view.zero_() if parameter.grad is None else view.copy_(parameter.grad)
        if group.size > 1:
            self._used.copy_(torch.tensor(used))
            self._message.copy_(torch.from_numpy(group.all_reduce_shared(self._message.numpy(force=True))))
            used = self._used.tolist()
        norm = self._vector.dot(self._vector).item() ** 0.5 / group.size
        self._vector *= min(max_norm / (norm + 1e-6), 1) / group.size
        for parameter, view, is_used in zip(self._parameters, self._views, used, strict=True):
            parameter.grad = view if is_used else None


@contextmanager
def steps_averaged(group: WorkerGroup) -> Iterator[None]:
    """Average the workers' gradients before each step of any optimizer, for an update that knows nothing of workers."""

    def meet(at: str) -> None:
        if set(group.all_gather(at)) != {at}:
            raise InputError("The workers' updates took different numbers of optimizer steps. Set workers = 1.")

    def average(optimizer: torch.optim.Optimizer, *_arguments: object) -> None:
        meet("a step")
        stepped = [one for settings in optimizer.param_groups for one in settings["params"]]
        FlatGradients(stepped).average_and_clip(group)

    with register_optimizer_step_pre_hook(average) if group.size > 1 else nullcontext():
        yield
    meet("the end")


def average_buffers(network: nn.Module, group: WorkerGroup) -> None:
    """Take the mean of the workers' running statistics, such as the standardiser's."""
    if group.size > 1:
        buffers = [buffer for buffer in network.buffers() if buffer.is_floating_point()]
        gathered = group.all_gather([buffer.double().numpy(force=True) for buffer in buffers])
        for buffer, *values in zip(buffers, *gathered, strict=True):
            buffer.copy_(torch.as_tensor(np.mean(values, axis=0)))
