"""Many states of one game in one array. Every environment, arena and trainer plays through this."""

import functools
import inspect
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from ....support import RuleFault
from ...features import Features, scalar_of, size_of
from ...game import HiddenInformationWarning, Variant
from ...records import array_dtype
from .drivers import (
    FORFEIT,
    ILLEGAL,
    MOVE,
    MOVE_AND_RESET,
    NO_ACTIONS,
    OVER,
    REFRESH,
    START,
    TRUNCATED,
    drivers_for,
)
from .faults import FAULTS, blame_a_rule
from .game_ids import GameIds
from .secrets import PROBED_GAMES, find_secret
from .single_game import SingleGame
from .slots import Slots
from .threads import ThreadedRunner, threads_for, usable_cores


class Step(NamedTuple):
    """What one step did, with a row for each slot. `illegal_action` marks the moves that forfeited."""

    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    illegal_action: np.ndarray


class StateBatch(Slots):
    """Slots, and the drivers that play them. `slots` arguments are int64 arrays, and results follow their order.

    With `compiled=False` the rules run as plain Python, for scenario tests and the debugger.
    """

    overview_only = False  # whether observations stop after the game's `overview`

    def __init__(self, variant: Variant, size: int, compiled: bool = True, threads: int | None = 1) -> None:
        super().__init__(variant, size)
        self.compiled, self.threads = compiled, threads_for(len(self), self.states.itemsize, threads)
        self._bind()

    def _bind(self) -> None:
        """Prepare what every call needs, which a single game would otherwise spend most of its time on."""
        self._drivers = drivers_for(self.variant.game, self.compiled)
        results = self.masks, self.to_act, self.flags, self.payoffs, self.playing
        # Scratch space for `advance`. Only `step` reads these results, and it passes arrays of its own.
        self._rewards, self._endings = np.empty(self.payoffs.shape), np.empty((3, len(self.all)), np.bool_)
        self._arrays = (self.states, self.variant.kits, *results, self.deals, self._rewards, self._endings)
        threads = min(self.threads, usable_cores()) if self.threads > 1 else 1
        is_interpreted = inspect.isfunction(self._drivers.advance)  # and so holds the interpreter lock
        self._threaded = ThreadedRunner(threads) if threads > 1 and not is_interpreted else None

    @functools.cached_property
    def single(self) -> SingleGame:
        """The quick way to move and observe, in a batch of one."""
        return SingleGame(self, self.compiled, self._drivers, self._arrays)

    @functools.cached_property
    def game_ids(self) -> GameIds:
        """What agents with memory are told. Most batches never need it."""
        return GameIds(len(self), self.variant.seats)

    def __getstate__(self) -> dict[str, Any]:
        names = ("variant", "compiled", "threads", "all", "game_ids", "log", *self.ARRAYS)
        return {name: value for name, value in vars(self).items() if name in names}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.states = self.states.view(array_dtype(self.variant.game.state)).reshape(-1)
        self._bind()

    def start(self, slots: np.ndarray, deals: np.ndarray, options: Mapping[str, Any] | None = None) -> None:
        """Deal new games. `options` fixes parts of the deal, in games that offer that."""
        if options:
            # Tried on a spare state first, so that bad options cost no game in progress.
            spare = StateBatch(self.variant, 1, self.compiled)
            spare.start(spare.all, spare.deals)
            self.variant.game.arrange(spare.states[0], self.variant.kit, options)
        self.deals[slots] = deals
        if "game_ids" in vars(self):
            self.game_ids.forget(slots)
        if self.log:
            self.log.counts[slots] = 0
        self.run(self._drivers.advance, (START, *self._arrays), slots, NO_ACTIONS)
        if options:
            for slot in slots:
                self.variant.game.arrange(self.states[slot], self.variant.kit, options)
            self.refresh(slots)

    def refresh(self, slots: np.ndarray) -> None:
        """Bring masks, turns and payoffs up to date after states were edited directly."""
        self.run(self._drivers.advance, (REFRESH, *self._arrays), slots, NO_ACTIONS)

    def move(self, slots: np.ndarray, actions: np.ndarray) -> None:
        """Apply checked actions. An illegal one, or FORFEIT, forfeits the seat to act."""
        self.run(self._drivers.advance, (MOVE, *self._arrays), slots, actions)
        if self.log:
            self.log.add(slots, actions)

    def step(self, actions: np.ndarray, autoreset: bool) -> Step:
        """Apply a checked action in every slot. With `autoreset`, a finished game gives way to its next deal."""
        # The driver fills new arrays: a copy afterwards would be made by one thread, from the caches of all.
        rewards, endings = np.empty_like(self._rewards), np.empty_like(self._endings)
        whole = (MOVE_AND_RESET if autoreset else MOVE, *self._arrays[:-2], rewards, endings)
        self.run(self._drivers.advance, whole, self.all, actions)
        step = Step(rewards, endings[OVER], endings[TRUNCATED], endings[ILLEGAL])
        if self.log:
            self.log.add(self.all, actions)
            self.log.counts[step.terminated | step.truncated] = 0
        return step

    def forfeit(self, slots: np.ndarray) -> None:
        """Put the seat to act out of each game."""
        self.move(slots, np.full(len(slots), FORFEIT))

    def observe(self, slots: np.ndarray, seats: np.ndarray | None = None) -> np.ndarray:
        """A new array of observations, by default those of the seats to act."""
        if seats is None:
            seats = self.to_act if slots is self.all else self.to_act[slots]
        driver = self._drivers.observe_overview if self.overview_only else self._drivers.observe
        return self._write(driver, self.observed, slots, seats)

    @property
    def observed(self) -> type[Features]:
        """The fields that `observe` returns."""
        game = self.variant.game
        return game.overview if self.overview_only and game.overview else game.observation

    def measure(self, slots: np.ndarray, seats: np.ndarray) -> np.ndarray:
        """The game's own figures for `seats`, a row for each slot."""
        return self._write(self._drivers.measure, self.variant.game.figures, slots, seats)

    def check_secrets(self) -> None:
        """Refuse to look ahead in a game that has secrets and no `redraw`, since that would read them."""
        if (game := self.variant.game).may_leak:
            advice = "Give the Game a redraw, or perfect_information=True if it has no secrets."
            if secret := _secret_of(self.variant):
                raise RuleFault(
                    f"{secret} {game.title} has no redraw, so a search would see hidden information. {advice}"
                )
            message = f"{game.title} has no redraw. No secret was found in it, but one could come up later. {advice}"
            warnings.warn(message, HiddenInformationWarning, stacklevel=1)  # one place, so it shows once

    def redraw(self, slots: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        """Replace all that `seats` cannot know, future luck included, with a fitting random guess."""
        self.check_secrets()
        seeds = rng.integers(2**63, size=len(slots), dtype=np.int64)
        self.run(self._drivers.redraw, self._arrays[:2], slots, seats, seeds)
        self.refresh(slots)

    def copy(self, slots: np.ndarray) -> Self:
        """Independent copies of `slots`, numbered from 0."""
        twin = object.__new__(type(self))
        arrays = {name: array[slots] for name, array in self.snapshot().items()}
        settings = {"variant": self.variant, "compiled": self.compiled, "threads": self.threads}
        twin.__setstate__(settings | arrays | {"all": np.arange(len(slots))})
        return twin

    def run(self, driver: Callable[..., None], whole: tuple[Any, ...], *rows: np.ndarray) -> None:
        """Call a driver, on several threads if there are slots enough."""
        try:
            return self._threaded.run(driver, whole, rows) if self._threaded else driver(*whole, *rows)
        except FAULTS as error:
            blame_a_rule(self.variant.game, self.compiled, error)

    def _write(self, driver: Any, record: type[Features], slots: np.ndarray, seats: np.ndarray) -> np.ndarray:
        rows = np.empty((len(slots), size_of(record)), scalar_of(record))
        if rows.size:
            self.run(driver, self._arrays[:2], slots, seats, np.frombuffer(rows, array_dtype(record)))
        return rows


@functools.lru_cache(maxsize=16)
def _secret_of(variant: Variant) -> str | None:
    return find_secret(StateBatch(variant, PROBED_GAMES))
