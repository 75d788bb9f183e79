"""Spaces and rendering, which every adapter takes from the game in the same way."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ..core import Game, Variant, View, bounds_of, scalar_of
from ..render import picture_of
from ..support import unknown

RENDER_MODES = ["ansi", "rgb_array", "human"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 2}


def observation_space(game: Game) -> spaces.Box:
    return spaces.Box(*bounds_of(game.observation), dtype=scalar_of(game.observation).type)


def action_space(game: Game) -> spaces.Discrete:
    return spaces.Discrete(len(game.actions))


def check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


def render(variant: Variant, view: View, mode: str) -> Any:
    """`human` prints the text, so that every mode works without a screen."""
    if mode == "rgb_array":
        return np.array(picture_of(variant, view))
    return variant.text(view) if mode == "ansi" else print(variant.text(view))
