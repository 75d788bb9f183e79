"""What a tournament found."""

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....envs.core import Variant
from ...reports.provenance import hardware
from ..scores import Result, Score
from ..statistics import Interval, resampled_rate
from .ledger import Ledger
from .ratings import find_cycles, fit_ratings, nash_mixture, rating_intervals

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Standing(Result):
    """Counts are of seats taken. `ci95` is from the bootstrap, since games on one deal are not independent."""

    rating: float
    rating_ci95: Interval


@dataclass(frozen=True)
class Pairing:
    agent: str
    opponent: str
    meetings: int
    score: float  # how often `agent` outlasted `opponent`, a tie counting half
    ci95: Interval


@dataclass(frozen=True)
class SeatRecord:
    seat: int
    win_rate: float
    ci95: Interval


@dataclass(frozen=True)
class Tournament:
    game: str
    options: dict[str, Any]
    components: str
    seed: int
    games: int  # at each table
    total_games: int
    hardware: str
    results: list[Standing]  # in the order entered
    pairings: list[Pairing]
    seats: list[SeatRecord]
    cycles: list[list[str]]  # each beats the next, and the last the first, with intervals clear of a half
    nash: dict[str, float] | None  # for two players

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **dataclasses.asdict(self)}

    @property
    def ranking(self) -> list[Standing]:
        return sorted(self.results, key=lambda standing: -standing.rating)

    def scores(self) -> np.ndarray:
        """The row's score against the column, both in the order of `ranking`; NaN where they did not meet."""
        rank = {standing.agent: index for index, standing in enumerate(self.ranking)}
        table = np.full((len(rank), len(rank)), np.nan)
        for pairing in self.pairings:
            table[rank[pairing.agent], rank[pairing.opponent]] = pairing.score
        return table


def conclude(variant: Variant, scores: Sequence[Score], ledger: Ledger, games: int, seed: int) -> Tournament:
    counts = ledger.resampling(np.random.default_rng(seed))
    labels, agents = [score.entrant.label for score in scores], range(len(scores))
    ahead, wins, played = np.tensordot(counts, ledger.ahead, 1), counts @ ledger.wins, counts @ ledger.games
    ratings, meetings = fit_ratings(ahead), ahead + ahead.mT
    intervals = rating_intervals(ahead[0], ratings)
    results = [
        Standing(
            **vars(dataclasses.replace(score.result(), ci95=resampled_rate(wins[:, index], played[:, index])[1])),
            rating=float(ratings[0, index]),
            rating_ci95=intervals[index],
        )
        for index, score in enumerate(scores)
    ]
    pairings, shares, beats = [], np.full(ahead[0].shape, 0.5), np.zeros(ahead[0].shape, np.bool_)
    for a, b in itertools.permutations(agents, 2):
        if meetings[0, a, b]:
            shares[a, b], interval = resampled_rate(ahead[:, a, b], meetings[:, a, b])
            beats[a, b] = interval[0] > 0.5
            pairings.append(Pairing(labels[a], labels[b], int(meetings[0, a, b]), float(shares[a, b]), interval))
    seat_wins, tables = counts @ ledger.seat_wins, (counts @ ledger.tables)[:, 0]
    return Tournament(
        game=variant.game.name,
        options=variant.options.model_dump(mode="json"),
        components=variant.components_digest,
        seed=seed,
        games=games,
        total_games=int(tables[0]),
        hardware=hardware(),
        results=results,
        pairings=pairings,
        seats=[SeatRecord(seat, *resampled_rate(seat_wins[:, seat], tables)) for seat in range(variant.seats)],
        cycles=[[labels[index] for index in cycle] for cycle in find_cycles(beats)],
        nash=dict(zip(labels, nash_mixture(shares).tolist(), strict=True)) if variant.seats == 2 else None,
    )
