"""The magnet of magnetic mirror descent (Sokota et al., 2023): a copy of the policy that follows it slowly."""

import numpy as np
import torch
from torch import Tensor, nn

from ....agents import Arrays
from ....agents.neural import Carry


class Magnet:
    """An exponential moving average of the network's parameters, from when it is first used."""

    def __init__(self, network: nn.Module) -> None:
        self._network, self._parameters = network, dict[str, Tensor]()

    @torch.no_grad()
    def logits(self, inputs: Tensor, carry: Carry | None = None) -> np.ndarray:
        self._parameters = self._parameters or {name: one.clone() for name, one in self._network.named_parameters()}
        return torch.func.functional_call(self._network, self._parameters, (inputs, carry)).logits.numpy(force=True)

    @torch.no_grad()
    def follow(self, rate: float) -> None:
        for name, parameter in self._parameters.items():
            parameter.lerp_(self._network.get_parameter(name), rate)

    def snapshot(self) -> Arrays:
        return {name: parameter.numpy(force=True) for name, parameter in self._parameters.items()}

    def restore(self, arrays: Arrays) -> None:
        device = next(self._network.parameters()).device
        self._parameters = {name: torch.tensor(array, device=device) for name, array in arrays.items()}
