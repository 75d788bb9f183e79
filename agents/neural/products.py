"""A linear layer on NumPy arrays, on one thread, by whichever library is quickest for the size."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

MOST_BY_ROW = 800_000  # multiplications; a call of oneDNN costs about as much as half of them
LARGEST_MATVEC = 400_000  # weights; a little beyond this, OpenBLAS starts threads
# torch's own `linear` uses MKL, which has half of oneDNN's speed on AMD processors. Some builds have neither.
_onednn_linear: Any = getattr(torch.ops.mkldnn, "_linear_pointwise", None)


def linear(weight: np.ndarray, bias: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return `values @ weight.T + bias`, where `bias` is a row. NumPy's own product would start threads."""
    if values.size * len(weight) > MOST_BY_ROW and values.size > values.shape[-1]:
        return _in_one_product(weight, bias, values.reshape(-1, values.shape[-1])).reshape(*values.shape[:-1], -1)
    if weight.size > LARGEST_MATVEC:
        return np.vecdot(weight, values[..., None, :]) + bias
    return np.matvec(weight, values) + bias


def _in_one_product(weight: np.ndarray, bias: np.ndarray, values: np.ndarray) -> np.ndarray:
    if _onednn_linear is None:
        return values @ weight.T + bias
    # oneDNN builds a kernel for each number of rows, so that is rounded up to one of a few.
    rows = len(values)
    if spare := -rows % (1 << max(rows.bit_length() - 3, 2)):
        values = np.concatenate([values, np.zeros((spare, values.shape[1]), np.float32)])
    tensors = map(torch.from_numpy, (np.require(values, requirements=["C", "W"]), weight, bias[0]))
    with one_thread():
        return _onednn_linear(*tensors, "none", [], "").numpy()[:rows]


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads gain little in a short call, and wait long for each other if any core is busy."""
    threads = torch.get_num_threads()
    if threads > 1:
        torch.set_num_threads(1)
    try:
        yield
    finally:
        if threads > 1:
            torch.set_num_threads(threads)
