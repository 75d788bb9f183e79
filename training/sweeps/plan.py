"""A sweep file, and the jobs that it asks for."""

import itertools
import json
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from ...envs.core import InputError, format_version
from ...envs.core.runtime import MAX_SEED
from ...envs.support import Schema, absolute_reference, is_reference, key_name, read_toml, user_path
from ..cluster.bundle import FileBundle, digest_of
from ..runs.folder import Run
from ..runs.machine import settle_precision
from ..runs.recipe import Recipe
from ..runs.request import RunRequest

MAX_JOBS = 10_000
MAX_SETTINGS = 256


class SweepFile(Schema):
    format: Annotated[int, format_version(1)] = 1
    recipe: str
    seeds: Annotated[tuple[Annotated[int, Field(ge=0, le=MAX_SEED)], ...], Field(min_length=1)]
    settings: dict[str, Any] = Field(default_factory=dict)
    grid: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _asks_for_distinct_jobs(self) -> Self:
        fixed, grid = _dotted(self.settings), _dotted(self.grid)
        for key in {"seed", "game"} & {*fixed, *grid}:
            raise InputError(f"Set {key} through the sweep's own `{'seeds' if key == 'seed' else 'recipe'}`.")
        for key in fixed.keys() & grid.keys():
            raise InputError(f"{key} is in both settings and grid. Keep one.")
        for key, values in {"seeds": list(self.seeds), **{f"grid.{key}": grid[key] for key in grid}}.items():
            if not isinstance(values, list) or not values:
                raise InputError(f"{key} must be a list of the values to try, not {values!r:.60}.")
            if len(set(map(repr, values))) < len(values):
                raise InputError(f"{key} lists a value twice. Keep one.")
        if (count := math.prod(map(len, grid.values()))) > MAX_SETTINGS or count * len(self.seeds) > MAX_JOBS:
            raise InputError(f"A sweep has at most {MAX_SETTINGS} settings and {MAX_JOBS:,} jobs.")
        return self


def _dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    def leaves(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
        for key, value in table.items():
            name = prefix + key_name(key)
            yield from leaves(value, f"{name}.") if isinstance(value, Mapping) and value else [(name, value)]

    flat = list(leaves(table, ""))
    if len(dict(flat)) < len(flat):
        raise InputError("A key is given twice, in two spellings. Keep one.")
    return dict(flat)


class Setting(NamedTuple):
    name: str
    values: dict[str, Any]
    recipe: Recipe
    bundle: FileBundle
    digest: str  # of everything that its results depend on, except the seed


class Job(NamedTuple):
    setting: Setting
    seed: int
    run: Run

    @property
    def recipe(self) -> Recipe:
        return self.setting.recipe.model_copy(update={"seed": self.seed})

    @property
    def done(self) -> bool:
        try:
            return bool(self.run.evaluation)
        except InputError:
            return False


def plan_jobs(path: Path, folder: Path) -> list[Job]:
    """Read a sweep file, check every setting, and return the jobs.

    They are ordered seed by seed, so that an unfinished sweep has about as many runs of each setting.
    """
    file = SweepFile.parse(read_toml(path, "sweep file"), f"Sweep {path.name}")
    grid = _dotted(file.grid)
    settings = [_setting(path, file, dict(zip(grid, row, strict=True))) for row in itertools.product(*grid.values())]
    for first, second in itertools.combinations(settings, 2):
        if first.digest == second.digest:
            raise InputError(f"Sweep {path.name}: {first.name} and {second.name} are the same setting. Keep one.")

    def folder_of(setting: Setting) -> Path:
        return (
            folder / "runs" / f"{re.sub(r'[^a-z0-9.]+', '-', setting.name.lower())[:60].strip('-.')}-{setting.digest}"
        )

    return [Job(one, seed, Run(folder_of(one) / f"seed-{seed}")) for seed in file.seeds for one in settings]


def _setting(path: Path, file: SweepFile, values: dict[str, Any]) -> Setting:
    name = ", ".join(f"{key}={_shown(value)}" for key, value in values.items()) or "default"
    overrides = _dotted(file.settings) | values
    if isinstance(components := overrides.get("options.components"), str):
        overrides["options.components"] = str(path.parent / user_path(components))
    try:
        # The precision is settled here, so that it does not depend on which machine takes the job.
        recipe = settle_precision(RunRequest.of(_source(file.recipe, path.parent), overrides).load())
        recipe.load_agents()
    except InputError as error:
        raise InputError(f"Sweep {path.name}{f', with {name}' if values else ''}: {error}") from None
    recipe.warn_if_too_short()
    variant = recipe.variant()
    bundle = FileBundle(variant.game, recipe.names_to_keep)
    stated = recipe.model_dump(mode="json", exclude={"seed", "game", "options"}, exclude_defaults=True)
    options = variant.options.model_dump(mode="json", exclude_defaults=True)
    identity = json.dumps(
        [variant.game.name, stated, options, variant.components_digest, bundle.digest], sort_keys=True
    )
    return Setting(name, values, recipe, bundle, digest_of([identity.encode()])[:8])


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)


def _source(recipe: str, folder: Path) -> str:
    """Return the recipe with any path in it resolved from the sweep file's folder."""
    if is_reference(recipe):
        return absolute_reference(recipe, folder)
    path = user_path(recipe)
    return str((folder / path).absolute()) if path.suffix or len(path.parts) > 1 else recipe
