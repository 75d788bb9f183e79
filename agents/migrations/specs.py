"""The entry points that the Gymnasium specs of release 0.1.0 name. Nothing else says how old such a spec is."""

from typing import Any

from ...envs import GAMES
from ...envs.migrations import plain_name, released_game
from .. import entry_points


def _as_released(game: Any) -> Any:
    return released_game(game) if isinstance(game, str) and plain_name(game) in GAMES else game


def make_env(game: Any, **arguments: Any) -> Any:
    return entry_points.make_env(_as_released(game), **arguments)


def make_vector_env(game: Any, **arguments: Any) -> Any:
    return entry_points.make_vector_env(_as_released(game), **arguments)


vars(make_env).update(vars(entry_points.make_env))  # its render modes
