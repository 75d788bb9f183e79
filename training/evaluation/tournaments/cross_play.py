"""The tournament of a co-operative game: how often each agent wins with each other as its partner."""

import dataclasses
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....envs.core import Variant
from ....envs.support import Stage
from ...reports import Report, Summary, TextTable, percent, percent_range
from ...reports.files import write_json, write_records
from ...reports.provenance import hardware
from ..arena import Entrant, deal_chunks, play_against, seating_against
from ..recorder import Recorder
from ..statistics import Interval, mean_interval, wilson_interval

FORMAT_VERSION = 1
METHOD = (
    "Every team played the same deals. The row's agent takes one seat, which rotates, and the column's takes the rest. "
    "The loss with strangers is paired by deal. Played on {hardware}."
)


@dataclass(frozen=True)
class Team:
    """`agent` in one seat, and `partner` in all the others."""

    agent: str
    partner: str
    win_rate: float
    ci95: Interval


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


@dataclass(frozen=True)
class CrossPlay(Report):
    """What `tournament` returns for a co-operative game.

    Attributes:
        game: The game's name.
        options: Its options, with the defaults filled in.
        components: A digest of the components that it was played with.
        seed: The seed of the deals.
        games: The games that each team played.
        hardware: The processor and system that they were played on.
        teams: For each ordered pair of agents, its `agent`, `partner`, `win_rate` and `ci95`.
        results: For each agent, its win rate `with_itself` and `with_strangers`, and their difference, `loss`.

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

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `--json` prints and tournament.json holds."""
        return {"format": FORMAT_VERSION, "kind": "cross-play", **dataclasses.asdict(self)}

    def scores(self) -> np.ndarray:
        """Return the win rates, with a row for each agent and a column for each partner."""
        return np.reshape([team.win_rate for team in self.teams], (len(self.results), -1))

    def summarise(self) -> Summary:
        numbers = [str(number) for number in range(1, len(self.results) + 1)]
        names = [f"{number}. {one.agent}" for number, one in zip(numbers, self.results, strict=True)]
        matrix = [[name, *map(percent, row)] for name, row in zip(names, self.scores(), strict=True)]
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
        tables = [
            TextTable("Cross-play", ["Wins with partner", *numbers], matrix),
            TextTable("Strangers", ["Agent", "With itself", "With the others", "Points lost", "95% interval"], losses),
        ]
        return Summary(f"{self.labels.title}: {self.games:,} games a team on the same deals, seed {self.seed}", tables)

    def plots(self) -> dict[str, bytes]:
        from ...reports.plots import heat_map, png, shortened

        names, scores = [shortened(one.agent, 28) for one in self.results], 100 * self.scores()
        gains = scores - scores.diagonal()[:, None]
        title = f"Wins of the row with the column as partner, in percent\n{self.games:,} games a team"
        figure, _ = heat_map(title, names, names, gains, np.char.mod("%.0f", scores), "Points over the row with itself")
        return {"Cross-play": png(figure)}


def cross_play(
    variant: Variant, entrants: Sequence[Entrant], games: int, seed: int, recorder: Recorder | None,
    on_progress: Callable[[int, int], None] | None,
) -> CrossPlay:  # fmt: skip
    count, done = len(entrants), 0
    pairs, wins = list(itertools.product(range(count), repeat=2)), np.zeros((count, count), np.int64)
    losses = np.arange(1 - count, count) / (count - 1)  # what an agent's loss on one deal can be
    tallies = np.zeros((count, len(losses)))
    for chunk in deal_chunks(games, seed):
        won = np.zeros((count, count, len(chunk.deals)), np.int64)
        for one, other in pairs:
            outcomes = play_against(variant, entrants[one], [entrants[other]], chunk, bool(recorder))
            if recorder:
                labels = [entrants[one].label, entrants[other].label]
                recorder.add(outcomes, labels, seating_against(variant, 1, chunk), done + outcomes.batch.all)
            won[one, other], done = outcomes.wins[:, 0], done + len(chunk.deals)
            if on_progress:
                on_progress(done, games * len(pairs))
        wins += won.sum(axis=2)
        for one in range(count):
            tallies[one] += np.bincount(count * won[one, one] - won[one].sum(axis=0) + count - 1, minlength=len(losses))

    def partner(one: int, entrant: Entrant) -> Partner:
        own, others = float(wins[one, one] / games), float((wins[one].sum() - wins[one, one]) / games / (count - 1))
        interval = mean_interval(losses[tallies[one] > 0], tallies[one][tallies[one] > 0], (-1, 1))
        faults = entrant.forfeits, entrant.first_error, entrant.first_illegal_move
        return Partner(entrant.label, own, others, own - others, interval, *faults)

    teams = [
        Team(entrants[one].label, entrants[other].label, won / games, wilson_interval(won, games))
        for (one, other), won in zip(pairs, wins.ravel().tolist(), strict=True)
    ]
    terms = variant.game.name, variant.options.model_dump(mode="json"), variant.components_digest, seed, games
    return CrossPlay(*terms, hardware(), teams, [*itertools.starmap(partner, enumerate(entrants))]).labelled(
        variant.game
    )


def write_cross_play(stage: Stage, result: CrossPlay) -> None:
    from ...reports.pages import write_page

    write_json(stage("tournament.json"), result.to_dict())
    write_records(stage("standings.csv"), [dataclasses.asdict(one) for one in result.results])
    write_records(stage("pairings.csv"), [dataclasses.asdict(team) for team in result.teams])
    title, method = f"{result.labels.title} cross-play", METHOD.format(hardware=result.hardware)
    write_page(stage("report.html"), title, result.summarise(), result.plots(), method)
