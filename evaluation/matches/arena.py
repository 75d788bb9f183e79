"""Playing given deals to the end between given agents."""

import itertools
import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...agents import FunctionAgent, built_in_name, label_of, resolve
from ...envs.core import InputError, Variant
from ...envs.core.runtime import (
    FORFEIT,
    Agent,
    Purpose,
    StateBatch,
    answers_of,
    ask,
    ask_movers,
    new_deals,
    playable,
    seat_agent,
)
from ...envs.support import RuleFault, describe_error, whole_number

MAX_GAMES = 10**9
MAX_AGENTS = 256
GAMES_AT_ONCE = 4096  # changing it changes the choices that a seed gives a random agent
LEGAL_MOVES_SHOWN = 6


@dataclass
class Entrant:
    """An agent under a label. If it raises, it forfeits that game and the other games go on."""

    label: str
    agent: Agent
    built_in: str | None = None  # its name, if it is one of ours
    first_error: str | None = None
    forfeits: int = 0
    first_illegal_move: str | None = None  # what it returned, and what was legal

    @classmethod
    def of(cls, agent: Any, variant: Variant) -> "Entrant":
        return cls(label_of(agent), resolve(agent, variant), built_in_name(agent, variant.game))

    @property
    def policy(self) -> str | None:
        """`greedy` or `sampled` for a neural agent, and None for any other."""
        return {True: "greedy", False: "sampled"}.get(getattr(self.agent, "greedy", None))  # pyright: ignore

    def decide(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return its action in each slot, with FORFEIT wherever it raises."""
        if isinstance(agent := self.agent, FunctionAgent):
            return np.array([self._decide_by_name(agent, batch, slot) for slot in slots.tolist()], np.int64)
        try:
            return self._ask(batch, slots, rng)
        except BaseException as error:
            self._raise_unless_forfeit(error)
            if len(slots) == 1:
                self.first_error = self.first_error or describe_error(error)
                return np.array([FORFEIT])
        # One game at a time, so that only the games it cannot answer are lost.
        return np.concatenate([self.decide(batch, slot, rng) for slot in slots[:, None]])

    def _decide_by_name(self, agent: FunctionAgent, batch: StateBatch, slot: int) -> int:
        try:
            action = agent.action_named(answer := agent.answer(batch, slot), batch)
            if not self.first_illegal_move and (action == FORFEIT or not batch.masks[slot, action]):
                self.first_illegal_move = _describe_illegal(answer, action, batch, slot)
        except BaseException as error:
            self._raise_unless_forfeit(error)
            self.first_error = self.first_error or describe_error(error)
            return FORFEIT
        return action

    def _raise_unless_forfeit(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt):
            error.add_note(f"It was {self.label}'s move.")
        if isinstance(error, RuleFault) or not isinstance(error, Exception | SystemExit):
            raise error

    def _ask(self, batch: StateBatch, slots: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if self.built_in:
            return ask(self.agent, batch, slots, rng)
        actions = playable(answers := answers_of(self.agent, batch, slots, rng), batch)
        if not self.first_illegal_move and (illegal := (actions == FORFEIT) | (batch.masks[slots, actions] == 0)).any():
            row = int(illegal.argmax())
            self.first_illegal_move = _describe_illegal(answers[row], int(actions[row]), batch, int(slots[row]))
        return actions


def _describe_illegal(answer: object, action: int, batch: StateBatch, slot: int) -> str:
    names, legal = batch.variant.game.action_names, batch.legal_names(slot)
    answer = answer.item() if isinstance(answer, np.generic) else answer
    shown = repr(answer[:80]) if isinstance(answer, str) else reprlib.repr(answer)
    meaning = f" ({names[action]})" if isinstance(answer, int) and action != FORFEIT else ""
    more = f" and {len(legal) - LEGAL_MOVES_SHOWN} more" if len(legal) > LEGAL_MOVES_SHOWN else ""
    return f"{shown}{meaning}, when the legal ones were {', '.join(legal[:LEGAL_MOVES_SHOWN])}{more}"


def make_entrants(
    agents: Any, variant: Variant, least: int, most: int = MAX_AGENTS, labels: Sequence[str] = ()
) -> list[Entrant]:
    """Load one agent or a list of them. The first take `labels`. A repeated name is numbered: `random #2`."""
    agents = list(agents) if isinstance(agents, list | tuple) else [agents]
    if not least <= len(agents) <= most:
        raise InputError(f"Give from {least} to {most} agents, not {len(agents)}.")
    entrants: list[Entrant] = []
    for agent, label in itertools.zip_longest(agents, labels):
        entrant, taken = Entrant.of(agent, variant), {other.label for other in entrants}
        entrant.label = label or entrant.label
        numbered = (f"{entrant.label} #{number}" for number in itertools.count(2))
        entrant.label = next(label for label in itertools.chain([entrant.label], numbered) if label not in taken)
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
) -> Outcomes:
    """Play each deal to its end, with `entrants[seating[slot, seat]]` at each seat."""
    batch = StateBatch(variant, len(deals))
    batch.start(batch.all, deals)
    for index in np.unique(seating).tolist():
        seat_agent(entrants[index].agent, batch, seating == index)

    def decide(mover: int, slots: np.ndarray) -> np.ndarray:
        return entrants[mover].decide(batch, slots, rng)

    forfeited, lengths, moves = np.zeros(seating.shape, np.bool_), np.zeros(len(deals), np.int64), []
    for mover, slots, actions in ask_movers(batch, batch.all, seating, decide, skip_forced=skip_forced):
        seats = batch.to_act[slots]
        batch.move(slots, actions)
        illegal = batch.illegal[slots]
        lengths[slots] += 1
        if keep_moves:
            moves.append((slots, np.where(illegal, FORFEIT, actions)))
        if illegal.any():
            entrants[mover].forfeits += int(illegal.sum())
            forfeited[slots[illegal], seats[illegal]] = True
    return Outcomes(batch.payoffs, batch.places, forfeited, batch.truncated, batch, lengths, moves)


def seating_against(variant: Variant, opponents: int, chunk: DealChunk) -> np.ndarray:
    """Player 0 moves on by one seat each game. One opponent takes all the other seats, or several sit clockwise."""
    clockwise = (np.arange(variant.seats) - chunk.numbers[:, None]) % variant.seats
    return np.minimum(clockwise, opponents)


def play_against(
    variant: Variant, entrant: Entrant, opponents: Sequence[Entrant], chunk: DealChunk, keep_moves: bool = False,
    skip_forced: bool = False,
) -> Outcomes:  # fmt: skip
    seating = seating_against(variant, len(opponents), chunk)
    return play(variant, [entrant, *opponents], seating, chunk.deals, chunk.rng(), keep_moves, skip_forced)
