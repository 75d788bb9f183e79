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
        actions = np.empty(len(slots), np.int64)
        whims = rng.integers(2**63, size=len(slots), dtype=np.int64)
        driver = _driver(self._policy, positions.variant.game, positions.compiled)
        driver(positions.states, positions.variant.kits, self._styles, slots, positions.masks, whims, actions)
        return actions


@functools.cache
def _driver(policy: Policy, game: Game, compiled: bool) -> Callable[..., None]:
    def choose(states: Any, kits: Any, styles: Any, slots: Any, masks: Any, whims: Any, actions: Any) -> None:
        whim = blank(Stream)
        for index, slot in enumerate(slots):
            whim.counter = whims[index]
            actions[index] = policy(states[slot], kits[0], styles[0], masks[slot], whim)

    return compile_driver(choose, game.title, f"{game.name}.{policy.__name__}") if compiled else choose
