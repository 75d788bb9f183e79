"""What a sweep file may say. The text under each field is its entry in docs/reference/recipes.md."""

import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ...envs.core import InputError, format_version
from ...envs.core.runtime import MAX_SEED
from ...envs.support import Schema, key_name
from ..recipes.request import ARGUMENTS, key_path
from .ranges import Domain, domain_of

MAX_JOBS = 10_000
MAX_SETTINGS = 256
MAX_TRIALS = 1000

Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]


class SweepFile(Schema):
    format: Annotated[int, format_version(1)] = 1
    """The version of the sweep format."""
    recipe: str
    """What to train: a game, a shipped recipe, a recipe file or `file.py:name`. A path is relative to this file."""
    seeds: Annotated[tuple[Seed, ...], Field(min_length=1)]
    """Each setting is trained once with each of these seeds. A search uses them to confirm its winner."""
    settings: dict[str, Any] = Field(default_factory=dict)
    """Recipe keys with the values that every job gets."""
    grid: dict[str, Any] = Field(default_factory=dict)
    """Recipe keys, each with a list of values. Every combination is one setting."""
    ranges: dict[str, Any] = Field(default_factory=dict)
    """Recipe keys for Optuna to search, in place of `grid`. Each has a list of choices or [a range](#a-range)."""
    trials: int = Field(default=20, ge=1, le=MAX_TRIALS)
    """In a search, how many settings to try."""
    parallel: int = Field(default=4, ge=1, le=MAX_TRIALS)
    """In a search, how many trials make a round. A round learns only from earlier rounds, so set it no higher than
    your number of cores."""
    search_seed: Seed = 1_000_000
    """In a search, the seed of every trial and of Optuna. It must not be among `seeds`."""

    @property
    def domains(self) -> dict[str, Domain]:
        return {key: domain_of(key, given) for key, given in dotted(self.ranges).items()}

    @model_validator(mode="after")
    def _asks_for_distinct_jobs(self) -> Self:
        fixed, grid = dotted(self.settings), dotted(self.grid)
        varied, table = (self.domains, "ranges") if self.ranges else (grid, "grid")
        if key := min({"seed", "game"} & {*fixed, *varied}, default=None):
            raise InputError(f"Set {key} through the sweep's own `{'seeds' if key == 'seed' else 'recipe'}`.")
        if key := min(fixed.keys() & varied.keys(), default=None):
            raise InputError(f"{key} is in both settings and {table}. Keep one.")
        for key, values in {"seeds": list(self.seeds), **{f"grid.{key}": grid[key] for key in grid}}.items():
            if not isinstance(values, list) or not values:
                advice = " A range belongs under [ranges]." * isinstance(values, Mapping)
                raise InputError(f"{key} must be a list of the values to try, not {values!r:.60}.{advice}")
            if len(set(map(repr, values))) < len(values):
                raise InputError(f"{key} lists a value twice. Keep one.")
        if (count := math.prod(map(len, grid.values()))) > MAX_SETTINGS or count * len(self.seeds) > MAX_JOBS:
            raise InputError(f"A sweep has at most {MAX_SETTINGS} settings and {MAX_JOBS:,} jobs.")
        return self

    @model_validator(mode="after")
    def _is_a_grid_or_a_search(self) -> Self:
        if self.ranges and self.grid:
            raise InputError("Give grid or ranges, not both. Under ranges, a list gives the choices.")
        if self.ranges and self.search_seed in self.seeds:
            raise InputError(f"seeds confirm the winner, so they must not hold the search_seed, {self.search_seed}.")
        if not self.ranges and (keys := {"trials", "parallel", "search_seed"} & self.model_fields_set):
            raise InputError(f"{min(keys)} is for a search. Add [ranges], or leave it out.")
        return self


def dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """Flatten nested tables, except those that are ranges."""

    def leaves(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
        for key, value in table.items():
            name, is_table = ".".join(key_path(prefix + key)), isinstance(value, Mapping) and value
            is_table = is_table and (name == ARGUMENTS or not {"low", "high"} & set(map(key_name, value)))
            yield from leaves(value, f"{name}.") if is_table else [(name, value)]

    flat = list(leaves(table, ""))
    if len(dict(flat)) < len(flat):
        raise InputError("A key is given twice, in two spellings. Keep one.")
    return dict(flat)
