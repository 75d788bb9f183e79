"""The games. Importing this package registers every environment id; it compiles nothing."""

import tomllib
from os import PathLike
from typing import Any

import gymnasium
import numpy as np
import tomli_w
from gymnasium.envs.registration import load_env_creator

from .catalog import (
    ENTRY_POINTS,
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
    "make_text_env",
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
    """Return the indices of each named field in a game's observations. The game's options do not change them.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`.

    Returns:
        For each field, an integer array of the field's own shape. In NumPy or torch,
        `observations[:, positions]` takes the field from a batch.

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
    """Make a batch of games that step together, in which you play every seat. This is the fastest interface.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`.
        slots: How many games to play side by side.
        seed: A whole number from 0 to 2**64 - 1, which fixes all the games. By default a new one.
        strict: Raise `IllegalActionError` for an illegal action, which otherwise puts that seat out.
        autoreset: Replace a finished game within its last step. Otherwise it stays until `reset()`.
        threads: How many threads share the slots. It changes no result. By default it depends on the batch's size.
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


def make_text_env(
    game: str | Game, *, opponents: Any = None, seat: int | None = None, retries: int = 2, trust: bool | None = None,
    **options: Any,
) -> gymnasium.Env[str, str]:  # fmt: skip
    """Make a Gymnasium environment of one seat, whose observation is a prompt and whose action is a reply.

    The first observation begins with the rules. Each observation says what has happened since the last one, shows the
    position, and numbers the legal moves. The move in a reply is its last `<move>...</move>`, or else its last line.
    Where only one move is legal, it is made for you.

    Args:
        game: A name from `game_names()`, `file.py:name` or a `Game`.
        opponents: One agent for all other seats, or one for each, clockwise. By default the game's scripted agent.
        seat: The seat to play, from 0. By default it is drawn at each reset.
        retries: The further tries after an unreadable or illegal reply, before the seat forfeits.
        trust: Let opponents' files run code, as in `agents.load_agent`.
        **options: The game's options, which `clockwork games` lists.

    Returns:
        The environment. Its rewards are the game's own. Its info has `legal_moves`, a list of names, and `unreadable`.
        If that is true and a try is left, no move was made, and the observation says why.

    Raises:
        InputError: The game or an argument is not valid. For an unknown keyword it is also a `TypeError`.

    Example:
        >>> from clockwork_rl import envs
        >>> env = envs.make_text_env("cabal")
        >>> prompt, info = env.reset(seed=1)
        >>> env.step("I take the first. <move>1</move>")[4]["unreadable"], env.step("Hmm.")[4]["unreadable"]
        (False, True)
    """
    make: Any = load_env_creator(f"{ENTRY_POINTS}:make_text_env")  # which loads the opponents
    return make(game, opponents, seat, retries, trust, options)
