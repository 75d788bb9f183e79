"""How a stored file says which rules it was played under, and how games are pickled: by name, not by their code."""

import copyreg
import pickle
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from . import migrations
from .catalog import GAMES, find_game
from .core import Game, InputError, Variant
from .support import pickled_as


class Rules(NamedTuple):
    """The version and revision that something was stored under, and the default components of that day, if needed."""

    version: int
    revision: int
    default_components: Path | None = None

    @classmethod
    def of(cls, game: Game) -> "Rules":
        return cls(game.version, game.revision, game.default_components)

    def apply_to(self, game: Game) -> Game:
        """Return today's `game` as it was then."""
        if self.version == 0 and game.name in migrations.REWORKED:
            game = migrations.version_0(game.name)
        if self.version != game.version or not 0 <= self.revision <= game.revision:
            raise InputError(
                f"It was played under version {self.version} of {game.name}, revision {self.revision}, and the game "
                f"is at version {game.version}, revision {game.revision}. "
                + ("Upgrade clockwork-rl." if game.name in GAMES else "Give the game's file as it was then.")
            )
        if (then := (self.revision, self.default_components or game.default_components)) == Rules.of(game)[1:]:
            return game
        return replace(game, revision=then[0], default_components=then[1])


def stored_game(name: str, version: int, revision: int) -> Game:
    """Rebuild a pickled game. `name` is a built-in name, or the `file.py:name` of a user's game."""
    return Rules(version, revision).apply_to(find_game(name))


def _is_built_in(game: Game) -> bool:
    """Under any rules that it has had."""
    try:
        return game.name in GAMES and game == Rules.of(game).apply_to(find_game(game.name))
    except InputError:
        return False


def _reduce_game(game: Game) -> Any:
    if game.reference or _is_built_in(game):
        return pickled_as("game", game.reference or game.name, game.version, game.revision)
    return game.__reduce_ex__(pickle.DEFAULT_PROTOCOL)  # a user's module is the only name that it has


def stored_variant(game: Game, options: Mapping[str, Any], components: str) -> Variant:
    """Rebuild a pickled variant of a built-in game from plain values."""
    return game.with_compressed_components(options, components)


def _reduce_variant(variant: Variant) -> Any:
    if _is_built_in(variant.game):
        options = variant.options.model_dump(mode="json")
        return pickled_as("variant", variant.game, options, variant.compressed_components)
    return *pickled_as("own-variant"), vars(variant)


copyreg.pickle(Game, _reduce_game)
copyreg.pickle(Variant, _reduce_variant)
