"""Evaluation: every agent plays the same deals, and is compared with the best baseline on them."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from ...agents import built_in_agents, default_opponent, label_of, trusting, unfamiliar_options
from ...envs import find_variant
from ...envs.core import Game, InputError, Variant
from ...envs.core.runtime import Purpose, check_seed
from ...envs.support import as_list
from ..migrations.results import upgraded_result, with_gained_options
from ..parallel import ALONE, WorkerGroup
from ..reports import Report, Summary, Usage, forfeit_notice, unfamiliar_notice, usage_tables
from ..reports.files import RowWriter, csv_rows, write_json
from ..reports.folder import report_folder
from ..reports.provenance import game_terms, hardware, pretrained_meaning
from .arena import DealChunk, Entrant, check_games, deal_chunks, make_entrants, play_against, seating_against
from .differences import Differences
from .recorder import Recorder
from .scores import GAME_COLUMNS, Played, Result, Score, figure_names, game_rows
from .summary import plot_results, result_tables
from .text_games import TEXT_GAMES, has_text_agent, keeping_replies, usage_of

FORMAT_VERSION = 1
BASELINES = ("random", "scripted")


@dataclass(frozen=True)
class Evaluation(Report):
    """What `evaluate` found: a `Result` for each agent, all on the same deals.

    Attributes:
        game: The game's name.
        options: Its options, with the defaults filled in.
        components: A digest of the components that it was played with.
        seed: The seed of the deals.
        games: The games that each agent played.
        hardware: The CPU and system that they were played on.
        against: The agent in every other seat, or their names with commas between. None in a solo game, and where an
            agent plays every seat of a co-operative one.
        against_error: The first exception that `against` raised, as text.
        results: One for each agent given, in that order.
        baselines: Those of `random` and `scripted`, unless they were among the agents given.
        against_forfeits: The number of games that `against` forfeited, including those against the baselines.
        against_illegal_move: The first illegal move that `against` returned, in words.
        against_unfamiliar: For each agent of `against`, the options here that it was not trained with, if any.
        notes: Caveats about the results, as the sentences that are printed under the tables.
        measure: The main measure, which also picks the better baseline: `win_rate`, or `mean_return` if the game has
            its own `payoff`. None if it was read from an older file.
        baseline: The baseline that was asked for, if any.
        revision: The revision of the game's rules, which each correction raises.
        usage: For each text agent, its `replies`, how many were `unreadable` or `reused` from an earlier run, and their
            `prompt_tokens` and `completion_tokens`.
        pretrained: The generation that `pretrained` meant, such as `pretrained-3`, if that name was given.
            A training run keeps this in its run.json instead.

    Example:
        >>> from clockwork_rl import training
        >>> evaluation = training.evaluate("cabal", "scripted", games=20)
        >>> [result.agent for result in evaluation.results + evaluation.baselines]
        ['scripted', 'random']
    """

    game: str
    options: dict[str, Any]
    components: str
    seed: int
    games: int
    hardware: str
    against: str | None
    against_error: str | None
    results: list[Result]
    baselines: list[Result]
    against_forfeits: int = 0
    against_illegal_move: str | None = None
    against_unfamiliar: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    measure: str | None = None
    baseline: str | None = None
    revision: int = 0
    usage: Usage = field(default_factory=dict)
    pretrained: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `--json` prints and evaluation.json holds."""
        return {"format": FORMAT_VERSION, **dataclasses.asdict(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Evaluation":
        """Rebuild an evaluation from what `to_dict` returned."""
        fields = {key: value for key, value in upgraded_result(data).items() if key != "format"}
        for key in ("results", "baselines"):
            fields[key] = [Result.from_dict(result) for result in data[key]]
        return cls(**fields)

    def summarise(self) -> Summary:
        game = self.labels
        against = f" {'with' if game.cooperative else 'against'} {self.against}," if self.against else ""
        headline = f"{game.title}: {self.games:,} games each{against} on the same deals, seed {self.seed}"
        tables = result_tables([*self.results, *self.baselines], self._has_stakes, game.meanings)
        unfamiliar = {one.agent: one.unfamiliar for one in self.results if one.unfamiliar}
        findings = [unfamiliar_notice(*item) for item in (unfamiliar | self.against_unfamiliar).items()]
        if forfeits := self.against_forfeits:
            findings.append(forfeit_notice(str(self.against), forfeits, self.against_error, self.against_illegal_move))
        return Summary(headline, tables + usage_tables(self.usage), findings + self.notes)

    def plots(self) -> dict[str, bytes]:
        return plot_results(self.results, self.baselines, self._has_stakes)

    @property
    def _has_stakes(self) -> bool:
        return self.measure == "mean_return" if self.measure else not self.labels.pays_by_result


def evaluate(
    game: str | Game,
    agents: Any,
    *,
    against: Any = None,
    partners: Any = None,
    baseline: Any = None,
    games: int | None = None,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    record: str | PathLike[str] | None = None,
    only_losses: bool = False,
    on_progress: Callable[[int, int], None] | None = None,
    trust: bool | None = None,
    **options: Any,
) -> Evaluation:
    """Play agents and the built-in baselines on the same deals, and compare their win rates and returns.

    In a multi-player game the agent takes each seat in rotation. An agent that raises or picks an illegal
    action forfeits that game, and the evaluation continues.

    Args:
        game: A built-in name, `file.py:name` or a `Game`.
        agents: One agent or a list. Each is anything that `load_agent` takes.
        against: The agent in every other seat, or a list of one for each, clockwise from the agent. By default,
            the game's usual opponent.
        partners: The same for a co-operative game. By default, each agent takes every seat.
        baseline: The agent that differences are measured from. By default, the better of `random` and `scripted`.
        games: The games that each agent plays. By default 10,000, or 100 if a text agent plays.
        seed: Fixes the deals, and the agents' random choices.
        out: A folder for evaluation.json and games.csv. Text agents' replies are kept there for a later call.
        overwrite: Replace different results in `out`. Repeating the same call does not require it.
        record: A folder for a record of each game that `agents` play.
        only_losses: Record only the games that they lose.
        on_progress: Called now and then with the games done and their total.
        trust: Let agent files run code, as in `load_agent`.
        **options: The game's options, such as `players=3`.

    Returns:
        An `Evaluation`, whose `results` have win rates, mean returns and paired differences with 95% intervals.

    Raises:
        InputError: A game, agent, option or number cannot be used, `out` holds other results, or a text agent
            gets no reply.

    Example:
        >>> from clockwork_rl import training
        >>> [result] = training.evaluate("cabal", "scripted", games=100, hours=50).results
        >>> result.wins + result.draws + result.losses
        100
        >>> result.ci95[0] < result.win_rate < result.ci95[1]
        True
    """
    variant = find_variant(game, options)
    if variant.seats > 1 and (against if variant.game.cooperative else partners) is not None:
        kind, flag = ("is co-operative", "--with") if variant.game.cooperative else ("has no teams", "--against")
        raise InputError(f"{variant.game.name} {kind}. Name the other seats' agent with {flag}.")
    against = partners if against is None else against
    games, seed = games if games is None else check_games(games), check_seed(seed)
    with trusting(trust):
        entrants, opponents = make_entrants(agents, variant), enter_opponents(against, variant)
        named = len(entrants)
        if baseline is not None and label_of(baseline) not in [entrant.label for entrant in entrants]:
            entrants += make_entrants(baseline, variant, most=1)
    everyone = [*entrants, *opponents]
    games = games or (TEXT_GAMES if has_text_agent(everyone) else 10_000)
    label = None if baseline is None else label_of(baseline)
    terms = {
        **game_terms(variant),
        "agents": [entrant.label for entrant in entrants],
        "against": _names(opponents),
        "baseline": label,
        "games": games,
        "seed": seed,
        "pretrained": pretrained_meaning([entrant.label for entrant in everyone], variant.game),
    }

    def stored_terms(stored: dict[str, Any]) -> dict[str, Any]:
        """A file that names no baseline is taken to agree."""
        options, entered = with_gained_options(stored["options"], variant.game), [r["agent"] for r in stored["results"]]
        return {"baseline": label} | upgraded_result(stored) | {"options": options, "agents": entered}

    with report_folder(out, "evaluation.json", terms, stored_terms, overwrite) as stage, keeping_replies(out, everyone):
        recorder = Recorder.of(record, variant, only_losses)
        recorders = [recorder] * named if recorder else []
        with csv_rows(stage and stage("games.csv"), [*GAME_COLUMNS, *figure_names(variant)]) as write_rows:
            evaluation = play_and_score(
                variant, entrants, opponents, games, seed, write_rows, on_progress, recorders, label
            )
        evaluation = dataclasses.replace(evaluation, pretrained=terms["pretrained"]).labelled(variant.game)
        if stage:
            write_json(stage("evaluation.json"), evaluation.to_dict())
    return evaluation


def _names(opponents: Sequence[Entrant]) -> str | None:
    return ", ".join(opponent.label for opponent in opponents) or None


def enter_opponents(against: Any, variant: Variant) -> list[Entrant]:
    if variant.seats == 1:
        if against is not None:
            raise InputError(f"{variant.game.name} is a solo game: there is nobody to play against.")
        return []
    if against is None and variant.game.cooperative:
        return []  # so the agent plays every seat
    against = default_opponent(variant.game) if against is None else against
    agents, others = as_list(against), variant.seats - 1
    if len(agents) not in (1, others):
        kind, flag = ("partner", "--with") if variant.game.cooperative else ("opponent", "--against")
        wanted = f"one {kind}" + f" for all other seats, or one for each of the {others}" * (others > 1)
        raise InputError(f"With {variant.seats} players, give {flag} {wanted}, not {len(agents)}.")
    return [Entrant.of(agent, variant) for agent in agents]


def baseline_names(variant: Variant) -> list[str]:
    return [name for name in BASELINES if name in built_in_agents(variant.game)]


def play_and_score(
    variant: Variant,
    entrants: Sequence[Entrant],
    opponents: Sequence[Entrant],
    games: int,
    seed: int,
    write_rows: RowWriter | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    recorders: Sequence[Recorder] = (),
    baseline: str | None = None,
    group: WorkerGroup = ALONE,
) -> Evaluation:
    """Play the entrants and the built-in baselines on the same deals.

    Differences are from the entrant labelled `baseline`, or else from the better built-in baseline. `recorders` go
    with the first entrants. The workers of `group` share out the deals.
    """
    names = baseline_names(variant)
    entered = {entrant.built_in for entrant in entrants}
    everyone = [*entrants, *(Entrant.of(name, variant) for name in names if name not in entered)]
    scores = [Score(entrant, variant) for entrant in everyone]
    baselines = [index for index, entrant in enumerate(everyone) if entrant.built_in in names]
    candidates = [[entrant.label for entrant in everyone].index(baseline)] if baseline else baselines
    differences = Differences(scores, candidates)

    def within_chunk(done: int) -> None:
        if on_progress:
            on_progress(scores[0].games + done, games)

    def play_all(chunk: DealChunk) -> list[Played]:
        return [
            _play_chunk(
                variant, entrant, opponents, chunk, recorders[index] if index < len(recorders) else None,
                write_rows if index < len(entrants) else None, within_chunk,
            )
            for index, entrant in enumerate(everyone)
        ]  # fmt: skip

    for each in group.map(play_all, deal_chunks(games, seed)):
        for score, played in zip(scores, each, strict=True):
            score.add(played)
        differences.add(each)
        if on_progress:
            on_progress(scores[0].games, games)

    results = [score.result() for score in scores]
    own_faults = [(one.forfeits, one.first_error, one.first_illegal_move) for one in opponents]
    faults = [fault for part in group.all_gather(own_faults) for fault in part]
    measure = "win_rate" if variant.game.pays_by_result else "mean_return"
    results = differences.from_baseline(results, max(candidates, key=lambda index: getattr(results[index], measure)))
    return Evaluation(
        **game_terms(variant),
        seed=seed,
        games=games,
        hardware=hardware(),
        against=_names(opponents),
        against_error=next((error for _, error, _ in faults if error), None),
        against_forfeits=sum(forfeits for forfeits, _, _ in faults),
        against_illegal_move=next((move for _, _, move in faults if move), None),
        against_unfamiliar={one.label: new for one in opponents if (new := unfamiliar_options(one.agent, variant))},
        measure=measure,
        baseline=baseline,
        usage=usage_of(entrants, opponents),
        results=results[: len(entrants)],
        baselines=results[len(entrants) :],
    ).labelled(variant.game)


def selection_result(variant: Variant, entrant: Entrant, opponents: Sequence[Entrant], games: int, seed: int) -> Result:
    """Score an agent on the deals kept for model selection. The best such score is biased upwards: do not report it."""
    score = Score(entrant, variant)
    for chunk in deal_chunks(games, seed, Purpose.SELECTION):
        score.add(_play_chunk(variant, entrant, opponents, chunk))
    return score.result()


def _play_chunk(
    variant: Variant, entrant: Entrant, opponents: Sequence[Entrant], chunk: DealChunk,
    recorder: Recorder | None = None, write_rows: RowWriter | None = None,
    on_progress: Callable[[int], None] | None = None,
) -> Played:  # fmt: skip
    seats = chunk.numbers % variant.seats
    outcomes = play_against(variant, entrant, opponents, chunk, bool(recorder), on_progress=on_progress)
    if recorder:
        labels = [player.label for player in (entrant, *opponents)]
        recorder.add(outcomes, labels, seating_against(variant, len(opponents), chunk), chunk.numbers)
    if write_rows:
        write_rows(game_rows(entrant.label, outcomes, chunk.numbers, seats))
    return Played.of(outcomes, outcomes.batch.all, seats)
