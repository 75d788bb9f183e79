"""Names that a package exports, but imports only when they are first used."""

import importlib
import sys
from collections.abc import Callable
from typing import Any


def lazy_names(package: str, module: str, *names: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """Return the `__getattr__` and `__dir__` that make `package` export `names` from its relative `module`."""

    def get(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(module, package), name)

    return get, lambda: sorted([*vars(sys.modules[package]), *names])
