"""Records as arrays, and as lines of JSON."""

import io
import itertools
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ...envs import find_game
from ...envs.core import Game, InputError, scalar_of, size_of
from ...envs.support import write_export
from .playback import Playback, RecordedGame
from .record import GameRecord, load_game, record_files

GAMES_AT_ONCE = 128  # with more, a big game's states outgrow the processor's cache

Source = str | os.PathLike[str] | GameRecord


def record_arrays(
    records: Source | Iterable[Source], game: str | Game | None = None, *, agent: str | None = None
) -> dict[str, np.ndarray]:
    """Turn game records into NumPy arrays, for imitation or offline learning.

    Args:
        records: A record file, a folder of them or a `GameRecord`, or several of these. All are of one game.
        game: `file.py:name` or a `Game`, for records of your own game.
        agent: Keep only the moves of the player with this name, as the records have it. By default, everyone's.

    Returns:
        Arrays with a row for each move of every seat, in order.

        - `observations`, `masks`, `actions`: what the player saw, what was legal, and what it did. A forfeit is -1.
        - `rewards`: the player's reward until its next decision, or until the end.
        - `terminated`, `truncated`: set on each player's last move. An unfinished game counts as truncated.
        - `seats`, `agents`: who moved, by seat and by name.
        - `episodes`: which record the move is from.

    Raises:
        InputError: There are no records, they are of different games or versions, `read_record` refuses one, or
            `agent` plays in none.

    Example:
        >>> import tempfile
        >>> from clockwork_rl import training
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = training.evaluate("cabal", "scripted", games=3, record=folder)
        ...     arrays = training.record_arrays(folder)
        >>> int(arrays["terminated"].sum()), arrays["masks"].shape[1]
        (3, 23)
    """
    _check_alike(games := load_games(records, game, agent))
    layout, moves = games[0].variant.game.observation, sum(len(one.actions) for one in games)
    # By far the largest array, so it is written in place and not joined from parts.
    observations, rows, episodes, parts = np.empty((moves, size_of(layout)), scalar_of(layout)), 0, 0, []
    for batch in _batches(games):
        part = _arrays(Playback(batch, observations[rows:]), batch, episodes)
        if agent is not None:
            kept = np.flatnonzero(part["agents"] == agent)
            part = {name: array[kept] for name, array in part.items()}
            observations[rows : rows + len(kept)] = observations[rows + kept]
        parts.append(part)
        rows, episodes = rows + len(part["actions"]), episodes + len(batch)
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return {"observations": observations[:rows], **joined}


def load_games(records: Source | Iterable[Source], game: str | Game | None, agent: str | None) -> list[RecordedGame]:
    """Read at least one record. If there is an `agent`, it must play in some."""
    sources = [records] if isinstance(records, str | os.PathLike | GameRecord) else records
    if not (games := list(_load_all(sources, [] if game is None else [find_game(game)]))):
        raise InputError("Give at least one record.")
    if agent is not None and agent not in (players := {name for one in games for name in one.names}):
        raise InputError(
            f"Nobody in these records is called {agent!r}. Their players: {', '.join(map(repr, sorted(players)))}."
        )
    return games


def _load_all(sources: Iterable[Source], own_games: list[Game]) -> Iterator[RecordedGame]:
    for source in sources:
        if isinstance(source, GameRecord):
            match = source.match
            yield RecordedGame(match.variant, match.deal, match.names, match.arrangement, match.actions, match.replies)
        else:
            yield from (load_game(path, own_games) for path in record_files([source]))


def _check_alike(games: list[RecordedGame]) -> None:
    if len(names := sorted({one.variant.game.name for one in games})) > 1:
        raise InputError(f"These records are of different games: {' and '.join(names)}.")
    if len({one.variant.game.version for one in games}) > 1:
        raise InputError(f"These records are of two versions of {names[0]}, whose arrays differ. Give one kind.")


def _batches(games: list[RecordedGame]) -> Iterator[list[RecordedGame]]:
    """Split the games, in order, into batches of one variant each."""
    for _, alike in itertools.groupby(games, lambda one: one.variant):
        while batch := list(itertools.islice(alike, GAMES_AT_ONCE)):
            yield batch


def _arrays(played: Playback, games: list[RecordedGame], first_episode: int) -> dict[str, np.ndarray]:
    end, slots, seats, moves = played.batch, played.slots, played.seats, np.arange(len(played.slots))
    # In this order each player's moves are together, so the next row is its next decision, except after its last.
    order = np.argsort(players := slots * end.variant.seats + seats, kind="stable")
    is_last, paid = np.zeros(len(moves), bool), played.payoffs[moves, seats]
    is_last[order] = np.diff(players[order], append=-1) != 0
    paid_next = np.empty_like(paid)
    paid_next[order] = np.roll(paid[order], -1)
    is_cut_short = (end.playing | (end.truncated[:, None] & (end.places == 1)))[slots, seats]
    return {
        "masks": played.masks,
        "actions": played.actions,
        "rewards": (np.where(is_last, end.payoffs[slots, seats], paid_next) - paid).astype(np.float32),
        "terminated": is_last & ~is_cut_short,
        "truncated": is_last & is_cut_short,
        "seats": seats,
        "agents": np.array([game.names for game in games])[slots, seats],
        "episodes": first_episode + slots,
    }


def write_arrays(path: Path, arrays: dict[str, np.ndarray], overwrite: bool = True) -> None:
    np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
    write_export(path, content.getvalue(), overwrite)


def write_lines(path: Path, rows: Iterable[object], overwrite: bool = True) -> None:
    write_export(path, "".join(f"{json.dumps(row)}\n" for row in rows).encode(), overwrite)
