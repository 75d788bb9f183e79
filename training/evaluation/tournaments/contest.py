"""Running a tournament."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from os import PathLike
from typing import Any

import numpy as np

from ....agents import trusting
from ....envs import find_variant, unless_an_option
from ....envs.core import Game, InputError
from ....envs.core.runtime import check_seed
from ....envs.support import paths_from_here
from ...cluster.connection import connect
from ...reports.files import csv_rows
from ...reports.folder import report_folder
from ..arena import DealChunk, Lineup, Outcomes, check_games, deal_chunks, make_entrants, play
from ..recorder import Recorder
from ..scores import Played, Score
from .ledger import Ledger
from .remote import play_remotely
from .schedule import Schedule
from .standings import Tournament, conclude

MAX_ENTRANTS = 64
GAMES_AT_ONCE = 16_384  # changing it changes the choices that a seed gives a random agent


@paths_from_here()
def tournament(
    game: str | Game,
    agents: Sequence[Any],
    *,
    games: int = 1000,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    record: str | PathLike[str] | None = None,
    only_losses: bool = False,
    ray: str | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    trust: bool | None = None,
    **options: Any,
) -> Tournament:
    """Play agents against each other on the same deals, with seats rotated, and rate them.

    Every choice of players is a table; a field too large for that is split at random for each deal. An agent that
    raises or picks an illegal action forfeits that game, and the tournament goes on.

    Args:
        game: A built-in name, `file.py:name` or a `Game`, for two or more players.
        agents: From 2 to 64 agents. Each is anything that `load_agent` takes.
        games: The games played at each table.
        seed: Fixes the deals, the agents' random choices and the bootstrap.
        out: A folder for tournament.json, the CSV files and report.html.
        record: A folder for a record of each game.
        only_losses: Record only the games that the first agent loses.
        ray: Play on the Ray cluster at `HOST:PORT`, `auto` or `local`.
        on_progress: Called now and then with the games done and their total.
        trust: Let agent files run code, as in `load_agent`.
        **options: The game's options, such as `players=3`.

    Returns:
        A `Tournament`, with Bradley-Terry ratings, win rates and pairwise scores, and their 95% intervals.

    Raises:
        InputError: A game, agent, option or number cannot be used, or `out` is a run or sweep folder.

    Example:
        >>> from clockwork_rl import training
        >>> result = training.tournament("air-pirates", ["random", "scripted"], games=50)
        >>> [standing.agent for standing in result.ranking]
        ['scripted', 'random']
    """
    trust = unless_an_option(game, options, "trust", trust)
    variant = find_variant(game, options)
    if variant.seats == 1:
        raise InputError(f"{variant.game.name} is a solo game. Compare agents on it with evaluate.")
    games, seed = check_games(games), check_seed(seed)
    with trusting(trust):
        entrants = make_entrants(agents, variant, least=2, most=MAX_ENTRANTS)
    scores, labels = [Score(entrant, variant) for entrant in entrants], [entrant.label for entrant in entrants]
    ledger = Ledger(len(entrants), variant.seats, math.ceil(games / variant.seats))
    lineups = _lineups(schedule := Schedule(len(entrants), variant.seats), variant.seats, games, seed)
    with report_folder(out, "tournament.json") as stage:
        recorder = Recorder.of(record, variant, only_losses)
        with ExitStack() as stack:
            keep = bool(recorder)
            if ray is None:
                played = ((one, play(variant, entrants, one.seating, one.deals, one.rng, keep)) for one in lineups)
            else:
                played = play_remotely(stack.enter_context(connect(ray)), variant, agents, entrants, lineups, keep)
            write_rows = stage and stack.enter_context(csv_rows(stage("games.csv"), _columns(variant.seats)))
            for done in _count(played, labels, scores, ledger, recorder, write_rows):
                if on_progress:
                    on_progress(done, games * schedule.tables)
        result = conclude(variant, scores, ledger, games, seed)
        if stage:
            from .report import write_report

            write_report(stage, result)
    return result


def _lineups(schedule: Schedule, seats: int, games: int, seed: int) -> Iterator[Lineup]:
    for chunk in deal_chunks(
        math.ceil(games / seats), seed, at_once=max(GAMES_AT_ONCE // (schedule.tables * seats), 1)
    ):
        rng = chunk.rng()
        seating, deal_indexes = _seat_chunk(schedule, chunk, games, rng)
        yield Lineup(seating, chunk.deals[deal_indexes], chunk.numbers[deal_indexes], rng)


def _count(
    played: Iterable[tuple[Lineup, Outcomes]],
    labels: list[str],
    scores: Sequence[Score],
    ledger: Ledger,
    recorder: Recorder | None,
    write_rows: Callable[[Any], None] | None,
) -> Iterator[int]:
    """Add each lineup's outcomes to the scores, records and rows, and yield the number of games done so far."""
    done = 0
    for lineup, outcomes in played:
        ledger.add(outcomes, lineup.seating, lineup.deal_numbers)
        for index, score in enumerate(scores):
            slots, seats = np.nonzero(lineup.seating == index)
            score.add(Played.of(outcomes, slots.copy(), seats.copy()))
        if recorder:
            recorder.add(outcomes, labels, lineup.seating, done + outcomes.batch.all)
        if write_rows:
            write_rows(_rows(outcomes, np.array(labels, object)[lineup.seating], done))
        done += len(lineup.seating)
        yield done


def _seat_chunk(
    schedule: Schedule, chunk: DealChunk, games: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return each game's seating, and the index of its deal in `chunk`. The last deal may get fewer rotations."""
    seating = schedule.seating(len(chunk.deals), rng)
    deal, rotation = np.indices(seating.shape[:3])[0], np.arange(seating.shape[1])[:, None]
    wanted = chunk.numbers[deal] * seating.shape[1] + rotation < games
    return seating[wanted], deal[wanted]


def _columns(seats: int) -> list[str]:
    by_seat = [f"{column}_{seat}" for column in ("agent", "return", "place", "forfeited") for seat in range(seats)]
    return ["game", "deal", "truncated", *by_seat]


def _rows(outcomes: Outcomes, labels: np.ndarray, first_game: int) -> zip:
    columns = [
        first_game + np.arange(len(labels)),
        outcomes.deal_names,
        outcomes.truncated.astype(int),
        *labels.T,
        *outcomes.returns.T,
        *outcomes.places.T,
        *outcomes.forfeited.astype(int).T,
    ]
    return zip(*(column.tolist() for column in columns), strict=True)
