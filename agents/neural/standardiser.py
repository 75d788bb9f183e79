"""Running statistics of the observations, which centre and scale a network's inputs."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core.jit import compile_driver


class Standardiser(nn.Module):
    """Centres and scales each feature. Without it, rare features such as "the Hive is here" are learned late."""

    mean: Tensor
    variance: Tensor
    VARIANCE_FLOOR = 0.01

    def __init__(self, width: int, alike: np.ndarray | None = None) -> None:
        """The positions in each column of `alike` share their statistics."""
        super().__init__()
        self._alike = alike
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("variance", torch.ones(width))

    @property
    def scale(self) -> Tensor:
        return (self.variance + self.VARIANCE_FLOOR).rsqrt()

    @torch.no_grad()
    def adapt(self, outputs: Tensor, rate: float) -> None:
        """Move the statistics by the share `rate` toward those of the observations that gave `outputs`."""
        sample = outputs.contiguous().to(torch.float32, copy=True)
        shares, scale, before = sample.new_full((len(sample),), 1 / len(sample)), self.scale, self.mean.clone()
        offset = shares @ sample / scale  # a product is quicker than `mean`
        self.mean.lerp_(self._pooled(before + offset), rate)
        self.variance.lerp_(self._pooled(shares @ sample.sub_((self.mean - before) * scale).square_() / scale**2), rate)

    def _pooled(self, statistics: Tensor) -> Tensor:
        if self._alike is not None:
            statistics[self._alike] = statistics[self._alike].mean(0)
        return statistics

    def forward(self, observations: Tensor) -> Tensor:
        scale = self.scale
        return torch.addcmul(-self.mean * scale, observations, scale)


def write_bfloat16(observations: np.ndarray, standardiser: nn.Module, out: Tensor) -> Tensor:
    """Fill `out` with the first values of each observation, standardised, in one pass where torch takes up to three."""
    if isinstance(standardiser, Standardiser):
        mean, scale = standardiser.mean.numpy(), standardiser.scale.numpy()
    else:
        mean, scale = np.zeros(out.shape[1], np.float32), np.ones(out.shape[1], np.float32)
    _bfloat16_writer()(observations, mean, scale, out.view(torch.uint16).numpy())
    return out


@functools.cache
def _bfloat16_writer() -> Callable[..., None]:
    def write(observations: Any, mean: Any, scale: Any, out: Any) -> None:
        for row in range(len(out)):
            for column in range(out.shape[1]):
                value = np.float32((np.float32(observations[row, column]) - mean[column]) * scale[column])
                bits = value.view(np.uint32)  # a bfloat16 is their upper half, rounded to the nearest even
                out[row, column] = np.uint32(bits + np.uint32(0x7FFF + ((bits >> 16) & 1))) >> 16

    return compile_driver(write, "", "bfloat16-inputs")
