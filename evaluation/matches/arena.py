"""Playing given deals to the end between given agents."""

import itertools
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import InputError, Variant
from ...envs.core.runtime import (
    FORFEIT,
    Purpose,
    StateBatch,
    ask_movers,
    new_deals,
    seat_agent,
)
from ...envs.support import as_list, whole_number
from .entrant import Entrant
from .text_games import ask_at_own_pace, has_text_agent

MAX_GAMES = 10**9
MAX_AGENTS = 256
GAMES_AT_ONCE = 4096  # changing it changes the choices that a seed gives a random agent


def unused_label(label: str, taken: Container[str]) -> str:
    """Return `label`, or if that is taken the first free one of `label #2`, `label #3` and so on."""
    numbered = (f"{label} #{number}" for number in itertools.count(2))
    return next(one for one in itertools.chain([label], numbered) if one not in taken)


def make_entrants(agents: Any, variant: Variant, least: int = 1, most: int = MAX_AGENTS) -> list[Entrant]:
    """Load one agent or a list of them. A repeated name is numbered: `random #2`."""
    if not least <= len(agents := as_list(agents)) <= most:
        raise InputError(f"Give from {least} to {most} agents, not {len(agents)}.")
    entrants: list[Entrant] = []
    for agent in agents:
        entrant = Entrant.of(agent, variant)
        entrant.label = unused_label(entrant.label, {other.label for other in entrants})
        entrants.append(entrant)
    return entrants


def wins_of(returns: np.ndarray) -> np.ndarray:
    """For each game and seat, whether that seat alone came out ahead, or all did alike, as only a team can."""
    ahead, alike = returns > 0, (returns == returns[:, :1]).all(axis=1, keepdims=True)
    return ahead & ((ahead.sum(axis=1, keepdims=True) == 1) | alike)


def results_of(returns: np.ndarray) -> np.ndarray:
    return np.select([wins_of(returns), returns < 0], ["win", "loss"], "draw")


def deal_names(deals: np.ndarray) -> np.ndarray:
    """The deals as text, since spreadsheets round 19-digit numbers."""
    return np.char.mod("x%016x", deals)


class Outcomes(NamedTuple):
    """Finished games, one row each. `returns`, `places` and `forfeited` have a column for each seat."""

    returns: np.ndarray
    places: np.ndarray
    forfeited: np.ndarray
    truncated: np.ndarray
    batch: StateBatch
    lengths: np.ndarray  # in moves, of all seats
    moves: list[tuple[np.ndarray, np.ndarray]]  # slots and their actions, in order; empty unless asked for
    replies: Mapping[int, dict[int, list[str]]] = {}  # of text agents, by slot and move; likewise

    @property
    def wins(self) -> np.ndarray:
        return wins_of(self.returns)

    @property
    def losses(self) -> np.ndarray:
        return self.returns < 0

    def results(self, seats: np.ndarray) -> np.ndarray:
        return results_of(self.returns)[self.batch.all, seats]

    def actions(self) -> list[np.ndarray]:
        """Return each game's actions, in the order played."""
        slots, actions = map(np.concatenate, zip(*self.moves, strict=True))
        ends = np.bincount(slots, minlength=len(self.batch)).cumsum()
        return np.split(actions[np.argsort(slots, kind="stable")], ends[:-1])


class DealChunk(NamedTuple):
    """Consecutive games of an evaluation or tournament, few enough to play as one batch."""

    numbers: np.ndarray  # of the games, counted from 0 over all chunks
    deals: np.ndarray
    seed: int

    def rng(self) -> np.random.Generator:
        """Return a new generator for the agents' choices, independent of the deals."""
        return np.random.default_rng([self.seed, int(self.numbers[0]), len(Purpose)])


class Lineup(NamedTuple):
    """The seating and deal of each game of a batch, ready to be played here or on a cluster."""

    seating: np.ndarray
    deals: np.ndarray
    deal_numbers: np.ndarray
    rng: np.random.Generator


def check_games(games: object) -> int:
    return whole_number("The number of games", games, 1, MAX_GAMES)


def deal_chunks(
    games: int, seed: int, purpose: Purpose = Purpose.EVALUATION, series: int = 0, at_once: int = GAMES_AT_ONCE
) -> Iterator[DealChunk]:
    """Yield the first `games` deals of `seed`, `at_once` at a time. Asking for more games only adds deals."""
    rng = np.random.default_rng([seed, int(purpose), series])
    for first in range(0, games, at_once):
        numbers = np.arange(first, min(first + at_once, games))
        yield DealChunk(numbers, new_deals(rng, len(numbers), purpose), seed)


def play(
    variant: Variant,
    entrants: Sequence[Entrant],
    seating: np.ndarray,
    deals: np.ndarray,
    rng: np.random.Generator,
    keep_moves: bool = False,
    skip_forced: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> Outcomes:
    """Play each deal to its end, with `entrants[seating[slot, seat]]` at each seat.

    With a text agent at the table, `on_progress` is told how many games are over as each one ends.
    """
    batch = StateBatch(variant, len(deals))
    batch.start(batch.all, deals)
    for index in np.unique(seating).tolist():
        seat_agent(entrants[index].agent, batch, seating == index)

    def decide(mover: int, slots: np.ndarray) -> np.ndarray:
        return entrants[mover].decide(batch, slots, rng)

    forfeited, lengths, moves = np.zeros(seating.shape, np.bool_), np.zeros(len(deals), np.int64), []
    turns, replies = ask_movers(batch, batch.all, seating, decide, skip_forced=skip_forced), {}
    if has_text_agent([entrants[index] for index in np.unique(seating)]):

        def on_reply(slot: int, words: list[str]) -> None:
            if keep_moves and words:
                replies.setdefault(slot, {})[int(lengths[slot])] = words

        turns = ask_at_own_pace(batch, entrants, seating, rng, on_reply, on_progress)
    for mover, slots, actions in turns:
        seats = batch.to_act[slots]
        batch.move(slots, actions)
        illegal = batch.illegal[slots]
        lengths[slots] += 1
        if keep_moves:
            moves.append((slots, np.where(illegal, FORFEIT, actions)))
        if illegal.any():
            entrants[mover].forfeits += int(illegal.sum())
            forfeited[slots[illegal], seats[illegal]] = True
    return Outcomes(batch.payoffs, batch.places, forfeited, batch.truncated, batch, lengths, moves, replies)


def seating_against(variant: Variant, opponents: int, chunk: DealChunk) -> np.ndarray:
    """Player 0 moves on by one seat each game. One opponent takes all the other seats, or several sit clockwise."""
    clockwise = (np.arange(variant.seats) - chunk.numbers[:, None]) % variant.seats
    return np.minimum(clockwise, opponents)


def play_against(
    variant: Variant, entrant: Entrant, opponents: Sequence[Entrant], chunk: DealChunk, keep_moves: bool = False,
    skip_forced: bool = False, on_progress: Callable[[int], None] | None = None,
) -> Outcomes:  # fmt: skip
    seating = seating_against(variant, len(opponents), chunk)
    return play(variant, [entrant, *opponents], seating, chunk.deals, chunk.rng(), keep_moves, skip_forced, on_progress)
