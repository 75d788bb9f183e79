"""Agent files: a network's weights, and what it was trained on."""

import json
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..envs.core import Game, InputError, Variant
from ..envs.core.runtime import Agent
from .architecture import Architecture
from .custom_source import find_source
from .familiarity import TrainingVariant, training_variant
from .migrations import upgraded_facts
from .tensor_file import Arrays, read_tensors, weights_of, write_tensors
from .trust import is_named, require_trust

if TYPE_CHECKING:
    from .neural import Network

KIND = "agent file"
FORMAT_VERSION = 2
MAX_BYTES = 2 << 30
BEST_AGENT = "best.safetensors"  # within a run folder


def are_usable(weights: Arrays, architecture: Architecture) -> bool:
    """Whether they are finite, and float32. A user's class may keep other kinds, such as a batch norm's count."""
    return all(np.isfinite(x).all() and (architecture.custom or x.dtype == np.float32) for x in weights.values())


def write_agent(
    path: Path, variant: Variant, network: "Network", architecture: Architecture | None = None, greedy: bool = False,
    mix: Sequence[Variant] = (), learned: Sequence[TrainingVariant] = (),
) -> None:  # fmt: skip
    """`architecture` is what the file should say, if this machine has a user's class in another place.

    `mix` holds the variants that the network learned, unless that is just `variant`; `learned` too, as plain data.
    """
    facts = {
        "game": variant.game.name,
        "version": str(variant.game.version),
        "revision": str(variant.game.revision),
        "options": variant.options.model_dump_json(),
        "seats": str(variant.seats),
        "encoding": variant.game.encoding,
        "components": variant.components_digest,
        "compressed_components": variant.compressed_components,
        "network": (architecture or network.trunk.architecture).model_dump_json(),
    }
    facts |= {"source_digest": network.source_digest} if network.source_digest else {}
    learned = [*learned, *map(training_variant, mix)]
    facts |= {"mix": json.dumps(learned)} if learned else {}
    facts |= {"policy": "greedy"} if greedy else {}
    write_tensors(path, KIND, FORMAT_VERSION, weights_of(network), facts)


def read_facts(path: Path) -> dict[str, str]:
    return _read(path)[1]


def _read(path: Path) -> tuple[Arrays, dict[str, str]]:
    weights, facts = read_tensors(path, KIND, FORMAT_VERSION, MAX_BYTES)
    return weights, upgraded_facts(facts)


def trusted_source(path: Path) -> str | None:
    """Return the `file.py:name` that loading this agent runs, if there is one and the user allows it."""
    return None if is_zip(path) else _architecture_in(path, read_facts(path)).custom


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def read_agent(path: Path, variant: Variant) -> Agent:
    from .migrations.versions import translated_for, version_learned
    from .neural import NeuralAgent, load_network

    weights, facts = _read(path)
    _check_game(path, facts, game := version_learned(variant.game, facts.get("encoding")))
    learned = _training_variants(path, facts, variant)
    _check_seats(path, facts, learned, variant)
    architecture = _architecture_in(path, facts)
    try:
        if not are_usable(weights, architecture):
            raise ValueError("weights must be finite float32")
        network = load_network(game, architecture, weights)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        if architecture.custom and isinstance(error, InputError):
            raise
        if architecture.custom and isinstance(error, RuntimeError):
            raise InputError(f"{architecture.custom} no longer has the layers that {path} learned with.") from None
        raise _unusable(path) from None
    if network.source_digest != facts.get("source_digest", ""):
        warnings.warn(f"The file of {architecture.custom} has changed since {path.name} learned.", stacklevel=4)
    agent = NeuralAgent.playing(variant, network, learned)
    agent.greedy |= facts.get("policy") == "greedy"
    return translated_for(variant, agent, game)


def _architecture_in(path: Path, facts: Mapping[str, str]) -> Architecture:
    try:
        architecture = Architecture.parse(json.loads(facts["network"]), "network")
    except (KeyError, ValueError):
        raise _unusable(path) from None
    if not architecture.custom:
        return architecture
    danger = f"The agent {path} has a network of its own, and loading it runs {architecture.custom!r}."
    if not is_named(architecture.custom):
        require_trust(danger)
    if not is_named(source := find_source(path, architecture.custom, facts)):  # it may be a copy beside the agent
        require_trust(danger)
    return architecture.model_copy(update={"custom": source})


def _unusable(path: Path) -> InputError:
    return InputError(f"The agent file {path} holds no usable network. Copy it or make it again.")


def _training_variants(path: Path, facts: Mapping[str, str], variant: Variant) -> list[TrainingVariant]:
    digests = {facts.get("components"): _digest_now(facts, variant)}
    try:
        # With a mix, the file's own options are only those that it was evaluated with.
        learned = json.loads(facts.get("mix", "[]")) or [{"options": json.loads(facts["options"])}]
        return [
            TrainingVariant(
                game=str(one["game"]), version=int(one["version"]), seats=int(one["seats"]),
                options=dict(one["options"]), components=str(digests.get(one["components"], one["components"])),
            )
            for one in ({**facts, **one} for one in learned)
        ]  # fmt: skip
    except (KeyError, TypeError, ValueError):
        raise _unusable(path) from None


def _digest_now(facts: Mapping[str, str], variant: Variant) -> str | None:
    """A digest changes when the game's kit gains a field, so it is made afresh from the components."""
    if facts.get("components") != variant.components_digest:
        with suppress(InputError, KeyError):
            return variant.game.with_compressed_components({}, facts["compressed_components"]).components_digest
    return facts.get("components")


def _check_game(path: Path, facts: Mapping[str, str], game: Game) -> None:
    if facts.get("game") != game.name:
        raise InputError(f"The agent {path} plays {facts.get('game')}, not {game.name}. Train one for {game.name}.")
    if facts.get("encoding") != game.encoding:
        raise InputError(
            f"The agent {path} was made for another version of {game.name}: its encoding is "
            f"{facts.get('encoding')}, not {game.encoding}. Train it again."
        )


def _check_seats(path: Path, facts: Mapping[str, str], learned: Sequence[TrainingVariant], variant: Variant) -> None:
    if str(variant.seats) not in (seats := sorted({str(one.get("seats")) for one in (facts, *learned)})):
        raise InputError(
            f"The agent {path} is for {' or '.join(seats)} players, not {variant.seats}. "
            "Change the players option, or the agent."
        )
