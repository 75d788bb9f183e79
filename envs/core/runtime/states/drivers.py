"""The loops that run a game's rules over many slots. Only these are compiled as entry points.

Each takes the arrays of the whole batch first, then `slots`, then arrays with a row for each of `slots`.
On one core of an AMD EPYC, `look_ahead` makes the 16,384 slots of `clockwork bench cabal` step 1.6 times as fast.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...game import Game
from ...jit import compile_driver, inlined, rule, uint64
from ...records import clear, offsets_of, prefetch, set_word
from ...rng import Stream, stream_start
from ...state import NOBODY, is_in
from .deals import following_deals

FORFEIT = -1  # in place of an action

# Columns of a batch's `flags`. They are also the rows of its `endings`, where a truncated game is not OVER.
OVER, TRUNCATED, ILLEGAL = range(3)

# The jobs of `advance`.
START, REFRESH, MOVE, MOVE_AND_RESET = range(4)
NO_ACTIONS = np.zeros(0, np.int64)


class Drivers(NamedTuple):
    """One game's loops over slots, compiled or not."""

    advance: Callable[..., None]
    observe: Callable[..., None]
    observe_overview: Callable[..., None]
    measure: Callable[..., None]
    redraw: Callable[..., None]


@functools.cache
def drivers_for(game: Game, compiled: bool) -> Drivers:
    drivers = make_drivers(game)
    if not compiled:
        return drivers
    return Drivers(
        *(compile_driver(loop, game.title, f"{game.name}.{name}") for name, loop in drivers._asdict().items())
    )


@functools.cache
def stream_seeder(game: Game) -> Callable[[Any, int], None]:
    """Return the rule `(s, seed)` that reseeds every random stream in a state."""
    offsets = np.array(offsets_of(Stream, game.state), np.int64)

    @rule
    def seed_streams(s: Any, seed: int) -> None:
        for index in range(len(offsets)):
            set_word(s, offsets[index], stream_start(seed, index))

    return seed_streams


@inlined
def look_ahead(states: Any, slots: Any, index: int) -> None:
    """Prefetch the next slot's state. In a large batch, rules would otherwise wait on memory at each field."""
    if index + 1 < len(slots):
        prefetch(states[uint64(slots[uint64(index + 1)])])


def make_observer(observe_seat: Callable[..., None]) -> Callable[..., None]:
    def observe(states: Any, kits: Any, slots: Any, seats: Any, observations: Any) -> None:
        for index, slot in enumerate(slots):
            look_ahead(states, slots, index)
            clear(observations[index])
            observe_seat(states[slot], kits[0], max(seats[index], 0), observations[index])

    return observe


def make_drivers(game: Game) -> Drivers:
    setup, legal, apply, forfeit, payoff = game.setup, game.legal, game.apply, game.forfeit, game.payoff
    measure_seat, redraw_unknown = game.measure, game.redraw
    seed_streams, action_count = stream_seeder(game), len(game.actions)

    @inlined
    def publish(s: Any, kit: Any, slot: int, masks: Any, to_act: Any, flags: Any) -> None:
        mask = masks[slot]
        for action in range(action_count):
            mask[action] = 0
        if not s.over:
            if not 0 <= s.to_act < s.seats:
                raise AssertionError("to_act must be a seat until the game is over")
            legal(s, kit, s.to_act, mask)
        to_act[slot] = NOBODY if s.over else s.to_act
        flags[slot, OVER] = s.over
        flags[slot, TRUNCATED] = s.truncated

    @inlined
    def deal(s: Any, kit: Any, number: int, payoffs: Any, playing: Any) -> None:
        clear(s)
        s.seats = s.seats_in = len(payoffs)
        seed_streams(s, number)
        setup(s, kit)
        for seat in range(len(payoffs)):
            payoffs[seat], playing[seat] = 0.0, True

    @inlined
    def pay(s: Any, kit: Any, payoffs: Any, playing: Any, rewards: Any) -> None:
        for seat in range(len(payoffs)):
            total = payoff(s, kit, seat)
            rewards[seat], payoffs[seat], playing[seat] = total - payoffs[seat], total, is_in(s, seat) and not s.over

    @inlined
    def play(s: Any, kit: Any, action: int, mask: Any) -> bool:
        """Apply `action`, or forfeit if it is illegal. Return whether it was a forfeit."""
        if s.over:
            return False
        illegal = action == FORFEIT or not mask[action]
        if illegal:
            if not mask.any():
                raise AssertionError("legal must mark an action until the game is over")
            forfeit(s, kit, s.to_act)
        else:
            apply(s, kit, action)
        return illegal

    def advance(
        job: int, states: Any, kits: Any, masks: Any, to_act: Any, flags: Any, payoffs: Any, playing: Any, deals: Any,
        rewards: Any, endings: Any, slots: Any, actions: Any,
    ) -> None:  # fmt: skip
        """Do `job` in each slot. The jobs share a driver, because every driver compiles all the rules it calls."""
        if masks.shape[1] != action_count:  # knowing this, the compiler drops the bounds checks in `legal`
            raise AssertionError("a mask must have an entry for each action")
        for index in range(len(slots)):
            look_ahead(states, slots, index)
            slot = uint64(slots[index])  # unsigned, so that no use of it checks for an index from the end
            s, kit = states[slot], kits[0]
            if job in (MOVE, MOVE_AND_RESET):
                flags[slot, ILLEGAL] = endings[ILLEGAL, slot] = play(s, kit, actions[index], masks[slot])
                endings[OVER, slot], endings[TRUNCATED, slot] = s.over != s.truncated, s.truncated
            if job != START:
                pay(s, kit, payoffs[slot], playing[slot], rewards[slot])
            if job == START or (job == MOVE_AND_RESET and s.over):
                deals[slot] = deals[slot] if job == START else following_deals(deals[slot])
                deal(s, kit, deals[slot], payoffs[slot], playing[slot])
                flags[slot, ILLEGAL] = False
            publish(s, kit, slot, masks, to_act, flags)

    def measure(states: Any, kits: Any, slots: Any, seats: Any, figures: Any) -> None:
        for index, slot in enumerate(slots):
            clear(figures[index])
            measure_seat(states[slot], kits[0], max(seats[index], 0), figures[index])

    def redraw(states: Any, kits: Any, slots: Any, seats: Any, seeds: Any) -> None:
        for index, slot in enumerate(slots):
            seed_streams(states[slot], seeds[index])
            redraw_unknown(states[slot], kits[0], seats[index])

    return Drivers(advance, make_observer(game.observe), make_observer(game.observe_overview), measure, redraw)
