"""The tournament of a co-operative game: how often each agent wins with each other as its partner."""

import dataclasses
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...agents import unfamiliar_options
from ...envs.core import Variant
from ...envs.support import Stage
from ..matches.arena import Entrant, deal_chunks, play_against, seating_against
from ..matches.recorder import Recorder
from ..matches.text_games import usage_of
from ..migrations.results import restore_result
from ..reports import Report, Summary, TextTable, Usage, agent_notices, percent, percent_range, usage_tables, write_page
from ..reports.files import write_json, write_records
from ..reports.provenance import game_terms, hardware
from ..statistics import Interval, mean_interval, wilson_interval

FORMAT_VERSION = 1
METHOD = (
    "Every team played the same deals. The row's agent takes one seat, which rotates, and the column's takes the rest. "
    "The drop in win rate with other partners is paired by deal. Played on {hardware}."
)


@dataclass(frozen=True)
class Team:
    """`agent` in one seat, and `partner` in all the others."""

    agent: str
    partner: str
    win_rate: float
    ci95: Interval
    mean_return: float | None = None
    draws: int = 0


@dataclass(frozen=True)
class Partner:
    """An agent's win rate with itself, its mean with the others, and the first less the second."""

    agent: str
    with_itself: float
    with_strangers: float
    loss: float
    loss_ci95: Interval
    forfeits: int
    error: str | None
    illegal_move: str | None
    unfamiliar: list[str] = dataclasses.field(default_factory=list)

    __setstate__ = restore_result


@dataclass(frozen=True)
class CrossPlay(Report):
    """What `tournament` returns for a co-operative game.

    Attributes:
        game: The game's name.
        options: Its options, with the defaults filled in.
        components: A digest of the components that it was played with.
        seed: The seed of the deals.
        games: The games that each team played.
        hardware: The CPU and system that they were played on.
        teams: For each ordered pair of agents, its `agent`, `partner`, `win_rate`, `ci95`, `mean_return` and `draws`.
        results: For each agent, its win rate `with_itself`, and its mean win rate with the others, `with_strangers`.
            `loss` is their difference, with the interval `loss_ci95`. `unfamiliar` is as in a `Result`.
        sources: A digest of where each agent was loaded from. It tells apart agents that have the same name.
        revision: The revision of the game's rules, which each correction raises.
        usage: The replies and tokens of each text agent, as in `Evaluation`.

    Example:
        >>> from clockwork_rl import training
        >>> result = training.tournament("barricades", ["scripted", "pretrained"], games=50)  # doctest: +SKIP
        >>> result.scores().shape  # doctest: +SKIP
        (2, 2)
    """

    game: str
    options: dict[str, Any]
    components: str
    seed: int
    games: int
    hardware: str
    teams: list[Team]
    results: list[Partner]
    sources: list[str] | None = dataclasses.field(default=None, compare=False)
    revision: int = 0
    usage: Usage = dataclasses.field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `--json` prints and tournament.json holds."""
        return {"format": FORMAT_VERSION, "kind": "cross-play", **dataclasses.asdict(self)}

    def scores(self) -> np.ndarray:
        """Return the win rates, with a row for each agent and a column for each partner."""
        return np.reshape([team.win_rate for team in self.teams], (len(self.results), -1))

    def summarise(self) -> Summary:
        numbers = [str(number) for number in range(1, len(self.results) + 1)]
        names = [f"{number}. {one.agent}" for number, one in zip(numbers, self.results, strict=True)]

        def matrix(title: str, heading: str, cells: list[str]) -> TextTable:
            rows = np.reshape(cells, (len(names), -1)).tolist()
            return TextTable(title, [heading, *numbers], [[name, *row] for name, row in zip(names, rows, strict=True)])

        losses = [
            [
                name,
                percent(one.with_itself),
                percent(one.with_strangers),
                f"{100 * one.loss:+.1f}",
                percent_range(one.loss_ci95),
            ]
            for name, one in zip(names, self.results, strict=True)
        ]
        tables = [matrix("Cross-play", "Wins with partner", [percent(team.win_rate) for team in self.teams])]
        if not self.labels.pays_by_result and self.teams[0].mean_return is not None:
            returns = [f"{team.mean_return:+.4f}" for team in self.teams]
            tables.insert(0, matrix("Returns", "Mean return with partner", returns))
        if any(team.draws for team in self.teams):
            tables.append(
                matrix("Draws", "Draws with partner", [percent(one.draws / self.games) for one in self.teams])
            )
        header = ["Agent", "With itself", "With the others", "Points lost", "95% interval"]
        tables += [TextTable("Strangers", header, losses), *usage_tables(self.usage)]
        headline = f"{self.labels.title}: {self.games:,} games a team on the same deals, seed {self.seed}"
        return Summary(headline, tables, agent_notices(self.results))

    def plots(self) -> dict[str, bytes]:
        from ..reports.plots import heat_map, png, shortened

        names, scores = [shortened(one.agent, 28) for one in self.results], 100 * self.scores()
        gains = scores - scores.diagonal()[:, None]
        title = f"Wins of the row with the column as partner, in percent\n{self.games:,} games a team"
        figure, _ = heat_map(title, names, names, gains, np.char.mod("%.0f", scores), "Points over the row with itself")
        return {"Cross-play": png(figure)}


def cross_play(
    variant: Variant, entrants: Sequence[Entrant], sources: list[str], games: int, seed: int,
    recorder: Recorder | None, on_progress: Callable[[int, int], None] | None,
) -> CrossPlay:  # fmt: skip
    count, done = len(entrants), 0
    pairs, wins = list(itertools.product(range(count), repeat=2)), np.zeros((count, count), np.int64)
    losses = np.arange(1 - count, count) / (count - 1)  # what an agent's loss on one deal can be
    tallies = np.zeros((count, len(losses)))
    returns, draws = np.zeros((count, count)), np.zeros((count, count), np.int64)
    for chunk in deal_chunks(games, seed):
        won = np.zeros((count, count, len(chunk.deals)), np.int64)
        for one, other in pairs:
            outcomes = play_against(variant, entrants[one], [entrants[other]], chunk, bool(recorder))
            if recorder:
                labels = [entrants[one].label, entrants[other].label]
                recorder.add(outcomes, labels, seating_against(variant, 1, chunk), done + outcomes.batch.all)
            won[one, other], done = outcomes.wins[:, 0], done + len(chunk.deals)
            returns[one, other] += outcomes.returns[:, 0].sum()
            draws[one, other] += (~outcomes.wins[:, 0] & ~outcomes.losses[:, 0]).sum()
            if on_progress:
                on_progress(done, games * len(pairs))
        wins += won.sum(axis=2)
        for one in range(count):
            tallies[one] += np.bincount(count * won[one, one] - won[one].sum(axis=0) + count - 1, minlength=len(losses))

    def partner(one: int, entrant: Entrant) -> Partner:
        own, others = float(wins[one, one] / games), float((wins[one].sum() - wins[one, one]) / games / (count - 1))
        interval = mean_interval(losses[tallies[one] > 0], tallies[one][tallies[one] > 0], (-1, 1))
        faults = entrant.forfeits, entrant.first_error, entrant.first_illegal_move
        return Partner(
            entrant.label, own, others, own - others, interval, *faults, unfamiliar_options(entrant.agent, variant)
        )

    teams = [
        Team(entrants[one].label, entrants[other].label, won / games, wilson_interval(won, games), total / games, drawn)
        for (one, other), won, total, drawn in zip(
            pairs, *(x.ravel().tolist() for x in (wins, returns, draws)), strict=True
        )
    ]
    return CrossPlay(
        **game_terms(variant), seed=seed, games=games, hardware=hardware(), teams=teams,
        results=[*itertools.starmap(partner, enumerate(entrants))], sources=sources, usage=usage_of(entrants),
    ).labelled(variant.game)  # fmt: skip


def write_cross_play(stage: Stage, result: CrossPlay) -> None:
    write_json(stage("tournament.json"), result.to_dict())
    write_records(stage("standings.csv"), [dataclasses.asdict(one) for one in result.results])
    write_records(stage("pairings.csv"), [dataclasses.asdict(team) for team in result.teams])
    title, method = f"{result.labels.title} cross-play", METHOD.format(hardware=result.hardware)
    write_page(stage("report.html"), title, result.summarise(), result.plots(), method)
