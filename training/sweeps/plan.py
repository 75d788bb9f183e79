"""The jobs that a sweep file asks for."""

import csv
import itertools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...envs import find_game
from ...envs.core import InputError
from ...envs.support import absolute_reference, is_reference, read_toml, user_path
from ...evaluation.parallel import FileBundle, digest_of
from ..migrations.sweep_folders import earlier_identities, shipped_recipe_then
from ..recipes.machine import settle_precision
from ..recipes.recipe import Recipe
from ..recipes.request import ARGUMENTS, RunRequest, game_in
from ..runs.algorithm_source import algorithm_digest, check_unchanged
from ..runs.folder import Run
from ..runs.folder.stored import stored_rules
from ..runs.trainer import tried_out
from .file import SweepFile, dotted

MEASURES = ("steps", "games", "training_win_rate", "selection_win_rate", "selection_return")


class Setting(NamedTuple):
    name: str
    values: dict[str, Any]
    recipe: Recipe
    bundle: FileBundle
    digest: str  # of everything that its results depend on, except the seed
    algorithm_digest: str | None = None


class Job(NamedTuple):
    setting: Setting
    seed: int
    run: Run
    pause_at: int | None = None  # a trial's job stops after this update, and is never evaluated

    @property
    def recipe(self) -> Recipe:
        """The jobs share out the cores, so each has one worker unless it asks for more."""
        recipe = self.setting.recipe
        return recipe.model_copy(update={"seed": self.seed, "workers": recipe.worker_count})

    @property
    def metrics(self) -> np.ndarray:
        """A record of the `MEASURES` for each update up to the last checkpoint, with NaN where there is none."""
        with self.run.metrics.open(newline="", encoding="utf-8") as file:
            rows = [tuple(float(row.get(name) or "nan") for name in MEASURES) for row in csv.DictReader(file)]
        return np.array(rows, [(name, float) for name in MEASURES])

    @property
    def done(self) -> bool:
        if self.pause_at:
            return self.run.metrics.exists() and len(self.metrics) >= self.pause_at
        try:
            return bool(self.run.evaluation)
        except InputError:
            return False


class Plan:
    """The sweep file at `path`, whose runs go under `folder`. If it is `earlier`'s game, it keeps that run's rules."""

    def __init__(self, path: Path, folder: Path, earlier: Run | None = None) -> None:
        self.title, self.folder, self._home = f"Sweep {path.name}", folder, path.parent.absolute()
        self.file = SweepFile.parse(read_toml(path, "sweep file"), self.title)
        self._earlier, self._algorithm_digests = earlier, dict[str, str]()

    def _request(self, overrides: dict[str, Any]) -> RunRequest:
        source = _source(self.file.recipe, self._home)
        if not (earlier := self._earlier):
            return RunRequest.of(source, overrides)
        request = RunRequest.of(shipped_recipe_then(earlier.folder, earlier.facts, source) or source, overrides)
        named = game_in(request.path, request.overrides)
        if named and (game := find_game(str(named))).name == earlier.facts["game"]:
            return request._replace(rules=stored_rules(earlier, game))
        return request

    @property
    def recipe_file(self) -> Path:
        return self._request({}).path

    def recipe(self, values: dict[str, Any]) -> Recipe:
        """Return the file's recipe with its `settings` and `values`. Paths are relative to the file."""
        overrides = dotted(self.file.settings) | values
        if isinstance(components := overrides.get("options.components"), str):
            overrides["options.components"] = str(self._home / user_path(components))
        for key in ("reward", "algorithm", "network.custom"):
            if isinstance(overrides.get(key), str):
                overrides[key] = absolute_reference(overrides[key], self._home)
        recipe = self._request(overrides).load()
        foreign = self._foreign_arguments(values)
        arguments = {key: value for key, value in recipe.algorithm_arguments.items() if key not in foreign}
        return recipe.model_copy(update={ARGUMENTS: arguments})

    def applicable(self, values: dict[str, Any]) -> dict[str, Any]:
        """Return `values` without the arguments that are meant for the sweep's other algorithms."""
        foreign = {(ARGUMENTS, keyword) for keyword in self._foreign_arguments(values)}
        return {key: value for key, value in values.items() if tuple(key.split(".")[:2]) not in foreign}

    def _foreign_arguments(self, values: dict[str, Any]) -> set[str]:
        """Return the keywords that one of the algorithms being compared takes, and that of `values` does not."""
        if "algorithm" not in values:
            return set()
        from ..runs.own_algorithm import own_keywords

        def keywords(name: object) -> set[str]:
            is_own = isinstance(name, str) and is_reference(name)  # the recipe refuses any other but ppo
            return set(own_keywords(absolute_reference(str(name), self._home) if is_own else None))

        compared = dotted(self.file.grid or self.file.ranges)["algorithm"]
        return set().union(*map(keywords, compared)) - keywords(values["algorithm"])

    def setting(self, values: dict[str, Any]) -> Setting:
        name = setting_name(values)
        try:
            # The precision is settled here, so that it does not depend on which machine takes the job.
            recipe = settle_precision(self.recipe(values))
            if algorithm := recipe.algorithm:  # every setting of one sweep has the same version of the file
                self._algorithm_digests.setdefault(algorithm, algorithm_digest(algorithm))
            recipe = tried_out(recipe)
            bundle = FileBundle(recipe.variant().game, [*recipe.names_to_keep, *recipe.code])
            if algorithm:
                check_unchanged(algorithm, self._algorithm_digests[algorithm])
        except InputError as error:
            raise InputError(f"{self.title}{f', with {name}' if values else ''}: {error}") from None
        recipe.warn_of_likely_mistakes()
        digest = _digest(recipe, bundle, self.folder, source := self._algorithm_digests.get(algorithm or ""))
        return Setting(name, values, recipe, bundle, digest, source)

    def grid(self) -> list[Setting]:
        grid = dotted(self.file.grid)
        rows = (self.applicable(dict(zip(grid, row, strict=True))) for row in itertools.product(*grid.values()))
        settings = [self.setting(values) for values in {repr(values): values for values in rows}.values()]
        for first, second in itertools.combinations(settings, 2):
            if first.digest == second.digest:
                raise InputError(f"{self.title}: {first.name} and {second.name} are the same setting. Keep one.")
        return settings

    def job(self, setting: Setting, seed: int, within: str = "runs") -> Job:
        name = re.sub(r"[^a-z0-9.]+", "-", setting.name.lower())[:60].strip("-.")
        return Job(setting, seed, Run(self.folder / within / f"{name}-{setting.digest}" / f"seed-{seed}"))

    def jobs(self, settings: Sequence[Setting]) -> list[Job]:
        """They are ordered seed by seed, so that an unfinished sweep has about as many runs of each setting."""
        return [self.job(setting, seed) for seed in self.file.seeds for setting in settings]


def setting_name(values: dict[str, Any]) -> str:
    shown = (value if isinstance(value, str) else json.dumps(value, default=str) for value in values.values())
    keys = (key.removeprefix(f"{ARGUMENTS}.") for key in values)
    return ", ".join(f"{key}={text}" for key, text in zip(keys, shown, strict=True)) or "default"


def _digest(recipe: Recipe, bundle: FileBundle, folder: Path, algorithm: str | None) -> str:
    """The user's code counts by its name and content, so that a sweep can move to another folder."""
    variant, portable = recipe.variant(), recipe.with_code_from({code: Path(code).name for code in recipe.code})
    stated = portable.model_dump(mode="json", exclude={"seed", "game", "options"}, exclude_defaults=True)
    options = variant.options.model_dump(mode="json", exclude_defaults=True)

    def digest(name: str, settings: Any, components: str) -> str:
        identity = [name, settings, options, components, bundle.digest, *filter(None, [algorithm])]
        return digest_of([json.dumps(identity, sort_keys=True).encode()])[:8]

    for earlier in itertools.starmap(digest, earlier_identities(folder, variant, stated)):
        if any(folder.glob(f"*/*-{earlier}")):
            return earlier
    game = variant.game
    return digest(f"{game.name} {game.revision}" if game.revision else game.name, stated, variant.components_digest)


def _source(recipe: str, folder: Path) -> str:
    """Return the recipe with any path in it resolved from the sweep file's folder."""
    if is_reference(recipe):
        return absolute_reference(recipe, folder)
    path = user_path(recipe)
    return str((folder / path).absolute()) if path.suffix or len(path.parts) > 1 else recipe
