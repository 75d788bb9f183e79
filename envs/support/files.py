"""Reading users' files within limits."""

import json
import os
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import InputError

MAX_TOML_BYTES = 1 << 20


def user_path(path: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """Return `path` with `~` expanded, starting from `folder`. Make it absolute to keep it while a user's code runs."""
    return folder / os.path.expanduser(path)  # noqa: PTH111 (Path.expanduser raises on an unknown ~name)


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


def check_format(what: object, version: object, newest: int) -> None:
    """Refuse a stored file whose format this release does not know. Every reader calls this."""
    if isinstance(version, bool) or not isinstance(version, int) or version < 1:
        raise InputError(f"{what} states its format as {version!r:.20}, which is not a valid format version.")
    if version > newest:
        raise InputError(
            f"{what} is from a newer release: it has format {version}, and this one reads up to {newest}. "
            "Upgrade clockwork-rl."
        )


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
