"""Running a tournament."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from os import PathLike
from typing import Any

import numpy as np

from ....agents import built_in_name, label_of, trusting
from ....envs import find_variant, unless_an_option
from ....envs.core import Game, InputError, Variant
from ....envs.core.runtime import check_seed
from ....envs.support import Stage, key_name, paths_from_here, user_path
from ...cluster.bundle import digest_of
from ...cluster.connection import connect
from ...reports.files import csv_rows
from ...reports.folder import report_folder
from ..arena import Lineup, Outcomes, check_games, make_entrants, play
from ..recorder import Recorder
from ..scores import Score
from .archive import ARCHIVE, MAIN, Archive, Entry, archive_writer
from .cross_play import CrossPlay, cross_play, write_cross_play
from .games import csv_columns, csv_rows_of, games_of, played_by
from .ledger import Ledger
from .remote import play_remotely
from .schedule import Schedule
from .standings import Tournament, conclude

MAX_ENTRANTS = 64


@paths_from_here()
def tournament(
    game: str | Game,
    agents: Sequence[Any],
    *,
    games: int | None = None,
    seed: int | None = None,
    out: str | PathLike[str] | None = None,
    extend: bool | None = None,
    anchor: Any = None,
    record: str | PathLike[str] | None = None,
    only_losses: bool = False,
    ray: str | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    trust: bool | None = None,
    **options: Any,
) -> Tournament | CrossPlay:
    """Play agents against each other on the same deals, with seats rotated, and rate them.

    Every choice of players is a table; a field too large for that is split at random for each deal. An agent that
    raises or picks an illegal action forfeits that game, and the tournament goes on.

    Args:
        game: A built-in name, `file.py:name` or a `Game`, for two or more players.
        agents: From 2 to 64 agents. Each is anything that `load_agent` takes.
        games: The games played at each table. By default 1000.
        seed: Fixes the deals, the agents' random choices and the bootstrap. By default 0.
        out: A folder for tournament.json, the CSV files and report.html.
        extend: Add `agents` to the tournament in `out`, on its terms, and play only the tables that it lacks. The
            result is that of one tournament of all the entrants. One whose file has changed plays anew.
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
        InputError: A game, agent, option or number cannot be used, or `out` is a run or sweep folder.

    Example:
        >>> from clockwork_rl import training
        >>> result = training.tournament("air-pirates", ["random", "scripted"], games=50)
        >>> [standing.agent for standing in result.ranking]
        ['scripted', 'random']
    """
    later = {"extend": extend, "anchor": anchor, "trust": trust}
    extend, anchor, trust = (unless_an_option(game, options, name, value) for name, value in later.items())
    variant = find_variant(game, options)
    if variant.seats == 1:
        raise InputError(f"{variant.game.name} is a solo game. Compare agents on it with evaluate.")
    if variant.game.cooperative and (extend or anchor is not None or ray):
        raise InputError(
            f"{variant.game.name} is co-operative, and its cross-play takes no --extend, --anchor or --ray."
        )
    if extend and out is None:
        raise InputError("--extend adds to the tournament in a folder. Name that with --out.")
    holds_one = out is not None and (user_path(out) / MAIN).exists()
    earlier = Archive(user_path(out)) if out is not None and extend and holds_one else None
    terms: dict[str, Any] = earlier.terms if earlier else {"games": 1000, "seed": 0}
    games, seed = (
        check_games(terms["games"] if games is None else games),
        check_seed(terms["seed"] if seed is None else seed),
    )
    if earlier:
        earlier.check_terms(game=variant.game.name, games=games, seed=seed)
        variant = find_variant(game, terms["options"] | {key_name(key): value for key, value in options.items()})
        earlier.check_terms(options=variant.options.model_dump(mode="json"), components=variant.components_digest)
    if variant.game.cooperative:
        with trusting(trust):
            entrants = make_entrants(agents, variant, least=2, most=MAX_ENTRANTS)
        with report_folder(out, MAIN, {}, dict, False) as stage:
            found = cross_play(variant, entrants, games, seed, Recorder.of(record, variant, only_losses), on_progress)
            if stage:
                write_cross_play(stage, found)
        return found
    with trusting(trust):
        contest = Contest(variant, agents, anchor, earlier, games, seed)
    with report_folder(out, MAIN, {}, dict, False) as stage:
        contest.play(stage, Recorder.of(record, variant, only_losses), ray, on_progress)
        result = conclude(variant, contest.scores, contest.ledger, games, seed, contest.anchor)
        if stage:
            from .report import write_report

            write_report(stage, result)
    if holds_one and not extend:
        warnings.warn(f"The tournament in {out} was replaced. To add to one, give --extend.", stacklevel=3)
    return result


class Contest:
    """The entrants and their running totals. Games that an `earlier` tournament holds are read, not played."""

    def __init__(
        self, variant: Variant, agents: Any, anchor: Any, earlier: Archive | None, games: int, seed: int
    ) -> None:
        self._variant, self._earlier, self._games, self._seed = variant, earlier, games, seed
        given = list(agents) if isinstance(agents, list | tuple) else [agents]
        self._agents, labels = earlier.field(given, variant.game) if earlier else (given, [])
        self.anchor = self._find_anchor(earlier.result.get("anchor") if earlier and anchor is None else anchor, labels)
        self._entrants = make_entrants(self._agents, variant, least=2, most=MAX_ENTRANTS, labels=labels)
        self._schedule = Schedule(len(self._entrants), variant.seats)
        self.scores = [Score(entrant, variant) for entrant in self._entrants]
        self.ledger = Ledger(len(self._entrants), variant.seats, math.ceil(games / variant.seats))

    def _find_anchor(self, anchor: Any, labels: list[str]) -> int | None:
        """Return its number among the agents, after adding it if need be."""
        if anchor is None:
            return None
        names = [*labels, *map(label_of, self._agents[len(labels) :])]
        *entered, wanted = (built_in_name(name, self._variant.game) or name for name in [*names, label_of(anchor)])
        if wanted not in entered:
            self._agents.append(anchor)
        return [*entered, wanted].index(wanted)

    def play(
        self, stage: Stage | None, recorder: Recorder | None, ray: str | None,
        on_progress: Callable[[int, int], None] | None,
    ) -> None:  # fmt: skip
        labels, done = [entrant.label for entrant in self._entrants], 0
        entries = self._entries() if stage else []
        with ExitStack() as stack:
            stored = self._earlier.keys if self._earlier else set()
            missing = (lineup for lineup in self._lineups() if not stored or _key(lineup, entries) not in stored)
            played = self._outcomes(missing, bool(recorder), ray, stack)
            read = stack.enter_context(self._earlier.reading()) if self._earlier and stored else None
            store = stage and stack.enter_context(archive_writer(stage(ARCHIVE), entries))
            write_rows = stage and stack.enter_context(csv_rows(stage("games.csv"), csv_columns(self._variant.seats)))
            for lineup in self._lineups():
                if read and _key(lineup, entries) in stored:
                    games = read(_key(lineup, entries))
                else:
                    games = games_of(outcomes := next(played))
                    if recorder:
                        recorder.add(outcomes, labels, lineup.seating, done + outcomes.batch.all)
                self.ledger.add(games, lineup.seating, lineup.deal_numbers)
                for index in np.unique(lineup.seating):
                    self.scores[index].add(played_by(games, lineup.seating == index))
                if store and write_rows:
                    store(_key(lineup, entries), games)
                    write_rows(csv_rows_of(games, lineup.deals, np.array(labels, object)[lineup.seating], done))
                done += len(games)
                if on_progress:
                    on_progress(done, self._games * self._schedule.tables)

    def _entries(self) -> list[Entry]:
        with trusting(True):  # they have been loaded already, which took whatever trust they need
            pairs = zip(self._entrants, self._agents, strict=True)
            entries = [Entry.of(entrant.label, agent, self._variant.game) for entrant, agent in pairs]
        for index, result in self._earlier.unchanged(entries) if self._earlier else ():
            self._entrants[index].first_error = result.get("error")
            self._entrants[index].first_illegal_move = result.get("illegal_move")
        return entries

    def _lineups(self) -> Iterator[Lineup]:
        return self._schedule.lineups(self._games, self._seed)

    def _outcomes(
        self, lineups: Iterator[Lineup], keep_moves: bool, ray: str | None, stack: ExitStack
    ) -> Iterator[Outcomes]:
        variant, entrants = self._variant, self._entrants
        if ray is None:
            return (play(variant, entrants, one.seating, one.deals, one.rng, keep_moves) for one in lineups)
        return play_remotely(stack.enter_context(connect(ray)), variant, self._agents, entrants, lineups, keep_moves)


def _key(lineup: Lineup, entries: Sequence[Entry]) -> str:
    """Names some games by who plays them, where they sit and which deals they are."""
    present, seating = np.unique(lineup.seating, return_inverse=True)
    players = (f"{entries[index].label} {entries[index].fingerprint}".encode(errors="replace") for index in present)
    return f"{digest_of([*players, seating.astype('<i8').tobytes(), lineup.deals.astype('<i8').tobytes()])}.npy"
