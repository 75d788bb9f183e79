"""Records as arrays, and as animations."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ...envs import find_game
from ...envs.core import Game, InputError, scalar_of, size_of
from ...envs.render import FADED, INK, Canvas, picture_of, wrapped
from ...envs.support import write_file
from .match import PERSON
from .narration import numbered_caption, outcomes, view_of
from .record import GameRecord, record_files, replay

MAX_FRAMES = 1000
CAPTION_HEIGHT, EVENT_LINES = 76, 2
FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 600, 3000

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
        Arrays with a row for each move of every seat, in order: `observations`, `masks`, `actions` (-1 for a
        forfeit), `rewards` (up to the mover's next decision), `terminated`, `truncated`, `seats`, `agents` (the
        mover's name) and `episodes`.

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
    sources = [records] if isinstance(records, str | os.PathLike | GameRecord) else records
    parts, names, versions, players = [], set(), set(), set()
    for episode, record in enumerate(_load_all(sources, [] if game is None else [find_game(game)])):
        names.add(record.game)
        if len(names) > 1:
            raise InputError(f"These records are of different games: {' and '.join(sorted(names))}.")
        versions.add(record.match.variant.game.version)
        if len(versions) > 1:
            raise InputError(f"These records are of two versions of {record.game}, whose arrays differ. Give one kind.")
        players.update(record.agents)
        arrays = _arrays(record, episode)
        kept = slice(None) if agent is None else arrays["agents"] == agent
        parts.append({name: array[kept] for name, array in arrays.items()})
    if not parts:
        raise InputError("Give at least one record.")
    if agent is not None and agent not in players:
        raise InputError(
            f"Nobody in these records is called {agent!r}. Their players: {', '.join(map(repr, sorted(players)))}."
        )
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _load_all(sources: Iterable[Source], games: list[Game]) -> Iterator[GameRecord]:
    for source in sources:
        yield from [source] if isinstance(source, GameRecord) else (replay(p, games) for p in record_files([source]))


def _arrays(record: GameRecord, episode: int) -> dict[str, np.ndarray]:
    match, game = record.match, record.match.variant.game
    moves, end = len(match.actions), match.batch
    observations = np.empty((moves, size_of(game.observation)), scalar_of(game.observation))
    masks, seats, paid = np.empty((moves, len(game.actions)), np.int8), np.empty(moves, np.int64), np.empty(moves)
    for move, batch in zip(range(moves), match.history(), strict=False):
        seats[move] = seat = batch.to_act[0]
        observations[move], masks[move], paid[move] = batch.single.observe(seat), batch.masks[0], batch.payoffs[0, seat]
    rewards, terminated, truncated = np.zeros(moves, np.float32), np.zeros(moves, bool), np.zeros(moves, bool)
    for seat in np.unique(seats):
        own = np.flatnonzero(seats == seat)
        rewards[own] = np.diff([*paid[own], end.payoffs[0, seat]])
        truncated[own[-1]] = end.playing[0, seat] or (end.truncated[0] and end.places[0, seat] == 1)
        terminated[own[-1]] = not truncated[own[-1]]
    return {
        "observations": observations,
        "masks": masks,
        "actions": np.array(match.actions, np.int64),
        "rewards": rewards,
        "terminated": terminated,
        "truncated": truncated,
        "seats": seats,
        "agents": np.array(match.names)[seats],
        "episodes": np.full(moves, episode),
    }


def write_arrays(path: Path, arrays: dict[str, np.ndarray], overwrite: bool = True) -> None:
    np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
    _write(path, content.getvalue(), overwrite)


def _write(path: Path, content: bytes, overwrite: bool) -> None:
    """Writing the same bytes again loses nothing, so it needs no `overwrite`."""
    if not overwrite and os.path.isfile(path) and path.read_bytes() != content:  # noqa: PTH113
        raise InputError(f"{path} holds something else. Name another file, or add --overwrite to replace it.")
    write_file(path, content)


def write_gif(path: Path, record: GameRecord, seat: int, overwrite: bool = True) -> None:
    """Write a frame for each position as `seat` saw it, with what has just happened and the next move."""
    match = record.match
    if len(match.actions) >= MAX_FRAMES:
        raise InputError(f"A GIF holds at most {MAX_FRAMES:,} frames. Watch this record with clockwork serve.")
    frames, events = [], []
    for number, batch in enumerate(match.history()):
        board = picture_of(match.variant, view_of(batch, seat, watched=match.names[seat] != PERSON))
        frames.append(_captioned(board, " ".join(events), numbered_caption(match, batch, number, seat)))
        events = outcomes(match, batch, number, seat)
    # One palette for all frames lets each store only what changed.
    sample = Image.fromarray(np.concatenate([np.array(frame)[:, : frames[0].width] for frame in frames[::-8][:12]]))
    palette = sample.quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FRAME_MILLISECONDS] * len(rest) + [LAST_FRAME_MILLISECONDS]
    first.save(content := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    _write(path, content.getvalue(), overwrite)


def _captioned(board: Image.Image, events: str, caption: str) -> Image.Image:
    canvas = Canvas(board.width, CAPTION_HEIGHT)
    for row, line in enumerate(wrapped(events, board.width - 40, 14, EVENT_LINES)):
        canvas.text((20, 10 + 19 * row), line, 14, FADED)
    canvas.text((20, CAPTION_HEIGHT - 22), " ".join(caption.split()), 16, INK)
    frame = Image.new("RGB", (board.width, board.height + CAPTION_HEIGHT))
    frame.paste(board)
    frame.paste(canvas.image(), (0, board.height))
    return frame
