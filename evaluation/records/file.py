"""What a record's file holds."""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from ...envs import Rules
from ...envs.core import MAX_SEATS, Game, Variant
from ...envs.core.runtime import MAX_DEAL
from ...envs.support import Schema
from .match import MAX_MOVES

FORMAT_VERSION = 3
MAX_NAME = 300
CHECK_DIGITS = 4
CHECKED = ("game", "revision", "options", "components")  # with the seed, the arrangement and the moves

Name = Annotated[str, Field(max_length=MAX_NAME)]


class RecordedComponents(Schema):
    digest: Name  # as results give it
    compressed: str


class Ending(Schema):
    payoffs: Annotated[list[float], Field(max_length=MAX_SEATS)]
    truncated: bool


class RecordFile(Schema):
    model_config = Schema.model_config | ConfigDict(strict=True)

    format: int
    game: Name
    version: int
    revision: int
    options: dict[str, Any]
    components: RecordedComponents
    seed: int = Field(ge=0, le=MAX_DEAL)
    arrangement: dict[str, Any] = Field(default_factory=dict)
    agents: Annotated[list[Name], Field(max_length=MAX_SEATS)]
    seat: int = Field(default=0, ge=0)  # whose view is shown at first
    actions: Annotated[list[Name | None], Field(max_length=MAX_MOVES)]  # None is a forfeit
    taken_back: int = Field(default=0, ge=0)  # how often a person took a move back
    replies: dict[Annotated[str, Field(pattern=r"^[0-9]{1,9}$")], list[str]] = Field(default_factory=dict)  # by move
    checks: str | None = None
    result: Ending | None  # None while the game goes on

    def variant(self, game: Game) -> Variant:
        """Return today's `game` as this record played it."""
        played = Rules(self.version, self.revision).apply_to(game)
        return played.with_compressed_components(self.options, self.components.compressed)

    def terms(self, variant: Variant) -> list[Any]:
        """Return what the checks cover, beside the moves."""
        return [*self.model_dump(include=set(CHECKED)).values(), self.seed, self.arrangement]


def running_checks(terms: list[Any], names: Iterable[str | None]) -> Iterator[str]:
    """A running checksum, which finds the first edited move even if that move is legal. It is no signature."""
    total = zlib.crc32(json.dumps(terms, sort_keys=True).encode())
    for name in names:
        total = zlib.crc32(f"{name};".encode(), total)
        yield f"{total:08x}"[-CHECK_DIGITS:]
