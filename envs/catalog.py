"""The games by name, and their Gymnasium and PettingZoo ids. Nothing here imports a game until asked."""

import importlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import gymnasium

from .core import Game, Variant
from .core.errors import choose_name


class Listing(NamedTuple):
    source: str  # "module:attribute", below this package
    gymnasium_id: str | None
    pettingzoo_id: str | None = None


GAMES = {
    "cabal": Listing("cabal:game", "clockwork_rl/Cabal-v0"),
}


def find_game(game: str | Game) -> Game:
    if isinstance(game, Game):
        return game
    module, attribute = GAMES[choose_name("game", game, GAMES)].source.split(":")
    return getattr(importlib.import_module(f".{module}", __package__), attribute)


def find_variant(game: str | Game, options: Mapping[str, Any] | None = None) -> Variant:
    return find_game(game).configure(options)


def describe(name: str) -> dict[str, Any]:
    game, listing = find_game(name), GAMES[name]
    defaults = game.options().model_dump(mode="json")
    return {
        "game": name,
        "title": game.title,
        "summary": game.summary,
        "gymnasium_id": listing.gymnasium_id,
        "pettingzoo_id": listing.pettingzoo_id,
        "options": {option: defaults.get(option) for option in game.option_names},
    }


def register_ids() -> None:
    for name, listing in GAMES.items():
        if listing.gymnasium_id and listing.gymnasium_id not in gymnasium.registry:
            gymnasium.register(
                listing.gymnasium_id,
                entry_point=f"{__package__}.adapters.single:GameEnv",
                vector_entry_point=f"{__package__}.adapters.vector:GameVectorEnv",
                kwargs={"game": name},
            )
