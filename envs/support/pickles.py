"""Pickles that name a kind of object, where Python would name the module that happens to define it."""

import importlib
from typing import Any, ClassVar

from .errors import InputError
from .files import check_format
from .moved import ROOT

FORMAT_VERSION = 2  # a pickle of version 1 names modules, which `moved` keeps importable

# The keys are stored, and never change. Each value is a class, or a function that rebuilds the object.
KINDS = {
    "game": "envs.stored:stored_game",
    "variant": "envs.stored:stored_variant",
    "own-variant": "envs.core.game:Variant",
    "state-batch": "envs.core.runtime.states.state_batch:StateBatch",
    "single-agent-batch": "envs.core.runtime.interfaces.single_agent:SingleAgentBatch",
    "batch": "envs.core.runtime.interfaces.batch:Batch",
    "open-transitions": "envs.core.runtime.interfaces.transitions:OpenTransitions",
    "move-log": "envs.core.runtime.states.move_log:MoveLog",
    "game-ids": "envs.core.runtime.states.game_ids:GameIds",
    "position": "envs.core.runtime.interfaces.position:Position",
    "gymnasium": "envs.adapters.single:GameEnv",
    "gymnasium-vector": "envs.adapters.vector:GameVectorEnv",
    "pettingzoo-aec": "envs.adapters.aec:GameAECEnv",
    "pettingzoo-parallel": "envs.adapters.parallel:GameParallelEnv",
    "sb3-vec-env": "training.environment.vec_env:GameVecEnv",
    "episode-statistics": "training.environment.episodes:EpisodeStatistics",
    "league": "training.environment.league:League",
    "league-batch": "training.environment.league:LeagueBatch",
    "shaping": "training.environment.shaping:shaping_from",
    "reward": "training.environment.reward:Reward",
    "random-agent": "envs.core.runtime.players.random_agent:RandomAgent",
    "function-agent": "agents.function:FunctionAgent",
    "planner": "agents.planner:Planner",
    "script": "agents.loading:resolve",
    "neural-agent": "agents.neural.agent:stored_agent",
    "search": "agents.search.searcher:Search",
    "beliefs": "agents.search.beliefs:Beliefs",
    "random-guide": "agents.search.guides:RandomGuide",
    "script-guide": "agents.search.guides:ScriptGuide",
    "network-guide": "agents.search.guides:NetworkGuide",
}
_KIND_OF = {ROOT + path: kind for kind, path in KINDS.items()}


def unpickle(kind: str, version: int, *arguments: Any) -> Any:
    """Rebuild an object of `kind`. This is the only name of ours that a pickle holds."""
    check_format("This pickle", version, FORMAT_VERSION)
    if kind not in KINDS:
        raise InputError(f"This pickle holds a {kind}, which only a newer release knows. Upgrade clockwork-rl.")
    module, name = KINDS[kind].split(":")
    maker: Any = getattr(importlib.import_module(ROOT + module), name)
    return object.__new__(maker) if isinstance(maker, type) else maker(*arguments)


unpickle.__module__ = f"{ROOT}envs"  # a public package, which will never move


def pickled_as(kind: str, *arguments: Any) -> tuple[Any, ...]:
    """Return what `__reduce__` gives for an object that the function of `kind` rebuilds from `arguments`."""
    return unpickle, (kind, FORMAT_VERSION, *arguments)


class Picklable:
    """A class in `KINDS`, which is stored as its attributes. A subclass that is not listed pickles as usual."""

    renamed_attributes: ClassVar[dict[str, str]] = {}  # from the names in released pickles

    def __reduce_ex__(self, protocol: Any) -> Any:
        kind = _KIND_OF.get(f"{type(self).__module__}:{type(self).__name__}")
        return (*pickled_as(kind), self.__getstate__()) if kind else super().__reduce_ex__(protocol)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({self.renamed_attributes.get(name, name): value for name, value in state.items()})
