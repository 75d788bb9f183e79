"""Many positions of one game in one array. Every environment, arena and trainer plays through this."""

import copy
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from .drivers import FORFEIT, ILLEGAL, OVER, TRUNCATED, Drivers, drivers_for
from .errors import InputError, whole_number
from .features import Features, size_of
from .game import Variant, View
from .records import array_dtype, blanks

MAX_SLOTS = 2**18


class IllegalActionError(InputError):
    """An action that the rules do not allow now, given with `strict=True`."""


class Positions:
    """`slots` arguments are int64 arrays of slot numbers; results follow their order."""

    ARRAYS = ("states", "deals", "masks", "to_act", "flags", "payoffs", "playing")

    def __init__(self, variant: Variant, size: int, compiled: bool = True) -> None:
        size = whole_number("The number of slots", size, 1, MAX_SLOTS)
        self.variant = variant
        self.compiled = compiled
        self.all = np.arange(size)
        self.states = blanks(variant.game.state, size)
        self.deals = np.zeros(size, np.int64)
        self.masks = np.zeros((size, len(variant.game.actions)), np.int8)
        self.to_act = np.zeros(size, np.int64)
        self.flags = np.zeros((size, 3), np.bool_)
        self.payoffs = np.zeros((size, variant.seats))  # each seat's total so far
        self.playing = np.zeros((size, variant.seats), np.bool_)
        self._drivers: Drivers = drivers_for(variant.game, compiled)

    def __len__(self) -> int:
        return len(self.all)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_drivers"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.states = self.states.view(array_dtype(self.variant.game.state))
        self._drivers = drivers_for(self.variant.game, self.compiled)

    @property
    def over(self) -> np.ndarray:
        return self.flags[:, OVER]

    @property
    def truncated(self) -> np.ndarray:
        return self.flags[:, TRUNCATED]

    @property
    def illegal(self) -> np.ndarray:
        """Whether each slot's last move was a forfeit."""
        return self.flags[:, ILLEGAL]

    @property
    def places(self) -> np.ndarray:
        """Each seat's finishing place; 1 for those still in."""
        return np.maximum(self.states["lost_in_place"][:, : self.variant.seats], 1)

    def start(self, slots: np.ndarray, deals: np.ndarray, options: Mapping[str, Any] | None = None) -> None:
        """Deal new games. `options` fixes parts of the deal, in games that offer that."""
        if options:
            # Tried on a spare state first, so that bad options cost no game in progress.
            spare = Positions(self.variant, 1, self.compiled)
            spare.start(spare.all, spare.deals)
            self.variant.game.arrange(spare.states[0], self.variant.kit, options)
        self.deals[slots] = deals
        self._drivers.start(*self._table(slots), self._words(), self.deals, self.payoffs, self.playing)
        if options:
            for slot in slots:
                self.variant.game.arrange(self.states[slot], self.variant.kit, options)
            self.refresh(slots)

    def refresh(self, slots: np.ndarray) -> None:
        """Bring masks and turns up to date after states were edited directly."""
        self._drivers.refresh(*self._table(slots))

    def check_actions(self, slots: np.ndarray, actions: Any, strict: bool = False) -> np.ndarray:
        """Users' `actions` as an array that `move` may be given. A finished game's action is ignored."""
        given = np.asarray(actions)
        if given.shape != slots.shape or given.dtype.kind not in "iu":
            raise InputError(
                f"Expected {len(slots)} integer action(s), not {given.dtype} values of shape {given.shape}."
            )
        count = self.masks.shape[1]
        if len(given) and (given.min() < 0 or given.max() >= count):
            given = np.where(self.over[slots], 0, given)
            if (wrong := given[(given < 0) | (given >= count)]).size:
                raise InputError(f"Action {wrong[0]} is out of range: actions run from 0 to {count - 1}.")
        if strict and (refused := (self.masks[slots, given] == 0) & ~self.over[slots]).any():
            slot, action = slots[refused][0], given[refused][0]
            where = f" in slot {slot}" if len(self) > 1 else ""
            raise IllegalActionError(
                f"{self.variant.game.action_names[action]!r} is not legal{where}. "
                f"Legal actions: {', '.join(self.legal_names(slot))}."
            )
        return np.ascontiguousarray(given, np.int64)

    def move(self, slots: np.ndarray, actions: np.ndarray) -> None:
        """Apply checked actions. An illegal one, or FORFEIT, forfeits the seat to act."""
        self._drivers.move(*self._table(slots), actions, self.payoffs, self.playing)

    def forfeit(self, slots: np.ndarray) -> None:
        self.move(slots, np.full(len(slots), FORFEIT))

    def observe(self, slots: np.ndarray, seats: np.ndarray | None = None) -> np.ndarray:
        """A new array of observations, by default those of the seats to act."""
        seats = self.to_act[slots] if seats is None else seats
        return self._write(self._drivers.observe, self.variant.game.observation, slots, seats)

    def measure(self, slots: np.ndarray, seats: np.ndarray) -> np.ndarray:
        """The game's own figures for `seats`, a row for each slot."""
        return self._write(self._drivers.measure, self.variant.game.figures, slots, seats)

    def redraw(self, slots: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        """Replace all that `seats` cannot know, future luck included, with a fitting random guess."""
        seeds = rng.integers(2**63, size=len(slots), dtype=np.int64)
        self._drivers.redraw(self.states, self.variant.kits, slots, seats, self._words(), seeds)
        self.refresh(slots)

    def view(self, slot: int, seat: int) -> View:
        return self.variant.game.view(self.states[slot], self.variant, int(seat))

    def legal_names(self, slot: int) -> list[str]:
        names = self.variant.game.action_names
        return [names[action] for action in np.flatnonzero(self.masks[slot])]

    def copy(self, slots: np.ndarray) -> Self:
        """Independent copies of `slots`, numbered from 0."""
        twin = copy.copy(self)
        twin.all = np.arange(len(slots))
        for name in self.ARRAYS:
            setattr(twin, name, getattr(self, name)[slots])
        return twin

    def snapshot(self) -> dict[str, np.ndarray]:
        """The live arrays, with states as plain integers: writing to them restores the positions."""
        return {name: self._words() if name == "states" else getattr(self, name) for name in self.ARRAYS}

    def _table(self, slots: np.ndarray) -> tuple[np.ndarray, ...]:
        return self.states, self.variant.kits, slots, self.masks, self.to_act, self.flags

    def _words(self) -> np.ndarray:
        return self.states.view(np.int64).reshape(len(self), -1)

    def _write(self, driver: Any, record: type[Features], slots: np.ndarray, seats: np.ndarray) -> np.ndarray:
        width = size_of(record)
        rows = np.empty((len(slots), width), np.float32)
        if rows.size:
            driver(self.states, self.variant.kits, slots, seats, np.frombuffer(rows, array_dtype(record)))
        return rows
