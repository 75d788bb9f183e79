"""Game records: a deal and the names of the moves, from which the whole game can be played again."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ...envs import GAMES, find_game
from ...envs.core import Game, InputError, Variant
from ...envs.core.runtime import FORFEIT, Position
from ...envs.support import check_format, read_json, user_path, whole_number, write_file
from ..migrations.record_format_1 import Format1Record
from .file import CHECKED, FORMAT_VERSION, MAX_NAME, Ending, RecordFile, running_checks
from .match import MAX_MOVES, Match
from .narration import outcomes
from .playback import UNKNOWN, Playback, RecordedGame

MAX_BYTES = 32 << 20
MAX_REPLY_BYTES = MAX_BYTES - (2 << 20)


class GameRecord:
    """One game's deal and moves, checked by playing them again. `read_record` returns it.

    Attributes:
        seat: The seat whose view is shown by default: the evaluated agent's, or the person's.

    Example:
        >>> from clockwork_rl import training
        >>> record = training.read_record("cabal-1.json")  # doctest: +SKIP
        >>> for position, action in zip(record.positions(), record.actions):  # doctest: +SKIP
        ...     print(position.to_act, action)
    """

    def __init__(self, match: Match, seat: int = 0) -> None:
        self.match, self.seat = match, seat

    @property
    def game(self) -> str:
        """The game's name."""
        return self.match.variant.game.name

    @property
    def agents(self) -> list[str]:
        """The players' names, by seat."""
        return list(self.match.names)

    @property
    def actions(self) -> list[str | None]:
        """The name of every seat's moves, in order. None is a forfeit."""
        return _named(self.match.variant, self.match.actions)

    @property
    def payoffs(self) -> list[float] | None:
        """Each seat's payoff, or None if the game was saved before its end."""
        return self.match.batch.payoffs[0].tolist() if self.match.over else None

    @property
    def taken_back(self) -> int:
        """How often a person took a move back. If they did, they may have seen hidden cards or later rolls."""
        return self.match.taken_back

    @property
    def replies(self) -> list[list[str]]:
        """A text agent's replies for each of `actions`. Any unreadable ones come first, and the last was played."""
        return [list(self.match.replies.get(number, ())) for number in range(len(self.match.actions))]

    def positions(self) -> Iterator[Position]:
        """Yield the `Position` before each move, and the one after the last."""
        return map(Position, self.match.history())

    def events(self, seat: int | None = None) -> list[list[str]]:
        """Return, for each of `actions`, the sentences that say what happened as a result.

        Args:
            seat: Return only what this seat could know. By default the record's own `seat`.

        Raises:
            InputError: There is no such seat.
        """
        match = self.match
        seat = self.seat if seat is None else whole_number("The seat", seat, 0, match.variant.seats - 1)
        return [outcomes(match, batch, number, seat) for number, batch in enumerate(match.history())][:-1]

    def text(self) -> str:
        """Return the JSON that `save` writes."""
        match = self.match
        ending = Ending(payoffs=self.payoffs, truncated=bool(match.batch.truncated[0])) if self.payoffs else None
        writer = RecordWriter(match.variant)
        return writer.text(
            match.deal, match.arrangement, match.names, self.seat, match.actions, ending, self.taken_back, match.replies
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the record to `path`, replacing any file there."""
        write_file(user_path(path), self.text())


class RecordWriter:
    """Formats the records of one variant, computing their common fields only once."""

    def __init__(self, variant: Variant) -> None:
        self._variant, game = variant, variant.game
        self._head = {
            "format": FORMAT_VERSION,
            "game": game.name,
            "version": game.version,
            "revision": game.revision,
            "options": variant.options.model_dump(mode="json"),
            "components": {"digest": variant.components_digest, "compressed": variant.compressed_components},
        }
        self._head_lines = _lines(self._head)

    def text(
        self, deal: int, arrangement: dict[str, Any], agents: Sequence[str], seat: int, actions: Iterable[int],
        ending: Ending | None, taken_back: int = 0, replies: dict[int, list[str]] | None = None,
    ) -> str:  # fmt: skip
        names = _named(self._variant, actions)
        if len(names) > MAX_MOVES:
            raise InputError(f"A record holds at most {MAX_MOVES:,} moves, and this game has {len(names):,}.")
        terms = [*(self._head[key] for key in CHECKED), deal, arrangement]
        fields = {
            "seed": deal,
            "arrangement": arrangement,
            "agents": [name[:MAX_NAME].encode(errors="replace").decode() for name in agents],
            "seat": seat,
            "actions": names,
            **({"taken_back": taken_back} if taken_back else {}),
            **({"replies": _within_limit(replies)} if replies else {}),
            "checks": "".join(running_checks(terms, names)),
            "result": ending and ending.model_dump(),
        }
        return "{\n" + ",\n".join(self._head_lines + _lines(fields)) + "\n}\n"


def _within_limit(replies: dict[int, list[str]]) -> dict[int, list[str]]:
    """If they would make the record too large to read, the longest keep only their ends, where the move is."""
    longest = max((len(text) for texts in replies.values() for text in texts), default=0)
    while (longest := longest // 2) and len(json.dumps(replies)) > MAX_REPLY_BYTES:
        replies = {move: [text[-longest:] for text in texts] for move, texts in replies.items()}
    return replies


def _lines(fields: dict[str, Any]) -> list[str]:
    return [f'  "{key}": {json.dumps(value)}' for key, value in fields.items()]


def read_record(path: str | os.PathLike[str], game: str | Game | None = None) -> GameRecord:
    """Read a game record, and check it by playing it again.

    Args:
        path: A file from `evaluate` or `tournament` with `record=`, from `clockwork play`, or from the browser.
        game: `file.py:name` or a `Game`. A record never loads code, so one of your own game needs this.

    Returns:
        The `GameRecord`.

    Raises:
        InputError: The file is missing or damaged, a move is illegal or fails its checksum, or the moves lead to
            another result than the one recorded.

    Example:
        >>> import pathlib, tempfile
        >>> from clockwork_rl import training
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = training.evaluate("cabal", "scripted", games=1, record=folder)
        ...     record = training.read_record(next(pathlib.Path(folder).glob("*.json")))
        >>> record.game, record.agents
        ('cabal', ['scripted'])
    """
    own_games = [] if game is None else [find_game(game)]
    return replay(user_path(path), own_games)


def parse_record(path: Path) -> RecordFile:
    data = read_json(path, "record", MAX_BYTES)
    check_format(f"Record {path}", data.get("format"), FORMAT_VERSION)
    return (Format1Record if data["format"] == 1 else RecordFile).parse(data, f"Record {path}")


def load_game(path: Path, own_games: Sequence[Game]) -> RecordedGame:
    """Read a record as far as that takes no play. `Playback` checks the rest."""
    file = parse_record(path)
    try:
        game = next((game for game in own_games if game.name == file.game), None)
        if game is None and file.game not in GAMES:
            raise InputError(
                f"Its game, {file.game!r}, is not built in. Give it as file.py:name; to replay, with --game."
            )
        variant = file.variant(game or find_game(file.game))
        if len(file.agents) != variant.seats or file.seat >= variant.seats:
            raise InputError(f"Its agents and seat must fit a game of {variant.seats} seat(s).")
    except InputError as error:
        raise InputError(f"Record {path}: {error}") from None
    numbers = variant.game.action_numbers
    actions = [FORFEIT if name is None else numbers.get(name, UNKNOWN) for name in file.actions]
    replies = {int(number): texts for number, texts in file.replies.items()}
    return RecordedGame(variant, file.seed, file.agents, file.arrangement, actions, replies, path, file)


def replay(path: Path, own_games: Sequence[Game]) -> GameRecord:
    game = load_game(path, own_games)
    end, match = Playback([game]).batch, Match(game.variant, game.deal, game.names, game.arrangement)
    match.actions, match.batch, match.taken_back = game.actions, end, game.file.taken_back if game.file else 0
    match.replies = game.replies
    return GameRecord(match, game.file.seat if game.file else 0)


def record_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """List the record files. A folder means all its JSON files, except the results that `--out` writes."""
    files = []
    for path in map(user_path, paths):
        inside = [file for file in sorted(path.glob("*.json")) if file.stem not in ("evaluation", "tournament")]
        if os.path.isdir(path) and not inside:  # noqa: PTH112 (Path.is_dir raises on overlong names)
            raise InputError(f"The folder {path} holds no records.")
        files += inside or [path]
    return files


def _named(variant: Variant, actions: Iterable[int]) -> list[str | None]:
    names = variant.game.action_names
    return [None if action == FORFEIT else names[action] for action in actions]
