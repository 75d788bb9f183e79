"""What a run stores about itself, so that its folder stands alone: recipe, components, agents and facts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from ...agents import built_in_name, file_of, generations_of, resolve, search_settings
from ...envs import find_game
from ...envs.core import InputError
from ...envs.core.runtime import Agent
from ...envs.support import key_name, read_json, read_toml, user_path, write_file
from ..reports.files import write_json
from ..reports.provenance import hardware, versions
from .folder import Run
from .recipe import Recipe, check_game
from .request import RunRequest, load_recipe

FORMAT_VERSION = 1
COMPONENTS = "components.toml"


def begin(run: Run, recipe: Recipe) -> None:
    """Write a new run's first files. Agent files are copied, so that replacing one later cannot change the run."""
    store_facts(run, recipe)
    for name in recipe.names_to_keep:
        if path := file_of(_guide_or_self(name), recipe.variant().game):
            write_file(run.copy_of(name), path.read_bytes())
    store_recipe(run, recipe)


def stored_agents(run: Run, recipe: Recipe, stand_ins: Mapping[str, str]) -> dict[str, Agent]:
    variant, generation = recipe.variant(), _generation(run)

    def pinned(name: str | Path) -> str | Path:
        is_newest = isinstance(name, str) and built_in_name(_guide_or_self(name), variant.game) == "pretrained"
        return _with_agent(str(name), generation) if is_newest else name

    return {name: resolve(pinned(_located(run, name, stand_ins)), variant) for name in recipe.agent_names}


def _generation(run: Run) -> str:
    """What `pretrained` meant when the run began."""
    return read_json(run.facts_file, "run record").get("pretrained", "pretrained-1")


def stored_start(run: Run, recipe: Recipe, stand_ins: Mapping[str, str]) -> str | Path | None:
    return _located(run, recipe.start.agent, stand_ins) if recipe.start else None


def _located(run: Run, name: str, stand_ins: Mapping[str, str]) -> str | Path:
    """A cluster's worker prefers what it was sent, since that comes with the agent's code, if it has any."""
    return stand_ins.get(name) or (_with_agent(name, copy) if (copy := run.copy_of(name)).exists() else name)


def _guide_or_self(name: str) -> str:
    return settings.guide if (settings := search_settings(name)) else name


def _with_agent(name: str, agent: str | Path) -> str | Path:
    return f"{settings.before_guide}{agent}" if (settings := search_settings(name)) else agent


def store_recipe(run: Run, recipe: Recipe) -> None:
    write_recipe(run.recipe_file, recipe)


def write_recipe(path: Path, recipe: Recipe) -> None:
    """Write every setting out, with the user's components beside it, whole."""
    data = recipe.model_dump(mode="json", exclude_none=True)
    data["options"] = recipe.variant().options.model_dump(mode="json", exclude_none=True)
    if components := recipe.options.get("components"):
        write_file(path.with_name(COMPONENTS), _whole_components(components, recipe))
        data["options"]["components"] = COMPONENTS
    write_file(path, tomli_w.dumps(data))


def _whole_components(given: Any, recipe: Recipe) -> bytes:
    """A whole file keeps its comments. Changes are resolved, so that a later default cannot alter the run."""
    if not isinstance(given, Mapping) and "extends" not in map(
        key_name, read_toml(user_path(given), "components file")
    ):
        return user_path(given).read_bytes()
    return tomli_w.dumps(recipe.variant().written_components).encode()


def stored_recipe(run: Run, request: RunRequest) -> Recipe:
    """Return the recipe that `run` began with, after storing the few changes that overrides may make to it."""
    began = read_json(run.facts_file, "run record").get("game")
    game = check_game(request.game or load_recipe(run.recipe_file).game)
    if find_game(game).name != began:
        raise InputError(f"{run.folder} holds a {began} run, not {find_game(game).name}.")
    stored = load_recipe(run.recipe_file, {"game": game})  # a user's game may have moved
    wanted = load_recipe(run.recipe_file, request.overrides | {"game": game})
    if wanted.steps < stored.steps:
        raise InputError(f"This run is for {stored.steps:,} steps. Resuming can raise steps, but not lower them.")
    moved = dict(zip(stored.code, wanted.code, strict=False))  # a user's network and reward may have moved too
    kept = stored.with_code_from({old: new for old, new in moved.items() if Path(old).name == Path(new).name})
    for key in Recipe.model_fields.keys() - {"steps", "workers", "threads", "device", "precision", "options"}:
        if getattr(wanted, key) != getattr(kept, key):
            raise InputError(f"A resumed run keeps its recipe, and this would change {key}. Start a new run for that.")
    if (
        wanted.precision not in ("auto", stored.precision)
        or wanted.variant().kits.tobytes() != stored.variant().kits.tobytes()
    ):
        raise InputError("A resumed run keeps its options and precision. Start a new run to change them.")
    if wanted.steps > stored.steps:
        run.evaluation_file.unlink(missing_ok=True)  # first, or a stop here would leave a longer run marked as finished
        run.responses_file.unlink(missing_ok=True)
        fade_steps = stored.fade_steps or (stored.steps if run.checkpoint.exists() else None)
        kept = kept.model_copy(update={"steps": wanted.steps, "fade_steps": fade_steps})
    if wanted.workers not in ("auto", stored.worker_count):
        kept = kept.model_copy(update={"workers": wanted.workers})
    if kept != stored or read_toml(run.recipe_file, "recipe").get("game") != game:
        store_recipe(run, kept)
    return kept.model_copy(update={"threads": wanted.threads, "device": wanted.device})


def store_facts(run: Run, recipe: Recipe, **outcome: Any) -> None:
    facts = {
        "game": find_game(recipe.game).name,
        "seed": recipe.seed,
        "workers": recipe.worker_count,
        "threads": recipe.threads,
        "hardware": hardware(),
    }
    if generations := list(generations_of(find_game(recipe.game))):
        facts["pretrained"] = _generation(run) if run.recipe_file.exists() else generations[-1]
    write_json(run.facts_file, {"format": FORMAT_VERSION, **facts, "versions": versions(), **outcome})
