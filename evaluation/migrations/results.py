"""Results of release 0.1.0, as JSON or pickled. They state no revision, and lack the fields added since."""

import dataclasses
from typing import Any

from ...envs.core import Game
from ...envs.migrations import current_digest, plain_name, released_revision


def upgraded_result(result: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a result, with today's name for its game."""
    if "revision" in result or not isinstance(name := result.get("game"), str):
        return result
    components = {"components": current_digest(name, result["components"])} if "components" in result else {}
    return result | {"game": plain_name(name), "revision": released_revision(name)} | components


def with_gained_options(options: dict[str, Any], game: Game) -> dict[str, Any]:
    """An option that the game has gained since was at its default."""
    return game.options().model_dump(mode="json") | options


def restore_result(self: Any, state: dict[str, Any]) -> None:
    """The `__setstate__` of the dataclasses that results are made of."""
    fields = {field.name: field.default_factory for field in dataclasses.fields(self)}
    added = {name: make() for name, make in fields.items() if make is not dataclasses.MISSING}
    vars(self).update(added | upgraded_result(state))
