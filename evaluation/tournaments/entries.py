"""Knowing an entrant by its content, whatever it is called and wherever its file lies."""

import ast
import hashlib
import os
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from ...agents import built_in_name, file_of, generations_of, is_zip, split_name, trusted_source
from ...envs.core import Game
from ...envs.core.runtime import is_neural
from ...envs.support import absolute_reference, is_reference, source_files, user_path
from ..parallel.bundle import digest_of
from .object_digest import object_digest


@dataclass
class Entry:
    """An entrant as the roster knows it. The last three fields are not stored."""

    label: str
    source: str | None  # what loads it from any folder. None for a Python object
    fingerprint: str  # with the label, it names the entrant's games
    content: list[str] | None = None  # digests, of which any identifies it. None in an entry from format 1
    files: dict[str, str] = field(default_factory=dict)  # digests of its own file, then of the modules that it imports
    data: dict[str, str] = field(default_factory=dict)  # digests of the other files that its code names
    copies: dict[str, bytes] = field(default_factory=dict)  # of `files`, by digest
    _seen: dict[str, tuple[Path, int | None]] = field(default_factory=dict)  # each of `data`, and when it was written
    _object: Any = None

    @classmethod
    def of(cls, label: str, agent: Any, game: Game, loaded: Any = None) -> "Entry":
        """Describe an agent, which runs its code if it has any. `loaded` is what it was loaded as."""
        if not isinstance(agent, str | PathLike):
            digest = object_digest(loaded) or secrets.token_hex(8)  # one that cannot be recognised is always new
            return cls(label, None, digest, [digest], _object=loaded)
        source = source_of(agent, game)
        paths, data = _files_behind(split_name(source, game).core, game)
        contents = {name: path.read_bytes() for name, path in paths.items()}
        entry = cls(label, source, "", files={name: digest_of([content]) for name, content in contents.items()})
        own_file, parts = list(entry.files.values())[:1], split_name(source, game)
        entry.content = [digest_of(part.encode() for part in [kind_of(source), *own_file])]
        entry.data = {name: _file_digest(path) for name, path in data.items()}
        entry._seen = {name: (path, _written(path)) for name, path in data.items()}
        entry.copies = {entry.files[name]: content for name, content in contents.items()}
        entry.fingerprint = digest_of(map(str.encode, [*entry.content, *entry.files.values(), *entry.data.values()]))
        if is_neural(loaded) and parts.core == source:  # it is also the agent that is named with its usual suffix
            named = f"{source}:{'greedy' if loaded.greedy else 'sampled'}"
            entry.content.append(digest_of(part.encode() for part in [kind_of(named), *own_file]))
        return entry

    def is_same(self, other: "Entry") -> bool:
        """Only the files that both list are compared, since a list may hold modules that a neighbour imported."""
        mine, theirs = (dict(list(one.files.items())[1:]) | one.data for one in (self, other))
        return bool({*(self.content or ())} & {*(other.content or ())}) and all(
            theirs.get(name, digest) == digest for name, digest in mine.items()
        )

    def after_play(self) -> dict[str, Any]:
        """Return what the roster stores. Playing may change an object, or write a log, and neither makes it another."""
        played = self._object is not None and object_digest(self._object)
        logs = {name for name, (path, written) in self._seen.items() if _written(path) != written}
        return {
            "label": self.label,
            "source": self.source,
            "fingerprint": self.fingerprint,
            "content": self.content and list(dict.fromkeys([*self.content, *([played] if played else [])])),
            "files": self.files,
            "data": {name: digest for name, digest in self.data.items() if name not in logs},
        }


def source_of(agent: str | PathLike[str], game: Game) -> str:
    parts = split_name(agent, game)
    core = parts.core if isinstance(agent, str) else agent
    if file_of(core, game):
        return parts.around(user_path(core).resolve())
    name = built_in_name(core, game)
    if name == "pretrained" and generations_of(game):
        name = list(generations_of(game))[-1]  # which stays the same agent when a later one ships
    return parts.around(name or absolute_reference(parts.core))


def kind_of(source: str) -> str:
    """Return a source without the path of its file."""
    if is_reference((parts := split_name(source)).core):
        return parts.around(f":{parts.core.rpartition(':')[2]}")
    return parts.around("") if Path(parts.core).is_absolute() else source


def _files_behind(name: str, game: Game) -> tuple[dict[str, Path], dict[str, Path]]:
    """Return the files that make up an agent, its own first, and the other files that its code names."""
    files, code = {}, name if is_reference(name) else None
    if path := file_of(name, game):
        files, code = {"agent.zip" if is_zip(path) else "agent.safetensors": path}, trusted_source(path)
    if not code:
        return files, {}
    folder, sources = source_files(code)
    sources = [source for source in sources if source.is_file()]  # a module may outlive its file in this process
    files |= {source.relative_to(folder).as_posix(): source for source in sources}
    named = {text for source in sources if source.suffix == ".py" for text in _possible_paths(source)} - files.keys()
    places = ((text, place) for text in sorted(named) for place in (user_path(text), folder / text))
    return files, {text: place.absolute() for text, place in places if os.path.isfile(place)}  # noqa: PTH113


def _possible_paths(source: Path) -> Iterator[str]:
    """Yield a Python file's strings, and the files of its imports, which may wait until it plays."""
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.isprintable():
            yield node.value
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names]
            yield from (f"{module.replace('.', '/')}.py" for module in modules)


def _file_digest(path: Path) -> str:
    if not os.access(path, os.R_OK):
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _written(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
