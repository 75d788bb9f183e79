"""The on-disk cache of compiled drivers.

Numba's own cache misses edits in other files, trusts damaged entries, and fails where it cannot write.
This one keys each entry by everything the driver reaches, checks it before use, and is optional.
"""

import functools
import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import llvmlite
import numba
import numpy as np
import platformdirs

from ...support import write_file
from .fingerprint import UncacheableError, fingerprint

CHECKSUM_BYTES = hashlib.sha256().digest_size
VERSIONS_KEPT = 8
COMPILER_FILES = ("compiler.py", "internals.py", "intrinsics.py")
NUMBA_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE")  # those that change the machine code

# Read on import, so that it is the code that is running even if the files are replaced later.
_COMPILER = hashlib.sha256(b"".join(Path(__file__).with_name(name).read_bytes() for name in COMPILER_FILES)).digest()


def cache_folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen) / "clockwork-rl" if chosen else platformdirs.user_cache_path("clockwork-rl")


def _toolchain() -> tuple[object, ...]:
    settings = [getattr(cast(Any, numba).config, name, None) for name in NUMBA_SETTINGS]
    return _COMPILER, sys.version, numba.__version__, llvmlite.__version__, np.__version__, settings


@functools.cache
def _announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class DriverCache:
    """One checksummed file for each driver, signature and machine. With no `title` it compiles unannounced."""

    def __init__(self, driver: Callable[..., Any], title: str, name: str) -> None:
        self._driver, self._title, self._name = driver, title, name
        self._paths: dict[str, Path] = {}  # where each compilation in progress is to be saved

    def load(self, key: str, rebuild: Callable[[bytes], Any]) -> Any:
        """Return `rebuild` of the entry for `key`. With None, Numba compiles the driver and then calls `save`."""
        self._paths.pop(key, None)
        try:
            # Taken only now, because Numba reads the rules' globals when it compiles, not when they are defined.
            version = repr((fingerprint(self._driver), key, _toolchain()))
        except UncacheableError as reason:
            _announce(f"Compiling {self._title or self._name}. It cannot be cached: {reason}.")
            return None
        with suppress(OSError, RuntimeError, ImportError):
            path = cache_folder() / f"{self._name}-{hashlib.sha256(version.encode()).hexdigest()[:20]}.nbc"
            self._paths[key] = path
            entry = path.read_bytes()
            checksum, payload = entry[:CHECKSUM_BYTES], entry[CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(payload).digest():
                return rebuild(payload)
        if self._title:
            _announce(f"Compiling {self._title}; later runs load it from the cache.")
        return None

    def save(self, key: str, payload: bytes) -> None:
        """Keep what was compiled after `load` found nothing, and delete this driver's oldest entries."""
        if path := self._paths.pop(key, None):
            with suppress(OSError):
                write_file(path, hashlib.sha256(payload).digest() + payload)
                entries = sorted(path.parent.glob(f"{self._name}-*.nbc"), key=lambda entry: entry.stat().st_mtime)
                for stale in entries[:-VERSIONS_KEPT]:
                    stale.unlink()
