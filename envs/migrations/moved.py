"""The one table of moved names. Released pickles and Gymnasium specs hold these paths, so each must stay importable.

After moving or renaming anything that a names.txt in tests/stored lists, add or correct its row here.
"""

import importlib
import sys
from contextlib import suppress
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from ..support import ROOT

# Each old module, and the module or modules that now hold its names.
MOVED_MODULES = {
    "agents.item_list": "agents.neural.item_list",
    "agents.network": "agents.neural.network",
    "agents.opponents": "agents.migrations.specs",
    "agents.pointer": "agents.neural.pointer",
    "agents.script": "agents.scripted.script",
    "agents.scripts.air_pirates.captain": "agents.scripted.air_pirates.captain",
    "agents.scripts.air_pirates.reference": "agents.scripted.air_pirates.reference",
    "agents.scripts.cabal": "agents.scripted.cabal",
    "agents.scripts.clockworks.characters": "agents.scripted.clockworks.characters",
    "agents.scripts.clockworks.detective": "agents.scripted.clockworks.detective",
    "agents.scripts.clockworks.lookahead": "agents.scripted.clockworks.lookahead",
    "agents.scripts.clockworks.solver": "agents.scripted.clockworks.solver",
    "agents.scripts.clockworks.walkthrough": "agents.scripted.clockworks.walkthrough",
    "agents.scripts.fleet.admiral": "agents.scripted.fleet.admiral",
    "agents.scripts.fleet_campaign": "agents.scripted.fleet_campaign",
    "agents.scripts.thunderstone.champion": "agents.scripted.thunderstone.champion",
    "envs.core.agent": "envs.core.runtime.players.agent",
    "envs.core.batch": "envs.core.runtime.interfaces.batch",
    "envs.core.deals": "envs.core.runtime.states.deals",
    "envs.core.errors": "envs.support.errors",
    "envs.core.luck": "envs.core.rng",
    "envs.core.one_seat": "envs.core.runtime.interfaces.single_agent",
    "envs.core.position": "envs.core.runtime.interfaces.position",
    "envs.core.positions": "envs.core.runtime",
    "envs.core.runtime.state_batch": "envs.core.runtime.states.state_batch",
    "envs.core.runtime.transitions": "envs.core.runtime.interfaces.transitions",
    "envs.core.schema": "envs.support.schema",
    "envs.fleet.campaign.components": "envs.fleet.campaign.components.schema",
    "envs.fleet.cards": "envs.fleet.components.cards",
    "envs.fleet.components": "envs.fleet.components.schema",
    "envs.fleet.scenarios": "envs.fleet.components.scenarios",
    "envs.thunderstone.abilities": "envs.thunderstone.components.abilities",
    "envs.thunderstone.components": "envs.thunderstone.components.schema envs.thunderstone.components.entries",
    "training.evaluation.evaluator": "evaluation.matches.evaluator",
    "training.evaluation.scores": "evaluation.matches.scores",
    "training.evaluation.tournaments.cross_play": "evaluation.tournaments.cross_play",
    "training.evaluation.tournaments.standings": "evaluation.tournaments.standings",
    "training.records.match": "evaluation.records.match",
    "training.records.record": "evaluation.records.record",
    "training.reports.summary": "evaluation.reports.summary",
    "training.reports.tables": "evaluation.reports.tables",
    "training.review.report": "evaluation.review.report",
    "training.studies.personalities.report": "evaluation.personalities.report",
    "training.what_if.report": "training.balance.report",
    "training.matches.match": "evaluation.records.match",
    "training.matches.record": "evaluation.records.record",
    "training.personalities.benchmark": "evaluation.personalities.benchmark",
    "training.run_folder": "training.runs.folder",
    "training.scores": "evaluation.matches.scores",
    "training.tournaments.standings": "evaluation.tournaments.standings",
    "training.trainer": "training.runs.trainer",
    "training.vec_env": "training.environment.vec_env",
}
RENAMED = {"OneSeat": "SingleAgentBatch", "Positions": "StateBatch"}

# A pickle of format 1 names each part of a game. For these games all are then replaced, so a stand-in serves.
_FLEET_PARTS = "drawing.picture packing.pack rules.apply rules.forfeit rules.legal rules.setup text.text view.view"
GAME_PARTS = {
    "envs.thunderstone": "actions.Action drawing.picture encoding.Figures encoding.Observation encoding.measure "
    "encoding.observe hidden.redraw kit.Kit packing.pack rules.apply rules.forfeit rules.legal setup.setup "
    "state.Thunderstone text.text view.view wording.describe",
    "envs.fleet": f"{_FLEET_PARTS} actions.Action encoding.observe figures.Figures figures.measure kit.Kit "
    "observation.Observation state.Arena wording.describe",
    "envs.fleet.campaign": f"{_FLEET_PARTS} encoding.Figures encoding.Observation encoding.measure encoding.observe "
    "kit.CampaignKit state.Campaign vocabulary.Action wording.describe",
}
_PARTS = {f"{ROOT}{game}.{part}" for game, parts in GAME_PARTS.items() for part in parts.split()}
_MODULES = {ROOT + old for old in MOVED_MODULES} | {part.rpartition(".")[0] for part in _PARTS}
_PACKAGES = {module.rsplit(".", depth)[0] for module in _MODULES for depth in range(1, module.count(".") - 1)}


class GamePart:
    """Stands in for a rule, record or other part of a game."""


def _add_moved_names(module: ModuleType) -> None:
    old_module = module.__name__
    new_modules = MOVED_MODULES.get(old_module.removeprefix(ROOT), "").split()

    def find(name: str) -> Any:
        # `from package import submodule` asks here first, and goes on only after an AttributeError.
        is_submodule = "__path__" in vars(module) and PathFinder.find_spec(f"{old_module}.{name}", module.__path__)
        if f"{old_module}.{name}" in _PARTS and not is_submodule:
            return GamePart
        for new_module in () if is_submodule or name.startswith("__") else new_modules:
            with suppress(AttributeError):
                return getattr(importlib.import_module(ROOT + new_module), RENAMED.get(name, name))
        raise AttributeError(f"module {old_module!r} has no attribute {name!r}")

    vars(module).setdefault("__getattr__", find)


class _WithMovedNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_moved_names(module)


class _MovedModules(MetaPathFinder, Loader):
    """Stands in for the modules and packages that are gone, and gives those that remain the names that they lost."""

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if fullname not in _MODULES and fullname not in _PACKAGES:
            return None
        spec = PathFinder.find_spec(fullname, path)
        if not spec or not spec.origin:
            return ModuleSpec(fullname, self, is_package=True)
        if fullname in _MODULES and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _WithMovedNames(fullname, spec.origin)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        _add_moved_names(module)


sys.meta_path.insert(0, _MovedModules())
