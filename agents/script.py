"""Scripted agents: one compiled rule that picks an action."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ..envs.core import Game, Record, Stream, blank
from ..envs.core.compiler import compile_driver
from ..envs.core.positions import Positions
from ..envs.core.records import blanks

Policy = Callable[[Any, Any, Any, Any, Stream], int]
Writer = Callable[[Policy, Game], Callable[..., None]]


class NoStyle(Record):
    unused: int


class Script:
    """Plays `policy(s, kit, style, mask, whim)` for the seat to act.

    The policy sees the whole state, and must read only what that seat may know; `envs.testing.check_agent`
    holds it to that. `style` is a record of its settings, and `whim` a stream for its own random choices.
    """

    def __init__(self, policy: Policy, style: type[Record] = NoStyle, **settings: Any) -> None:
        self._policy = policy
        self._styles = blanks(style, 1)
        for name, value in settings.items():
            self._styles[name] = value

    def choose(self, positions: Positions, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self._run(_write_choose, positions, slots, new_whims(rng, len(slots)))

    def play_out(self, positions: Positions, slots: np.ndarray, whims: np.ndarray) -> None:
        """Play every seat of `slots` to the end. `whims` seed each game's random choices."""
        self._run(_write_play_out, positions, slots, whims)
        positions.refresh(slots)

    def _run(self, write: Writer, positions: Positions, slots: np.ndarray, whims: np.ndarray) -> np.ndarray:
        actions = np.empty(len(slots), np.int64)
        driver = _driver(write, self._policy, positions.variant.game, positions.compiled)
        whole = (positions.states, positions.variant.kits, self._styles, positions.masks)
        positions.run(driver, whole, slots, whims, actions)
        return actions


def new_whims(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.integers(2**63, size=count, dtype=np.int64)


@functools.cache
def _driver(write: Writer, policy: Policy, game: Game, compiled: bool) -> Callable[..., None]:
    loop = write(policy, game)
    return compile_driver(loop, game.title, f"{game.name}.{policy.__name__}.{loop.__name__}") if compiled else loop


def _write_choose(policy: Policy, _game: Game) -> Callable[..., None]:
    def choose(states: Any, kits: Any, styles: Any, masks: Any, slots: Any, whims: Any, actions: Any) -> None:
        whim = blank(Stream)
        for index, slot in enumerate(slots):
            whim.counter = whims[index]
            actions[index] = policy(states[slot], kits[0], styles[0], masks[slot], whim)

    return choose


def _write_play_out(policy: Policy, game: Game) -> Callable[..., None]:
    legal, apply = game.legal, game.apply

    def play_out(states: Any, kits: Any, styles: Any, masks: Any, slots: Any, whims: Any, _actions: Any) -> None:
        whim = blank(Stream)
        for index, slot in enumerate(slots):
            s, mask, whim.counter = states[slot], masks[slot], whims[index]
            while not s.over:
                mask[:] = 0
                legal(s, kits[0], s.to_act, mask)
                apply(s, kits[0], policy(s, kits[0], styles[0], mask, whim))

    return play_out
