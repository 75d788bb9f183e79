"""What lets a tournament be extended: who entered, a copy of their files, and every game, table by table."""

import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ...agents import split_name
from ...envs.core import Game, InputError, Variant
from ...envs.support import check_format, is_reference, read_json, with_plain_keys, write_file
from ..migrations import tournament_format_1 as format_1
from ..migrations import tournament_rules
from ..migrations.results import upgraded_result, with_gained_options
from ..reports.folder import MAX_REPORT_BYTES
from .entries import Entry, kind_of

MAIN, ARCHIVE, ROSTER, COPIES = "tournament.json", "games.npz", "roster.json", "files/"
FORMAT_VERSION = 3
TERMS = ("game", "revision", "options", "components", "games", "seed")
DAMAGE = (OSError, EOFError, KeyError, TypeError, ValueError, AttributeError, zipfile.BadZipFile, zlib.error)


class Archive:
    """The tournament that a folder holds. Reading it runs none of the code that it names.

    Attributes:
        entries: The entrants. Without a games.npz they are known by their labels alone, and have no fingerprint.
        results: Each entrant's part of tournament.json, by label.
        usage: The text agents' counts in it, by label.
        intervals: That of each score in tournament.json, by agent, opponent and meetings.
        rules: The files of a user's game, where they are known.
        dropped: The labels that have been dropped.
        keys: The names of the stored games and copies.
    """

    def __init__(self, folder: Path, game: Game) -> None:
        self.folder, result = folder, read_json(folder / MAIN, "tournament", MAX_REPORT_BYTES)
        self.keys: set[str] = set()
        self.rules: Entry | None = None
        self.dropped: list[str] = []
        self._components: str | None = None
        with self._checking():
            self._rules = tournament_rules.rules_of(result, game)
            result = upgraded_result(result)
            self.results = {one["agent"]: one for one in result["results"]}
            usage = result.get("usage", {}).items()
            self.usage = {label: {key: int(count) for key, count in counts.items()} for label, counts in usage}
            self.intervals = {
                (one["agent"], one["opponent"], one["meetings"]): (float(one["ci95"][0]), float(one["ci95"][1]))
                for one in result.get("pairings", [])
            }
            self.terms, self.anchor = {key: result[key] for key in TERMS}, result.get("anchor")
            self.entries = [Entry(label, re.sub(r" #\d+$", "", label), "") for label in self.results]
            if (folder / ARCHIVE).exists():
                self._read_roster(game)
            if not isinstance(self.anchor, str | None) or not isinstance(self.terms["options"], dict):
                raise TypeError

    def _read_roster(self, game: Game) -> None:
        with zipfile.ZipFile(self.folder / ARCHIVE) as archive:
            roster, self.keys = json.loads(archive.read(ROSTER)), set(archive.namelist())
            check_format(f"The tournament in {self.folder}", roster["format"], FORMAT_VERSION)
            self.entries = [_entry(one) for one in roster["entrants"]]
            for entry in self.entries:
                kept = (digest for digest in entry.files.values() if COPIES + digest in self.keys)
                entry.copies = {digest: archive.read(COPIES + digest) for digest in kept}
        if roster["format"] == 1:
            self.entries = [format_1.with_exact_source(entry, game) for entry in self.entries]
        else:
            self.rules, self.dropped = roster["game"] and _entry(roster["game"]), list(map(str, roster["dropped"]))
            self._components = roster.get("components")

    def variant(self, game: Game, options: Mapping[str, Any]) -> Variant:
        """Return `game` under the tournament's rules and components. `options` may repeat its terms, and no more."""
        game = self._rules.apply_to(game)
        self.terms["options"] = with_gained_options(self.terms["options"], game)
        options = self.terms["options"] | with_plain_keys(options)
        if self._components is None:
            variant = game.configure(options)
            if (digest := tournament_rules.digest_now(self.terms["components"], variant)) is None:
                digest, self.keys = variant.components_digest, set()
        else:
            with self._checking():
                digest = game.with_compressed_components(self.terms["options"], self._components).components_digest
            given = options.pop("components", None)
            variant = game.with_compressed_components(options, self._components)
            variant = variant if given is None else game.configure(options | {"components": given})
        self.terms["components"] = digest
        self.check_terms(options=variant.options.model_dump(mode="json"), components=variant.components_digest)
        return variant

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except DAMAGE:
            raise InputError(
                f"The tournament in {self.folder} is damaged. Play it again, with --overwrite in place of --extend."
            ) from None

    def check_terms(self, **terms: Any) -> None:
        for key, value in terms.items():
            if value != self.terms[key]:
                raise InputError(
                    f"The tournament in {self.folder} was played with {key} {self.terms[key]}, not {value}. "
                    "Give the same to extend it, or choose another --out."
                )

    @contextmanager
    def reading(self) -> Iterator[Callable[[str], np.ndarray]]:
        """Yield a function that returns the games stored under a key."""

        def read(key: str) -> np.ndarray:
            with self._checking():
                return stored[key]

        with np.load(self.folder / ARCHIVE) as stored:
            yield read


def _entry(stored: dict[str, Any]) -> Entry:
    entry = Entry(**stored)
    texts = [entry.label, entry.source or "", entry.fingerprint, *(entry.content or ())]
    texts += [*entry.files.values(), *entry.data.values()]
    leaves_its_folder = any(Path(name).anchor or ".." in Path(name).parts for name in entry.files)
    if leaves_its_folder or not all(isinstance(text, str) for text in texts):
        raise ValueError
    return entry


def unpack(entry: Entry, folder: Path) -> str | None:
    """Write the copy of an entrant in `folder`, and return what loads it. One that reads other files has no copy."""
    if not entry.source or not entry.files or entry.data or not entry.copies.keys() >= {*entry.files.values()}:
        return None
    for name, digest in entry.files.items():
        write_file(folder / name, entry.copies[digest], flush=False)
    parts = split_name(entry.source)
    return parts.around(f"{folder / next(iter(entry.files))}{kind_of(parts.core) if is_reference(parts.core) else ''}")


@contextmanager
def archive_writer(
    path: Path, variant: Variant, entries: Sequence[Entry], rules: Entry | None, dropped: Sequence[str]
) -> Iterator[Callable[[str, np.ndarray], None]]:
    """Yield a function that stores games under a key."""

    def write(key: str, games: np.ndarray) -> None:
        with archive.open(key, "w") as file:
            np.save(file, games)

    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        yield write
        entrants = [entry.after_play() for entry in entries]
        roster = {"entrants": entrants, "game": rules and rules.after_play(), "dropped": list(dropped)}
        roster |= {"components": variant.compressed_components}
        archive.writestr(ROSTER, json.dumps({"format": FORMAT_VERSION, **roster}))
        for digest, content in {key: value for entry in entries for key, value in entry.copies.items()}.items():
            archive.writestr(COPIES + digest, content)
