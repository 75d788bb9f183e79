"""Metadata and rendering, which every adapter takes from the game in the same way."""

from typing import Any

from ..core import Game, Variant, View
from ..render import pixels_of
from ..support import InputError, key_name, unknown, whole_number

RENDER_MODES = ["ansi", "rgb_array", "human"]
MAX_LIMIT = 2**63 - 1
FIXED_ARGUMENTS = ("opponents", "seat", "strict", "threads")  # like a game's options, read once by the constructor


def new_metadata(**more: Any) -> dict[str, Any]:
    """Return a `metadata` dict that shares nothing with any other, since users and wrappers edit it."""
    return {"render_modes": list(RENDER_MODES), "render_fps": 2, **more}


def check_render_mode(mode: str | None) -> str | None:
    """Return `mode`, or raise `InputError` if it is neither None nor one of `RENDER_MODES`."""
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", mode, RENDER_MODES)
    return mode


def check_limit(name: str, limit: int | None) -> int | None:
    """Return a limit on an episode's length, or None if there is none, which Gymnasium and PettingZoo also write -1."""
    return None if limit is None or limit == -1 else whole_number(name, limit, 1, MAX_LIMIT)


def check_settable(game: Game, name: str) -> None:
    """Raise `InputError` if `name` is a constructor argument, which setting an attribute would not change."""
    if key_name(name) in (*game.option_names, *FIXED_ARGUMENTS):
        raise InputError(f"{name} is fixed when the environment is made. Make a new one with {key_name(name)}=...")


def render(variant: Variant, view: View, mode: str | None) -> Any:
    """Return `view` as text or as an RGB array. `human` prints the text instead, so no mode needs a screen."""
    if mode == "rgb_array":
        return pixels_of(variant, view)
    if mode == "human":
        print(variant.text(view))
    return variant.text(view) if mode == "ansi" else None
