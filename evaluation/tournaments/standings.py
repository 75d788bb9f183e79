"""A tournament's results: standings, pairings and seat advantage."""

import dataclasses
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...envs.core import Variant
from ..matches.scores import Result, agent_label
from ..matches.summary import draw_column, forfeit_column
from ..reports import (
    Report,
    Summary,
    TextTable,
    Usage,
    agent_notices,
    percent,
    percent_range,
    signed_range,
    usage_tables,
)
from ..reports.provenance import game_terms, hardware
from ..statistics import DealBootstrap, Interval
from .block_counts import BlockCounts
from .ratings import find_cycles, nash_mixture, rate_agents

FORMAT_VERSION = 1
MAX_CYCLES_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class Standing(Result):
    """One agent's `Result` over all the seats that it took, with its Bradley-Terry rating on the Elo scale.

    Its intervals come from a bootstrap over deals, since games on one deal are not independent.
    """

    rating: float
    rating_ci95: Interval


@dataclass(frozen=True)
class Pairing:
    agent: str
    opponent: str
    meetings: int
    score: float  # how often `agent` finished ahead of `opponent`, a tie counting half
    ci95: Interval
    mean_return: float | None = None  # of `agent`, in those games


@dataclass(frozen=True)
class SeatRecord:
    seat: int
    win_rate: float
    ci95: Interval


@dataclass(frozen=True)
class Tournament(Report):
    """The results of a tournament, as `tournament` returns them. All intervals are at 95%.

    Attributes:
        game: The game's name.
        options: The game's options, with their defaults filled in.
        components: A digest of the components that were played with.
        seed: The seed of the deals.
        games: How many games each table, that is each group of agents, played.
        total_games: How many games were played in all.
        hardware: The machine that ran the tournament.
        results: For each agent in the order entered, a `Result` that also has `rating` and `rating_ci95`.
        pairings: For each ordered pair that met: `agent`, `opponent`, `meetings`, `score`, `ci95` and `mean_return`.
            The score is how often `agent` finished ahead of `opponent`, a tie counting half.
        seats: Each seat's `win_rate` and `ci95`, whoever sat there.
        cycles: Triples of agents in which each beats the next and the last beats the first, all beyond sampling noise.
            In a game with its own `payoff`, to beat is to have the higher mean return.
        nash: For two players, each agent's weight in the most even mixture that no entrant beats: a Nash equilibrium.
            A lead within sampling noise counts as a tie. With more players, None.
        anchor: The agent whose rating is fixed at 1500. With None, that is the mean rating.
        revision: The revision of the game's rules, which each correction raises.
        usage: The replies and tokens of each text agent, as in `Evaluation`.

    Example:
        >>> from clockwork_rl import training
        >>> result = training.tournament("air-pirates", ["random", "thrifty"], games=20)
        >>> [standing.agent for standing in result.ranking]
        ['thrifty', 'random']
    """

    game: str
    options: dict[str, Any]
    components: str
    seed: int
    games: int
    total_games: int
    hardware: str
    results: list[Standing]
    pairings: list[Pairing]
    seats: list[SeatRecord]
    cycles: list[list[str]]
    nash: dict[str, float] | None
    anchor: str | None = None
    revision: int = 0
    usage: Usage = dataclasses.field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """Return what tournament.json holds and `--json` prints."""
        return {"format": FORMAT_VERSION, **dataclasses.asdict(self)}

    @property
    def ranking(self) -> list[Standing]:
        """`results`, from the highest rating to the lowest. If the game has its own `payoff`, by mean return."""
        by_rating = self.labels.pays_by_result
        return sorted(self.results, key=lambda standing: -(standing.rating if by_rating else standing.mean_return))

    def scores(self) -> np.ndarray:
        """Return each row's score against each column, both in the order of `ranking`. NaN means they never met."""
        return self._matrix("score")

    def returns(self) -> np.ndarray:
        """Return each row's mean return in its games with each column, laid out as in `scores`."""
        return self._matrix("mean_return")

    def _matrix(self, key: str) -> np.ndarray:
        rank = {standing.agent: index for index, standing in enumerate(self.ranking)}
        matrix = np.full((len(rank), len(rank)), np.nan)
        for pairing in self.pairings:
            matrix[rank[pairing.agent], rank[pairing.opponent]] = getattr(pairing, key)
        return matrix

    def summarise(self) -> Summary:
        headline = (
            f"{self.labels.title}, {len(self.seats)} players: {self.total_games:,} games, "
            f"{self.games:,} at each table, seed {self.seed}"
        )
        return Summary(headline, _tables(self) + usage_tables(self.usage), _findings(self))

    def plots(self) -> dict[str, bytes]:
        from .plots import plot_by_rating, plot_by_return, plot_checkpoints

        if self.labels.pays_by_result:
            ratings = {one.agent: (one.rating, one.rating_ci95) for one in self.ranking}
            clear = [(one.agent, one.opponent) for one in self.pairings if not one.ci95[0] <= 0.5 <= one.ci95[1]]
            plots = plot_by_rating(ratings, self.scores(), clear, self.games)
            return plots | plot_checkpoints("Rating", ratings, self.anchor)
        means = {
            one.agent: (one.mean_return, one.return_ci95 or (one.mean_return, one.mean_return)) for one in self.ranking
        }
        return plot_by_return(means, self.returns(), self.games) | plot_checkpoints("Mean return", means, None)


def _tables(tournament: Tournament) -> list[TextTable]:
    ranking = tournament.ranking
    names = [f"{rank}. {standing.agent}" for rank, standing in enumerate(ranking, 1)]
    numbers = [f"{rank}." for rank in range(1, len(ranking) + 1)]
    by_result = tournament.labels.pays_by_result
    columns = _standings(ranking, by_result)
    standings = [
        [f"{n} {agent_label(one)}", *cells]
        for n, one, *cells in zip(numbers, ranking, *(cells for _, cells in columns), strict=True)
    ]
    matrix, cell = (tournament.scores(), percent) if by_result else (tournament.returns(), "{:+.4f}".format)
    pairings = [
        [name, *("" if math.isnan(x) else cell(x) for x in row)] for name, row in zip(names, matrix, strict=True)
    ]
    meaning = "How often the row outranks the column" if by_result else "The row's mean return against the column"
    seats = [[f"player_{seat.seat}", percent(seat.win_rate), percent_range(seat.ci95)] for seat in tournament.seats]
    profiles = [
        [tournament.labels.meanings.get(name, name), *(f"{standing.figures[name]:.2f}" for standing in ranking)]
        for name in ranking[0].figures
    ]
    return [
        TextTable("Standings", ["Agent", *(heading for heading, _ in columns)], standings),
        TextTable("Pairings", [meaning, *numbers], pairings),
        TextTable("Seat advantage", ["Seat", "Wins", "95% interval"], seats),
        *([TextTable("Profiles", ["Mean per game", *numbers], profiles)] if profiles else []),
    ]


def _standings(ranking: list[Standing], by_result: bool) -> list[tuple[str, list[str]]]:
    """Return each column's heading and cells. Where there are stakes, who wins more often says little."""
    ratings, wins = (
        ("Rating", [f"{one.rating:.0f}" for one in ranking]),
        ("Wins", [percent(one.win_rate) for one in ranking]),
    )
    if by_result:
        columns = [
            ratings,
            ("95% interval", ["{:.0f} to {:.0f}".format(*one.rating_ci95) for one in ranking]),
            wins,
            ("95% interval", [percent_range(one.ci95) for one in ranking]),
        ]
    else:
        columns = [
            ("Mean return", [f"{one.mean_return:+.4f}" for one in ranking]),
            ("95% interval", [signed_range(one.return_ci95) for one in ranking]),
            wins,
            ratings,
        ]
    return [*columns, *(draw_column(ranking) | forfeit_column(ranking)).items()]


def _findings(tournament: Tournament) -> list[str]:
    lines = [f"Cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in tournament.cycles[:MAX_CYCLES_SHOWN]]
    if len(tournament.cycles) > MAX_CYCLES_SHOWN:
        lines.append(f"The JSON lists all {len(tournament.cycles)} cycles.")
    lines = lines or ["No three agents clearly beat one another in a cycle."]
    if tournament.anchor:
        lines.insert(0, f"Ratings are measured from {tournament.anchor}, at 1500.")
    if tournament.nash:
        mixture = [f"{agent} {share:.0%}" for agent, share in tournament.nash.items() if share >= 0.005]
        noise = " Leads within sampling noise count as ties." if len(mixture) > 1 else ""
        lines.append(f"Nash mixture: {', '.join(mixture)}.{noise}")
    if not tournament.labels.pays_by_result:
        lines.append("Ratings count who finished ahead, whatever the stake.")
    return lines + agent_notices(tournament.results)


def conclude(
    variant: Variant, results: Sequence[Result], limits: Sequence[Interval | None], block_counts: BlockCounts,
    games: int, seed: int, anchor: int | None, usage: Usage,
) -> Tournament:  # fmt: skip
    """Turn a finished tournament's counts into its ratings, rates and intervals. `limits` bound each one's returns."""
    rng = np.random.default_rng(seed)
    bootstrap, labels = (
        DealBootstrap(block_counts.blocks, block_counts.deals, rng),
        [result.agent for result in results],
    )
    standings = []
    for index, (rating, rating_ci95) in enumerate(rate_agents(block_counts.ahead, bootstrap, rng, anchor)):
        played, own = block_counts.games[:, index], limits[index]
        intervals = {
            "ci95": bootstrap.mean(block_counts.wins[:, index], played)[1],
            "return_ci95": own and bootstrap.mean(block_counts.returns[:, index], played, own)[1],
        }
        standings.append(Standing(**vars(results[index]) | intervals, rating=rating, rating_ci95=rating_ci95))
    pairings, leads = [], np.zeros(block_counts.ahead.shape[1:])  # a lead within its interval of nothing counts as none
    for a, b in itertools.permutations(range(len(results)), 2):
        if (meetings := block_counts.ahead[:, a, b] + block_counts.ahead[:, b, a]).any():
            score, interval = bootstrap.mean(block_counts.ahead[:, a, b], meetings)
            returns, lead, least = block_counts.returns_against[:, a, b], score - 0.5, interval[0] - 0.5
            if not variant.game.pays_by_result:
                span, gains = np.ptp(limits[a] or 0.0), returns - block_counts.returns_against[:, b, a]
                lead, (least, _) = bootstrap.mean(gains, meetings, (-span, span))
            leads[a, b] = lead if least > 0 else 0
            mean_return = float(returns.sum() / meetings.sum())
            pairings.append(Pairing(labels[a], labels[b], int(meetings.sum()), score, interval, mean_return))
    return Tournament(
        **game_terms(variant),
        seed=seed,
        games=games,
        total_games=int(block_counts.tables.sum()),
        hardware=hardware(),
        results=standings,
        pairings=pairings,
        seats=[
            SeatRecord(seat, *bootstrap.mean(wins, block_counts.tables))
            for seat, wins in enumerate(block_counts.seat_wins.T)
        ],
        cycles=[[labels[index] for index in cycle] for cycle in find_cycles(leads > 0)],
        nash=dict(zip(labels, nash_mixture(leads - leads.T).tolist(), strict=True)) if variant.seats == 2 else None,
        anchor=None if anchor is None else labels[anchor],
        usage=usage,
    ).labelled(variant.game)
