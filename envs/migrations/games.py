"""What the names and digests in the files of release 0.1.0 mean today. Those files state no revision of the rules."""

import functools
import hashlib
from dataclasses import replace
from pathlib import Path

from ..catalog import find_game
from ..core import Game, Variant

REWORKED = ("thunderstone", "fleet", "fleet-campaign")  # the plain name meant version 0, and `NAME-v1` version 1
RETUNED = Path(__file__).parent  # it holds defaults-NAME.toml, the release's default components, once today's differ

# Of the default components, where the kit has since been laid out differently.
DEFAULT_DIGESTS = {
    "thunderstone": "4aab83888d59",
    "fleet-v1": "64b4ded77a81",
    "fleet-campaign-v1": "5eb0bb5c25d4",
}


def version_0(name: str) -> Game:
    """Return version 0 of one of `REWORKED`."""
    if name == "thunderstone":
        from .thunderstone_v0 import game

        return game
    from .fleet_v0 import campaign, game

    return game if name == "fleet" else campaign


def plain_name(name: str) -> str:
    """Return today's name for a game that the release called `name`."""
    return plain if (plain := name.removesuffix("-v1")) in REWORKED else name


def released_name(game: Game) -> str:
    return f"{game.name}-v1" if game.name in REWORKED and game.version else game.name


def released_revision(name: str) -> int:
    return int(name == "barricades" or plain_name(name) != name)


def released_game(name: str, game: Game | None = None) -> Game:
    """Return the game that the release called `name`, with its rules and defaults. `game` is a user's of that name."""
    if name in REWORKED:
        return version_0(name)
    game = game or find_game(plain_name(name))
    defaults = path if (path := RETUNED / f"defaults-{game.name}.toml").exists() else game.default_components
    return replace(game, revision=released_revision(name), default_components=defaults)


def current_digest(name: str, digest: str, variant: Variant | None = None) -> str:
    """Return today's digest for one of the release's, if that is of the defaults or of `variant`'s components."""
    if DEFAULT_DIGESTS.get(name) == digest:
        return _default_digest(name)
    if variant and name in DEFAULT_DIGESTS and name not in REWORKED:
        # Fleet's digest counted a flag for version 1, which lay where the revision does.
        kit = replace(variant.game, revision=1).packed(variant.game.options(), variant.components)
        if hashlib.sha256(kit.tobytes()).hexdigest().startswith(digest):
            return variant.components_digest
    return digest


def is_beyond_checking(name: str, digest: str, variant: Variant) -> bool:
    """Whether it is of changed components for version 0 of Thunderstone, whose kit is gone, and so are `variant`'s."""
    if name != "thunderstone" or digest == variant.components_digest:
        return False
    return _default_digest(name) not in (current_digest(name, digest), variant.components_digest)


@functools.cache
def _default_digest(name: str) -> str:
    return released_game(name).configure().components_digest
