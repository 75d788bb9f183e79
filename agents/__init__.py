"""Whatever picks an action. Importing this package does not import torch."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..envs import find_game, find_variant
from ..envs.core import Game, InputError
from ..envs.core.runtime import Agent, is_neural
from ..envs.support import lazy_names, user_path, write_export
from .agent_file import BEST_AGENT, is_zip, read_facts, trusted_source, write_agent
from .architecture import Architecture, forecast_positions, predicted_positions
from .entry_points import make_env, resolve_opponents
from .familiarity import (
    ComponentsWarning,
    UnfamiliarWarning,
    describe_unfamiliar,
    training_variant,
    training_variants,
    unfamiliar_options,
)
from .function import FunctionAgent
from .loading import (
    built_in_agents,
    built_in_name,
    default_opponent,
    file_of,
    game_played_by,
    generations_of,
    label_of,
    resolve,
    search_settings,
    split_name,
)
from .stored_code import check_stored_code
from .tensor_file import Arrays, read_tensors, weights_of, with_prefix, write_tensors
from .text import Answer, KeptReplies, ReplyError, TextAgent
from .trust import is_trusted, naming, trusting

if TYPE_CHECKING:
    from .sb3 import NetworkPolicy
    from .scripted.clockworks.walkthrough import Solution, solve_clockworks
else:
    __getattr__, __dir__ = lazy_names(
        __name__, {".scripted.clockworks.walkthrough": ["Solution", "solve_clockworks"], ".sb3": ["NetworkPolicy"]}
    )

__all__ = [
    "Agent",
    "ComponentsWarning",
    "Solution",
    "TextAgent",
    "UnfamiliarWarning",
    "agent_names",
    "export_onnx",
    "load_agent",
    "save_agent",
    "solve_clockworks",
]


def agent_names(game: str | Game) -> list[str]:
    """List a game's built-in agents.

    Args:
        game: A game's name, `file.py:name`, or a `Game`.

    Returns:
        The names that `load_agent` knows for it. Every game has `random` and `search`.

    Raises:
        InputError: The game is unknown.

    Example:
        >>> from clockwork_rl import agents
        >>> "scripted" in agents.agent_names("cabal")
        True
    """
    return list(built_in_agents(find_game(game)))


def load_agent(agent: Any, game: str | Game, *, trust: bool | None = None, **options: Any) -> Agent:
    """Load an agent to play `game` with `options`.

    Args:
        agent: One of these. A neural agent's name may end in `:greedy` or `:sampled`, to choose how it plays.

            - A built-in name, such as `scripted` or `search:simulations=500`.
            - A run folder or an agent file.
            - A Stable-Baselines3 model, or its `.zip`.
            - An object with `act(observations, masks, rng)`, `act_with_memory` or `plan(position, rng)`.
            - A function `(view, legal)` that returns an action's name.
            - The `file.py:name` of such a model, object or function.
            - A language model: `chat:model=NAME,url=URL`, or a `TextAgent`.

        game: A game's name, `file.py:name`, or a `Game`.
        trust: Let a `.zip`, or an agent file with a network of its own, run code. Otherwise they are refused.
        **options: The game's options.

    Returns:
        An agent for `evaluate`, `tournament`, an environment's `opponents`, or its `ask`. A neural agent also has
        the methods `act`, `policy`, `to_torch` and `to_sb3`.

    Raises:
        InputError: The name is unknown, or the file is damaged or was made for another game or number of players.

    Warns:
        UnfamiliarWarning: The agent was trained with other options; a `ComponentsWarning` if with other components.

    Example:
        >>> import gymnasium as gym
        >>> from clockwork_rl import agents
        >>> env = gym.make("clockwork_rl/Cabal-v0")
        >>> observation, info = env.reset(seed=1)
        >>> action = env.unwrapped.ask(agents.load_agent("scripted", "cabal"))
        >>> bool(info["action_mask"][action])
        True
    """
    with trusting(trust):
        return resolve(agent, find_variant(game, options))


def export_onnx(
    game: str | Game, agent: Any, path: str | PathLike[str], *, trust: bool | None = None, overwrite: bool = True,
    **options: Any,
) -> Path:  # fmt: skip
    """Write a neural agent as one ONNX file, which runs without this package.

    Its inputs are `observations` and `masks`, with any number of rows and the dtypes that the environments give. Its
    outputs are the `probabilities` and `values` that the agent's `policy` returns. A network with memory also takes
    `states`, and returns `next_states`.

    Args:
        game: A game's name, `file.py:name`, or a `Game`.
        agent: Anything that `load_agent` takes, if it is a network.
        path: The file to write, which ends in `.onnx`.
        trust: As in `load_agent`.
        overwrite: Replace a different file at `path`, as `save_agent` does. If false, that is refused.
        **options: The game's options.

    Returns:
        The file's path.

    Raises:
        InputError: The agent has no network, torch cannot export it, or the `onnx` extra is not installed.

    Example:
        >>> from clockwork_rl import agents
        >>> agents.export_onnx("cabal", "pretrained", "cabal.onnx").name  # doctest: +SKIP
        'cabal.onnx'
    """
    from .neural import to_onnx

    if (target := user_path(path)).suffix.lower() != ".onnx":
        raise InputError(f"The file's name must end in .onnx, and {target} does not.")
    loaded: Any = load_agent(agent, game, trust=trust, **options)
    if not is_neural(loaded):
        raise InputError(f"{label_of(agent)} has no network to export. Give pretrained, a run folder or an agent file.")
    write_export(target, to_onnx(loaded.to_torch(), find_game(game)), overwrite)
    return target


def save_agent(model: Any, path: str | PathLike[str], game: str | Game, **options: Any) -> Path:
    """Write a model that you trained as an agent file, which every command can play.

    Args:
        model: A `training.PPO`, or a `MaskablePPO` with an `MlpPolicy`. Or a torch module of the form that a recipe's
            `network.custom` takes: the file then names its class, and loads with `trust`.
        path: The file to write, usually ending in `.safetensors`.
        game: The game that the model learned.
        **options: The options that it learned with. A `training.PPO` knows them itself.

    Returns:
        The file's path.

    Raises:
        InputError: The model is of a kind that an agent file cannot hold, or its spaces are not this game's. A
            module's class cannot be loaded from a file, or does not give the same outputs from the same weights.

    Example:
        >>> from sb3_contrib import MaskablePPO
        >>> from clockwork_rl import agents, training
        >>> model = MaskablePPO("MlpPolicy", training.make_vec_env("cabal", 4), n_steps=16, seed=0).learn(64)
        >>> agents.save_agent(model, "mine.safetensors", "cabal").name
        'mine.safetensors'
    """
    from .sb3 import export_model

    export_model(model, user_path(path), find_variant(game, options))
    return user_path(path)
