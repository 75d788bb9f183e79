"""The loops that run a game's rules over many slots. Only these are compiled as entry points."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .compiler import compile_driver, rule
from .game import Game
from .luck import Stream, stream_start
from .records import clear, offsets_of
from .state import NOBODY, is_in

FORFEIT = -1  # in place of an action

# Columns of a batch's `flags`.
OVER, TRUNCATED, ILLEGAL = range(3)


class Drivers(NamedTuple):
    start: Callable[..., None]
    refresh: Callable[..., None]
    move: Callable[..., None]
    observe: Callable[..., None]
    measure: Callable[..., None]
    redraw: Callable[..., None]


@functools.cache
def drivers_for(game: Game, compiled: bool) -> Drivers:
    drivers = _write_drivers(game)
    if not compiled:
        return drivers
    return Drivers(
        *(compile_driver(loop, game.title, f"{game.name}.{name}") for name, loop in drivers._asdict().items())
    )


def _write_drivers(game: Game) -> Drivers:
    setup, legal, apply, forfeit, payoff = game.setup, game.legal, game.apply, game.forfeit, game.payoff
    observe_seat, measure_seat, redraw_unknown = game.observe, game.measure, game.redraw
    stream_words = np.array(offsets_of(Stream, game.state), np.int64) // 8

    @rule
    def seed_streams(words: Any, seed: int) -> None:
        for index in range(len(stream_words)):
            words[stream_words[index]] = stream_start(seed, index)

    @rule
    def publish(s: Any, kit: Any, slot: int, masks: Any, to_act: Any, flags: Any) -> None:
        mask = masks[slot]
        for action in range(len(mask)):
            mask[action] = 0
        if not s.over:
            legal(s, kit, s.to_act, mask)
        to_act[slot] = NOBODY if s.over else s.to_act
        flags[slot, OVER] = s.over
        flags[slot, TRUNCATED] = s.truncated

    def start(
        states: Any, kits: Any, slots: Any, masks: Any, to_act: Any, flags: Any, words: Any, deals: Any,
        payoffs: Any, playing: Any,
    ) -> None:  # fmt: skip
        for slot in slots:
            s = states[slot]
            clear(s)
            s.seats = s.seats_in = payoffs.shape[1]
            seed_streams(words[slot], deals[slot])
            setup(s, kits[0])
            publish(s, kits[0], slot, masks, to_act, flags)
            flags[slot, ILLEGAL] = False
            for seat in range(s.seats):
                payoffs[slot, seat] = 0.0
                playing[slot, seat] = True

    def refresh(states: Any, kits: Any, slots: Any, masks: Any, to_act: Any, flags: Any) -> None:
        for slot in slots:
            publish(states[slot], kits[0], slot, masks, to_act, flags)

    def move(
        states: Any, kits: Any, slots: Any, masks: Any, to_act: Any, flags: Any, actions: Any,
        payoffs: Any, playing: Any,
    ) -> None:  # fmt: skip
        for index, slot in enumerate(slots):
            s, action = states[slot], actions[index]
            flags[slot, ILLEGAL] = not s.over and (action == FORFEIT or not masks[slot, action])
            if s.over:
                continue
            if flags[slot, ILLEGAL]:
                forfeit(s, kits[0], s.to_act)
            else:
                apply(s, kits[0], action)
            publish(s, kits[0], slot, masks, to_act, flags)
            for seat in range(s.seats):
                payoffs[slot, seat] = payoff(s, kits[0], seat)
                playing[slot, seat] = is_in(s, seat) and not s.over

    def observe(states: Any, kits: Any, slots: Any, seats: Any, observations: Any) -> None:
        for index, slot in enumerate(slots):
            clear(observations[index])
            observe_seat(states[slot], kits[0], max(seats[index], 0), observations[index])

    def measure(states: Any, kits: Any, slots: Any, seats: Any, figures: Any) -> None:
        for index, slot in enumerate(slots):
            clear(figures[index])
            measure_seat(states[slot], kits[0], max(seats[index], 0), figures[index])

    def redraw(states: Any, kits: Any, slots: Any, seats: Any, words: Any, seeds: Any) -> None:
        for index, slot in enumerate(slots):
            seed_streams(words[slot], seeds[index])
            redraw_unknown(states[slot], kits[0], seats[index])

    return Drivers(start, refresh, move, observe, measure, redraw)
