"""Running a tournament."""

import math
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

import numpy as np

from ...envs.catalog import find_variant
from ...envs.core import Game, InputError, Variant
from ...envs.core.deals import check_seed
from ...envs.core.files import user_path
from ..arena import Entrant, Outcomes, Round, check_games, enter, play, rounds
from ..matches.recorder import Recorder
from ..scores import Score
from ..tables import RowWriter, csv_rows
from .ledger import Ledger
from .schedule import Schedule
from .standings import Tournament, conclude

MAX_ENTRANTS = 64
GAMES_AT_ONCE = 16_384  # changing it changes the choices that a seed gives a random agent


def tournament(
    game: str | Game,
    agents: Sequence[Any],
    *,
    games: int = 1000,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    record: str | PathLike[str] | None = None,
    only_losses: bool = False,
    on_progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Tournament:
    """Each table of `agents` plays `games` games, all on the same deals. `out` gets JSON, CSV and a report."""
    variant = find_variant(game, options)
    if variant.seats == 1:
        raise InputError(f"{variant.game.name} is a solo game. Compare agents on it with evaluate.")
    games, seed = check_games(games), check_seed(seed)
    entrants = enter(agents, variant, least=2, most=MAX_ENTRANTS)
    folder = None if out is None else user_path(out)
    recorder = Recorder.of(record, variant, only_losses)
    by_seat = [
        f"{column}_{seat}" for column in ("agent", "return", "place", "forfeited") for seat in range(variant.seats)
    ]
    with csv_rows(folder and folder / "games.csv", ["game", "deal", "truncated", *by_seat]) as write_rows:
        scores, ledger = _play_all(variant, entrants, games, seed, folder and write_rows, on_progress, recorder)
    result = conclude(variant, scores, ledger, games, seed)
    if folder:
        from .report import write_report

        write_report(folder, result, variant.game)
    return result


def _play_all(
    variant: Variant,
    entrants: Sequence[Entrant],
    games: int,
    seed: int,
    write_rows: RowWriter | None,
    on_progress: Callable[[int, int], None] | None,
    recorder: Recorder | None,
) -> tuple[list[Score], Ledger]:
    schedule, deals = Schedule(len(entrants), variant.seats), math.ceil(games / variant.seats)
    scores = [Score(entrant, variant) for entrant in entrants]
    ledger, played = Ledger(len(entrants), variant.seats, deals), 0
    for batch in rounds(deals, seed, at_once=max(GAMES_AT_ONCE // (schedule.tables * variant.seats), 1)):
        rng = batch.rng()
        seating, deal_indexes = _lay_out(schedule, batch, games, rng)
        outcomes = play(variant, entrants, seating, batch.deals[deal_indexes], rng, keep_moves=bool(recorder))
        if recorder:
            recorder.add(outcomes, [entrant.label for entrant in entrants], seating, played + outcomes.positions.all)
        ledger.add(outcomes, seating, batch.numbers[deal_indexes])
        for index, score in enumerate(scores):
            slots, seats = np.nonzero(seating == index)
            score.add(outcomes, slots.copy(), seats.copy())
        if write_rows:
            write_rows(_rows(outcomes, np.array([entrant.label for entrant in entrants], object)[seating], played))
        played += len(seating)
        if on_progress:
            on_progress(played, games * schedule.tables)
    return scores, ledger


def _lay_out(schedule: Schedule, batch: Round, games: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A row of seats for each game, and which of the batch's deals it plays. The last deal may be cut short."""
    seating = schedule.seating(len(batch.deals), rng)
    deal, rotation = np.indices(seating.shape[:3])[0], np.arange(seating.shape[1])[:, None]
    wanted = batch.numbers[deal] * seating.shape[1] + rotation < games
    return seating[wanted], deal[wanted]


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
