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
    """The logits and values of `network`. It is out of date once a tensor of the network has moved in memory."""

    def __init__(self, network: Network) -> None:
        self.network, self._modules, self._tensors = network, list(network.modules()), [*network.parameters()]
        self._weights, self._address = sum(map(Tensor.numel, self._tensors)), self._tensors[0].data_ptr()
        self._numpy = None
        with suppress(NotImplementedError):
            self._numpy = NumpyNetwork(network)

    def is_for(self, network: Network) -> bool:
        return network is self.network and self._tensors[0].data_ptr() == self._address

    def __call__(self, observations: np.ndarray, with_values: bool = False) -> tuple[np.ndarray, Any]:
        """Return the logits, and the values if they are wanted."""
        rows, network = len(observations), self.network
        is_wide = rows >= THREADS_TO_BEAT_NUMPY * MOST_ROWS and torch.get_num_threads() >= THREADS_TO_BEAT_NUMPY
        numpy = self._numpy if rows and not is_wide else None
        if numpy and observations.shape[1] >= numpy.width and not has_hooks(self._modules):
            return numpy(observations, with_values)
        with self.in_torch(rows):
            if not with_values:
                return network.logits(network.inputs(observations)).cpu().numpy(), None
            logits, values, *_ = network(network.inputs(observations))
            return logits.cpu().numpy(), values.cpu().numpy()

    @contextmanager
    def in_torch(self, rows: int) -> Iterator[None]:
        """Set torch up to play so many rows, and put its settings back afterwards."""
        threads = one_thread() if rows * self._weights < LEAST_THREADED_WORK else nullcontext()
        with threads, torch.inference_mode(), torch.autocast("cpu", enabled=False):
            yield
