"""The games. Importing this package registers every environment id; it compiles nothing."""

from typing import Any

from . import stored
from .catalog import GAMES, check_findable, describe, find_game, find_variant, register, register_built_in
from .core import Game, InputError
from .core.runtime import Batch, IllegalActionError, Position
from .support import unpickle

__all__ = ["Batch", "IllegalActionError", "InputError", "Position", "game_names", "make_batch", "register"]

register_built_in()


def game_names() -> list[str]:
    return list(GAMES)


def make_batch(
    game: str | Game,
    slots: int,
    *,
    seed: int | None = None,
    strict: bool = False,
    autoreset: bool = True,
    threads: int | None = None,
    **options: Any,
) -> Batch:
    """`slots` games, dealt and ready, with every seat in the caller's hands."""
    return Batch(find_variant(game, options), slots, seed, strict, autoreset, threads)
