"""The games in a checkpoint of Thunderstone's version 0, whose state had shorter lists."""

import ast
import tomllib
from pathlib import Path

import numpy as np

from ...agents import Arrays
from ...envs.migrations import converted_states

DIGEST = "16a6551972534fb8e9702b91a9c5f74e2ddcc29e2d9cc920d3be5cd0d99ceab4"
LAYOUT = Path(__file__).with_name("thunderstone-v0-state.toml")


def upgraded_games(games: Arrays, stored: str, layout: np.dtype, digest: str) -> tuple[Arrays, str]:
    """Return a checkpoint's games and its `state_layout`, moved to `layout` and its `digest` if they can be."""
    if not stored.startswith(DIGEST) or "states" not in games:
        return games, stored
    descr = ast.literal_eval(tomllib.loads(LAYOUT.read_text(encoding="utf-8"))["descr"])
    states = games["states"].view(np.lib.format.descr_to_dtype(descr))
    words = converted_states(states.reshape(-1), layout).view(np.int64).reshape(len(states), -1)
    return games | {"states": words}, stored.replace(DIGEST, digest)
