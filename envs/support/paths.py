"""Users' paths, which must keep their meaning when an agent or a game changes the working directory."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_start: ContextVar[Path | None] = ContextVar("start", default=None)


def user_path(path: str | os.PathLike[str], folder: Path | None = None) -> Path:
    """Return `path` with `~` expanded, and starting from `folder` if one is given.

    Within `paths_from_here`, a relative path is made absolute once the working directory has changed. A path that is
    kept while a user's code runs needs `.absolute()` as well.
    """
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on an unknown ~name)
    path = path if folder is None else folder / path
    start = _start.get()
    return path if start is None or start == working_folder() else start / path


def working_folder() -> Path | None:
    """Return the working directory, or None if it has been deleted."""
    with suppress(OSError):
        return Path.cwd()
    return None


@contextmanager
def paths_from_here(come_back: bool = True) -> Iterator[None]:
    """Make `user_path` start from the present working directory. It decorates the functions that take users' paths.

    With `come_back`, that is the working directory again afterwards. Leave it off for a function that returns a user's
    agent, which may still need the directory that it chose. When these nest, the outermost counts.
    """
    if _start.get() or not (here := working_folder()):
        yield
        return
    token = _start.set(here)
    try:
        yield
    finally:
        _start.reset(token)
        if come_back and working_folder() != here:
            with suppress(OSError):
                os.chdir(here)


@contextmanager
def users_own_paths() -> Iterator[None]:
    """Suspend `paths_from_here` while a user's code runs, since paths that it gives us start from where it is."""
    token = _start.set(None)
    try:
        yield
    finally:
        _start.reset(token)
