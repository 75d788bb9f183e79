"""Running statistics of the observations, which centre and scale a network's inputs."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core.jit import compile_driver, inlined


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

    def on_cpu(self) -> Callable[[np.ndarray, Tensor | None], Tensor]:
        """Return `forward` as one compiled pass, with the statistics as they are now. It fills `out` if given one."""
        scale = np.reciprocal(np.sqrt(self.variance.numpy() + self.VARIANCE_FLOOR))
        return functools.partial(_standardised, self.mean.numpy().copy(), scale)


def _standardised(mean: np.ndarray, scale: np.ndarray, observations: np.ndarray, out: Tensor | None) -> Tensor:
    """`out` is float32 or bfloat16."""
    if observations.dtype != np.int8:
        observations = observations.astype(np.float32, copy=False)
    if out is None:
        out = torch.from_numpy(np.empty((len(observations), len(mean)), np.float32))
    if observations.shape[1] < len(mean) or out.shape != (len(observations), len(mean)):
        raise ValueError(f"The network reads {len(mean)} values of an observation, not {observations.shape[1]}.")
    is_bfloat16 = out.dtype == torch.bfloat16
    _writer(is_bfloat16)(observations, mean, scale, (out.view(torch.uint16) if is_bfloat16 else out).numpy())
    return out


@inlined
def _bfloat16_bits(value: Any) -> Any:
    """The upper half of a float32, rounded to the nearest and a tie to even."""
    bits = np.float32(value).view(np.uint32)
    return np.uint32(bits + 0x7FFF + ((bits >> 16) & 1)) >> 16


@functools.cache
def _writer(is_bfloat16: bool) -> Callable[..., None]:
    def standardise(observations: Any, mean: Any, scale: Any, out: Any) -> None:
        for row in range(len(out)):
            given, written = observations[row], out[row]
            for index in range(len(mean)):
                value = (np.float32(given[index]) - mean[index]) * scale[index]
                written[index] = _bfloat16_bits(value) if is_bfloat16 else value

    return compile_driver(standardise, "", "standardise")
