"""What lets a tournament be extended: who entered, and the outcome of every game, table by table."""

import json
import secrets
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from ....agents import built_in_name, file_of, generations_of, label_of, require_trust, search_settings
from ....envs.core import Game, InputError
from ....envs.support import absolute_reference, is_reference, read_json, user_path
from ...cluster.bundle import FileBundle, digest_of

MAIN, ARCHIVE, ROSTER = "tournament.json", "games.npz", "roster.json"
FORMAT_VERSION = 1
DAMAGE = (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


class Entry(NamedTuple):
    label: str
    source: str | None  # what loads it from any folder. None for a Python object
    fingerprint: str

    @classmethod
    def of(cls, label: str, agent: Any, game: Game) -> "Entry":
        if isinstance(agent, str | PathLike):
            newest = list(generations_of(game))[-1:] if "pretrained" in str(agent).lower() else []
            parts = [FileBundle(game, [agent]).digest.encode(), *map(str.encode, newest)]
            return cls(label, source_of(agent, game), digest_of(parts))
        with suppress(Exception):
            return cls(label, None, digest_of([cloudpickle.dumps(agent), FileBundle(game, []).digest.encode()]))
        return cls(label, None, secrets.token_hex(8))  # it cannot be recognised, so it is always new


def source_of(agent: str | PathLike[str], game: Game) -> str:
    if settings := search_settings(agent):
        return settings.before_guide + source_of(settings.guide, game)
    if file_of(agent, game):
        return str(user_path(agent).resolve())
    return built_in_name(agent, game) or absolute_reference(str(agent))


class Archive:
    """The tournament that a folder holds."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.result = folder, read_json(folder / MAIN, "tournament")
        self.keys: set[str] = set()
        try:
            self.entries = [Entry(one["agent"], one["agent"], "") for one in self.result["results"]]
            self.terms = {key: self.result[key] for key in ("game", "options", "components", "games", "seed")}
            if (folder / ARCHIVE).exists():
                with zipfile.ZipFile(folder / ARCHIVE) as archive:
                    roster, self.keys = json.loads(archive.read(ROSTER)), set(archive.namelist())
                self.entries = [Entry(**entry) for entry in roster["entrants"]]
                if roster["format"] > FORMAT_VERSION:
                    raise InputError(f"{folder} is from a newer release of Clockwork RL. Upgrade to extend it.")
            else:
                warnings.warn(f"{folder} has no {ARCHIVE}, so all of its games are played again.", stacklevel=1)
        except DAMAGE as error:
            raise error if isinstance(error, InputError) else self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(f"The tournament in {self.folder} is damaged. Play it again, without --extend.")

    def check_terms(self, **terms: Any) -> None:
        for key, value in terms.items():
            if value != self.terms[key]:
                raise InputError(
                    f"The tournament in {self.folder} was played with {key} {self.terms[key]}, not {value}. "
                    "Give the same to extend it, or choose another --out."
                )

    def field(self, newcomers: Sequence[Any], game: Game) -> tuple[list[Any], list[str]]:
        """Return the earlier entrants and then the new ones, and the former's labels. One named again counts once."""
        agents, left = [], list(newcomers)
        for entry in self.entries:
            again = next((index for index, agent in enumerate(left) if _is(entry, agent, game)), None)
            agents.append(self._source(entry) if again is None else left.pop(again))
        return [*agents, *left], [entry.label for entry in self.entries]

    def _source(self, entry: Entry) -> str:
        if entry.source is None:
            raise InputError(f"{entry.label} entered this tournament as a Python object. Give it again.")
        if is_reference(entry.source):
            require_trust(f"Extending the tournament runs {entry.source}, which you have not named this time.")
        return entry.source

    def unchanged(self, entries: Sequence[Entry]) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield the number and earlier result of each entrant that is as it was. Warn of the others."""
        for index, (old, result) in enumerate(zip(self.entries, self.result["results"], strict=False)):
            if old.fingerprint == entries[index].fingerprint:
                yield index, result
            elif old.fingerprint:
                warnings.warn(
                    f"{old.label} has changed, so it enters anew and its old games are dropped.", stacklevel=1
                )

    @contextmanager
    def reading(self) -> Iterator[Any]:
        """Yield a function that returns the games stored under a key."""

        def read(key: str) -> np.ndarray:
            try:
                return stored[key]
            except DAMAGE:
                raise self._damaged() from None

        with np.load(self.folder / ARCHIVE) as stored:
            yield read


def _is(entry: Entry, agent: Any, game: Game) -> bool:
    return entry.label == label_of(agent) or (
        isinstance(agent, str | PathLike) and entry.source == source_of(agent, game)
    )


@contextmanager
def archive_writer(path: Path, entries: Sequence[Entry]) -> Iterator[Any]:
    """Yield a function that stores games under a key."""

    def write(key: str, games: np.ndarray) -> None:
        with archive.open(key, "w") as file:
            np.save(file, games)

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        roster = {"format": FORMAT_VERSION, "entrants": [entry._asdict() for entry in entries]}
        archive.writestr(ROSTER, json.dumps(roster))
        yield write
