"""How games are pickled: by name and version, so that no pickle depends on where their rules are written."""

import copyreg
import pickle
from collections.abc import Mapping
from typing import Any

from .catalog import GAMES, find_game
from .core import Game, InputError, Variant
from .support import pickled_as


def stored_game(name: str, version: int) -> Game:
    """Rebuild a pickled game. `name` is a built-in name, or the `file.py:name` of a user's game."""
    game = find_game(name)
    if game.version != version:
        raise InputError(f"This pickle holds version {version} of {game.name}, but the game is version {game.version}.")
    return game


def _is_built_in(game: Game) -> bool:
    return game.name in GAMES and game == find_game(game.name)


def _reduce_game(game: Game) -> Any:
    if game.reference or _is_built_in(game):
        return pickled_as("game", game.reference or game.name, game.version)
    return game.__reduce_ex__(pickle.DEFAULT_PROTOCOL)  # a user's module is the only name that it has


def stored_variant(game: Game, options: Mapping[str, Any], components: Mapping[str, Any] | None) -> Variant:
    """Rebuild a pickled variant of a built-in game from plain values."""
    return game.with_components(options, components)


def _reduce_variant(variant: Variant) -> Any:
    if _is_built_in(variant.game):
        return pickled_as("variant", variant.game, variant.options.model_dump(mode="json"), variant.component_values)
    return *pickled_as("own-variant"), vars(variant)


copyreg.pickle(Game, _reduce_game)
copyreg.pickle(Variant, _reduce_variant)
