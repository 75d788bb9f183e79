"""Entry points of the Gymnasium ids. They load opponents by name, which `envs` cannot, since it imports no agents."""

from typing import Any

from ..envs import variant_from_keywords
from ..envs.adapters import GameEnv, GameVectorEnv, new_metadata
from ..envs.adapters.text import TextEnv
from ..envs.core import Game, Variant
from ..envs.core.runtime import Agent
from ..envs.support import as_list
from .loading import default_opponent, resolve
from .trust import trusting

ADAPTER_ARGUMENTS = ("num_envs", "autoreset_mode", "max_episode_steps", "seat", "strict", "threads", "render_mode")


def resolve_opponents(opponents: Any, variant: Variant) -> list[Agent]:
    """Load `opponents`: one agent or a list, each as `load_agent` takes it, or None for the game's default."""
    if opponents is None:
        opponents = [] if variant.seats == 1 else default_opponent(variant.game)
    return [resolve(agent, variant) for agent in as_list(opponents)]


def _with_opponents(game: str | Game, opponents: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    with trusting(arguments.pop("trust", None)):
        options = {key: value for key, value in arguments.items() if key not in ADAPTER_ARGUMENTS}
        return arguments | {"opponents": resolve_opponents(opponents, variant_from_keywords(game, options))}


def make_env(game: str | Game, opponents: Any = None, **arguments: Any) -> GameEnv:
    """Return a `GameEnv`, which documents the arguments. `gymnasium.make` calls this."""
    return GameEnv(game, **_with_opponents(game, opponents, arguments))


def make_vector_env(game: str | Game, opponents: Any = None, **arguments: Any) -> GameVectorEnv:
    """Return a `GameVectorEnv`, which documents the arguments. `gymnasium.make_vec` calls this."""
    return GameVectorEnv(game, **_with_opponents(game, opponents, arguments))


def make_text_env(
    game: str | Game, opponents: Any, seat: int | None, retries: int, trust: bool | None, options: dict[str, Any]
) -> TextEnv:
    """`envs.make_text_env` calls this, and documents the arguments."""
    variant = variant_from_keywords(game, options)
    with trusting(trust):
        return TextEnv(variant, resolve_opponents(opponents, variant), seat, retries)


# `gymnasium.make` looks for the render modes here.
make_env.metadata = new_metadata()  # pyright: ignore[reportFunctionMemberAccess]
