"""A user's own torch module as the network."""

from typing import Any, NoReturn

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import Game, InputError, bounds_of, size_of
from ...envs.support import blamed_on, load_reference, place_of
from ..custom_source import source_digest
from .network import Network, Outputs, Trunk


class CustomNetwork(Network):
    """Runs `Net(observation_size, action_count)`, and checks what it returns. The trunk only standardises."""

    def __init__(self, trunk: Trunk, game: Game, reference: str) -> None:
        super().__init__(trunk, nn.Identity(), nn.Identity())
        kind, self._actions = load_reference(reference), len(game.actions)
        self._name, self.source_digest = reference.rpartition(":")[2], source_digest(reference)
        if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
            raise InputError(f"network.custom: {reference} is not a subclass of torch.nn.Module.")
        with blamed_on(f"Creating {self._name}(observation_size, action_count) ({place_of(kind.__init__)})"):
            self.custom = kind(size_of(game.observation), self._actions)
        if not any(parameter.requires_grad for parameter in self.custom.parameters()):
            raise InputError(f"{self._name} ({place_of(kind.__init__)}) has no parameters to learn.")

    def forward(self, inputs: Tensor, carry: object = None) -> Outputs:
        with blamed_on(self._label):
            outputs = self.custom(inputs.float())
        if not (isinstance(outputs, tuple | list) and len(outputs) == 2 and all(map(torch.is_tensor, outputs))):
            self._refuse(f"must return two tensors, (logits, values), not {_described(outputs)}")
        (logits, values), rows = outputs, inputs.shape[0]
        if logits.shape != (rows, self._actions):
            self._refuse(f"returned logits of shape {tuple(logits.shape)}, not {(rows, self._actions)}")
        if values.shape[1:] not in ((), (1,)) or values.numel() != rows:
            self._refuse(f"returned values of shape {tuple(values.shape)}, not ({rows},) or ({rows}, 1)")
        is_playing = not torch.is_grad_enabled() and not torch.compiler.is_exporting()
        if is_playing and not (logits.sum() + values.sum()).isfinite():
            self._refuse("returned NaN or infinity. Illegal actions are masked for it")
        return Outputs(logits.float(), values.float().flatten(), None, inputs)

    def try_out(self, game: Game) -> None:
        """Run it forward and backward once, so that a mistake shows before a run begins."""
        low, high = bounds_of(game.observation)
        logits, values, *_ = self(self.inputs(np.linspace(low, high, 3)))
        if not (logits.requires_grad and values.requires_grad):
            self._refuse("returned logits or values that do not depend on its parameters")
        with blamed_on(f"The backward pass of {self._label}"):
            (logits.sum() + values.sum()).backward()

    @property
    def _label(self) -> str:
        return f"{self._name}.forward"

    def _refuse(self, fault: str) -> NoReturn:
        raise InputError(f"{self._label} ({place_of(type(self.custom).forward)}) {fault}.")


def _described(outputs: Any) -> str:
    if isinstance(outputs, tuple | list):
        return f"({', '.join(type(output).__name__ for output in outputs)})"
    return f"one {type(outputs).__name__}"
