"""What a run stores about itself, so that its folder stands alone: recipe, components, agents and facts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from ..agents.loading import file_of, resolve
from ..envs.core import InputError
from ..envs.core.agent import Agent
from ..envs.core.errors import canonical
from ..envs.core.files import read_toml, user_path, write_file
from ..envs.core.schema import with_plain_keys
from .provenance import hardware, versions
from .recipe import Recipe, load_recipe
from .run_folder import Run
from .tables import write_json

FORMAT_VERSION = 1
COMPONENTS = "components.toml"


def begin(run: Run, recipe: Recipe) -> None:
    """Agent files are copied, so that one that is replaced or still training stays as it was for this run."""
    store_facts(run, recipe)
    for name in recipe.agent_names:
        if path := file_of(name, recipe.variant().game):
            write_file(run.copy_of(name), path.read_bytes())
    store_recipe(run, recipe)


def stored_agents(run: Run, recipe: Recipe) -> dict[str, Agent]:
    copies = {name: run.copy_of(name) for name in recipe.agent_names}
    return {name: resolve(copy if copy.exists() else name, recipe.variant()) for name, copy in copies.items()}


def store_recipe(run: Run, recipe: Recipe) -> None:
    """Write every setting out, with a copy of the user's components."""
    data = recipe.model_dump(mode="json", exclude_none=True)
    data["options"] = recipe.variant().options.model_dump(mode="json", exclude_none=True)
    if components := recipe.options.get("components"):
        write_file(run.folder / COMPONENTS, user_path(components).read_bytes())
        data["options"]["components"] = COMPONENTS
    write_file(run.recipe_file, tomli_w.dumps(data))


def stored_recipe(run: Run, asked: Path, overrides: Mapping[str, Any]) -> Recipe:
    """The recipe that `run` began with. Overrides may repeat it but not change it, bar threads and device."""
    stored = load_recipe(run.recipe_file)
    named = with_plain_keys(read_toml(asked, "recipe")) if asked.exists() else {}
    game = str(named.get("game", stored.game))
    if canonical(game) != stored.game:
        raise InputError(f"{run.folder} holds a {stored.game} run, not {game}.")
    wanted = load_recipe(run.recipe_file, overrides)
    for key in Recipe.model_fields.keys() - {"threads", "device", "precision", "options"}:
        if getattr(wanted, key) != getattr(stored, key):
            raise InputError(f"A resumed run keeps its recipe, and this would change {key}. Start a new run for that.")
    if (
        wanted.precision not in ("auto", stored.precision)
        or wanted.variant().kits.tobytes() != stored.variant().kits.tobytes()
    ):
        raise InputError("A resumed run keeps its options and precision. Start a new run to change them.")
    return stored.model_copy(update={"threads": wanted.threads, "device": wanted.device})


def store_facts(run: Run, recipe: Recipe, **outcome: Any) -> None:
    facts = {"game": recipe.game, "seed": recipe.seed, "threads": recipe.threads, "hardware": hardware()}
    write_json(run.facts_file, {"format": FORMAT_VERSION, **facts, "versions": versions(), **outcome})
