"""Scripted agents: one compiled rule that picks an action.

`play_out` runs whole games in one compiled call. On an AMD EPYC, `search:guide=scripted` moves 2.7 times as fast in
Cabal, and 4.8 times in Air Pirates, as with a call for each move.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from ...envs.core import Game, Record, Stream, Variant, blank, blanks
from ...envs.core.jit import compile_driver
from ...envs.core.runtime import FORFEIT, Chooser, Repeated, StateBatch
from ...envs.support import pickled_as

Policy = Callable[[Any, Any, Any, Any, Stream], int]
KernelMaker = Callable[[Policy, Game], Callable[..., None]]


class NoStyle(Record):
    unused: int


class Script:
    """Plays `policy(s, kit, style, mask, agent_rng)` for the seat to act.

    The policy sees the whole state, and must read only what that seat may know; `envs.testing.check_agent`
    holds it to that. `style` is a record of its settings, and `agent_rng` a stream for its own random choices.
    """

    built_in: tuple[str, Variant] | None = None  # the name and variant that it was loaded by

    def __init__(self, policy: Policy, style: type[Record] = NoStyle, **settings: Any) -> None:
        self._policy = policy
        self._styles = blanks(style, 1)
        for name, value in settings.items():
            self._styles[name] = value

    def __reduce_ex__(self, protocol: Any) -> Any:
        return pickled_as("script", *self.built_in) if self.built_in else super().__reduce_ex__(protocol)

    def choose(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self._run(make_choose_kernel, batch, slots, new_agent_seeds(rng, len(slots)))

    def chooser_for(self, batch: StateBatch) -> Chooser:
        driver = _driver(make_choose_kernel, self._policy, batch.variant.game, batch.compiled)
        seed, action = np.zeros((2, 1), np.int64)
        call = Repeated(driver, batch.states, batch.variant.kits, self._styles, batch.masks, batch.all, seed, action)

        def choose(rng: np.random.Generator) -> int:
            seed[0] = rng.bit_generator.random_raw() >> 1  # what `new_agent_seeds` draws
            batch.single.run(call)
            return action.item() if 0 <= action.item() < batch.masks.size else FORFEIT

        return choose

    def play_out(self, batch: StateBatch, slots: np.ndarray, agent_seeds: np.ndarray) -> None:
        """Play every seat of `slots` to the end. `agent_seeds` seed each game's random choices."""
        self._run(make_play_out_kernel, batch, slots, agent_seeds)
        batch.refresh(slots)

    def _run(self, make: KernelMaker, batch: StateBatch, slots: np.ndarray, agent_seeds: np.ndarray) -> np.ndarray:
        actions = np.empty(len(slots), np.int64)
        driver = _driver(make, self._policy, batch.variant.game, batch.compiled)
        whole = (batch.states, batch.variant.kits, self._styles, batch.masks)
        batch.run(driver, whole, slots, agent_seeds, actions)
        return actions


def new_agent_seeds(rng: np.random.Generator, count: int) -> np.ndarray:
    return (rng.bit_generator.random_raw(count) >> 1).view(np.int64)


@functools.cache
def _driver(make: KernelMaker, policy: Policy, game: Game, compiled: bool) -> Callable[..., None]:
    loop = make(policy, game)
    return compile_driver(loop, game.title, f"{game.name}.{policy.__name__}.{loop.__name__}") if compiled else loop


def make_choose_kernel(policy: Policy, _game: Game) -> Callable[..., None]:
    def choose(states: Any, kits: Any, styles: Any, masks: Any, slots: Any, agent_seeds: Any, actions: Any) -> None:
        agent_rng = blank(Stream)
        for index, slot in enumerate(slots):
            agent_rng.counter = agent_seeds[index]
            actions[index] = policy(states[slot], kits[0], styles[0], masks[slot], agent_rng)

    return choose


def make_play_out_kernel(policy: Policy, game: Game) -> Callable[..., None]:
    legal, apply = game.legal, game.apply

    def play_out(states: Any, kits: Any, styles: Any, masks: Any, slots: Any, agent_seeds: Any, _actions: Any) -> None:
        agent_rng = blank(Stream)
        for index, slot in enumerate(slots):
            s, mask, agent_rng.counter = states[slot], masks[slot], agent_seeds[index]
            while not s.over:
                mask[:] = 0
                legal(s, kits[0], s.to_act, mask)
                apply(s, kits[0], policy(s, kits[0], styles[0], mask, agent_rng))

    return play_out
