"""Loading `file.py:name` from a user's own file."""

import hashlib
import inspect
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Annotated

from pydantic import AfterValidator

from .errors import InputError, unknown
from .files import check_file, user_path

MAX_SOURCE_BYTES = 16 << 20
_REFERENCE = re.compile(r"(.+\.py)(?::(.*))?", re.IGNORECASE)
_loaded: dict[str, list[Path]] = {}  # each file, and the modules beside it that were loaded once it was


def is_reference(text: str) -> bool:
    return _REFERENCE.fullmatch(text) is not None


def reference_file(reference: str) -> Path:
    """Return the file in `file.py:name`, as it is written."""
    return Path(reference.rpartition(":")[0])


def absolute_reference(text: str, folder: Path = Path()) -> str:
    """Make the file in `file.py:name` absolute, starting from `folder`. Other text is returned as it is."""
    match = _REFERENCE.fullmatch(text)
    return f"{user_path(match[1], folder).resolve()}:{match[2] or ''}" if match else text


def _check_reference(text: str) -> str:
    if not is_reference(text) or text.lower().endswith((".py", ":")):
        raise InputError(f"Give a Python file and a name in it, as in mine.py:name, not {text!r}.")
    return text


Reference = Annotated[str, AfterValidator(_check_reference)]


def check_python_file(path: Path) -> None:
    check_file(path, "Python file", MAX_SOURCE_BYTES)


def load_reference(text: str) -> object:
    match = _REFERENCE.fullmatch(text)
    if match is None or not match[2]:
        raise InputError(f"Say what to take from the file, as in {text.rstrip(':')}:name.")
    module = _import_file(user_path(match[1]))
    if not hasattr(module, match[2]):
        raise unknown(f"name in {match[1]}:", match[2], [name for name in vars(module) if name[0] != "_"])
    return getattr(module, match[2])


def source_files(reference: str) -> tuple[Path, list[Path]]:
    """Return the folder of `file.py:name`, and a list of that file and the modules beside it that it imported."""
    load_reference(reference)
    path = reference_file(absolute_reference(reference))
    return path.parent, [path, *_loaded[str(path)]]


def is_users_file(path: str) -> bool:
    """Whether `path` was loaded as `file.py:name`, or else belongs to neither this package nor a library."""
    ours = (
        f"{Path(__file__).parents[2] / folder}{os.sep}"
        for folder in ("envs", "agents", "evaluation", "training", "cli")
    )
    return path in _loaded or not path.startswith((*ours, sys.prefix, sys.base_prefix, "<"))


def place_in_loaded_file(error: BaseException) -> str | None:
    """Return the innermost file and line of a `file.py:name` that `error` passed through, or None."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in _loaded]
    return _place(frames[-1]) if frames else None


def describe_error(error: BaseException) -> str:
    """Describe an exception in one line, with the innermost place in the user's own code that it passed through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users_file(frame.filename)]
    where = f" ({_place(frames[-1])})" if frames else ""
    return f"{type(error).__name__}: {error}{where}"


def place_of(function: object) -> str:
    """Return the file and line where a function, or an object's `__call__`, is defined."""
    code = getattr(
        inspect.unwrap(function if inspect.isroutine(function) else type(function).__call__), "__code__", None
    )
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}" if code else repr(function)


def _place(frame: traceback.FrameSummary) -> str:
    return f"{Path(frame.filename).name}, line {frame.lineno}"


@contextmanager
def blamed_on(who: str) -> Iterator[None]:
    """Report an exception from a user's code as that user's mistake."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise InputError(f"{who} failed. {describe_error(error)}") from error


def _import_file(path: Path) -> ModuleType:
    check_python_file(path)
    path = path.resolve()
    # A name that is the same in every process, and new after an edit.
    name = f"clockwork_user_{hashlib.sha256(bytes(path) + path.read_bytes()).hexdigest()[:12]}"
    if name not in sys.modules:
        module = ModuleType(name)
        module.__file__ = str(path)
        sys.modules[name] = module
        _loaded[str(path)] = []
        try:
            with _neighbours_of(path), chdir("."):  # back here afterwards, where the other paths start
                exec(compile(path.read_bytes(), path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise InputError(f"{path.name} failed to load. {describe_error(error)}") from error
        beside = (other for other, folder in _neighbours.items() if folder == path.parent)
        _loaded[str(path)] = [Path(str(sys.modules[other].__file__)) for other in beside if other in sys.modules]
    return sys.modules[name]


_folders_added: list[str] = []
_neighbours: dict[str, Path] = {}  # modules that users' files have imported from their own folders


@contextmanager
def _neighbours_of(path: Path) -> Iterator[None]:
    """Let a file import the modules beside it, even if another user's file has some of the same names."""
    for name in [name for name, folder in _neighbours.items() if folder != path.parent]:
        del _neighbours[name]
        sys.modules.pop(name, None)
    if (folder := str(path.parent)) in _folders_added or folder not in sys.path:
        # After the libraries, so that it shadows none, but before other users' folders.
        _folders_added[:] = [folder, *(other for other in _folders_added if other != folder)]
        sys.path[:] = [entry for entry in sys.path if entry not in _folders_added] + _folders_added
    before = set(sys.modules)
    try:
        yield
    finally:
        for name in sys.modules.keys() - before:
            source = str(getattr(sys.modules[name], "__file__", ""))
            if source.startswith(str(path.parent / name.partition(".")[0])):
                _neighbours[name] = path.parent
