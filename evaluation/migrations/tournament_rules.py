"""The rules and components of a tournament whose roster is missing, or of format 1 or 2, and so holds neither."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from ...agents import split_name
from ...envs import Rules
from ...envs.core import Game, Variant
from ...envs.migrations import REWORKED, current_digest, is_beyond_checking, released_game, released_name
from ..tournaments.entries import Entry


def rules_of(result: Mapping[str, Any], game: Game) -> Rules:
    """`result` is tournament.json as it is stored."""
    if "revision" not in result:
        return Rules.of(released_game(result["game"], game))
    return Rules(0 if game.name in REWORKED and not result["revision"] else game.version, int(result["revision"]))


def digest_now(digest: str, variant: Variant) -> str | None:
    """Return today's form of a stored digest, or None if only playing can tell whether it is that of `variant`."""
    name = released_name(variant.game)
    return None if is_beyond_checking(name, digest, variant) else current_digest(name, digest, variant)


def warn_of_replaced_agents(playing: Iterable[Entry], game: Game) -> None:
    if game.name not in REWORKED or game.version != 0:
        return
    for entry in playing:
        if split_name(entry.source or "").core.startswith("pretrained"):
            warnings.warn(
                f"Version 0's pretrained is no longer shipped, so today's plays the new games of {entry.label}. "
                "Any games that the folder holds for it were the old one's.",
                stacklevel=1,
            )
