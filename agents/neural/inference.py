"""Running a network to play: in NumPy for a few rows, and otherwise in torch, on no more threads than it can use."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .network import Network
from .numpy_network import NumpyNetwork, has_hooks

ROWS_FOR_A_THREAD = 512  # at a time; with many more, the layers' outputs fall out of the cache
# Work is counted as rows times weights.
MOST_NUMPY_WORK = 2_000_000
LEAST_THREADED_WORK = 16_000_000  # below it threads gain little, and wait long for each other if any core is busy


class Inference:
    """The logits and values of `network`. It is out of date once a tensor of the network has moved in memory."""

    def __init__(self, network: Network) -> None:
        self.network, self._modules, self._tensors = network, list(network.modules()), [*network.parameters()]
        self._weights, self._address = sum(map(Tensor.numel, self._tensors)), self._tensors[0].data_ptr()
        self._is_on_cpu, self.numpy = network.device.type == "cpu", None
        with suppress(NotImplementedError):
            self.numpy = NumpyNetwork(network)

    def is_for(self, network: Network) -> bool:
        return network is self.network and self._tensors[0].data_ptr() == self._address

    def __call__(self, observations: np.ndarray, with_values: bool = False) -> tuple[np.ndarray, Any]:
        """Return the logits, and the values if they are wanted."""
        rows, network = len(observations), self.network
        is_small = rows == 1 or 0 < rows * self._weights <= MOST_NUMPY_WORK
        if is_small and self.numpy and observations.shape[1] >= self.numpy.width and not has_hooks(self._modules):
            return self.numpy(observations, with_values)
        if rows > (most := ROWS_FOR_A_THREAD * torch.get_num_threads()) and self._is_on_cpu:
            parts = [self(part, with_values) for part in np.array_split(observations, -(-rows // most))]
            logits, values = zip(*parts, strict=True)
            return np.concatenate(logits), np.concatenate(values) if with_values else None
        with self.in_torch(rows):
            if not with_values:
                return network.logits(network.inputs(observations)).cpu().numpy(), None
            logits, values, *_ = network(network.inputs(observations))
            return logits.cpu().numpy(), values.cpu().numpy()

    @contextmanager
    def in_torch(self, rows: int) -> Iterator[None]:
        """Set torch up to play so many rows, and put its settings back afterwards."""
        threads = torch.get_num_threads()
        if is_limited := threads > 1 and rows * self._weights < LEAST_THREADED_WORK:
            torch.set_num_threads(1)
        try:
            with torch.inference_mode(), torch.autocast("cpu", enabled=False):
                yield
        finally:
            if is_limited:
                torch.set_num_threads(threads)
