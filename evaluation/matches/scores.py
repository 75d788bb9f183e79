"""One agent's results. They are counted as games finish, so memory does not grow with the number of games."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...agents import unfamiliar_options
from ...envs.core import Variant, features_of, size_of
from ..migrations.results import restore_result
from ..statistics import Interval, mean_interval, wilson_interval
from .arena import Entrant, Outcomes, deal_names

GAME_COLUMNS = ("game", "deal", "agent", "seat", "result", "return", "place", "forfeited", "truncated")
MAX_DISTINCT_RETURNS = 10_000


@dataclass(frozen=True)
class Difference:
    """An agent's win rate, or mean return, minus that of `baseline` on the same deals, with its 95% interval."""

    baseline: str
    mean: float
    ci95: Interval | None  # None only for returns, where `Result.return_ci95` is


@dataclass(frozen=True)
class Result:
    """How one agent did in an evaluation. `evaluate` returns one for each agent.

    Attributes:
        agent: The agent's name as it was given. A repeat is numbered, as in `random #2`.
        win_rate: The share of games that it won alone, or with its team.
        ci95: Wilson's 95% interval for `win_rate`.
        wins: Games that it won alone.
        draws: Games that it neither won alone nor lost. A shared win is a draw.
        losses: Games with a negative return.
        forfeits: Games that it lost by raising an exception or naming an illegal action.
        truncated: Games that were cut short.
        mean_return: Its mean total reward in a game, without shaping.
        figures: The game's own statistics, such as `hours_left`, as means over the games.
        policy: "greedy" or "sampled" for a neural agent, and otherwise None.
        error: The first exception that it raised, or None.
        illegal_move: The first illegal move that it returned, in words, or None.
        difference: Its win rate minus the baseline's on the same deals (`baseline`, `mean`, `ci95`). None for the
            baseline itself.
        return_ci95: The 95% interval for `mean_return`. None if it was read from an older file, or if a game with
            its own `payoff` gave every seat the same return in every game.
        unfamiliar: The options here that it was not trained with, such as `prestige=false` or `components`.
        return_difference: As `difference`, for `mean_return`. None if it was read from an older file.

    Example:
        >>> from clockwork_rl import training
        >>> result = training.evaluate("cabal", "scripted", games=100).results[0]
        >>> result.wins + result.draws + result.losses
        100
        >>> low, high = result.ci95
        >>> low < result.win_rate < high
        True
    """

    agent: str
    win_rate: float
    ci95: Interval
    wins: int
    draws: int
    losses: int
    forfeits: int
    truncated: int
    mean_return: float
    figures: dict[str, float]
    policy: str | None
    error: str | None
    difference: Difference | None = None
    return_ci95: Interval | None = None
    illegal_move: str | None = None
    unfamiliar: list[str] = field(default_factory=list)
    return_difference: Difference | None = None

    __setstate__ = restore_result

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Result":
        """Rebuild a result from its entry in evaluation.json."""
        fields: dict[str, Any] = {key: tuple(data[key]) for key in ("ci95", "return_ci95") if data.get(key)}
        for key in ("difference", "return_difference"):
            if gap := data.get(key):
                fields[key] = Difference(gap["baseline"], gap["mean"], gap["ci95"] and tuple(gap["ci95"]))
        return cls(**data | fields)


def figure_names(variant: Variant) -> list[str]:
    return list(features_of(variant.game.figures))


class ValueCounts:
    """How often each value came up, in bounded memory."""

    def __init__(self) -> None:
        self._values, self._counts = np.empty((2, 0))

    def add(self, new: np.ndarray) -> None:
        values, counts = np.append(self._values, new), np.append(self._counts, np.ones(len(new)))
        self._values, groups = np.unique(values, return_inverse=True)
        self._counts = np.bincount(groups, counts)
        if len(self._values) > MAX_DISTINCT_RETURNS:  # continuous payoffs: keep each narrow bin's mean
            totals, _ = np.histogram(values, MAX_DISTINCT_RETURNS, weights=values * counts)
            counts, _ = np.histogram(values, MAX_DISTINCT_RETURNS, weights=counts)
            self._values, self._counts = totals[counts > 0] / counts[counts > 0], counts[counts > 0]

    def interval(self, limits: Interval | None) -> Interval | None:
        """Return the interval of their mean, if the range that a value can take is known."""
        return limits and mean_interval(self._values, self._counts, limits)


class ReturnCounts:
    """How often an agent got each return, and the range that a return can take.

    A game with its own `payoff` declares no range, so the returns that any seat has had stand in for it.
    """

    def __init__(self, variant: Variant) -> None:
        self._own = ValueCounts()
        standard = (-1 / (variant.seats - 1) if variant.has_rivals else -1.0, 1.0)
        self._lowest, self._highest = standard if variant.game.pays_by_result else (np.inf, -np.inf)

    def add(self, own: np.ndarray, every_seat: np.ndarray) -> None:
        self._lowest = min(self._lowest, float(every_seat.min(initial=np.inf)))
        self._highest = max(self._highest, float(every_seat.max(initial=-np.inf)))
        self._own.add(own)

    @property
    def limits(self) -> Interval | None:
        """The lowest and highest return, or None if nothing is known of the range."""
        return (self._lowest, self._highest) if self._lowest < self._highest else None

    def interval(self) -> Interval | None:
        return self._own.interval(self.limits)


class Played(NamedTuple):
    """How one agent fared in some games, with a row for each."""

    wins: np.ndarray
    forfeited: np.ndarray
    truncated: np.ndarray
    returns: np.ndarray
    figures: np.ndarray
    all_returns: np.ndarray  # of every seat and game of the batch

    @classmethod
    def of(cls, outcomes: Outcomes, slots: np.ndarray, seats: np.ndarray) -> "Played":
        return cls(
            outcomes.wins[slots, seats], outcomes.forfeited[slots, seats], outcomes.truncated[slots],
            outcomes.returns[slots, seats], outcomes.batch.measure(slots, seats), outcomes.returns,
        )  # fmt: skip


class Score:
    """An entrant's running totals, from which its `Result` is made."""

    def __init__(self, entrant: Entrant, variant: Variant) -> None:
        self.entrant, self._unfamiliar = entrant, unfamiliar_options(entrant.agent, variant)
        self.games = self.wins = self.losses = self.forfeits = self.truncated = 0
        self._total_return, self.returns = 0.0, ReturnCounts(variant)
        self._figure_names = figure_names(variant)
        self._figures = np.zeros(size_of(variant.game.figures))

    def add(self, played: Played) -> None:
        self.games += len(played.wins)
        self.wins += int(played.wins.sum())
        self.losses += int((played.returns < 0).sum())
        self.forfeits += int(played.forfeited.sum())
        self.truncated += int(played.truncated.sum())
        self._total_return += float(played.returns.sum())
        self.returns.add(played.returns, played.all_returns)
        self._figures += played.figures.sum(axis=0, dtype=np.float64)

    def result(self) -> Result:
        return Result(
            agent=self.entrant.label,
            win_rate=self.wins / self.games,
            ci95=wilson_interval(self.wins, self.games),
            wins=self.wins,
            draws=self.games - self.wins - self.losses,
            losses=self.losses,
            forfeits=self.forfeits,
            truncated=self.truncated,
            mean_return=self._total_return / self.games,
            figures=dict(zip(self._figure_names, (self._figures / self.games).tolist(), strict=True)),
            policy=self.entrant.policy,
            error=self.entrant.first_error,
            illegal_move=self.entrant.first_illegal_move,
            return_ci95=self.returns.interval(),
            unfamiliar=self._unfamiliar,
        )


def game_rows(label: str, outcomes: Outcomes, numbers: np.ndarray, seats: np.ndarray) -> Iterator[list[Any]]:
    """Yield a row of games.csv for each game: GAME_COLUMNS and the game's figures, for the agent in `seats`."""
    slots = outcomes.batch.all
    columns = [
        numbers,
        deal_names(outcomes.batch.deals),
        np.full(len(slots), label, object),
        seats,
        outcomes.results(seats),
        outcomes.returns[slots, seats],
        outcomes.places[slots, seats],
        outcomes.forfeited[slots, seats].astype(int),
        outcomes.truncated.astype(int),
        *outcomes.batch.measure(slots, seats).T,
    ]
    yield from map(list, zip(*(column.tolist() for column in columns), strict=True))


def agent_label(result: Result) -> str:
    return f"{result.agent} ({result.policy})" if result.policy else result.agent
