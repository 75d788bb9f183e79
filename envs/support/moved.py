"""The one table of moved names. Released pickles hold these paths, so each must stay importable.

After moving or renaming anything that tests/stored/format-1/environments/names.txt lists, correct its row here.
"""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

ROOT = "clockwork_rl."

MOVED_MODULES = {
    "agents.item_list": "agents.neural.item_list",
    "agents.network": "agents.neural.network",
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
    "envs.core.schema": "envs.support.schema",
    "envs.fleet.campaign.components": "envs.fleet.campaign.components.schema",
    "envs.fleet.campaign.drawing": "envs.fleet.campaign.display.drawing",
    "envs.fleet.campaign.kit": "envs.fleet.campaign.components.kit",
    "envs.fleet.campaign.packing": "envs.fleet.campaign.components.packing",
    "envs.fleet.campaign.rules": "envs.fleet.campaign.rules.flow",
    "envs.fleet.campaign.text": "envs.fleet.campaign.display.text",
    "envs.fleet.campaign.view": "envs.fleet.campaign.display.view",
    "envs.fleet.campaign.wording": "envs.fleet.campaign.display.wording",
    "envs.fleet.cards": "envs.fleet.components.cards",
    "envs.fleet.components": "envs.fleet.components.schema",
    "envs.fleet.drawing": "envs.fleet.display.drawing.battle",
    "envs.fleet.encoding": "envs.fleet.encoding.encoder",
    "envs.fleet.figures": "envs.fleet.encoding.figures",
    "envs.fleet.kit": "envs.fleet.components.kit",
    "envs.fleet.observation": "envs.fleet.encoding.observation",
    "envs.fleet.packing": "envs.fleet.components.packing",
    "envs.fleet.rules": "envs.fleet.rules.arena",
    "envs.fleet.scenarios": "envs.fleet.components.scenarios",
    "envs.fleet.text": "envs.fleet.display.text",
    "envs.fleet.view": "envs.fleet.display.view.battle",
    "envs.fleet.wording": "envs.fleet.display.wording",
    "envs.thunderstone.abilities": "envs.thunderstone.components.abilities",
    "envs.thunderstone.components": "envs.thunderstone.components.schema",
    "envs.thunderstone.drawing": "envs.thunderstone.display.drawing",
    "envs.thunderstone.encoding": "envs.thunderstone.encoding.observation",
    "envs.thunderstone.hidden": "envs.thunderstone.rules.hidden",
    "envs.thunderstone.kit": "envs.thunderstone.components.kit",
    "envs.thunderstone.packing": "envs.thunderstone.components.packing",
    "envs.thunderstone.rules": "envs.thunderstone.rules.flow",
    "envs.thunderstone.setup": "envs.thunderstone.rules.setup",
    "envs.thunderstone.text": "envs.thunderstone.display.text",
    "envs.thunderstone.view": "envs.thunderstone.display.view",
    "envs.thunderstone.wording": "envs.thunderstone.display.wording",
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


def moved_names(old_module: str) -> Callable[[str], Any]:
    """Return a module `__getattr__` that finds what `old_module` held. A package that replaced a module sets it."""
    new_module = MOVED_MODULES.get(old_module.removeprefix(ROOT))

    def find(name: str) -> Any:
        # `from package import submodule` asks here first, and goes on only after an AttributeError.
        if new_module and not name.startswith("__") and not importlib.util.find_spec(f"{old_module}.{name}"):
            return getattr(importlib.import_module(ROOT + new_module), RENAMED.get(name, name))
        raise AttributeError(f"module {old_module!r} has no attribute {name!r}")

    return find


class _MovedModules(MetaPathFinder, Loader):
    """Stands in for the modules that are gone, and for the packages that held them."""

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        known = any(f"{ROOT}{old}.".startswith(f"{fullname}.") for old in MOVED_MODULES)
        return ModuleSpec(fullname, self, is_package=True) if known else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = moved_names(module.__name__)


sys.meta_path.append(_MovedModules())  # last, so that a module that exists always wins
