"""The recurrent layer that `network.memory` adds."""

import os
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...envs.core import InputError

NEEDS_STATE = (
    "A network with memory needs its state. Train it with training.PPO's own loops, and play it with "
    "predict(state=, episode_start=) or as an agent."
)


class Carry(NamedTuple):
    """What a network with memory takes beside its inputs.

    With only `states`, each row of the inputs is one step from the same row of `states`. Otherwise the rows are some
    slots' first step, then their second and so on, and the arrays have the shape (steps, slots).
    """

    states: Tensor  # (rows, size), or (slots, seats, size) before the first step
    episode_starts: np.ndarray | None = None  # a new game blanks the states of all its seats
    seats: np.ndarray | None = None  # whose state a step reads
    forced: np.ndarray | None = None  # a step with one legal action leaves its state as it was


class Memory(nn.Module):
    """A GRU (Cho et al., 2014). Its inputs may have an axis of items, each with its own state."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.width, self.kind = width, os.environ.get("CELL", "gru")
        if self.kind == "gru":
            self.from_inputs = nn.Sequential(nn.Linear(inputs, 3 * width), nn.Identity())
            self.from_state = nn.Sequential(nn.Linear(width, 3 * width, bias=False), nn.Identity())
        else:
            self.from_inputs = nn.Sequential(nn.Linear(inputs, 2 * width), nn.Identity())

    def forward(self, inputs: Tensor, carry: Carry | None) -> Tensor:
        """Return the state after each row."""
        if carry is None:
            raise InputError(NEEDS_STATE)
        gates = self.from_inputs(inputs)
        states = carry.states.to(gates.dtype).unflatten(-1, (*inputs.shape[1:-1], self.width))
        if carry.episode_starts is None or carry.seats is None or carry.forced is None:
            return self._step(gates, states)

        def flags(array: np.ndarray) -> Tensor:
            return torch.as_tensor(array, device=gates.device).reshape(*array.shape, *[1] * (gates.ndim - 1))

        seats, outputs = states.shape[1], []
        steps = gates.unflatten(0, carry.seats.shape).unbind(), carry.episode_starts, carry.seats, carry.forced
        for step, starts, seat, forced in zip(*steps, strict=True):
            states = states * flags(~starts[:, None])
            before = states.squeeze(1) if seats == 1 else states[np.arange(len(seat)), seat]
            outputs.append(after := self._step(step, before))
            if seats == 1 and not forced.any():
                states = after[:, None]
            else:
                changes = (seat[:, None] == np.arange(seats)) & ~forced[:, None]
                states = torch.where(flags(changes), after[:, None], states)
        return torch.cat(outputs)

    def _step(self, gates: Tensor, state: Tensor) -> Tensor:
        if self.kind != "gru":
            update, candidate = gates.chunk(2, -1)
            return torch.lerp(state, candidate, update.sigmoid())
        reset, update, candidate = gates.chunk(3, -1)
        own_reset, own_update, own_candidate = self.from_state(state).chunk(3, -1)
        candidate = torch.addcmul(candidate, (reset + own_reset).sigmoid(), own_candidate).tanh()
        return torch.lerp(state, candidate, (update + own_update).sigmoid())


def read_layers(
    layers: nn.Sequential, memory: Memory | None, inputs: Tensor, carry: Carry | None
) -> tuple[Tensor, Tensor | None]:
    """Return the last layer's outputs, and the new states. `memory` reads the first layer, and the next reads both."""
    if memory is None:
        return layers(inputs), None
    linear, activation, *later = layers
    states = memory(first := activation(linear(inputs)), carry)
    outputs = torch.cat([first, states], -1)
    for layer in later:
        outputs = layer(outputs)
    return outputs, states.flatten(1)


def kept_states(before: Tensor, after: Tensor, masks: Tensor) -> Tensor:
    """A forced move leaves the state as it was, so that it does not matter whether the agent is asked for it."""
    return torch.where((masks != 0).sum(1, keepdim=True) > 1, after.to(before.dtype), before)
