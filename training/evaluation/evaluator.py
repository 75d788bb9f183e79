"""Evaluation: every agent plays the same deals, and is compared with the best baseline on them."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from ...agents import built_in_agents, default_opponent, label_of
from ...envs import find_variant
from ...envs.core import Game, InputError, Variant
from ...envs.core.runtime import Purpose, check_seed
from ...envs.support import user_path
from ..reports.files import RowWriter, csv_rows, write_json
from ..reports.provenance import hardware
from .arena import Entrant, Outcomes, Round, check_games, enter, play, rounds
from .recorder import Recorder
from .scores import GAME_COLUMNS, Difference, Result, Score, figure_names, game_rows
from .statistics import paired_difference

FORMAT_VERSION = 1
RUN_FACTS = "run.json"
BASELINES = ("random", "scripted")


@dataclass(frozen=True)
class Evaluation:
    game: str
    options: dict[str, Any]
    components: str  # a digest
    seed: int
    games: int
    hardware: str
    against: str | None  # the agent in every other seat
    against_error: str | None  # the first exception that it raised
    results: list[Result]  # one for each agent given, in that order
    baselines: list[Result]  # those of `random` and `scripted` that were not among them
    against_forfeits: int = 0  # over all the games, the baselines' too

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **dataclasses.asdict(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Evaluation":
        fields = {key: value for key, value in data.items() if key != "format"}
        for key in ("results", "baselines"):
            fields[key] = [Result.from_dict(result) for result in data[key]]
        return cls(**fields)


def evaluate(
    game: str | Game,
    agents: Any,
    *,
    against: Any = None,
    baseline: Any = None,
    games: int = 10_000,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    record: str | PathLike[str] | None = None,
    only_losses: bool = False,
    on_progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Evaluation:
    """Evaluate one agent or a list. `out` gets evaluation.json and games.csv, and `record` a record of each game."""
    variant = find_variant(game, options)
    games, seed = check_games(games), check_seed(seed)
    entrants, opponent = enter(agents, variant, least=1), enter_opponent(against, variant)
    if baseline is not None and label_of(baseline) not in [entrant.label for entrant in entrants]:
        entrants += enter(baseline, variant, least=1, most=1)
    folder = None if out is None else user_path(out)
    if folder and (folder / RUN_FACTS).exists():
        raise InputError(f"{folder} is a training run, which has an evaluation of its own. Choose another --out.")
    recorder = Recorder.of(record, variant, only_losses)
    with csv_rows(folder and folder / "games.csv", [*GAME_COLUMNS, *figure_names(variant)]) as write_rows:
        evaluation = compare(
            variant, entrants, opponent, games, seed, write_rows, on_progress, recorder, baseline and label_of(baseline)
        )
    if folder:
        write_json(folder / "evaluation.json", evaluation.to_dict())
    return evaluation


def enter_opponent(against: Any, variant: Variant) -> Entrant | None:
    if variant.seats > 1:
        return Entrant.of(default_opponent(variant.game) if against is None else against, variant)
    if against is not None:
        raise InputError(f"{variant.game.name} is a solo game: there is nobody to play against.")
    return None


def baseline_names(variant: Variant) -> list[str]:
    return [name for name in BASELINES if name in built_in_agents(variant.game)]


def compare(
    variant: Variant,
    entrants: Sequence[Entrant],
    opponent: Entrant | None,
    games: int,
    seed: int,
    write_rows: RowWriter | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    recorder: Recorder | None = None,
    baseline: str | None = None,
) -> Evaluation:
    """Differences are from the entrant labelled `baseline`, or else from the better built-in baseline."""
    names = baseline_names(variant)
    entered = {entrant.built_in for entrant in entrants}
    everyone = [*entrants, *(Entrant.of(name, variant) for name in names if name not in entered)]
    scores = [Score(entrant, variant) for entrant in everyone]
    won_only = np.zeros((len(scores), len(scores)), np.int64)  # deals won by the row and not by the column
    for batch in rounds(games, seed):
        wins = []
        for index, score in enumerate(scores):
            outcomes, seats = _play_round(variant, score, opponent, batch, recorder if index < len(entrants) else None)
            wins.append(outcomes.wins[outcomes.batch.all, seats])
            if write_rows and index < len(entrants):
                write_rows(game_rows(score.entrant.label, outcomes, batch.numbers, seats))
        won = np.array(wins, np.int64)
        won_only += won @ (1 - won.T)
        if on_progress:
            on_progress(int(batch.numbers[-1]) + 1, games)

    baselines = [index for index, entrant in enumerate(everyone) if entrant.built_in in names]
    labels = [entrant.label for entrant in everyone]
    best = labels.index(baseline) if baseline else max(baselines, key=lambda index: scores[index].wins)

    def difference(index: int) -> Difference | None:
        gap = paired_difference(int(won_only[index, best]), int(won_only[best, index]), games)
        return None if index == best else Difference(everyone[best].label, *gap)

    results = [score.result(difference(index)) for index, score in enumerate(scores)]
    return Evaluation(
        game=variant.game.name,
        options=variant.options.model_dump(mode="json"),
        components=variant.components_digest,
        seed=seed,
        games=games,
        hardware=hardware(),
        against=opponent.label if opponent else None,
        against_error=opponent.first_error if opponent else None,
        against_forfeits=opponent.forfeits if opponent else 0,
        results=results[: len(entrants)],
        baselines=results[len(entrants) :],
    )


def selection_result(variant: Variant, entrant: Entrant, opponent: Entrant | None, games: int, seed: int) -> Result:
    """The result on deals kept for choosing between agents. It flatters the one chosen: do not publish it."""
    score = Score(entrant, variant)
    for batch in rounds(games, seed, Purpose.SELECTION):
        _play_round(variant, score, opponent, batch)
    return score.result()


def _play_round(
    variant: Variant, score: Score, opponent: Entrant | None, batch: Round, recorder: Recorder | None = None
) -> tuple[Outcomes, np.ndarray]:
    seats = batch.numbers % variant.seats
    seating = (np.arange(variant.seats) != seats[:, None]).astype(np.int64)
    players = [score.entrant, *filter(None, [opponent])]
    outcomes = play(variant, players, seating, batch.deals, batch.rng(), keep_moves=bool(recorder))
    if recorder:
        recorder.add(outcomes, [player.label for player in players], seating, batch.numbers)
    score.add(outcomes, outcomes.batch.all, seats)
    return outcomes, seats
