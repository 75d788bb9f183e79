"""Running a tournament."""

import math
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ...agents import trusting
from ...envs import find_variant
from ...envs.core import Game, InputError, Variant
from ...envs.core.runtime import check_seed
from ...envs.support import Stage, as_list, user_path
from ..matches.arena import Lineup, Outcomes, check_games, play
from ..matches.recorder import Recorder
from ..matches.scores import Result, Score
from ..matches.text_games import TEXT_GAMES, has_text_agent, keeping_replies, usage_of
from ..migrations.tournament_rules import warn_of_replaced_agents
from ..parallel.bundle import digest_of
from ..reports.files import csv_rows
from ..reports.folder import locked, report_folder
from .archive import ARCHIVE, MAIN, Archive, archive_writer
from .block_counts import BlockCounts
from .cross_play import CrossPlay, cross_play, write_cross_play
from .entries import Entry
from .field import Field
from .games import csv_columns, csv_rows_of, games_of, played_by
from .remote import play_remotely
from .repeats import Request
from .schedule import Schedule
from .standings import Tournament, conclude


def tournament(
    game: str | Game,
    agents: Sequence[Any],
    *,
    games: int | None = None,
    seed: int | None = None,
    out: str | PathLike[str] | None = None,
    extend: bool = False,
    drop: str | Sequence[str] | None = None,
    overwrite: bool = False,
    anchor: Any = None,
    record: str | PathLike[str] | None = None,
    only_losses: bool = False,
    ray: str | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    trust: bool | None = None,
    **options: Any,
) -> Tournament | CrossPlay:
    """Play agents against each other on the same deals, with seats rotated, and rate them.

    A table is one group of agents who play together. Every possible table plays, unless there are too many: the agents
    are then split into tables at random for each deal. An agent that raises or picks an illegal action forfeits that
    game, and the tournament continues.

    Args:
        game: A built-in name, `file.py:name` or a `Game`, for two or more players.
        agents: From 2 to 64 agents. Each is anything that `load_agent` takes.
        games: The games played at each table. By default 1000, or 100 if a text agent enters.
        seed: Fixes the deals, the agents' random choices and the bootstrap. By default 0.
        out: A folder for tournament.json, the CSV files and report.html.
        extend: Add `agents` to the tournament in `out`, with its settings and rules, and play only the missing tables.
            The result equals that of one tournament of all the entrants. An agent that has already entered is not
            added again. A different agent with the same name joins as `name #2`.
        drop: The names of entrants to remove from the tournament in `out`, with their games. It implies `extend`.
        overwrite: Replace other results in `out`. Repeating a call needs no `overwrite`.
        anchor: An agent whose rating is fixed at 1500, so that ratings compare across tournaments. It is entered if
            it is not among the others.
        record: A folder for a record of each game that is played.
        only_losses: Record only the games that the first agent loses.
        ray: Play on the Ray cluster at `HOST:PORT`, `auto` or `local`.
        on_progress: Called now and then with the games done and their total.
        trust: Let agent files run code, as in `load_agent`.
        **options: The game's options, such as `players=3`.

    Returns:
        A `Tournament`, with Bradley-Terry ratings, win rates and pairwise scores, and their 95% intervals. For a
        co-operative game, a `CrossPlay`: how often each agent wins with each as its partner.

    Raises:
        InputError: A game, agent, option or number cannot be used, `out` holds other results or is in use, or an
            earlier entrant cannot play.

    Example:
        >>> from clockwork_rl import training
        >>> result = training.tournament("air-pirates", ["random", "scripted"], games=50)
        >>> [standing.agent for standing in result.ranking]
        ['scripted', 'random']
    """
    variant = find_variant(game, options)
    agents, drop = as_list(agents), [str(name) for name in as_list(drop or [])]
    if variant.seats == 1:
        raise InputError(f"{variant.game.name} is a solo game. Compare agents on it with evaluate.")
    if variant.game.cooperative and (extend or drop or anchor is not None or ray):
        raise InputError(
            f"{variant.game.name} is co-operative, and its cross-play takes no --extend, --drop, --anchor or --ray."
        )
    if record is None:
        Recorder.of(record, variant, only_losses)  # refuses `only_losses` before any folder is made
    with ExitStack() as stack:
        earlier = _open_earlier(out, variant.game, stack) if extend or drop else None
        terms: dict[str, Any] = earlier.terms if earlier else {"games": 1000, "seed": 0}
        has_default_size = games is None and not earlier
        games = check_games(terms["games"] if games is None else games)
        seed = check_seed(terms["seed"] if seed is None else seed)
        if earlier:
            earlier.check_terms(game=variant.game.name, games=games, seed=seed)
            variant = earlier.variant(variant.game, options)
        with trusting(trust):
            field = Field(variant, agents, anchor, earlier, drop)
            if has_default_size and has_text_agent(field.entrants):
                games = TEXT_GAMES
            if earlier:
                _check_games_still_count(earlier, field, overwrite)
            runner = TournamentRunner(variant, field, earlier, games, seed)
            if earlier:
                field.load(playing := runner.who_plays(), Path(stack.enter_context(tempfile.TemporaryDirectory())))
                warn_of_replaced_agents([field.members[number].entry for number in playing], variant.game)
        if ray and has_text_agent(field.entrants):
            raise InputError("Text agents do not play on a cluster. Leave out --ray, and raise their concurrency.")
        request = Request(variant, field, games, seed, out)
        asked = {} if earlier else request.terms()  # an extension replaces nothing
        stage = stack.enter_context(report_folder(out, MAIN, asked, dict if earlier else request.stored, overwrite))
        stack.enter_context(keeping_replies(out, field.entrants))
        recorder = Recorder.of(record, variant, only_losses)
        if variant.game.cooperative:
            found = cross_play(variant, field.entrants, request.places(), games, seed, recorder, on_progress)
            if stage:
                write_cross_play(stage, found)
            return found
        result = runner.play(stage, recorder, ray, on_progress)
        if earlier and not earlier.keys and not overwrite:
            _check_is_reproduced(earlier, result)
        if stage:
            from .report import write_report

            write_report(stage, result)
    return result


def _open_earlier(out: str | PathLike[str] | None, game: Game, stack: ExitStack) -> Archive:
    """Lock the folder before reading it, so that no other run adds an entrant that this one would then lose."""
    if out is None:
        raise InputError("--extend and --drop change the tournament in a folder. Name that with --out.")
    folder = user_path(out).absolute()
    if not (folder / MAIN).is_file():
        raise InputError(f"{out} holds no tournament. Check --out, or leave out --extend and --drop to start one.")
    stack.enter_context(locked(folder))
    return Archive(folder, game)


def _check_games_still_count(earlier: Archive, field: Field, overwrite: bool) -> None:
    if not earlier.keys:
        warnings.warn(f"{earlier.folder} has no usable {ARCHIVE}, so its games are all played again.", stacklevel=1)
    elif field.game_has_changed():
        if not overwrite:
            raise InputError(
                f"The game's file has changed since the tournament in {earlier.folder} was played. "
                "Restore it, or add --overwrite to play every table again."
            )
        earlier.keys = set()


def _check_is_reproduced(earlier: Archive, result: Tournament) -> None:
    """With no roster, only the results can show that a name now means another agent."""
    for one in result.pairings:
        low, high = earlier.intervals.get((one.agent, one.opponent, one.meetings), one.ci95)
        if one.ci95[0] > high or one.ci95[1] < low:
            raise InputError(
                f"{one.agent} no longer scores against {one.opponent} as it did in {earlier.folder}, so one of them "
                "has changed. Restore it or --drop it, or add --overwrite to replace the old results."
            )


class TournamentRunner:
    """The games of a field, and its running totals. Games that an `earlier` tournament holds are read, not played."""

    def __init__(self, variant: Variant, field: Field, earlier: Archive | None, games: int, seed: int) -> None:
        self._variant, self._field, self._earlier, self._games, self._seed = variant, field, earlier, games, seed
        self._schedule = Schedule(len(field.members), variant.seats)

    def who_plays(self) -> list[int]:
        return sorted({index for lineup in self._missing() for index in np.unique(lineup.seating).tolist()})

    def play(
        self, stage: Stage | None, recorder: Recorder | None, ray: str | None,
        on_progress: Callable[[int, int], None] | None,
    ) -> Tournament:  # fmt: skip
        field, variant, labels, done = self._field, self._variant, self._field.labels, 0
        entries, stored = [member.entry for member in field.members], self._earlier.keys if self._earlier else set()
        scores = [Score(member.entrant, variant) for member in field.members]
        block_counts, kept = BlockCounts(len(entries), variant.seats, math.ceil(self._games / variant.seats)), set()

        def report(more: int = 0) -> None:
            if on_progress:
                on_progress(done + more, self._games * self._schedule.tables)

        with ExitStack() as stack:
            played = self._outcomes(self._missing(), bool(recorder), ray, stack, report)
            read = stack.enter_context(self._earlier.reading()) if self._earlier and stored else None
            roster = variant, entries, field.rules, field.dropped
            store = stage and stack.enter_context(archive_writer(stage(ARCHIVE), *roster))
            write_rows = stage and stack.enter_context(csv_rows(stage("games.csv"), csv_columns(variant.seats)))
            for lineup in self._lineups():
                if read and _key(lineup, entries) in stored:
                    games = read(_key(lineup, entries))
                    kept.update(np.unique(lineup.seating).tolist())
                else:
                    games = games_of(outcomes := next(played))
                    field.check_copies()
                    if recorder:
                        recorder.add(outcomes, labels, lineup.seating, done + outcomes.batch.all)
                block_counts.add(games, lineup.seating, lineup.deal_numbers)
                for index in np.unique(lineup.seating):
                    scores[index].add(played_by(games, lineup.seating == index))
                if store and write_rows:
                    store(_key(lineup, entries), games)
                    write_rows(csv_rows_of(games, lineup.deals, np.array(labels, object)[lineup.seating], done))
                done += len(games)
                report()
        results = [self._result(index, score.result(), index in kept) for index, score in enumerate(scores)]
        limits = [score.returns.limits for score in scores]
        if self._earlier and stored:
            for entrant in field.entrants:
                entrant.usage.update(self._earlier.usage.get(entrant.label, {}))
        usage = usage_of(field.entrants)
        return conclude(variant, results, limits, block_counts, self._games, self._seed, field.anchor, usage)

    def _result(self, index: int, result: Result, has_earlier_games: bool) -> Result:
        """Add what the stored games do not hold, from the earlier report."""
        if not self._earlier or not has_earlier_games:
            return result
        earlier = self._earlier.results.get(result.agent, {})
        if self._field.members[index].agent is None:
            result = replace(result, **{key: earlier[key] for key in ("policy", "unfamiliar") if key in earlier})
        faults = {key: earlier[key] for key in ("error", "illegal_move") if earlier.get(key) and result.forfeits}
        return replace(result, **faults)

    def _lineups(self) -> Iterator[Lineup]:
        return self._schedule.lineups(self._games, self._seed)

    def _missing(self) -> Iterator[Lineup]:
        entries, stored = [member.entry for member in self._field.members], self._earlier and self._earlier.keys
        return (lineup for lineup in self._lineups() if not stored or _key(lineup, entries) not in stored)

    def _outcomes(
        self, lineups: Iterator[Lineup], keep_moves: bool, ray: str | None, stack: ExitStack,
        on_progress: Callable[[int], None],
    ) -> Iterator[Outcomes]:  # fmt: skip
        variant, entrants = self._variant, self._field.entrants
        if ray is None:
            return (
                play(variant, entrants, one.seating, one.deals, one.rng, keep_moves, on_progress=on_progress)
                for one in lineups
            )
        agents = [member.agent for member in self._field.members]
        return stack.enter_context(closing(play_remotely(ray, variant, agents, entrants, lineups, keep_moves)))


def _key(lineup: Lineup, entries: Sequence[Entry]) -> str:
    """Names some games by who plays them, where they sit and which deals they are."""
    present, seating = np.unique(lineup.seating, return_inverse=True)
    players = (f"{entries[index].label} {entries[index].fingerprint}".encode(errors="replace") for index in present)
    return f"{digest_of([*players, seating.astype('<i8').tobytes(), lineup.deals.astype('<i8').tobytes()])}.npy"
