"""Reading users' files within limits."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import InputError

MAX_TOML_BYTES = 1 << 20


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
