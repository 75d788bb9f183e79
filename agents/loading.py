"""Turning a name, a file or a user's object into an agent."""

import copy
import functools
import importlib
import importlib.util
import inspect
import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..envs.core import Game, InputError, Variant, features_of
from ..envs.core.runtime import Agent, RandomAgent, StateBatch, is_agent
from ..envs.support import blamed_on, canonical, is_reference, load_reference, unknown, user_path
from .agent_file import BEST_AGENT, is_zip, read_agent, read_facts, trusted_source
from .familiarity import training_variants, warn_if_unfamiliar
from .function import FunctionAgent
from .planner import Planner
from .scripted.script import Script
from .search import Search, SearchSettings
from .search.guides import guide_from
from .text import chat_agent, chat_label, is_chat
from .trust import require_trust

WEIGHTS = Path(__file__).with_name("weights")

POLICY_SUFFIX = re.compile(r"(.*):\s*(greedy|sampled)\s*", re.IGNORECASE)

Factory = Callable[[Variant], Agent]


class AgentName(NamedTuple):
    """`search:depth=1,guide=runs/a:greedy` in three parts. Only `core` can be a file, code or a built-in agent."""

    search: str
    core: str
    suffix: str  # `:greedy`, `:sampled` or nothing

    def around(self, core: object) -> str:
        """Return the whole name with another core, such as a copy of its file."""
        return f"{self.search}{core}{self.suffix}"


def _scripts(game: Game) -> dict[str, Any]:
    module = f"{__package__}.scripted.{game.name.replace('-', '_')}"
    return vars(importlib.import_module(module)) if importlib.util.find_spec(module) else {}


@functools.cache
def built_in_agents(game: Game) -> dict[str, Factory]:
    """`random`, `search`, and whatever `scripted/<game>.py` lists. `pretrained` is the newest generation."""
    agents = {"random": lambda _variant: RandomAgent(), "search": _search, **_scripts(game).get("AGENTS", {})}
    generations = generations_of(game)
    return agents | ({"pretrained": [*generations.values()][-1], **generations} if generations else {})


def generations_of(game: Game) -> dict[str, Factory]:
    """The networks that have been `pretrained`, oldest first. People measure against them, so none ever changes."""
    return {f"pretrained-{number}": load for number, load in enumerate(_scripts(game).get("PRETRAINED", []), start=1)}


def search_settings(agent: Any) -> SearchSettings | None:
    """What `search:simulations=500,guide=scripted` asks for; None for any other agent."""
    name, colon, rest = agent.partition(":") if isinstance(agent, str) else ("", "", "")
    if canonical(name) != "search" or not colon:
        return None
    settings = {}
    for pair in re.split(r",(?=\s*[\w-]+\s*=)", rest):  # a guide's path may hold a comma
        key, equals, value = map(str.strip, pair.partition("="))
        if canonical(key) != "guide" and (found := POLICY_SUFFIX.fullmatch(f":{pair}")):
            raise InputError(
                f"{agent}: a search is not a network. Put the suffix on its guide: guide=pretrained:{found[2]}."
            )
        if not equals or key in settings:
            raise InputError(f"{agent}: give each setting once, as in search:simulations=500,guide=scripted.")
        settings[key] = float(value) if re.fullmatch(r"\d+(\.\d+)?e\d", value) and canonical(key) != "guide" else value
    return SearchSettings.parse(settings, agent)


def split_name(agent: str | os.PathLike[str], game: Game | None = None) -> AgentName:
    """Separate an agent's name from the search around it and the suffix after it. Nothing is loaded."""
    if settings := search_settings(agent):
        guide = split_name(settings.guide, game)
        return guide._replace(search=settings.before_guide + guide.search)
    if isinstance(agent, str) and not is_chat(agent) and (found := POLICY_SUFFIX.fullmatch(agent)):
        # `mine.py:greedy` and `character:greedy` name a user's function and character, and a file may be called so too.
        is_family = game and canonical(found[1]) in _scripts(game).get("FAMILIES", ())
        if not (found[1].lower().endswith(".py") or is_family or os.path.exists(agent)):  # noqa: PTH110
            return AgentName("", found[1], f":{found[2].lower()}")
    return AgentName("", str(agent), "")


def _search(variant: Variant, settings: SearchSettings | None = None) -> Agent:
    StateBatch(variant, 1).check_secrets()
    settings = settings or SearchSettings()
    guide = _load(settings.guide, variant)
    can_infer = variant.seats > 1 and variant.game.has_secrets
    particles = can_infer * (settings.particles or 0)
    search: Any = Search(guide_from(guide, settings.guide, settings.depth), settings.simulations, particles)
    search.training_variants = training_variants(guide)
    return search


def default_opponent(game: Game) -> str:
    return _scripts(game).get("OPPONENT", "scripted" if "scripted" in built_in_agents(game) else "random")


def shipped(file_name: str) -> Factory:
    """An agent file in the package. `file_name` may hold options, as in `{players}`."""
    return lambda variant: read_agent(WEIGHTS / f"{file_name.format(**vars(variant.options))}.safetensors", variant)


def shipped_for_two(file_name: str, *by_seat: str) -> Factory:
    """An agent file that learned with two players. `by_seat` are the observation's lists that have room for more."""

    def load(variant: Variant) -> Agent:
        agent: Any = shipped(file_name)(replace(variant, options=variant.options.model_copy(update={"players": 2})))
        agent.variant = variant
        if variant.seats != 2:
            # The further seats were always blank, so the weights that read them never learned, and are only noise.
            for name, feature in features_of(variant.game.observation).items():
                if name.partition(".")[0] in by_seat:
                    agent.network.trunk.ignore(feature.positions[2:].ravel())
        return agent

    return load


def built_in_name(agent: Any, game: Game) -> str | None:
    """One such as `character:NAME` counts, though only the components can say whether it exists. A suffix stays."""
    if not isinstance(agent, str):
        return None
    if (parts := split_name(agent, game)).suffix and not parts.search:
        return (core := built_in_name(parts.core, game)) and parts.around(core)
    family, colon, _ = canonical(agent).partition(":")
    of_family = canonical(agent) if colon and family in _scripts(game).get("FAMILIES", ()) else None
    return next((name for name in built_in_agents(game) if canonical(name) == canonical(agent)), of_family)


def file_of(agent: str | os.PathLike[str], game: Game) -> Path | None:
    """The agent file that `agent` means, or None for a built-in name or a user's code."""
    if (parts := split_name(agent, game)).suffix and not parts.search:
        return file_of(parts.core, game)
    is_code = isinstance(agent, str) and is_reference(agent)
    if built_in_name(agent, game) or search_settings(agent) or is_chat(agent) or is_code:
        return None
    path = user_path(agent)
    if os.path.isdir(path) and str(agent).strip():  # noqa: PTH112 (Path.is_dir raises on overlong names)
        if not (path / BEST_AGENT).exists():
            raise InputError(f"The folder {path} has no {BEST_AGENT}. Is it a run that reached a checkpoint?")
        return path / BEST_AGENT
    if is_zip(path):
        require_trust(f"{path} is read as a Stable-Baselines3 model, and loading one can run any code.")
    if os.path.isfile(path) or path.suffix or len(path.parts) > 1:  # noqa: PTH113
        return path
    raise unknown(f"{game.name} agent", agent, built_in_agents(game))


def game_played_by(agent: str, game: Game) -> str | None:
    """The game that an agent file or run names, or None for another kind of agent."""
    if not (path := file_of(agent, game)) or is_zip(path):
        return None
    trusted_source(path)  # so that a lack of trust shows at once
    return read_facts(path).get("game", "")


def resolve(agent: Any, variant: Variant) -> Agent:
    loaded = _load(agent, variant)
    warn_if_unfamiliar(label_of(agent), loaded, variant)
    return loaded


def _load(agent: Any, variant: Variant) -> Agent:
    if not isinstance(agent, str | os.PathLike):
        return _from_object(agent, repr(agent), variant)
    if is_chat(agent):
        return chat_agent(str(agent))
    if settings := search_settings(agent):
        return _search(variant, settings)
    if (parts := split_name(agent, variant.game)).suffix:
        return _with_policy(_load(parts.core, variant), parts)
    if name := built_in_name(agent, variant.game):
        return _built_in(name, variant)
    if path := file_of(agent, variant.game):
        return _read_zip(path, variant) if is_zip(path) else read_agent(path, variant)
    return _from_object(load_reference(str(agent)), str(agent), variant)


def _with_policy(agent: Any, name: AgentName) -> Agent:
    """Return a network that plays as the suffix of its name says."""
    if not (hasattr(agent, "greedy") and hasattr(agent, "training_variants")):
        raise InputError(f"{name.core} is not a network, so it cannot play as {name.suffix}. Remove the suffix.")
    if name.suffix == ":sampled" and not getattr(agent, "can_sample", True):
        raise InputError(f"{name.core} has Q-values, and no probabilities to sample from. Leave out :sampled.")
    if is_reference(name.core):  # the file's own object may be playing under another name
        with blamed_on(f"Copying {name.core}"):
            agent = copy.deepcopy(agent)
    agent.greedy = name.suffix == ":greedy"
    return agent


def _read_zip(path: Path, variant: Variant) -> Agent:
    from .sb3 import read_zip

    return read_zip(path, variant)


def _built_in(name: str, variant: Variant) -> Agent:
    if load := built_in_agents(variant.game).get(name):
        agent = load(variant)
    else:
        family, _, member = name.partition(":")
        agent = _scripts(variant.game)["FAMILIES"][family](variant, member.strip())
    if isinstance(agent, Script):
        agent.built_in = name, variant
    return agent


def label_of(agent: Any) -> str:
    """Return what reports call the agent: the name as it was typed, or the object's own name."""
    if isinstance(agent, str | os.PathLike):
        return chat_label(str(agent)) if is_chat(agent) else str(agent)
    return str(getattr(agent, "name", None) or getattr(agent, "__name__", type(agent).__name__))


def _from_object(thing: Any, label: str, variant: Variant) -> Agent:
    if inspect.isclass(thing):
        with blamed_on(f"Creating {label}"):
            thing = thing()
    if is_agent(thing):
        return thing
    if hasattr(thing, "get_vec_normalize_env"):  # a Stable-Baselines3 model; asking by class would import torch
        from .sb3 import agent_of_model

        return agent_of_model(thing, variant)
    if _takes_view_and_legal(thing):
        return FunctionAgent(thing)
    if callable(getattr(thing, "plan", None)):
        return Planner(thing)
    raise InputError(
        f"{label} is not an agent. Give an object with act(observations, masks, rng) or plan(position, rng), "
        "a function (view, legal) that returns an action's name, or a TextAgent."
    )


def _takes_view_and_legal(thing: Any) -> bool:
    try:
        inspect.signature(thing).bind({}, [])
    except (TypeError, ValueError):
        return False
    return True
