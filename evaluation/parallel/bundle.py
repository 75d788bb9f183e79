"""The files that a game and its agents need, to be sent to a machine that does not have them."""

import hashlib
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import cloudpickle

from ...agents import file_of, is_zip, label_of, split_name, trusted_source, trusting
from ...envs import Rules, check_findable, find_game
from ...envs.core import Game, InputError, Variant
from ...envs.core.jit import cache_folder
from ...envs.support import describe_error, is_reference, source_files, write_file


class FileBundle:
    """A copy of the files behind a game and some names: of agents, networks, rewards and algorithms.

    A Python file travels with the modules beside it that it imported as it loaded.
    """

    def __init__(self, game: Game, agents: Iterable[str | PathLike[str]]) -> None:
        self._files: dict[str, bytes] = {}
        self._names = {str(agent): self._pack(str(agent), game) for agent in agents}
        self._game = self._pack(game.reference, game) if game.reference else (game.name, None, "")

    def _pack(self, name: str, game: Game) -> tuple[str, str | None, str]:
        """Add the files behind `name`. Return its new form: a prefix, a path in the bundle or None, and a suffix."""
        search, core, suffix = split_name(name, game)
        if is_reference(core):
            files = _sources(core)
            return search, f"{self._add(files)}/{next(iter(files))}:{core.rpartition(':')[2]}", suffix
        if path := file_of(core, game):
            file_name, code = "agent.zip" if is_zip(path) else "agent.safetensors", trusted_source(path)
            files = {file_name: path.read_bytes(), **(_sources(code) if code else {})}  # it looks for code beside it
            return search, f"{self._add(files)}/{file_name}", suffix
        return name, None, ""

    def _add(self, files: dict[str, bytes]) -> str:
        folder = digest_of(part for name in sorted(files) for part in (name.encode(), files[name]))
        self._files |= {f"{folder}/{name}": content for name, content in files.items()}
        return folder

    @property
    def digest(self) -> str:
        return digest_of(name.encode() for name in sorted(self._files))

    @contextmanager
    def unpacked(self) -> Iterator[tuple[str, dict[str, str]]]:
        """Write the files on this machine. Yield the game's name here, and a map from each agent's name to its own."""
        with tempfile.TemporaryDirectory() as scratch:
            # Compiled code is cached by its file's path, so a lasting place spares each job from compiling.
            try:
                root = self._write(cache_folder() / "bundles")
            except OSError:
                root = self._write(Path(scratch))

            def placed(text: str, path: str | None, suffix: str) -> str:
                return text if path is None else f"{text}{root / path}{suffix}"

            yield placed(*self._game), {name: placed(*packed) for name, packed in self._names.items()}

    def _write(self, root: Path) -> Path:
        for name, content in self._files.items():
            write_file(root / name, content)
        return root


class PackedGame:
    """A variant, and agents that have been loaded for it on this machine, to be played on another."""

    def __init__(self, variant: Variant, agents: Sequence[Any]) -> None:
        check_findable(variant.game, "Other machines load a game from its file.")
        self._options, self._components = variant.options.model_dump(mode="json"), variant.component_values
        self._rules = Rules(variant.game.version, variant.game.revision)
        self._agents = [_name_or_pickle(agent) for agent in agents]
        with trusting(True):  # loading them took whatever trust they need
            self._bundle = FileBundle(variant.game, [agent for agent in self._agents if isinstance(agent, str)])

    @contextmanager
    def unpacked(self, wanted: Iterable[int]) -> Iterator[tuple[Variant, list[Any]]]:
        """Yield the variant, and the agents with those indices. They are trusted inside."""
        with self._bundle.unpacked() as (game, stand_ins), trusting(True):
            variant = self._rules.apply_to(find_game(game)).with_components(self._options, self._components)
            sent = [self._agents[index] for index in wanted]
            yield variant, [stand_ins[agent] if isinstance(agent, str) else pickle.loads(agent) for agent in sent]


def _sources(reference: str) -> dict[str, bytes]:
    """The file of `file.py:name` first, and then the modules that it imports from beside it."""
    folder, sources = source_files(reference)
    return {source.relative_to(folder).as_posix(): source.read_bytes() for source in sources}


def digest_of(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[:16]


def _name_or_pickle(agent: Any) -> str | bytes:
    """If Ray pickled an agent, its NumPy arrays would arrive read-only."""
    if isinstance(agent, str | PathLike):
        return str(agent)
    try:
        return cloudpickle.dumps(agent)
    except Exception as error:
        raise InputError(
            f"{label_of(agent)} cannot be pickled for the cluster: {describe_error(error)}. "
            "Give it as file.py:name instead."
        ) from None
