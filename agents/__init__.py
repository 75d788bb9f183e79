"""Whatever picks an action. Importing this package does not import torch."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..envs import find_game, find_variant
from ..envs.core import Game
from ..envs.core.runtime import Agent
from ..envs.support import lazy_names, user_path
from .agent_file import BEST_AGENT, ComponentsWarning, neural_agent, read_agent, read_facts, weights_of, write_agent
from .architecture import Architecture, predicted_positions
from .function import FunctionAgent
from .loading import (
    built_in_agents,
    built_in_name,
    default_opponent,
    file_of,
    game_played_by,
    label_of,
    resolve,
    search_settings,
)
from .opponents import make_env, resolve_opponents
from .tensor_file import Arrays, read_tensors, within, write_tensors

if TYPE_CHECKING:
    from .scripted.clockworks.walkthrough import Solution, solve_clockworks
else:
    __getattr__, __dir__ = lazy_names(__name__, ".scripted.clockworks.walkthrough", "Solution", "solve_clockworks")

__all__ = ["Agent", "ComponentsWarning", "Solution", "agent_names", "load_agent", "save_agent", "solve_clockworks"]


def agent_names(game: str | Game) -> list[str]:
    """The built-in agents of `game`."""
    return list(built_in_agents(find_game(game)))


def load_agent(agent: Any, game: str | Game, **options: Any) -> Agent:
    """`agent` is a built-in name, a run folder, an agent file, `file.py:name`, an agent or a function."""
    return resolve(agent, find_variant(game, options))


def save_agent(model: Any, path: str | PathLike[str], game: str | Game, **options: Any) -> Path:
    """Write a MaskablePPO `model` that learned `game` with `options` as an agent file."""
    from .neural.sb3 import export_model

    export_model(model, user_path(path), find_variant(game, options))
    return user_path(path)
