"""What PPO keeps for a network with memory: each seat's state, and the way back through a rollout's steps."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ....agents.neural import Carry, take_rows
from ....envs.core import InputError


class Recurrence:
    """A minibatch is some slots over all the steps of the rollout, so gradients flow back to its first step.

    Args:
        steps: Of a rollout.
        slots: The number of games.
        seats: How many seats of a game the learner may play. With one, it is seat 0 here, wherever it sits.
        size: Of one seat's state.
        device: The network's.
    """

    def __init__(self, steps: int, slots: int, seats: int, size: int, device: torch.device) -> None:
        self.states = torch.zeros((slots, seats, size), device=device)
        self._first_states = torch.zeros_like(self.states)  # as the rollout began
        self._episode_starts, self._forced = np.zeros((2, steps, slots), np.bool_)
        self._seats = np.zeros((steps, slots), np.int64)
        self._all, self._is_new = np.arange(slots), np.zeros(slots, np.bool_)

    def carry(self, slots: np.ndarray | None = None, seats: Any = 0) -> Carry:
        """Return what the network takes for one step of these seats. By default, that is in every slot."""
        return Carry(take_rows(self.states.flatten(0, 1), self._rows(self._all if slots is None else slots, seats)))

    def advance(self, states: Tensor, masks: np.ndarray, slots: np.ndarray, seats: Any) -> None:
        """Keep the network's new `states`, except where the move is forced."""
        chosen = np.count_nonzero(masks, axis=1) > 1
        rows = torch.as_tensor(self._rows(slots, seats)[chosen], device=states.device)
        kept = take_rows(states, slice(None) if chosen.all() else np.flatnonzero(chosen))  # a slice spares a copy
        self.states.flatten(0, 1).index_copy_(0, rows, kept.float())

    def _rows(self, slots: np.ndarray, seats: Any) -> np.ndarray:
        return slots * self.states.shape[1] + seats

    def add(self, step: int, states: Tensor, masks: np.ndarray, seats: Any) -> None:
        """Note a step of the rollout, and `advance` every slot."""
        if step == 0:
            self._first_states.copy_(self.states)
        self._episode_starts[step], self._is_new[:] = self._is_new, False
        self._seats[step], self._forced[step] = seats, np.count_nonzero(masks, axis=1) <= 1
        self.advance(states, masks, self._all, seats)

    def forget(self, slots: np.ndarray) -> None:
        """Call when these slots, given by number or as flags, have begun new games."""
        self._is_new[slots] = True
        self.states[self._all[slots]] = 0

    def minibatches(self, count: int, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, Carry]]:
        """Deal the slots into `count` minibatches. Yield each one's rows of the rollout, which runs step by step."""
        steps, slots = self._seats.shape
        if count > slots:
            raise InputError(
                f"With network.memory, a minibatch holds whole slots of {steps} steps each, and {slots} slots do not "
                f"make {count} minibatches. Raise batch_size, or lower n_steps or workers."
            )
        for part in np.array_split(rng.permutation(slots), count):
            sequences = (array[:, part] for array in (self._episode_starts, self._seats, self._forced))
            yield (np.arange(steps)[:, None] * slots + part).ravel(), Carry(self._first_states[part], *sequences)
