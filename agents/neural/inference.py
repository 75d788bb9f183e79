"""Running a network to play: in NumPy where that is quicker, and otherwise in torch."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .layers import has_hooks
from .network import Network
from .numpy_network import MOST_ROWS, NumpyNetwork
from .products import one_thread

LEAST_THREADED_WORK = 16_000_000  # rows times weights, for torch
THREADS_TO_BEAT_NUMPY = 3  # each with `MOST_ROWS` of its own


class Inference:
    """The logits and values of `network`. It is out of date once a layer or tensor has been replaced."""

    def __init__(self, network: Network) -> None:
        self.network, self._modules = network, list(network.modules())
        self._tensors, self._weights = (
            [*network.parameters(), *network.buffers()],
            sum(map(Tensor.numel, network.parameters())),
        )
        self._tables = [
            table for one in self._modules for table in (one._modules, one._parameters, one._buffers) if table
        ]
        self._made_from = self._parts()
        self._numpy = None
        with suppress(NotImplementedError):
            self._numpy = NumpyNetwork(network)

    def is_for(self, network: Network) -> bool:
        return network is self.network and self._parts() == self._made_from

    def _parts(self) -> list[int]:
        """Which layers and tensors the network has, and where their numbers lie."""
        return [id(part) for table in self._tables for part in table.values()] + [*map(Tensor.data_ptr, self._tensors)]

    def __call__(self, observations: np.ndarray, with_values: bool = False) -> tuple[np.ndarray, Any]:
        """Return the logits, and the values if they are wanted."""
        rows, network = len(observations), self.network
        is_wide = rows >= THREADS_TO_BEAT_NUMPY * MOST_ROWS and torch.get_num_threads() >= THREADS_TO_BEAT_NUMPY
        numpy = self._numpy if rows and not is_wide else None
        if numpy and observations.shape[1] >= numpy.width and not has_hooks(self._modules):
            return numpy(observations, with_values)
        with self.in_torch(rows):
            logits, values, *_ = network(network.inputs(observations))
            return logits.cpu().numpy(), values.cpu().numpy() if with_values else None

    @contextmanager
    def in_torch(self, rows: int) -> Iterator[None]:
        """Set torch up to play so many rows, and put its settings back afterwards."""
        threads = one_thread() if rows * self._weights < LEAST_THREADED_WORK else nullcontext()
        with threads, torch.inference_mode(), torch.autocast("cpu", enabled=False):
            yield
