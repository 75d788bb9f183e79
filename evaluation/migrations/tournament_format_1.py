"""Entries from format 1 of the roster, which knew an entrant only by one digest of its files and the game's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from typing import Any

import cloudpickle

from ...agents import generations_of, search_settings, split_name
from ...envs.core import Game
from ..parallel.bundle import FileBundle, digest_of
from ..tournaments.entries import Entry, kind_of

PARTICLES = 512  # the default then, for a search with a guide


def with_exact_source(entry: Entry, game: Game) -> Entry:
    """Spell out what the source meant then: the generation of `pretrained`, and the particles of a search."""
    if entry.source is None:
        return entry
    source, settings = entry.source, search_settings(entry.source)
    if settings and settings.particles is None and settings.guide != "random" and game.has_secrets:
        source = settings.model_copy(update={"particles": PARTICLES}).before_guide + settings.guide
    before, name, suffix = split_name(source)
    if name == "pretrained":
        name = _fingerprints(name, game).get(entry.fingerprint) or name
    return replace(entry, source=before + name + suffix)


def was_entered_as(entry: Entry, agent: Any, source: str | None, game: Game) -> bool:
    """Whether `agent`, whose source is `source`, has the content that `entry` had. This runs the agent's code."""
    kinds = [one and kind_of(one) for one in (entry.source, source)]
    return kinds[0] == kinds[1] and entry.fingerprint in _fingerprints(agent, game)


def game_has_changed(entries: Sequence[Entry], game: Game) -> bool:
    """A built-in agent's fingerprint is of the game's files alone. Any other then looks as if it had changed itself."""
    built_in = (one for one in entries if one.content is None and one.source and kind_of(one.source) == one.source)
    return any(entry.fingerprint not in _fingerprints("random", game) for entry in built_in)


def _fingerprints(agent: Any, game: Game) -> dict[str, str | None]:
    """Return each fingerprint that the agent can have had, with the generation that was then the newest."""
    if isinstance(agent, str | PathLike):
        files = FileBundle(game, [agent]).digest.encode()
        return {digest_of([files]): None} | {digest_of([files, name.encode()]): name for name in generations_of(game)}
    with suppress(Exception):
        return {digest_of([cloudpickle.dumps(agent), FileBundle(game, []).digest.encode()]): None}
    return {}
