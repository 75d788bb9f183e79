"""Each seat's own experience of a game, from one of its decisions to its next, whatever the turn order."""

from typing import NamedTuple

import numpy as np

from ....support import Picklable
from ...features import scalar_of, size_of
from ..states.state_batch import StateBatch


class Transitions(NamedTuple):
    """Arrays with a row for each transition: one seat's decision, and what it led to. `Batch.collect` returns them.

    Attributes:
        slots: The game that it is from.
        seats: The seat that decided.
        observations: What that seat observed then.
        masks: Its action mask then.
        actions: What it chose.
        rewards: The sum of its rewards until its next decision, including those from other seats' moves.
        next_observations: What it observes at its next decision, or as its game ends.
        next_masks: Its action mask at that decision. All zero if there is none.
        terminated: Whether the game has ended, or the seat is out.
        truncated: Whether the game was cut short instead.

    Example:
        >>> from clockwork_rl import envs
        >>> from clockwork_rl.examples.kuhn_poker import game
        >>> batch = envs.make_batch(game, 1, seed=0)
        >>> batch.collect([1]).seats.tolist()  # a bet, with no outcome yet
        []
        >>> fold = batch.collect([0])
        >>> fold.seats.tolist(), fold.actions.tolist(), fold.rewards.tolist()
        ([0, 1], [1, 0], [1.0, -1.0])
    """

    slots: np.ndarray
    seats: np.ndarray
    observations: np.ndarray
    masks: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    next_observations: np.ndarray
    next_masks: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray


class OpenTransitions(Picklable):
    """Keeps each seat's last decision until that seat is to move again, or its game is over."""

    def __init__(self, batch: StateBatch) -> None:
        self._batch, shape, observation = batch, batch.payoffs.shape, batch.observed
        self.waiting, self._paid = np.zeros(shape, np.bool_), np.zeros(shape)
        self._observations = np.zeros((*shape, size_of(observation)), scalar_of(observation))
        self._masks, self._actions = np.zeros((*shape, batch.masks.shape[1]), np.int8), np.zeros(shape, np.int64)

    def open(self, slots: np.ndarray, observations: np.ndarray, actions: np.ndarray) -> None:
        """Call before the seats to act in `slots` play `actions`."""
        at = slots, self._batch.to_act[slots]
        self.waiting[at], self._paid[at], self._observations[at] = True, self._batch.payoffs[at], observations
        self._masks[at], self._actions[at] = self._batch.masks[slots], actions

    def close(self) -> Transitions:
        """Return those that the moves since have completed. Call it before finished games are replaced."""
        batch = self._batch
        to_act = batch.to_act[:, None] == np.arange(batch.variant.seats)
        slots, seats = at = tuple(map(np.ascontiguousarray, np.nonzero(self.waiting & (to_act | ~batch.playing))))
        rewards, ended, truncated = batch.payoffs[at] - self._paid[at], ~batch.playing[at], batch.truncated[slots]
        self.waiting[at] = False
        return Transitions(
            slots, seats, self._observations[at], self._masks[at], self._actions[at], rewards.astype(np.float32),
            batch.observe(slots, seats), batch.masks[slots] * ~ended[:, None], ended & ~truncated, truncated,
        )  # fmt: skip
