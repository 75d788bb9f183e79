"""The on-disk cache of compiled drivers.

Numba's own cache misses edits in other files, trusts damaged entries, and fails where it cannot write.
This one keys each entry by everything the driver reaches, checks it before use, and is optional.
"""

import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumType
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from ...support import write_file
from ..records import RecordClass, dtype_of

CHECKSUM_BYTES = hashlib.sha256().digest_size
VERSIONS_KEPT = 8
COMPILER_FILES = ("compiler.py", "linking.py")


def cache_folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen) / "clockwork-rl" if chosen else platformdirs.user_cache_path("clockwork-rl")


def fingerprint(function: Any) -> str:
    """A digest of `function` and of every function and constant that it can reach."""
    digest = hashlib.sha256(b"".join(Path(__file__).with_name(name).read_bytes() for name in COMPILER_FILES))
    for part in _describe(function, set()):
        digest.update(part.encode())
    return digest.hexdigest()[:20]


def _describe(value: Any, seen: set[object]) -> Iterator[str]:
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        if value not in seen:
            seen.add(value)
            closure = tuple(cell.cell_contents for cell in value.__closure__ or ())
            used = tuple(_globals_used(value.__code__, value.__globals__))
            # Compiled code imports its rules' modules by name as it loads.
            yield from _describe((value.__module__, value.__code__, value.__defaults__, closure, used), seen)
    elif isinstance(value, CodeType):
        yield from _describe((value.co_code, value.co_names, value.co_consts), seen)
    elif isinstance(value, tuple):
        yield f"{len(value)}:"
        for item in value:
            yield from _describe(item, seen)
    elif isinstance(value, RecordClass):
        yield str(dtype_of(value))
    elif isinstance(value, EnumType):
        yield repr(dict(value.__members__))
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}{value.tobytes().hex()}"
    elif isinstance(value, frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, int | float | str | bytes | np.generic | None):
        yield f"{value!r},"


def _globals_used(code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
    for name in code.co_names:
        value = namespace.get(name)
        if isinstance(value, ModuleType) and value is not np:
            yield from (vars(value).get(attribute) for attribute in code.co_names)
        else:
            yield value
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_used(constant, namespace)


@functools.cache
def _announce(title: str) -> None:
    print(f"Compiling {title}; later runs load it from the cache.", file=sys.stderr, flush=True)


class DriverCache(NullCache):
    """One checksummed file for each driver, signature and machine. With no `title` it compiles unannounced."""

    def __init__(self, title: str, name: str, version: str) -> None:
        self.title, self.name, self.version = title, name, version

    def _path(self, arguments: Any, codegen: Any) -> Path:
        key = (self.version, str(arguments), codegen.magic_tuple(), numba.__version__, sys.version)
        return cache_folder() / f"{self.name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}.nbc"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        with suppress(OSError, RuntimeError, ImportError):
            entry = self._path(sig, target_context.codegen()).read_bytes()
            checksum, payload = entry[:CHECKSUM_BYTES], entry[CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(payload).digest():
                return CompileResult._rebuild(target_context, *pickle.loads(payload))
        if self.title:
            _announce(self.title)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # the code holds addresses from this process
            return
        payload = serialize.dumps(cres._reduce())
        with suppress(OSError, RuntimeError):
            write_file(self._path(sig, cres.codegen), hashlib.sha256(payload).digest() + payload)
            entries = sorted(cache_folder().glob(f"{self.name}-*.nbc"), key=lambda path: path.stat().st_mtime)
            for stale in entries[:-VERSIONS_KEPT]:
                stale.unlink()
