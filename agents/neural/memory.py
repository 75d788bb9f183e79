"""The recurrent layer that `network.memory` adds."""

from typing import Any, NamedTuple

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
    """A GRU, as Cho et al. (2014) define it. Its inputs may have an axis of items, each with its own state.

    torch's own cannot blank or switch a state in mid-sequence. The inputs' part is found for all steps at once.
    """

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.inputs, self.width = inputs, width
        self.gates = nn.Sequential(nn.Linear(inputs + width, 2 * width), nn.Sigmoid())
        self.candidate = nn.Sequential(nn.Linear(inputs + width, width), nn.Tanh())

    def forward(self, inputs: Tensor, carry: Carry | None) -> Tensor:
        """Return the state after each row."""
        if carry is None:
            raise InputError(NEEDS_STATE)
        linears: Any = self.gates[0], self.candidate[0]
        rows, shape = inputs.flatten(0, -2), (*inputs.shape[:-1], self.width)
        sums = [nn.functional.linear(rows, one.weight[:, : self.inputs], one.bias) for one in linears]
        to_gates, to_candidate = (one.weight[:, self.inputs :].to(sums[0].dtype).T for one in linears)

        def step(before: Tensor, gates: Tensor, candidate: Tensor) -> Tensor:
            state = before.reshape(-1, self.width)
            reset, update = self.gates[1](torch.addmm(gates, state, to_gates)).chunk(2, 1)
            candidate = self.candidate[1](torch.addmm(candidate, reset * state, to_candidate))
            return torch.lerp(state, candidate, update).reshape(before.shape)

        states = carry.states.to(sums[0].dtype)
        if carry.episode_starts is None or carry.seats is None or carry.forced is None:
            return step(states, *sums).reshape(shape)

        seats, slots, outputs = states.shape[1], np.arange(len(states)), []
        goes_on = torch.as_tensor(~carry.episode_starts[..., None, None], dtype=states.dtype, device=states.device)
        changes = (carry.seats[..., None] == np.arange(seats)) & ~carry.forced[..., None]
        all_change, changes = changes.all(), torch.as_tensor(changes[..., None], device=states.device)
        steps = goes_on, carry.seats, changes, *(one.chunk(len(carry.seats)) for one in sums)
        for kept, seat, changed, gates, candidate in zip(*steps, strict=True):
            states = states * kept
            outputs.append(after := step(states if seats == 1 else states[slots, seat][:, None], gates, candidate))
            states = after if all_change else torch.where(changed, after, states)
        return torch.cat(outputs).reshape(shape)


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
