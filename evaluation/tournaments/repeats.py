"""Telling a repeat of a tournament, which may replace it, from another tournament."""

from os import PathLike
from typing import Any

from ...envs.core import Variant
from ...envs.support import user_path
from ..migrations.results import upgraded_result, with_gained_options
from ..parallel.bundle import digest_of
from ..reports import game_terms
from .archive import TERMS, Archive
from .entries import Entry
from .field import Field


class Request:
    """What a command asks for. In a repeat, each entrant has the same name, and the same place or content."""

    def __init__(self, variant: Variant, field: Field, games: int, seed: int, out: str | PathLike[str] | None) -> None:
        self._variant, self._field, self._games, self._seed, self._out = variant, field, games, seed, out
        self._entries = [member.entry for member in field.members]

    def places(self) -> list[str]:
        """Return a digest of each entrant's source. Cross-play has no roster, and its JSON should hold no paths."""
        return [digest_of([str(entry.source).encode(errors="replace")]) for entry in self._entries]

    def terms(self) -> dict[str, Any]:
        variant, field = self._variant, self._field
        terms = game_terms(variant) | {"games": self._games, "seed": self._seed}
        terms |= {"entrants": field.labels, "anchor": None if field.anchor is None else field.labels[field.anchor]}
        if variant.game.cooperative:
            return terms | {"same-named agents from other files, with digests": self.places()}
        return terms | {_origin(entry): entry.source for entry in (field.rules, *self._entries) if entry}

    def stored(self, result: dict[str, Any]) -> dict[str, Any]:
        """Return the same for an earlier tournament.json. What its folder does not say is taken to agree."""
        result = upgraded_result(result) | {"options": with_gained_options(result["options"], self._variant.game)}
        terms = self.terms() | {key: result[key] for key in TERMS} | {"anchor": result.get("anchor")}
        terms["entrants"] = [one["agent"] for one in result["results"]]
        if self._variant.game.cooperative:
            return terms | {"same-named agents from other files, with digests": result.get("sources") or self.places()}
        earlier = Archive(user_path(self._out or ""), self._variant.game)
        for old, new in [(earlier.rules, self._field.rules), *zip(earlier.entries, self._entries, strict=False)]:
            if old and new and old.fingerprint and not old.is_same(new):
                terms[_origin(new)] = old.source
        return terms


def _origin(entry: Entry) -> str:
    return f"{entry.label} from"
