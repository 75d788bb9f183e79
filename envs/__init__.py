"""The games. Importing this package registers every environment id; it compiles nothing."""

import tomllib
from os import PathLike
from typing import Any

import numpy as np
import tomli_w

from .catalog import (
    GAMES,
    built_in_game,
    check_findable,
    describe,
    find_game,
    find_variant,
    register,
    register_built_in,
    variant_from_keywords,
    without_version,
)
from .core import Game, InputError, features_of, read_default
from .core.runtime import Batch, IllegalActionError, Position, Transitions
from .stored import Rules
from .support import unpickle, user_path, write_file

__all__ = [
    "Batch",
    "IllegalActionError",
    "InputError",
    "Position",
    "Transitions",
    "default_components",
    "game_names",
    "make_batch",
    "observation_fields",
    "register",
]

register_built_in()


def game_names() -> list[str]:
    """Return the names of the built-in games, which every `game` argument takes.

    Example:
        >>> from clockwork_rl import envs
        >>> envs.game_names()[:3]
        ['cabal', 'air-pirates', 'clockworks']
    """
    return list(GAMES)


def default_components(game: str | Game, path: str | PathLike[str] | None = None) -> str:
    """Return the text of a game's default components file.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`.
        path: A new file to write it to as well.

    Raises:
        InputError: The game is unknown or has no components, or `path` exists.

    Example:
        >>> from clockwork_rl import envs
        >>> "steam-burst" in envs.default_components("cabal")
        True
    """
    game = find_game(game)
    if not game.load_components(None) or not game.default_components:
        raise InputError(f"{game.name} has no components file. Its options are all that can be changed.")
    text = user_path(game.default_components).read_text(encoding="utf-8-sig")
    if "extends" in tomllib.loads(text):
        text = tomli_w.dumps(read_default(user_path(game.default_components)))
    if path is not None:
        if user_path(path).exists():
            raise InputError(f"{path} exists already. Name a new file.")
        write_file(user_path(path), text)
    return text


def observation_fields(game: str | Game) -> dict[str, np.ndarray]:
    """Return where each named field lies in a game's observations. They are fixed for an id, whatever its options.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`.

    Returns:
        For each field, an integer array of the field's own shape. `observations[:, positions]` takes the field from a
        batch, in NumPy or torch.

    Raises:
        InputError: The game is unknown.

    Example:
        >>> from clockwork_rl import envs
        >>> positions = envs.observation_fields("clockworks")["seats.color"]
        >>> envs.make_batch("clockworks", 4).observe()[:, positions].shape  # (slots, seats, colours)
        (4, 6, 6)
    """
    return {name: field.positions.copy() for name, field in features_of(find_game(game).observation).items()}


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
    """Deal many games that step together, with the caller playing every seat. This is the fastest interface.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`.
        slots: How many games to play side by side.
        seed: A whole number from 0 to 2**64 - 1, which fixes every deal. By default a new one.
        strict: Raise `IllegalActionError` for an illegal action, which otherwise puts that seat out.
        autoreset: Replace a finished game within its last step. Otherwise it stays until `reset()`.
        threads: How many threads share the slots. It changes no result. By default it follows the batch's size.
        **options: The game's options, which `clockwork games` lists.

    Returns:
        A `Batch`, ready for its first step.

    Raises:
        InputError: The game or an argument is not valid. For an unknown keyword it is also a `TypeError`.

    Example:
        >>> from clockwork_rl import envs
        >>> batch = envs.make_batch("cabal", 4, seed=1)
        >>> step = batch.step(batch.action_masks().argmax(axis=1))
        >>> step.rewards.shape  # (slots, seats)
        (4, 1)
    """
    return Batch(variant_from_keywords(game, options), slots, seed, strict, autoreset, threads)
