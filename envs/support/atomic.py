"""Writing a file, or a set of files, whole or not at all.

New content goes to a hidden partial file, which is then renamed. Its writer holds it open and locked, so one that
nobody holds was left by a killed process, and the next writer in that folder deletes it.
"""

import errno
import os
import re
import secrets
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from .errors import InputError

if sys.platform != "win32":
    import fcntl

PARTIAL_SUFFIX = ".partial"
_PARTIAL_NAME = re.compile(r"(\.[0-9a-f]{16})(\.\w+)?\.partial")  # the files of a set share their holder's digits
_cleaned: set[Path] = set()  # once a process is enough for a folder that gets thousands of records

Stage = Callable[[str], Path]


@contextmanager
def replacing(path: Path, mode: str = "wb", flush: bool = True, spare: bool = False, **how: Any) -> Iterator[IO[Any]]:
    """Yield a file that takes the place of `path` only once it is complete and, with `flush`, on disk.

    Windows cannot replace a file that another program has open. With `spare` that is only a warning, and the content
    goes to `NAME.new.EXT` until a later write succeeds.
    """
    path = path.absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.parent not in _cleaned:
        remove_leftovers(path.parent)
    try:
        with _partial_file(path.parent, mode, **how) as (partial, file):
            yield file
            file.flush()
            if flush:
                os.fsync(file.fileno())
            if sys.platform == "win32":
                file.close()
            (_replace_or_spare if spare else _rename)(partial, path)
    except OSError as error:
        if error.filename is None or _is_partial(error.filename, path.parent):
            error.filename = str(path)
        raise


def write_file(path: Path, content: bytes | str, flush: bool = True, spare: bool = False) -> None:
    with replacing(path, flush=flush, spare=spare) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def write_export(path: Path, content: bytes, overwrite: bool) -> None:
    """Write a file that a user named. Writing the same bytes again loses nothing, so it needs no `overwrite`."""
    if not overwrite and os.path.isfile(path) and path.read_bytes() != content:  # noqa: PTH113
        raise InputError(f"{path} holds something else. Name another file, or add --overwrite to replace it.")
    write_file(path, content)


@contextmanager
def replacing_together(folder: Path, main: str) -> Iterator[Stage]:
    """Yield `stage(name)`, which returns where to write that file of `folder`. All take their places at the end.

    After an error the old files are all there. Old and new never stand side by side, even after a kill, and the file
    called `main` is never missing. A name that is staged but not written loses its old file.
    """
    folder, staged = folder.absolute(), {}
    folder.mkdir(parents=True, exist_ok=True)
    remove_leftovers(folder)

    def stage(name: str) -> Path:
        if (folder / name).is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(folder / name))
        return staged.setdefault(folder / name, holder.with_suffix(f".{len(staged)}{PARTIAL_SUFFIX}"))

    try:
        with _partial_file(folder, "wb") as (holder, _):
            stage(main)
            yield stage
            _swap_in(staged, folder / main)
    except OSError as error:
        if _is_partial(error.filename, folder):
            error.filename = str(next((path for path, new in staged.items() if str(new) == error.filename), folder))
        raise
    finally:
        remove_leftovers(folder)
        for new in staged.values():  # on a file system without locks, they are still there
            new.unlink(missing_ok=True)


def remove_leftovers(folder: Path) -> None:
    """Delete the partial files in `folder` that no running process is writing."""
    _cleaned.add(folder)
    for path in folder.glob(f".*{PARTIAL_SUFFIX}"):
        if match := _PARTIAL_NAME.fullmatch(path.name):
            with suppress(OSError):
                _remove_unless_held(folder / f"{match[1]}{PARTIAL_SUFFIX}")
                path.unlink(missing_ok=True)


def _remove_unless_held(partial: Path) -> None:
    """Raise OSError if it is held."""
    with suppress(FileNotFoundError):
        if sys.platform == "win32":
            partial.unlink()  # Windows refuses to delete an open file
        else:
            with partial.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                partial.unlink()


@contextmanager
def _partial_file(folder: Path, mode: str, **how: Any) -> Iterator[tuple[Path, IO[Any]]]:
    while True:
        # The name repeats nothing of the target's, so a tool that watches the folder ignores it.
        partial = folder / f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}"
        try:
            with partial.open(mode, **how) as file:
                if sys.platform != "win32":
                    with suppress(OSError):  # some network file systems have no locks
                        fcntl.flock(file, fcntl.LOCK_EX)
                if partial.exists():  # or else another process took it for a leftover, just before the lock
                    yield partial, file
                    return
        finally:
            partial.unlink(missing_ok=True)


def _is_partial(name: object, folder: Path) -> bool:
    return isinstance(name, str) and Path(name).parent == folder and bool(_PARTIAL_NAME.fullmatch(Path(name).name))


def _swap_in(staged: dict[Path, Path], main: Path) -> None:
    """Set the other old files aside, replace `main`, which cannot be undone, and bring in the other new ones."""
    aside = {path: new.with_name(f"{new.stem}old{PARTIAL_SUFFIX}") for path, new in staged.items() if path != main}

    def settle() -> None:
        replaced = not staged[main].exists()
        for path, old in aside.items():
            if os.path.lexists(source := staged[path] if replaced else old):
                source.replace(path)
            old.unlink(missing_ok=True)

    try:
        for path, old in aside.items():
            if os.path.lexists(path):
                _rename(path, old)
        _rename(staged[main], main)
        settle()
    except BaseException:
        settle()
        raise


def _rename(source: Path, target: Path) -> None:
    try:
        source.replace(target)
    except PermissionError as error:
        error.add_note("If another program has it open, close it there.")
        raise


def _replace_or_spare(partial: Path, path: Path) -> None:
    spare = path.with_suffix(f".new{path.suffix}")
    try:
        partial.replace(path)
    except PermissionError:
        with suppress(PermissionError):
            partial.replace(spare)
        warnings.warn(
            f"{path} cannot be replaced, perhaps because another program has it open. Meanwhile, see {spare.name}.",
            stacklevel=1,
        )
    else:
        with suppress(OSError):
            spare.unlink()
