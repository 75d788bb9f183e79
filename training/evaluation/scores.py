"""One agent's results: counted as games finish, so that memory does not grow with their number."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from ...envs.core import Variant, features_of, size_of
from .arena import Entrant, Outcomes
from .statistics import Interval, mean_interval, wilson_interval

GAME_COLUMNS = ("game", "deal", "agent", "seat", "result", "return", "place", "forfeited", "truncated")


@dataclass(frozen=True)
class Difference:
    """A win rate less that of `baseline` on the same deals."""

    baseline: str
    mean: float
    ci95: Interval


@dataclass(frozen=True)
class Result:
    agent: str
    win_rate: float
    ci95: Interval
    wins: int
    draws: int
    losses: int
    forfeits: int
    truncated: int
    mean_return: float
    figures: dict[str, float]  # the game's own, as means
    policy: str | None  # "greedy" or "sampled" for a neural agent
    error: str | None  # the first exception that the agent raised
    difference: Difference | None = None
    return_ci95: Interval | None = None  # of `mean_return`; None in a file that does not hold it

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Result":
        gap = data["difference"]
        gap = gap and Difference(gap["baseline"], gap["mean"], tuple(gap["ci95"]))
        intervals: dict[str, Any] = {key: tuple(data[key]) for key in ("ci95", "return_ci95") if data.get(key)}
        return cls(**data | intervals | {"difference": cast(Any, gap)})


def figure_names(variant: Variant) -> list[str]:
    return list(features_of(variant.game.figures))


class Score:
    def __init__(self, entrant: Entrant, variant: Variant) -> None:
        self.entrant = entrant
        self.games = self.wins = self.losses = self.forfeits = self.truncated = 0
        self._returns = self._squares = 0.0
        self._figure_names = figure_names(variant)
        self._figures = np.zeros(size_of(variant.game.figures))

    def add(self, outcomes: Outcomes, slots: np.ndarray, seats: np.ndarray) -> None:
        self.games += len(slots)
        self.wins += int(outcomes.wins[slots, seats].sum())
        self.losses += int(outcomes.losses[slots, seats].sum())
        self.forfeits += int(outcomes.forfeited[slots, seats].sum())
        self.truncated += int(outcomes.truncated[slots].sum())
        self._returns += float(outcomes.returns[slots, seats].sum())
        self._squares += float(np.square(outcomes.returns[slots, seats]).sum())
        self._figures += outcomes.batch.measure(slots, seats).sum(axis=0, dtype=np.float64)

    def result(self, difference: Difference | None = None) -> Result:
        return Result(
            agent=self.entrant.label,
            win_rate=self.wins / self.games,
            ci95=wilson_interval(self.wins, self.games),
            wins=self.wins,
            draws=self.games - self.wins - self.losses,
            losses=self.losses,
            forfeits=self.forfeits,
            truncated=self.truncated,
            mean_return=self._returns / self.games,
            figures=dict(zip(self._figure_names, (self._figures / self.games).tolist(), strict=True)),
            policy=self.entrant.policy,
            error=self.entrant.first_error,
            difference=difference,
            return_ci95=mean_interval(self._returns, self._squares, self.games),
        )


def game_rows(label: str, outcomes: Outcomes, numbers: np.ndarray, seats: np.ndarray) -> Iterator[list[Any]]:
    """GAME_COLUMNS and the game's figures, for the agent in `seats`."""
    slots = outcomes.batch.all
    columns = [
        numbers,
        outcomes.deal_names,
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
