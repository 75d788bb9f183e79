"""One position, to look ahead from: copy it, redraw what a seat cannot know, list its actions, apply one."""

import numpy as np

from ....support import InputError, Picklable, choose_name, whole_number
from ...game import View
from ..states.actions import action_number
from ..states.deals import check_seed
from ..states.replay_for_events import recent_events
from ..states.state_batch import StateBatch


class Position(Picklable):
    """A copy of one game's state, to look ahead from. Get one from `position()` on an environment or a batch.

    It holds the true state, with every secret and the coming dice and draws, until you `redraw` it. Where a method
    takes a `seat`, the default is the seat to move, and one that is out of range raises `InputError`.

    Example:
        >>> from clockwork_rl import envs
        >>> position = envs.make_batch("air-pirates", 1, seed=0).position(0)
        >>> playout = position.copy()
        >>> playout.redraw(rng=1)
        >>> while not playout.over:
        ...     playout.apply(playout.legal_actions()[0])
        >>> playout.over, position.over
        (True, False)
    """

    def __init__(self, batch: StateBatch, slot: int = 0) -> None:
        self._batch = batch.copy(np.array([slot]))

    @property
    def action_names(self) -> list[str]:
        """The name of each action, by its number."""
        return self._batch.variant.game.action_names

    @property
    def to_act(self) -> int:
        """The seat to move, or -1 once the game is over."""
        return int(self._batch.to_act[0])

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return bool(self._batch.over[0])

    @property
    def payoffs(self) -> list[float]:
        """Each seat's total reward so far."""
        return self._batch.payoffs[0].tolist()

    def copy(self) -> "Position":
        """Return an independent copy, which has the same dice and draws to come."""
        return Position(self._batch)

    def redraw(self, seat: int | None = None, rng: np.random.Generator | int | None = None) -> None:
        """Determinize: replace all that `seat` cannot know with a random guess that fits what it has seen.

        Args:
            seat: Whose knowledge to keep.
            rng: A NumPy generator or a seed, for the guess and for the dice and draws to come.
        """
        rng = rng if rng is None or isinstance(rng, np.random.Generator) else check_seed(rng)
        self._batch.redraw(self._batch.all, np.array([self._seat(seat)]), np.random.default_rng(rng))

    def legal_actions(self) -> list[int]:
        """Return the numbers of the legal actions. There are none once the game is over."""
        return self._batch.masks[0].nonzero()[0].tolist()

    def apply(self, action: int | str) -> None:
        """Play an action for the seat to move.

        Args:
            action: Its number or its name.

        Raises:
            IllegalActionError: The rules do not allow it now. Nothing has changed.
            InputError: There is no such action, or the game is over.
        """
        if self.over:
            raise InputError("The game is over, so no action is legal.")
        if isinstance(action, str):
            action = self.action_names.index(choose_name("action", action, self.action_names))
        self._batch.single.move(action_number(action), strict=True)

    def events(self, seat: int | None = None) -> list[str]:
        """Return what `seat` saw happen in the last `apply`, in sentences. A new copy has none."""
        return recent_events(self._batch, self._seat(seat))

    def observe(self, seat: int | None = None) -> np.ndarray:
        """Return the observation vector of `seat`."""
        return self._batch.single.observe(self._seat(seat))

    def view(self, seat: int | None = None) -> View:
        """Return what `seat` may know, as a readable dict."""
        return self._batch.view(0, self._seat(seat))

    def _seat(self, seat: int | None) -> int:
        """By default the seat to act, or seat 0 once the game is over."""
        return max(self.to_act, 0) if seat is None else whole_number("The seat", seat, 0, self._batch.variant.seats - 1)
