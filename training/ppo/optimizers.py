"""Adam for every parameter, or Muon for the hidden layers' weights and Adam for the rest."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ...agents import Arrays
from ...agents.neural import Network

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 5


class Muon(torch.optim.Optimizer):
    """Momentum whose singular values are all brought near 1 (Jordan et al., 2024), at the size of an Adam step.

    torch.optim.Muon always computes in bfloat16, which is very slow on processors without it.
    """

    def __init__(self, matrices: Iterable[Tensor], dtype: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 0.0})
        self._dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        for matrix in group["params"]:
            if "momentum" not in self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
            momentum = self.state[matrix]["momentum"].lerp_(matrix.grad, 1 - MOMENTUM)
            direction = _orthogonalised(matrix.grad.lerp(momentum, MOMENTUM).to(self._dtype))
            matrix.add_(direction, alpha=-group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear)
    return matrix


class Optimizers:
    """Each parameter's moments are stored under its index in `parameters`."""

    def __init__(self, parameters: Iterable[Tensor], network: Network, kind: str, dtype: torch.dtype) -> None:
        self._parameters = list(parameters)
        matrices = _hidden_weights(network) if kind == "muon" else []
        rest = [tensor for tensor in self._parameters if not any(tensor is matrix for matrix in matrices)]
        self._each = [torch.optim.Adam(rest, eps=1e-5, fused=True), *([Muon(matrices, dtype)] if matrices else [])]

    def set_learning_rate(self, rate: float) -> None:
        for optimizer in self._each:
            optimizer.param_groups[0]["lr"] = rate

    def step(self, max_grad_norm: float) -> None:
        """Follow the gradients, and clear them."""
        nn.utils.clip_grad_norm_(self._parameters, max_grad_norm, foreach=True)
        for optimizer in self._each:
            optimizer.step()
        for tensor in self._parameters:
            tensor.grad = None

    def snapshot(self) -> list[Arrays]:
        moments = {tensor: named for optimizer in self._each for tensor, named in optimizer.state.items()}
        return [{name: x.cpu().numpy() for name, x in moments.get(tensor, {}).items()} for tensor in self._parameters]

    def restore(self, snapshot: list[Arrays]) -> None:
        moments = dict(zip(self._parameters, snapshot, strict=True))
        for optimizer in self._each:
            state = {
                index: {name: torch.tensor(array) for name, array in moments[tensor].items()}
                for index, tensor in enumerate(optimizer.param_groups[0]["params"])
            }
            optimizer.load_state_dict(optimizer.state_dict() | {"state": state})


@contextmanager
def denormals_flushed() -> Iterator[None]:
    """A dead unit's momentum decays into denormal numbers, which Intel processors multiply many times more slowly."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def _hidden_weights(network: Network) -> list[Tensor]:
    """Those of the linear layers that an activation follows."""
    stacks = [list(module) for module in network.modules() if isinstance(module, nn.Sequential)]
    return [layer.weight for stack in stacks for layer in stack[:-1] if isinstance(layer, nn.Linear)]
