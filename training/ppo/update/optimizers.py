"""Adam for every parameter, or Muon for the hidden layers' weights and Adam for the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ....agents import Arrays
from ....evaluation.parallel import ALONE
from .averaging import summed

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
ITERATIONS = 5
SMALL = 6000  # a matrix with fewer numbers is quicker in float32
STACKED = 32_000  # with fewer, a product costs mostly its call, so those of one height share their calls


class Muon(torch.optim.Adam):
    """Momentum whose singular values are all brought near 1 (Jordan et al., 2024), at the size of an Adam step.

    Only `matrices` get that, and the `rest` get Adam. torch.optim.Muon always computes in bfloat16, which is very slow
    on processors without it.
    """

    __setstate__ = torch.optim.Optimizer.__setstate__  # Adam's expects its own moments for every parameter
    group = ALONE  # its workers each orthogonalise some of the matrices

    def __init__(self, matrices: Sequence[Tensor], rest: Sequence[Tensor], dtype: torch.dtype) -> None:
        super().__init__([{"params": rest}, {"params": matrices}], eps=1e-5, fused=True)
        self.dtype = dtype

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"dtype": self.dtype}

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        settings = self.param_groups[1]
        matrices, own = [matrix for matrix in settings["params"] if matrix.grad is not None], {}
        for matrix, rank in zip(matrices, _owners(matrices, self.group.size), strict=True):
            if "momentum" not in self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
            momentum = self.state[matrix]["momentum"].lerp_(matrix.grad, 1 - MOMENTUM)
            if rank == self.group.rank:
                dtype = torch.float32 if matrix.numel() < SMALL else self.dtype
                own[matrix] = matrix.grad.lerp(momentum, MOMENTUM).to(dtype)
        own = dict(zip(own, _orthogonalised(list(own.values())), strict=True))
        directions = [own[matrix] if matrix in own else torch.zeros_like(matrix) for matrix in matrices]
        if matrices and self.group.size > 1:
            directions = summed(directions, self.group)
        for matrix, direction in zip(matrices, directions, strict=True):
            matrix.add_(direction, alpha=-settings["lr"] * 0.2 * max(matrix.shape) ** 0.5)
            matrix.grad = None  # so that Adam skips it
        return super().step(closure)


def _owners(matrices: Sequence[Tensor], workers: int) -> list[int]:
    """Return the rank of the worker that takes each matrix. They are dealt out from the largest, back and forth."""
    by_size = sorted(range(len(matrices)), key=lambda index: -matrices[index].numel())
    turns = (by_size.index(index) % (2 * workers) for index in range(len(matrices)))
    return [min(turn, 2 * workers - 1 - turn) for turn in turns]


def _orthogonalised(matrices: Sequence[Tensor]) -> list[Tensor]:
    results, stacks = [one.T if len(one) > one.shape[1] else one for one in matrices], defaultdict(list)
    for index, wide in enumerate(results):
        is_stacked = wide.dtype == torch.bfloat16 and wide.numel() < STACKED
        stacks[("height", len(wide)) if is_stacked else index].append(index)
    for indexes in stacks.values():
        width = max(results[index].shape[1] for index in indexes)  # columns of zeros change nothing
        padded = [nn.functional.pad(results[index], (0, width - results[index].shape[1])) for index in indexes]
        done = _newton_schulz(torch.stack(padded)) if len(padded) > 1 else [_newton_schulz(*padded)]
        for index, one in zip(indexes, done, strict=True):
            results[index] = one[:, : results[index].shape[1]]
    return [done.T if len(one) > one.shape[1] else done for one, done in zip(matrices, results, strict=True)]


def _newton_schulz(wide: Tensor) -> Tensor:
    """Takes a matrix with no more rows than columns, or a stack of them."""
    (linear, cubic, quintic), add_product = NEWTON_SCHULZ, torch.addmm if wide.ndim == 2 else torch.baddbmm
    wide = wide / wide.norm(dim=(-2, -1), keepdim=True).clamp(min=1e-7)
    for _ in range(ITERATIONS):
        gram = wide @ wide.mT
        wide = add_product(wide, add_product(gram, gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return wide


def muon_for(policy: nn.Module, network: nn.Module, dtype: torch.dtype) -> Muon:
    matrices = _hidden_weights(network)
    return Muon(list(matrices), [tensor for tensor in policy.parameters() if tensor not in matrices], dtype)


def fuse(optimizer: torch.optim.Optimizer) -> None:
    """Switch a plain Adam to its fused step, which rounds differently. So only our own update does."""
    groups = optimizer.param_groups
    if type(optimizer) is torch.optim.Adam and all(one["fused"] is one["foreach"] is None for one in groups):
        for settings in groups:
            settings["fused"] = True
        for parameter, state in optimizer.state.items():
            if "step" in state:
                state["step"] = state["step"].to(parameter.device, torch.float32)


def _hidden_weights(network: nn.Module) -> dict[Tensor, None]:
    """Those of the linear layers that an activation follows, as an ordered set."""
    stacks = [list(module) for module in network.modules() if isinstance(module, nn.Sequential)]
    return dict.fromkeys(layer.weight for stack in stacks for layer in stack[:-1] if isinstance(layer, nn.Linear))


def trained_tensors(policy: Any) -> list[Tensor]:
    """Return the policy's parameters, and then any others that its optimizer has been given."""
    held = (tensor for group in policy.optimizer.param_groups for tensor in group["params"])
    return list(dict.fromkeys([*policy.parameters(), *held]))


def moments_of(policy: Any) -> list[Arrays]:
    """Return the optimizer's state for each of `trained_tensors`."""
    state = policy.optimizer.state
    return [{name: x.cpu().numpy() for name, x in state.get(one, {}).items()} for one in trained_tensors(policy)]


def restore_moments(policy: Any, moments: list[Arrays]) -> None:
    optimizer, of_tensor = policy.optimizer, dict(zip(trained_tensors(policy), moments, strict=True))
    tensors = [tensor for group in optimizer.param_groups for tensor in group["params"]]
    state = {index: {name: torch.tensor(x) for name, x in of_tensor[one].items()} for index, one in enumerate(tensors)}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})


@contextmanager
def denormals_flushed() -> Iterator[None]:
    """A dead unit's momentum decays into denormal numbers, which Intel processors multiply many times more slowly."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
