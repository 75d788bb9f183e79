"""The run folders in a sweep of release 0.1.0. Their names hold a digest of the old game's name and components."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...agents import read_facts
from ...envs.core import InputError, Variant
from ...envs.migrations import DEFAULT_DIGESTS, REWORKED, released_game, released_name, released_revision
from ...envs.support import canonical


def earlier_identities(folder: Path, variant: Variant, stated: dict[str, Any]) -> Iterator[tuple[str, Any, str]]:
    """Yield each game's name, settings and components' digest that the release may have hashed for these."""
    name = released_name(variant.game)
    if variant.game.revision == released_revision(name) and (variant.game.name in REWORKED or variant.game.revision):
        for digest in {variant.components_digest, *_released_digests(folder, name, variant)}:
            yield name, stated, digest
            if stated.get("workers") == 1:  # in a recipe from `shipped_recipe_then`, which a job had settled
                yield name, {key: value for key, value in stated.items() if key != "workers"}, digest


def _released_digests(folder: Path, name: str, variant: Variant) -> Iterator[str]:
    if name not in DEFAULT_DIGESTS:
        return
    if released_game(name).configure().components_digest == variant.components_digest:
        yield DEFAULT_DIGESTS[name]
    for file in {path.parents[1]: path for path in sorted(folder.glob("*/*/seed-*/components.toml"))[::-1]}.values():
        with suppress(InputError):
            if variant.game.load_components(file) == variant.components:
                agents = [*sorted(file.parent.glob("checkpoints/*"))[:1], *file.parent.glob("best.safetensors")]
                yield from (read_facts(path).get("components", "") for path in agents)


def shipped_recipe_then(run: Path, facts: Mapping[str, Any], source: str) -> Path | None:
    """Return the recipe of `run`, if its sweep's file names a shipped recipe that has since gone or changed."""
    game = facts["game"]
    revision = facts.get("revision", released_revision(facts.get("released_as", game)))
    is_gone = game in REWORKED and (revision == 0 or (revision == 1 and game != "thunderstone"))
    return run / "recipe.toml" if is_gone and canonical(source) in (game, f"{game}-v1", f"{game}-random") else None
