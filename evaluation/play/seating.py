"""Seating a person among agents, at a new game or a saved one."""

from collections.abc import Sequence

import numpy as np

from ...agents import built_in_name, default_opponent
from ...envs.core import InputError, Variant
from ...envs.core.runtime import check_seed
from ...envs.support import whole_number
from ..matches.arena import Entrant
from ..records import GameRecord
from .session import PlaySession, names_of


def seat_person(
    variant: Variant, opponents: Sequence[str], seat: int | None, seed: int | None, saved: GameRecord | None = None
) -> tuple[PlaySession, int]:
    """Start a game, or resume `saved`, and return its session and the person's seat.

    `opponents` is one agent for all other seats, or one for each, clockwise. By default the seat and the opponents
    are those of `saved`, or else a random seat and the game's usual opponent.
    """
    rng = np.random.default_rng(None if seed is None else check_seed(seed))
    default_seat = saved.seat if saved else int(rng.integers(variant.seats))
    seat = default_seat if seat is None else whole_number("The seat", seat, 0, variant.seats - 1)
    if not opponents and variant.seats > 1:
        opponents = _recorded_opponents(saved, seat) if saved else [default_opponent(variant.game)]
    players = _around_the_table([Entrant.of(name, variant) for name in opponents], seat, variant.seats)
    if not saved:
        return PlaySession.begin(variant, players, rng), seat
    saved.match.names = names_of(players)
    return PlaySession(saved.match, players, rng), seat


def _recorded_opponents(record: GameRecord, seat: int) -> list[str]:
    """A record must not make us load a file, so only built-in names are taken from it."""
    names = record.agents[seat + 1 :] + record.agents[:seat]
    for name in names:
        if not built_in_name(name, record.match.variant.game):
            raise InputError(f"The record's player {name!r} is not built in. Say who plays on with --against.")
    return names


def _around_the_table(opponents: Sequence[Entrant], seat: int, seats: int) -> list[Entrant | None]:
    """Return the players by seat: None for the person, then the opponents clockwise."""
    if seats == 1 and opponents:
        raise InputError("This is a solo game: there is nobody to play against.")
    if len(opponents) not in (1, seats - 1):
        raise InputError(f"Give one opponent or {seats - 1}, not {len(opponents)}.")
    return [None if at == seat else opponents[((at - seat) % seats - 1) % len(opponents)] for at in range(seats)]
