"""Reading users' files within limits, and writing ours whole or not at all."""

import json
import os
import secrets
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from .errors import InputError

MAX_TOML_BYTES = 1 << 20
PARTIAL_SUFFIX = ".partial"


def user_path(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded. Unlike `Path.expanduser`, this leaves an unknown `~name` alone rather than raising."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def check_file(path: Path, kind: str, limit: int) -> None:
    """Refuse anything but an ordinary file of at most `limit` bytes."""
    try:
        if not path.is_file():
            problem = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"The {kind} {path} {problem}. Check the path.")
        if path.stat().st_size > limit:
            raise InputError(f"The {kind} {path} is over the limit of {limit >> 20} MiB.")
    except OSError as error:
        raise InputError(f"The {kind} {path} cannot be read: {error.strerror}.") from None


def read_toml(path: Path, kind: str) -> dict[str, Any]:
    return _read(path, kind, MAX_TOML_BYTES, "TOML", tomllib.loads)


def read_json(path: Path, kind: str, limit: int = MAX_TOML_BYTES) -> dict[str, Any]:
    return _read(path, kind, limit, "JSON", json.loads)


def _read(path: Path, kind: str, limit: int, language: str, parse: Callable[[str], Any]) -> dict[str, Any]:
    check_file(path, kind, limit)
    try:
        data = parse(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"The {kind} {path} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"The {kind} {path} is not valid {language}: {error}.") from None
    except OSError as error:
        raise InputError(f"The {kind} {path} cannot be read: {error.strerror}.") from None
    if not isinstance(data, dict):
        raise InputError(f"The {kind} {path} must hold one {language} object.")
    return data


@contextmanager
def replacing(path: Path, mode: str = "wb", flush: bool = True, **how: Any) -> Iterator[IO[Any]]:
    """A file that takes the place of `path` only once it is complete and, with `flush`, on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The name repeats nothing of the target's, so a tool that watches the folder ignores it.
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        with partial.open(mode, **how) as file:
            yield file
            if flush:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | str, flush: bool = True) -> None:
    with replacing(path, flush=flush) as file:
        file.write(content.encode() if isinstance(content, str) else content)
