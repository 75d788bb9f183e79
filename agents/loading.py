"""From whatever names an agent to the agent."""

import functools
import importlib
import importlib.util
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..envs.core import Game, InputError, Variant
from ..envs.core.agent import Agent, RandomAgent, is_agent
from ..envs.core.errors import canonical, unknown
from ..envs.core.user_code import blamed_on, is_reference, load_reference
from .agent_file import BEST_AGENT, read_agent
from .function import FunctionAgent

WEIGHTS = Path(__file__).with_name("weights")

Factory = Callable[[Variant], Agent]


def _scripts(game: Game) -> dict[str, Any]:
    module = f"{__package__}.scripts.{game.name.replace('-', '_')}"
    return vars(importlib.import_module(module)) if importlib.util.find_spec(module) else {}


@functools.cache
def built_in_agents(game: Game) -> dict[str, Factory]:
    """`random`, and whatever `scripts/<game>.py` lists."""
    return {"random": lambda _variant: RandomAgent(), **_scripts(game).get("AGENTS", {})}


def default_opponent(game: Game) -> str:
    return _scripts(game).get("OPPONENT", "scripted" if "scripted" in built_in_agents(game) else "random")


def shipped(file_name: str) -> Factory:
    """An agent file in the package. `file_name` may hold options, as in `{players}`."""
    return lambda variant: read_agent(WEIGHTS / f"{file_name.format(**vars(variant.options))}.safetensors", variant)


def resolve(agent: Any, variant: Variant) -> Agent:
    if not isinstance(agent, str | os.PathLike):
        return _from_object(agent, repr(agent))
    built_in = built_in_agents(variant.game)
    if isinstance(agent, str):
        for name, make in built_in.items():
            if canonical(name) == canonical(agent):
                return make(variant)
        if is_reference(agent):
            return _from_object(load_reference(agent), agent)
    path = Path(agent).expanduser()
    if os.path.isdir(path) and str(agent).strip():  # noqa: PTH112 (Path.is_dir raises on overlong names)
        if not (path / BEST_AGENT).exists():
            raise InputError(f"The folder {path} has no {BEST_AGENT}. Is it a run that reached a checkpoint?")
        return read_agent(path / BEST_AGENT, variant)
    if path.suffix.lower() == ".zip":
        raise InputError(f"{path} is not an agent file. Convert a model with clockwork_rl.agents.save_agent.")
    if os.path.exists(path) or path.suffix or len(path.parts) > 1:  # noqa: PTH110
        return read_agent(path, variant)
    raise unknown(f"{variant.game.name} agent", agent, built_in)


def label_of(agent: Any) -> str:
    """A name as it was typed; an object by its own name."""
    if isinstance(agent, str | os.PathLike):
        return str(agent)
    return str(getattr(agent, "name", None) or getattr(agent, "__name__", type(agent).__name__))


def _from_object(thing: Any, label: str) -> Agent:
    if inspect.isclass(thing):
        with blamed_on(f"Creating {label}"):
            thing = thing()
    if is_agent(thing):
        return thing
    if _takes_view_and_legal(thing):
        return FunctionAgent(thing)
    raise InputError(
        f"{label} is not an agent. Give an object with act(observations, masks, rng), "
        "or a function (view, legal) that returns an action's name."
    )


def _takes_view_and_legal(thing: Any) -> bool:
    try:
        inspect.signature(thing).bind({}, [])
    except (TypeError, ValueError):
        return False
    return True
