"""How exploitable an agent is: what a fresh learner wins after training against it alone."""

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any

from ...envs import find_game, find_variant
from ...envs.core import Game, InputError
from .folder import Run
from .recipe import Order, shipped_recipes
from .trainer import Progress, carry_out, with_seed_and_steps


def exploit(
    game: str | Game,
    agent: str | PathLike[str],
    *,
    recipe: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    seed: int | None = None,
    steps: int | None = None,
    settings: Mapping[str, Any] | None = None,
    resume: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    **options: Any,
) -> Run:
    """Train a best response while `agent` plays every other seat. `recipe` defaults to one for the game."""
    variant = find_variant(game, options)
    name = variant.game.name
    source = recipe or (f"{name}-exploit" if f"{name}-exploit" in shipped_recipes() else variant.game)
    if variant.seats == 1:
        raise InputError(f"{name} is a solo game: there is no opponent to exploit.")
    if (other := find_game(Order.of(source).load().game).name) != name:
        raise InputError(f"The recipe {source} is for {other}, not {name}.")
    settings = {
        **with_seed_and_steps(settings, seed, steps),
        "game": variant.game.reference or name,
        "options": options,
        "league": {"opponents": [str(agent)], "past_selves": 0, "latest_share": 0},
        "evaluation.against": str(agent),
        "evaluation.select_against": [],
    }
    return carry_out(Order.of(source, settings)._replace(name=f"exploit-{name}"), out, resume, on_progress)
