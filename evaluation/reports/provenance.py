"""The rules, hardware and package versions that results are reported with."""

import os
import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from ...envs.core import Variant

PACKAGES = ("clockwork-rl", "numpy", "numba", "gymnasium", "torch", "stable-baselines3", "sb3-contrib")


def game_terms(variant: Variant) -> dict[str, Any]:
    """Return the fields in which every result says which game was played."""
    game, options = variant.game, variant.options.model_dump(mode="json")
    return {"game": game.name, "revision": game.revision, "options": options, "components": variant.components_digest}


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    return found


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}"
