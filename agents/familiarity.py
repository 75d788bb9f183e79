"""What an agent was trained on, and how the game at hand differs from that."""

import json
import warnings
from collections.abc import Sequence
from typing import Any, TypedDict

from ..envs.core import Variant
from .migrations import upgraded_variant

COMPONENTS, VERSION = "components", "version"


class UnfamiliarWarning(UserWarning):
    """An agent is loaded with options that it was not trained with. It still plays, but perhaps badly.

    Example:
        Where that is what you are studying, silence it:

        >>> import warnings
        >>> from clockwork_rl import agents
        >>> with warnings.catch_warnings(action="ignore", category=agents.UnfamiliarWarning):
        ...     agent = agents.load_agent("pretrained", "cabal", hours=50)
    """


class ComponentsWarning(UnfamiliarWarning):
    """The `UnfamiliarWarning` of an agent that was trained with other components.

    Example:
        >>> import warnings
        >>> from clockwork_rl import agents
        >>> with warnings.catch_warnings(action="ignore", category=agents.ComponentsWarning):  # doctest: +SKIP
        ...     agent = agents.load_agent("pretrained", "cabal", components="mine.toml")
    """


class TrainingVariant(TypedDict):
    """A variant that an agent was trained on, as plain data. A trained agent lists them as `training_variants`."""

    game: str
    version: int
    seats: int
    options: dict[str, Any]
    components: str  # their digest


def training_variant(variant: Variant) -> TrainingVariant:
    game, options = variant.game, variant.options.model_dump(mode="json")
    return TrainingVariant(
        game=game.name, version=game.version, seats=variant.seats, options=options, components=variant.components_digest
    )


def training_variants(agent: Any) -> list[TrainingVariant]:
    """Empty for a script, and for a model that does not know."""
    return list(getattr(agent, "training_variants", ()))


def unfamiliar_options(agent: Any, variant: Variant) -> list[str]:
    """Return what a loaded agent meets in `variant` and never met in training, such as `players=1` or `components`.

    A search counts as its guide. An option that the game has gained since then counts as trained at its default.
    """
    if not (learned := [upgraded_variant(one, variant) for one in training_variants(agent)]):
        return []
    if not (learned := [one for one in learned if one["game"] == variant.game.name]):
        return [f"game={variant.game.name}"]  # one with the same spaces
    defaults, now = variant.game.options().model_dump(mode="json"), training_variant(variant)

    def has_met(name: str, value: Any) -> bool:
        values = [one["options"].get(name, defaults.get(name)) for one in learned]
        return value in values or any(variant.options._comes_up_with(name, other) for other in values)

    unfamiliar = [
        f"{name}={value if isinstance(value, str) else json.dumps(value)}"
        for name, value in now["options"].items()
        if not has_met(name, value)
    ]
    if all(one["version"] != now["version"] for one in learned):
        return [VERSION, *unfamiliar]  # whose components cannot be compared with these
    return unfamiliar + [COMPONENTS] * all(one["components"] != now["components"] for one in learned)


def describe_unfamiliar(unfamiliar: Sequence[str]) -> str:
    words = {COMPONENTS: "these components", VERSION: "this version of the game"}
    *first, last = [words.get(one, one) for one in unfamiliar]
    return f"{', '.join(first)} or {last}" if first else last


def warn_if_unfamiliar(label: str, agent: Any, variant: Variant) -> None:
    if unfamiliar := unfamiliar_options(agent, variant):
        message = f"The agent {label} was not trained with {describe_unfamiliar(unfamiliar)}, and may play badly."
        # From one place, so that it shows once however often the agent is loaded.
        warnings.warn(message, ComponentsWarning if COMPONENTS in unfamiliar else UnfamiliarWarning, stacklevel=1)
