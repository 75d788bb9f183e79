"""Agent files: a network's weights, and what it was trained on."""

import json
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..envs.core import InputError, Variant
from .architecture import Architecture
from .tensor_file import Arrays, read_tensors, write_tensors

if TYPE_CHECKING:
    from .neural.agent import NeuralAgent

KIND = "agent file"
FORMAT_VERSION = 1
MAX_BYTES = 2 << 30
BEST_AGENT = "best.safetensors"  # within a run folder


class ComponentsWarning(UserWarning):
    """An agent is loaded with other components than it learned on. It still plays, but perhaps badly.

    Example:
        Where that is what you are studying, silence it:

        >>> import warnings
        >>> from clockwork_rl import agents
        >>> with warnings.catch_warnings(action="ignore", category=agents.ComponentsWarning):  # doctest: +SKIP
        ...     agent = agents.load_agent("pretrained", "cabal", components="mine.toml")
    """


def weights_of(module: Any) -> Arrays:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in module.state_dict().items()}


def write_agent(path: Path, variant: Variant, architecture: Architecture, weights: Arrays) -> None:
    facts = {
        "game": variant.game.name,
        "options": variant.options.model_dump_json(),
        "seats": str(variant.seats),
        "encoding": variant.game.encoding,
        "components": variant.components_digest,
        "network": architecture.model_dump_json(),
    }
    write_tensors(path, KIND, FORMAT_VERSION, weights, facts)


def read_facts(path: Path) -> dict[str, str]:
    return read_tensors(path, KIND, FORMAT_VERSION, MAX_BYTES)[1]


def read_agent(path: Path, variant: Variant) -> "NeuralAgent":
    weights, facts = read_tensors(path, KIND, FORMAT_VERSION, MAX_BYTES)
    _check_fit(path, facts, variant)
    try:
        architecture = Architecture.parse(json.loads(facts["network"]), "network")
        _check_options(path, dict(json.loads(facts["options"])), variant)
        if not all(array.dtype == np.float32 and np.isfinite(array).all() for array in weights.values()):
            raise ValueError("weights must be finite float32")
        return neural_agent(variant, architecture, weights)
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise InputError(f"The agent file {path} holds no usable network. Copy it or make it again.") from None


def neural_agent(variant: Variant, architecture: Architecture, weights: Arrays) -> "NeuralAgent":
    from .neural import Network, NeuralAgent

    return NeuralAgent(Network.from_weights(variant.game, architecture, weights), greedy=variant.seats == 1)


def _check_options(path: Path, learned: Mapping[str, Any], variant: Variant) -> None:
    for name in variant.options.learned_apart:
        if learned.get(name) != getattr(variant.options, name):
            setting = f"{name}={json.dumps(learned.get(name))}"
            warnings.warn(f"The agent {path.name} learned with {setting}, and may play badly without.", stacklevel=4)


def _check_fit(path: Path, facts: Mapping[str, str], variant: Variant) -> None:
    game = variant.game
    if facts.get("game") != game.name:
        raise InputError(f"The agent {path} plays {facts.get('game')}, not {game.name}. Train one for {game.name}.")
    if facts.get("encoding") != game.encoding:
        raise InputError(
            f"The agent {path} was made for another version of {game.name}: its encoding is "
            f"{facts.get('encoding')}, not {game.encoding}. Train it again."
        )
    if facts.get("seats") != str(variant.seats):
        raise InputError(
            f"The agent {path} is for {facts.get('seats')} players, not {variant.seats}. "
            "Change the players option, or the agent."
        )
    if facts.get("components") != variant.components_digest:
        message = f"The agent {path.name} learned on other components, and may play these badly."
        warnings.warn(message, ComponentsWarning, stacklevel=4)
