"""The attributes in earlier pickles, turned into today's. Those of format 1 hold whole games and their own kits."""

import copy
import functools
from typing import Any

import numpy as np

from ..catalog import find_game
from ..core import Game, InputError, array_dtype
from ..support import EARLIER_MAKERS, UPGRADES
from .games import REWORKED, released_game, version_0

State = dict[str, Any]

RENAMED = {
    "Batch": {"_positions": "_batch"},
    "Position": {"_game": "_batch"},
    "SingleAgentBatch": {"positions": "batch"},
    "GameEnv": {"_table": "_agent_batch"},
    "GameVectorEnv": {"_table": "_agent_batch"},
    "PettingZooBase": {"_game": "_batch"},
    "GameVecEnv": {"table": "agent_batch"},
    "EpisodeStatistics": {"recent": "_recent"},
}
METADATA = {"render_modes": ["ansi", "rgb_array", "human"], "render_fps": 2}
ADDED = {
    "StateBatch": {"threads": 1},
    "GameEnv": {"metadata": METADATA},
    "GameVectorEnv": {"_max_episode_steps": None},
    "PettingZooBase": {"max_cycles": None, "_end_together": False},
    "GameVecEnv": {"_bonuses": []},
    "Search": {"_particles": 0},
}


def _game_of_format_2(name: str, version: int) -> Game:
    game = released_game(name, find_game(name))
    if game.version != version:
        raise InputError(f"This pickle holds version {version} of {game.name}, but the game is version {game.version}.")
    return game


def _attributes(name: str, kind: type, state: State) -> State:
    renamed = RENAMED.get(name, {})
    state = {renamed.get(key, key): value for key, value in state.items()}
    state |= {key: copy.deepcopy(value) for key, value in ADDED.get(name, {}).items() if key not in state}
    return CONVERTED[name](kind, state) if name in CONVERTED else state


def _pettingzoo(_kind: type, state: State) -> State:
    return state | {"_seats": {agent: seat for seat, agent in enumerate(state["possible_agents"])}}  # they were arrays


def _vec_env(_kind: type, state: State) -> State:
    return state | {"metadata": copy.deepcopy(METADATA) | state["metadata"]}


def _item_list(_kind: type, state: State) -> State:
    return (
        state
        if "positions" in state
        else state | {"positions": np.arange(state["_start"], state["_stop"]).reshape(state["count"], -1)}
    )


def _schema(kind: Any, state: State) -> State:
    fields = kind.model_fields.items()
    added = {key: field.get_default(call_default_factory=True) for key, field in fields if not field.is_required()}
    return state | {"__dict__": added | state["__dict__"]}


def _game(_kind: type, state: State) -> State:
    return vars(version_0(state["name"])) if "revision" not in state and state["name"] in REWORKED else state


def _variant(_kind: type, state: State) -> State:
    game, options, components = state["game"], state["options"], state["components"]
    if state["kits"].dtype == array_dtype(game.kit):
        return state
    if game.name in REWORKED:  # its options and components may be of today's classes, and not of version 0's
        options, components = (
            one.model_dump(mode="json", exclude_unset=True, by_alias=True) for one in (options, components)
        )
        return vars(game.with_components(options, components))
    return {"game": game, "options": options, "components": components, "kits": game.packed(options, components)}


def _state_batch(_kind: type, state: State) -> State:
    states, layout = state["states"], array_dtype(state["variant"].game.state)
    if not states.dtype.names or states.itemsize == layout.itemsize:
        return state
    for _search, beliefs in getattr(state.get("log"), "readers", ()):
        memories = vars(beliefs)["_memories"]
        memories.update({key: _memory(states.dtype, layout, *memory) for key, memory in memories.items()})
    return state | {"states": converted_states(states, layout)}


def _memory(old: np.dtype, new: np.dtype, deal: int, moves: int, words: np.ndarray, particles: Any) -> Any:
    """A search remembers a state as its words, and its particles as the words in which they differ from that."""
    columns, values = particles or ([], np.empty((0, 0)))
    rows = np.tile(words, (1 + len(values), 1))
    rows[1:, columns] = values
    rows = converted_states(rows.view(old).reshape(-1), new).view(np.int64).reshape(len(rows), -1)
    columns = np.flatnonzero((rows != rows[0]).any(axis=0))
    return deal, moves, rows[0], (columns, rows[1:, columns]) if particles else ()


def converted_states(states: np.ndarray, layout: np.dtype) -> np.ndarray:
    """Return `states` in another layout, field by field. New fields, and the new ends of lists, are zero."""

    def fill(old: np.ndarray, new: np.ndarray) -> None:
        if old.size and old.dtype.names:
            for name in old.dtype.names:
                fill(old[name], new[name])
        elif old.size:
            new[tuple(map(slice, old.shape))] = old

    fill(states, converted := np.zeros(states.shape, layout))
    return converted


CONVERTED = {
    "Schema": _schema,
    "ItemList": _item_list,
    "Game": _game,
    "Variant": _variant,
    "StateBatch": _state_batch,
    "PettingZooBase": _pettingzoo,
    "GameVecEnv": _vec_env,
}
EARLIER_MAKERS.update(game=_game_of_format_2, variant=Game.with_components)
UPGRADES.update({name: functools.partial(_attributes, name) for name in (*RENAMED, *ADDED, *CONVERTED)})
