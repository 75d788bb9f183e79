"""Running statistics of the observations, which centre and scale a network's inputs."""

import numpy as np
import torch
from torch import Tensor, nn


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
        sample = outputs.to(torch.float32, copy=True).div_(self.scale).add_(self.mean)
        self.mean.lerp_(self._pooled(sample.mean(0)), rate)
        self.variance.lerp_(self._pooled(sample.sub_(self.mean).square_().mean(0)), rate)

    def _pooled(self, statistics: Tensor) -> Tensor:
        if self._alike is not None:
            statistics[self._alike] = statistics[self._alike].mean(0)
        return statistics

    def forward(self, observations: Tensor) -> Tensor:
        scale = self.scale
        return torch.addcmul(-self.mean * scale, observations, scale)
