"""A batch of games with every seat in the caller's hands."""

from typing import Any, NamedTuple

import numpy as np

from .deals import check_seed, following_deals, new_deals
from .errors import whole_number
from .game import Variant, View
from .positions import Positions


class Step(NamedTuple):
    """What one step did in each slot."""

    rewards: np.ndarray  # (slots, seats)
    terminated: np.ndarray
    truncated: np.ndarray
    illegal_action: np.ndarray


class Batch:
    """Plays `slots` games side by side. With `autoreset`, a finished game is replaced within its last step."""

    def __init__(
        self,
        variant: Variant,
        slots: int,
        seed: int | None = None,
        strict: bool = False,
        autoreset: bool = True,
    ) -> None:
        self._positions = Positions(variant, slots)
        self._strict, self._autoreset = strict, autoreset
        self._rng = np.random.default_rng()
        self.slots = len(self._positions)
        self.seats = variant.seats
        self.action_names = variant.game.action_names
        self.reset(seed)

    @property
    def to_act(self) -> np.ndarray:
        """The seat to move in each slot, or -1 where the game is over."""
        return self._positions.to_act.copy()

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(check_seed(seed))
        self._positions.start(self._positions.all, new_deals(self._rng, self.slots))

    def observe(self) -> np.ndarray:
        """Each slot as its seat to act sees it; a finished game as seat 0 does."""
        return self._positions.observe(self._positions.all)

    def action_masks(self) -> np.ndarray:
        return self._positions.masks.copy()

    def view(self, slot: int, seat: int | None = None) -> View:
        slot = whole_number("The slot", slot, 0, self.slots - 1)
        seat = max(int(self._positions.to_act[slot]), 0) if seat is None else seat
        return self._positions.view(slot, whole_number("The seat", seat, 0, self.seats - 1))

    def step(self, actions: Any) -> Step:
        games = self._positions
        actions = games.check_actions(games.all, actions, self._strict)
        paid = games.payoffs.copy()
        games.move(games.all, actions)
        step = Step(games.payoffs - paid, games.over & ~games.truncated, games.truncated.copy(), games.illegal.copy())
        if self._autoreset and (finished := np.flatnonzero(games.over)).size:
            games.start(finished, following_deals(games.deals[finished]))
        return step
