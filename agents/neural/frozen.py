"""A league's self, which is asked hundreds of times a rollout, mostly about a few games.

It skips torch's modules, and holds its weights in the run's precision. That speeds up the default Air Pirates recipe by
16% on an AMD EPYC with bfloat16 (`python benchmarks/special_paths.py frozen`).
"""

import functools
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from .agent import NeuralAgent
from .network import Network
from .standardiser import Standardiser

# In bfloat16 each new batch size builds its own kernels. So a batch is padded to a multiple, and fewer go in float32.
ROWS = 64


class FrozenAgent(NeuralAgent):
    """Samples from a network that `is_flat`, with the weights that it has now."""

    def __init__(self, network: Network, dtype: torch.dtype) -> None:
        super().__init__(network, greedy=False)
        modules, standardiser = [*network.trunk.layers, *network.policy.children()], network.trunk.standardiser
        self._layers = {kind: [_frozen(module, kind) for module in modules] for kind in {torch.float32, dtype}}
        self._dtype, self._shift, self._scale = dtype, torch.zeros(1), torch.ones(1)
        if isinstance(standardiser, Standardiser):
            self._shift, self._scale = -standardiser.mean * standardiser.scale, standardiser.scale

    def _logits(self, observations: np.ndarray) -> np.ndarray:
        values = torch.addcmul(self._shift, torch.from_numpy(observations[:, : self.network.trunk.width]), self._scale)
        if (rows := len(observations)) >= ROWS and self._dtype != torch.float32:
            values = nn.functional.pad(values.to(self._dtype), (0, 0, 0, -rows % ROWS))
        for layer in self._layers[values.dtype]:
            values = layer(values)
        return values.float().numpy()[:rows]


def _frozen(module: nn.Module, dtype: torch.dtype) -> Callable[[Tensor], Tensor]:
    if not isinstance(module, nn.Linear):
        return torch.relu_ if type(module) is nn.ReLU else module
    weight, bias = (tensor.detach().to(dtype, copy=True) for tensor in (module.weight, module.bias))
    return functools.partial(torch.addmm, bias, mat2=weight.T)
