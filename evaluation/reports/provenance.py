"""The rules, agents, hardware and package versions that results are reported with."""

import os
import platform
import re
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from ...agents import generations_of
from ...envs.core import Game, Variant

PACKAGES = ("clockwork-rl", "numpy", "numba", "gymnasium", "torch", "stable-baselines3", "sb3-contrib")


def game_terms(variant: Variant) -> dict[str, Any]:
    """Return the fields in which every result says which game was played."""
    game, options = variant.game, variant.options.model_dump(mode="json")
    return {"game": game.name, "revision": game.revision, "options": options, "components": variant.components_digest}


def pretrained_meaning(labels: Iterable[str], game: Game) -> str | None:
    """Return the generation that `pretrained` means today, if a label names it, alone or as a search's guide."""
    is_named = any(re.search(r"(^|guide\s*=\s*)pretrained(?![\w./-])", label, re.IGNORECASE) for label in labels)
    return next(reversed(generations_of(game)), None) if is_named else None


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
