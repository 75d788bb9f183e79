"""Entry points for the one-seat ids. They turn opponents' names into agents, which the adapters cannot."""

from typing import Any

from ..envs import find_variant
from ..envs.adapters import METADATA, GameEnv, GameVectorEnv
from ..envs.core import Game, Variant
from ..envs.core.runtime import Agent
from .loading import default_opponent, resolve

ADAPTER_ARGUMENTS = ("num_envs", "autoreset_mode", "seat", "strict", "threads", "render_mode")


def resolve_opponents(opponents: Any, variant: Variant) -> list[Agent]:
    """One agent or a list, each in any form; None for the game's usual opponent."""
    if opponents is None:
        opponents = [] if variant.seats == 1 else default_opponent(variant.game)
    return [resolve(agent, variant) for agent in (opponents if isinstance(opponents, list | tuple) else [opponents])]


def _with_opponents(game: str | Game, opponents: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    options = {key: value for key, value in arguments.items() if key not in ADAPTER_ARGUMENTS}
    return arguments | {"opponents": resolve_opponents(opponents, find_variant(game, options))}


def make_env(game: str | Game, opponents: Any = None, **arguments: Any) -> GameEnv:
    return GameEnv(game, **_with_opponents(game, opponents, arguments))


def make_vector_env(game: str | Game, opponents: Any = None, **arguments: Any) -> GameVectorEnv:
    return GameVectorEnv(game, **_with_opponents(game, opponents, arguments))


make_env.metadata = METADATA  # pyright: ignore[reportFunctionMemberAccess] (gymnasium.make checks render modes here)
