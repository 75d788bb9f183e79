"""A batch of games with every seat in the caller's hands."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ....support import InputError, Picklable, whole_number
from ...game import Variant, View
from ..players.agent import Agent, ask, is_agent
from ..states.actions import check_actions
from ..states.deals import check_seed, following_deals, new_deals
from ..states.state_batch import StateBatch, Step
from .position import Position
from .transitions import OpenTransitions, Transitions


class Batch(Picklable):
    """Many games in parallel, in which you play every seat. Make one with `make_batch`.

    Each step applies one action in each slot, for whichever seat is to move there. With `autoreset`, a finished game
    is replaced by a new one within its last step.

    Attributes:
        slots: The number of games.
        seats: The number of players in each.
        action_names: The name of each action, by its number.
        observation_space: The Gymnasium space of one seat's observation.
        action_space: The same for its action.

    Example:
        >>> from clockwork_rl import envs
        >>> batch = envs.make_batch("air-pirates", 8, seed=0, players=3)
        >>> first_legal = batch.action_masks().argmax(axis=1)
        >>> batch.step(first_legal).rewards.shape
        (8, 3)
    """

    _open: OpenTransitions | None = None  # only while `collect` is in use

    def __init__(
        self,
        variant: Variant,
        slots: int,
        seed: int | None = None,
        strict: bool = False,
        autoreset: bool = True,
        threads: int | None = None,
    ) -> None:
        self._batch = StateBatch(variant, slots, threads=threads)
        self._strict, self._autoreset = strict, bool(autoreset)
        self._rng = np.random.default_rng()
        self.slots = len(self._batch)
        self.seats = variant.seats
        self.action_names = variant.game.action_names
        self.reset(seed)

    @property
    def observation_space(self) -> spaces.Box:
        return self._batch.variant.game.observation_space()

    @property
    def action_space(self) -> spaces.Discrete:
        return self._batch.variant.game.action_space()

    @property
    def to_act(self) -> np.ndarray:
        """The seat to move in each slot, or -1 where the game is over."""
        return self._batch.to_act.copy()

    def reset(self, seed: int | None = None) -> None:
        """Start a new game in every slot. The same `seed` gives the same games, and None continues the sequence."""
        if seed is not None:
            self._rng = np.random.default_rng(check_seed(seed))
        self._batch.start(self._batch.all, new_deals(self._rng, self.slots))
        self._open = None

    def observe(self, seat: int | None = None) -> np.ndarray:
        """Return the observations, with a row for each slot.

        Args:
            seat: The seat that observes. By default the seat to move, or seat 0 in a finished game.
        """
        seats = None if seat is None else np.full(self.slots, whole_number("The seat", seat, 0, self.seats - 1))
        return self._batch.observe(self._batch.all, seats)

    def ask(self, agent: Agent, rng: np.random.Generator | int | None = None) -> np.ndarray:
        """Return the agent's action in each slot, for the seat to move, and 0 in a finished game. Nothing is played.

        Args:
            agent: From `agents.load_agent`, or any object with `act(observations, masks, rng)`.
            rng: A NumPy generator or a seed, for the agent's own random choices.

        Raises:
            InputError: It is not an agent, or does not return an integer for each row.
        """
        if not is_agent(agent):
            raise InputError(f"{agent!r:.60} is not an agent. Load it with agents.load_agent.")
        actions = np.zeros(self.slots, np.int64)
        if (live := np.flatnonzero(~self._batch.over)).size:
            actions[live] = ask(agent, self._batch, live, np.random.default_rng(rng))
        return actions

    def action_masks(self) -> np.ndarray:
        """Return a row for each slot, with 1 for each legal action."""
        return self._batch.masks.copy()

    def position(self, slot: int) -> Position:
        """Return a copy of one slot's game, to look ahead from."""
        return Position(self._batch, whole_number("The slot", slot, 0, self.slots - 1))

    def view(self, slot: int, seat: int | None = None) -> View:
        """Return what `seat` may know of one slot, as a readable dict. By default it is the seat to move."""
        return self.position(slot).view(seat)

    def step(self, actions: Any) -> Step:
        """Apply one action in each slot. An illegal one forfeits the game for its seat.

        Args:
            actions: An integer for each slot. That of a finished game is ignored.

        Returns:
            The arrays `rewards`, with a column for each seat, `terminated`, `truncated` and `illegal_action`.

        Raises:
            InputError: There is not one action for each slot, or one is out of range.
            IllegalActionError: An action is illegal, and the batch is `strict`. No slot has moved.
        """
        batch = self._batch
        actions, self._open = check_actions(batch, batch.all, actions, self._strict), None
        return batch.step(actions, self._autoreset)

    def collect(self, actions: Any) -> Transitions:
        """Step the games as `step` does, and return the transitions of any seat that this completes.

        A seat's transition runs from one of its decisions to its next, or to the end of its game. `step` and `reset`
        discard the transitions that are in progress.

        Args:
            actions: An integer for each slot. That of a finished game is ignored.

        Returns:
            A `Transitions`. Its number of rows varies from call to call.
        """
        batch = self._batch
        actions, live = check_actions(batch, batch.all, actions, self._strict), np.flatnonzero(~batch.over)
        self._open = self._open or OpenTransitions(batch)
        self._open.open(live, batch.observe(live), actions[live])
        batch.move(live, actions[live])
        completed = self._open.close()
        if self._autoreset:
            finished = np.flatnonzero(batch.over)
            batch.start(finished, following_deals(batch.deals[finished]))
        return completed
