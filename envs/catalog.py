"""The games by name, and their Gymnasium and PettingZoo ids. Nothing here imports a game until asked."""

import importlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import gymnasium
import pettingzoo

from .core import Game, Variant
from .core.errors import choose_name


class Listing(NamedTuple):
    source: str  # "module:attribute", below this package
    gymnasium_id: str
    pettingzoo_id: str | None = None
    parallel: bool = False


GAMES = {
    "cabal": Listing("cabal:game", "clockwork_rl/Cabal-v0"),
    "air-pirates": Listing("air_pirates:game", "clockwork_rl/AirPirates-v0", "clockwork_rl/air_pirates-v0"),
    "clockworks": Listing("clockworks:module", "clockwork_rl/Clockworks-v0"),
    "clockworks-table": Listing(
        "clockworks:table", "clockwork_rl/ClockworksTable-v0", "clockwork_rl/clockworks-v0", True
    ),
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
    # Named as text, so that registering imports neither the adapters nor the agents that resolve opponents.
    opponents = f"{str(__package__).rpartition('.')[0]}.agents.opponents"
    for name, listing in GAMES.items():
        arguments = {"game": name}
        if listing.gymnasium_id not in gymnasium.registry:
            gymnasium.register(
                listing.gymnasium_id,
                f"{opponents}:make_env",
                vector_entry_point=f"{opponents}:make_vector_env",
                kwargs=arguments,
            )
        if listing.pettingzoo_id:
            pettingzoo.register(
                "aec", listing.pettingzoo_id, f"{__package__}.adapters.aec:GameAECEnv", kwargs=arguments
            )
        if listing.pettingzoo_id and listing.parallel:
            pettingzoo.register(
                "parallel", listing.pettingzoo_id, f"{__package__}.adapters.parallel:GameParallelEnv", kwargs=arguments
            )
