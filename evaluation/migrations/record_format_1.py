"""Records of format 1, which state no revision, and hold their components only if those were not the defaults."""

import functools
import json
from typing import Any

from pydantic import model_validator

from ...envs import GAMES
from ...envs.core import Game, InputError, Variant
from ...envs.migrations import current_digest, is_beyond_checking, plain_name, released_game, released_revision
from ...envs.support import Schema
from ..records.file import Name, RecordFile


class Components(Schema):
    digest: Name
    values: dict[str, Any] | None = None


class Format1Record(RecordFile):
    released_name: Name
    components: Components  # pyright: ignore[reportIncompatibleVariableOverride]

    @model_validator(mode="before")
    @classmethod
    def _with_the_plain_name(cls, data: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(name := data.get("game"), str):
            return data | {"released_name": "", "revision": 0}
        return data | {"game": plain_name(name), "released_name": name, "revision": released_revision(name)}

    def variant(self, game: Game) -> Variant:
        name, digest = self.released_name, self.components.digest
        variant = _variant(name, game, json.dumps([self.options, self.components.values]))
        if self.version != variant.game.version:
            raise InputError(f"It was played under version {self.version} of {name}, not {variant.game.version}.")
        is_same = current_digest(name, digest, variant) == variant.components_digest
        if not is_same and not is_beyond_checking(name, digest, variant):
            raise InputError("Its components are not those that it was played with.")
        return variant

    def terms(self, variant: Variant) -> list[Any]:
        options = variant.options.model_dump(mode="json", exclude_defaults=True)
        return [self.released_name, options, self.components.digest, self.seed, self.arrangement]


def _variant(name: str, game: Game, terms: str) -> Variant:
    """A user's defaults may be edited at any time, so only a built-in game's variants are kept."""
    return (_built_in_variant if game.name in GAMES else _built_in_variant.__wrapped__)(name, game, terms)


@functools.lru_cache(maxsize=32)
def _built_in_variant(name: str, game: Game, terms: str) -> Variant:
    return released_game(name, game).with_components(*json.loads(terms))
