"""What an agent of release 0.1.0 says of its training. Its game's name also gave the version."""

from collections.abc import Mapping
from typing import Any

from ...envs.core import Variant
from ...envs.migrations import REWORKED, current_digest, plain_name, released_revision


def upgraded_facts(facts: dict[str, str]) -> dict[str, str]:
    """Return the facts of an agent file of any format as format 2 has them, less the components' own values."""
    if facts["format_version"] != "1":
        return facts
    name, version = facts.get("game", ""), facts.get("encoding", "").partition("-")[0].removeprefix("v")
    return facts | {"game": plain_name(name), "version": version, "revision": str(released_revision(name))}


def upgraded_variant(learned: Mapping[str, Any], variant: Variant) -> Any:
    """Return a `TrainingVariant` of any release with today's name, version and digest. It is to play `variant`."""
    name = plain_name(learned["game"])
    if name != variant.game.name or name not in REWORKED:
        return {"version": variant.game.version, **learned, "game": name}
    version = learned.get("version", int(name != learned["game"]))
    digest = current_digest(f"{name}-v1" if version else name, learned["components"], variant)
    return {**learned, "game": name, "version": version, "components": digest}
