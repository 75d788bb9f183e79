"""Pickles that name a kind of object, where Python would name the module that happens to define it."""

import importlib
from collections.abc import Callable
from typing import Any

from .errors import InputError
from .files import check_format

FORMAT_VERSION = 3
ROOT = "clockwork_rl."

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
    "seat-memory": "envs.core.runtime.players.seat_memory:SeatMemory",
    "position": "envs.core.runtime.interfaces.position:Position",
    "gymnasium": "envs.adapters.single:GameEnv",
    "gymnasium-vector": "envs.adapters.vector:GameVectorEnv",
    "text-env": "envs.adapters.text.env:TextEnv",
    "any-text": "envs.adapters.text.env:AnyText",
    "conversation": "envs.adapters.text.conversation:Conversation",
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
    "text-agent": "agents.text.agent:TextAgent",
    "chat-server": "agents.text.chat:ChatServer",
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

# `migrations` fills these: by kind, what rebuilds an earlier format; by class name, what upgrades earlier attributes.
EARLIER_MAKERS: dict[str, Callable[..., Any]] = {}
UPGRADES: dict[str, Callable[[Any, dict[str, Any]], dict[str, Any]]] = {}


def unpickle(kind: str, version: int, *arguments: Any) -> Any:
    """Rebuild an object of `kind`. This is the only name of ours that a pickle holds."""
    check_format("This pickle", version, FORMAT_VERSION)
    if kind not in KINDS:
        raise InputError(f"This pickle holds a {kind}, which only a newer release knows. Upgrade clockwork-rl.")
    if version < FORMAT_VERSION and kind in EARLIER_MAKERS:
        return EARLIER_MAKERS[kind](*arguments)
    module, name = KINDS[kind].split(":")
    maker: Any = getattr(importlib.import_module(ROOT + module), name)
    return object.__new__(maker) if isinstance(maker, type) else maker(*arguments)


unpickle.__module__ = f"{ROOT}envs"  # a public package, which will never move


def pickled_as(kind: str, *arguments: Any) -> tuple[Any, ...]:
    """Return what `__reduce__` gives for an object that the function of `kind` rebuilds from `arguments`."""
    return unpickle, (kind, FORMAT_VERSION, *arguments)


def upgraded_state(kind: type, state: dict[str, Any]) -> dict[str, Any]:
    for base in kind.__mro__:
        if (upgrade := UPGRADES.get(base.__name__)) and base.__module__.startswith(ROOT):
            state = upgrade(kind, state)
    return state


class Upgradable:
    """A class whose earlier pickles `UPGRADES` brings up to date."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(upgraded_state(type(self), state))


class Picklable(Upgradable):
    """A class in `KINDS`, which is stored as its attributes. A subclass that is not listed pickles as usual."""

    def __reduce_ex__(self, protocol: Any) -> Any:
        kind = _KIND_OF.get(f"{type(self).__module__}:{type(self).__name__}")
        return (*pickled_as(kind), self.__getstate__()) if kind else super().__reduce_ex__(protocol)
