"""The games by name, and their Gymnasium and PettingZoo ids. Nothing here imports a game until asked."""

import importlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import gymnasium
import pettingzoo

from .core import Game, InputError, Variant, load_game
from .support import canonical, choose_name, is_reference, key_name, unknown

# Named as text, so that registering imports neither the adapters nor the agents that resolve opponents.
ENTRY_POINTS = f"{str(__package__).rpartition('.')[0]}.agents.entry_points"


class UnknownKeywordError(InputError, TypeError):
    """A keyword argument that is no option of the game. Other libraries catch the `TypeError` to try without it."""


class Listing(NamedTuple):
    """Where a built-in game is defined, and its ids."""

    source: str  # ".module:attribute", below this package
    gymnasium_id: str
    pettingzoo_id: str | None = None
    parallel: bool = False  # whether the PettingZoo id is also a Parallel one


GAMES = {
    "cabal": Listing(".cabal:game", "clockwork_rl/Cabal-v0"),
    "air-pirates": Listing(".air_pirates:game", "clockwork_rl/AirPirates-v0", "clockwork_rl/air_pirates-v0"),
    "clockworks": Listing(".clockworks:module", "clockwork_rl/Clockworks-v0"),
    "clockworks-table": Listing(
        ".clockworks:table", "clockwork_rl/ClockworksTable-v0", "clockwork_rl/clockworks-v0", True
    ),
    "thunderstone": Listing(".thunderstone:game", "clockwork_rl/Thunderstone-v1", "clockwork_rl/thunderstone-v1"),
    "fleet": Listing(".fleet:game", "clockwork_rl/Fleet-v1", "clockwork_rl/fleet-v1"),
    "fleet-campaign": Listing(
        ".fleet.campaign:game", "clockwork_rl/FleetCampaign-v1", "clockwork_rl/fleet_campaign-v1"
    ),
    "barricades": Listing(".thunderstone.barricades:game", "clockwork_rl/Barricades-v0", "clockwork_rl/barricades-v0"),
}


def find_game(game: str | Game) -> Game:
    """Return the game that a built-in name or `file.py:name` means."""
    if isinstance(game, Game):
        return game
    if isinstance(game, str) and is_reference(game):
        return _check_name_is_free(load_game(game))
    module, attribute = GAMES[built_in_game(game)].source.split(":")
    return getattr(importlib.import_module(module, __package__), attribute)


def built_in_game(given: object) -> str:
    """Return a built-in game's plain name. `given` may carry its current version, as `fleet-v1` does."""
    return choose_name("game", without_version(given), GAMES)


def without_version(given: Any) -> Any:
    """Return `fleet` for `fleet-v1`, refuse any other version of it, and return all else as it is."""
    name, dash, version = canonical(str(given)).rpartition("-v")
    if not (name in GAMES and version.isdecimal()):
        return given
    if not GAMES[name].gymnasium_id.endswith(dash + version):
        raise InputError(f"Version {version} of {name} is not offered. Give {name}, which means the current one.")
    return name


def _check_name_is_free(game: Game) -> Game:
    """Agents and ids are matched by a game's name, so a user's game must not take a built-in one."""
    if game.name in GAMES and game != find_game(game.name):
        raise InputError(f"{game.name!r} is the name of a built-in game. Give yours another.")
    return game


def check_findable(game: Game, why: str) -> None:
    """Raise `InputError`, starting with `why`, unless another process could find `game` by its name or its file."""
    if not game.reference and game.name not in GAMES:
        raise InputError(f"{why} Give {game.name} as file.py:name.")


def find_variant(game: str | Game, options: Mapping[str, Any] | None = None) -> Variant:
    """Return `game` with `options` checked and its components loaded."""
    return find_game(game).configure(options)


def variant_from_keywords(game: str | Game, keywords: Mapping[str, Any]) -> Variant:
    """Like `find_variant`, for a function's `**options`: an unknown one is also Python's usual `TypeError`."""
    game = find_game(game)
    for key in keywords:
        if key_name(key) not in game.option_names:
            # TorchRL looks for Python's own words.
            advice = unknown(f"{game.name} option", key, game.option_names)
            raise UnknownKeywordError(f"{advice} (Got an unexpected keyword argument {key!r}.)")
    return game.configure(keywords)


def describe(name: str) -> dict[str, Any]:
    """Return a built-in game's title, summary, ids and default options, ready for JSON."""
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


class Ids(NamedTuple):
    """What `gymnasium.make` and `pettingzoo.make` take for one game."""

    gymnasium: str
    pettingzoo: str


def register(game: str | Game) -> Ids:
    """Register your own game with Gymnasium and PettingZoo, in this process.

    The ids follow the game's name and version: `connect-four` gets `clockwork_rl/ConnectFour-v0` and
    `clockwork_rl/connect_four-v0`. A game of simultaneous moves also gets a Parallel environment. Registering a game
    again replaces it.

    Args:
        game: A `Game`, or `file.py:name`.

    Returns:
        The ids, as the fields `gymnasium` and `pettingzoo`.

    Raises:
        InputError: The game cannot be loaded, or would take a built-in game's name or ids.

    Example:
        >>> from clockwork_rl import envs
        >>> from clockwork_rl.examples import kuhn_poker
        >>> envs.register(kuhn_poker.game)
        Ids(gymnasium='clockwork_rl/KuhnPoker-v0', pettingzoo='clockwork_rl/kuhn_poker-v0')
    """
    game = _check_name_is_free(find_game(game))
    spellings = game.name.title().replace("-", ""), game.name.replace("-", "_")
    ids = Ids(*(f"clockwork_rl/{spelling}-v{game.version}" for spelling in spellings))
    if game.name in GAMES or any(ids.gymnasium == listing.gymnasium_id for listing in GAMES.values()):
        raise InputError(f"{game.name} would take the ids of a built-in game, which are registered already.")
    gymnasium.registry.pop(ids.gymnasium, None)  # an earlier version of the same game
    for registry in (pettingzoo.aec_registry, pettingzoo.parallel_registry):
        registry.pop(ids.pettingzoo, None)
    _register(game, Listing("", *ids, game.simultaneous))
    return ids


def register_built_in() -> None:
    """Register the ids of every built-in game, without importing any."""
    for name, listing in GAMES.items():
        _register(name, listing)


def _register(game: str | Game, listing: Listing) -> None:
    adapters = f"{__package__}.adapters"
    version = listing.gymnasium_id.rpartition("-v")[2]
    arguments = {"game": f"{game}-v{version}" if game in GAMES and version != "0" else game}  # it dates a stored spec
    if listing.gymnasium_id not in gymnasium.registry:
        single, vector = f"{ENTRY_POINTS}:make_env", f"{ENTRY_POINTS}:make_vector_env"
        gymnasium.register(listing.gymnasium_id, single, vector_entry_point=vector, kwargs=arguments)
    if listing.pettingzoo_id:
        pettingzoo.register("aec", listing.pettingzoo_id, f"{adapters}.aec:GameAECEnv", kwargs=arguments)
    if listing.pettingzoo_id and listing.parallel:
        pettingzoo.register("parallel", listing.pettingzoo_id, f"{adapters}.parallel:GameParallelEnv", kwargs=arguments)
