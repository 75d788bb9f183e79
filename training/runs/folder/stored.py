"""What a run stores about itself, so that its folder stands alone: recipe, components, agents and facts."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from ....agents import (
    built_in_name,
    check_stored_code,
    default_opponent,
    file_of,
    generations_of,
    naming,
    resolve,
    split_name,
)
from ....envs import Rules, find_game
from ....envs.core import Game, InputError, as_written
from ....envs.core.runtime import Agent
from ....envs.support import check_format, key_name, read_toml, user_path, write_file
from ....evaluation.reports import hardware, versions, write_json
from ...migrations import run_format_1
from ...recipes.recipe import Recipe, check_game
from ...recipes.request import RunRequest, game_in, load_recipe
from .claiming import remove_training_files
from .notes import training_facts
from .run import EXTENDED_FROM, Run

FORMAT_VERSION = 2
COMPONENTS = "components.toml"


def begin(run: Run, recipe: Recipe, command: str = "train") -> None:
    """Write a new run's first files. Agent files are copied, so that replacing one later cannot change the run."""
    _store_first_facts(run, recipe, command)
    _copy_agents(run, recipe)
    store_recipe(run, recipe)


def replace_run(run: Run, recipe: Recipe, command: str) -> None:
    """Begin a run in place of another. The new recipe may read the old run's agents and components."""
    had_components = False
    with suppress(InputError, KeyError, TypeError):
        had_components = read_toml(run.recipe_file, "recipe")["options"]["components"] == COMPONENTS
    remove_training_files(run, keep=_copy_agents(run, recipe))
    _store_first_facts(run, recipe, command)
    store_recipe(run, recipe)
    if had_components and not recipe.options.get("components"):
        (run.folder / COMPONENTS).unlink(missing_ok=True)


def _copy_agents(run: Run, recipe: Recipe) -> list[Path]:
    game = recipe.variant().game
    files = {run.copy_of(name): file_of(split_name(name, game).core, game) for name in recipe.names_to_keep}
    contents = {copy: path.read_bytes() for copy, path in files.items() if path}  # one may be another's old copy
    for copy, content in contents.items():
        write_file(copy, content)
    return list(contents)


def stored_agents(run: Run, recipe: Recipe, stand_ins: Mapping[str, str]) -> dict[str, Agent]:
    variant = recipe.variant()

    def pinned(name: str | Path) -> str | Path:
        is_newest = isinstance(name, str) and built_in_name(split_name(name).core, variant.game) == "pretrained"
        return split_name(name).around(_generation(run, variant.game)) if is_newest else name

    with naming(recipe.code):
        return {name: resolve(pinned(_located(run, name, stand_ins)), variant) for name in recipe.agent_names}


def _generation(run: Run, game: Game) -> str:
    """What `pretrained` meant when the run began."""
    if (name := run.facts.get("pretrained", "pretrained-1")) not in list(generations_of(game)):
        raise InputError(f"{run.facts_file} says that pretrained is {name!r}, which this release does not have.")
    return name


def stored_start(run: Run, recipe: Recipe, stand_ins: Mapping[str, str]) -> str | Path | None:
    return _located(run, recipe.start.agent, stand_ins) if recipe.start else None


def _located(run: Run, name: str, stand_ins: Mapping[str, str]) -> str | Path:
    """A cluster's worker prefers what it was sent, since that comes with the agent's code, if it has any."""
    return stand_ins.get(name) or (split_name(name).around(copy) if (copy := run.copy_of(name)).exists() else name)


def store_recipe(run: Run, recipe: Recipe) -> None:
    write_recipe(run.recipe_file, recipe)


def write_recipe(path: Path, recipe: Recipe) -> None:
    """Write every setting out, with the user's components beside it, whole."""
    data = recipe.model_dump(mode="json", exclude_none=True)
    if not recipe.algorithm_arguments:
        del data["algorithm_arguments"]
    data["options"] = recipe.variant().options.model_dump(mode="json", exclude_none=True)
    if components := recipe.options.get("components"):
        write_file(path.with_name(COMPONENTS), _whole_components(components, recipe))
        data["options"]["components"] = COMPONENTS
    write_file(path, tomli_w.dumps(data))


def _whole_components(given: Any, recipe: Recipe) -> bytes:
    """A whole file keeps its comments. Changes are resolved, so that a later default cannot alter the run."""
    written = recipe.variant().written_components
    if not isinstance(given, Mapping):
        keys = set(map(key_name, read_toml(user_path(given), "components file")))
        if "extends" not in keys and keys.issuperset(map(key_name, written)):
            return user_path(given).read_bytes()
    return tomli_w.dumps(written).encode()


def _defaults_of(game: Game) -> str | None:
    components = game.default_components and game.load_components(None)
    return tomli_w.dumps(as_written(components)) if components else None


def stored_rules(run: Run, game: Game) -> Rules:
    """Return the rules that `run` began under. `game` is today's."""
    check_format(f"The run {run.folder}", (facts := run.facts).get("format"), FORMAT_VERSION)
    if facts["format"] == 1:
        return run_format_1.rules_of(facts, game)
    try:
        then = (rules := Rules(int(facts["version"]), int(facts["revision"]))).apply_to(game)
    except InputError as error:
        raise InputError(f"The run {run.folder}: {error}") from None
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{run.facts_file} has lost its version or revision. Restore it.") from None
    is_retuned = run.defaults_file.exists() and run.defaults_file.read_text(encoding="utf-8") != _defaults_of(then)
    return rules._replace(default_components=run.defaults_file.absolute() if is_retuned else None)


def notes_on_rules(then: Game, game: Game) -> list[str]:
    """Say how `then` differs from today's `game`."""
    if (then.version, then.revision) != (game.version, game.revision):
        return [
            f"Earlier rules: this keeps version {then.version} of {game.name}, revision {then.revision}. "
            f"Today's is version {game.version}, revision {game.revision}."
        ]
    is_retuned = then.default_components != game.default_components
    return [f"Earlier components: the defaults of {game.name} have changed since this began."] * is_retuned


def stored_recipe(run: Run, request: RunRequest) -> Recipe:
    """Return the recipe that `run` began with, after storing the few changes that overrides may make to it.

    It is the only way from a run folder to a `Recipe`, so it is where the folder's Python files are let in.
    """
    if run.is_exploit and request.command != "exploit":
        raise InputError(f"{run.folder} is a best-response run. Resume it with clockwork exploit.")
    began, named = run.facts.get("game"), request.names
    game = check_game(game_in(request.path, request.overrides) or game_in(run.recipe_file))
    check_stored_code([game], named, run.recipe_file)  # first, because checking a recipe loads its game
    if find_game(game).name != began:
        raise InputError(f"{run.folder} holds a {began} run, not {find_game(game).name}.")
    rules = stored_rules(run, find_game(game))
    stored = load_recipe(run.recipe_file, {"game": game}, rules=rules)  # a user's game may have moved
    wanted = load_recipe(run.recipe_file, request.overrides | {"game": game}, rules=rules)
    moved = dict(zip(stored.code, wanted.code, strict=False))  # the rest of a user's code may have moved too
    kept = stored.with_code_from({old: new for old, new in moved.items() if Path(old).name == Path(new).name})
    for key in Recipe.model_fields.keys() - {"steps", "workers", "threads", "device", "precision", "options"}:
        if getattr(wanted, key) != getattr(kept, key):
            raise InputError(f"A resumed run keeps its recipe, and this would change {key}. Start a new run for that.")
    if (
        wanted.precision not in ("auto", stored.precision)
        or wanted.variant().kits.tobytes() != stored.variant().kits.tobytes()
    ):
        raise InputError("A resumed run keeps its options and precision. Start a new run to change them.")
    if wanted.steps != stored.steps or not is_done(run, request):
        check_stored_code(kept.names, named, run.recipe_file)
    if wanted.steps != stored.steps:
        kept = _with_steps(run, kept, wanted.steps)
    if wanted.workers not in ("auto", stored.worker_count):
        kept = kept.model_copy(update={"workers": wanted.workers})
    if kept != stored or read_toml(run.recipe_file, "recipe").get("game") != game:
        store_recipe(run, kept)
    return kept.model_copy(update={"threads": wanted.threads, "device": wanted.device})


def is_done(run: Run, request: RunRequest) -> bool:
    return run.finished and (request.command != "exploit" or run.responses_file.exists())


def _steps_trained(run: Run, recipe: Recipe) -> int:
    if not run.checkpoint.exists():
        return 0
    from ..checkpoint import updates_in

    return updates_in(run.checkpoint) * recipe.steps_per_update


def _with_steps(run: Run, recipe: Recipe, steps: int) -> Recipe:
    """Return the recipe with another length. An evaluation stays, marked as out of date, until the next replaces it."""
    changed = recipe.model_copy(update={"steps": steps})
    trained = _steps_trained(run, recipe)
    if not run.checkpoint.exists() and run.best.exists() and run.evaluation_file.exists():
        raise InputError(f"{run.folder} has lost its {run.checkpoint.name}. Start a new run with it as start.agent.")
    if changed.total_steps < trained:
        raise InputError(f"This run has trained for {trained:,} steps already. Give at least that many.")
    if run.finished:
        # Before the recipe is stored, or a stop in between would leave a longer run marked as finished.
        write_json(run.facts_file, run.facts | {EXTENDED_FROM: trained})
    if trained and steps > recipe.steps:
        return changed.model_copy(update={"fade_steps": recipe.fade_length})
    return changed


def _store_first_facts(run: Run, recipe: Recipe, command: str) -> None:
    game = recipe.played_game()
    facts = {"format": FORMAT_VERSION, "command": command, "game": game.name, "seed": recipe.seed}
    if generations := list(generations_of(game)):
        facts["pretrained"] = _generation(run, game) if run.recipe_file.exists() else generations[-1]
    if not can_select_best(recipe):
        facts["best_is_last"] = True
    defaults = _defaults_of(game)
    write_json(run.facts_file, facts | _present_facts(recipe, facts))
    if defaults:
        write_file(run.defaults_file, defaults)
    else:
        run.defaults_file.unlink(missing_ok=True)  # that of a run which this one replaces


def store_facts(run: Run, recipe: Recipe, **outcome: Any) -> None:
    """Bring run.json up to date with this machine and this release."""
    facts = run.facts
    if generations_of(game := recipe.played_game()):
        facts["pretrained"] = _generation(run, game)
    if not run.defaults_file.exists() and (defaults := _defaults_of(game)):
        write_file(run.defaults_file, defaults)
    write_json(run.facts_file, facts | _present_facts(recipe, facts) | outcome)


def store_algorithm(run: Run, recipe: Recipe, digest: str) -> None:
    """Record the digest of the algorithm's file, and keep any other that the checkpoint was trained with."""
    before = run.facts.get("algorithm") if run.checkpoint.exists() else None
    name, earlier = Path(str(recipe.algorithm)).name, before["earlier"] if before else []
    if before and before["digest"] != digest:
        steps = _steps_trained(run, recipe)
        if not earlier or earlier[-1]["until_step"] < steps:
            earlier = [*earlier, {"digest": before["digest"], "until_step": steps}]
        if earlier[-1]["digest"] == digest:  # the edit was undone before it had trained anything
            earlier = earlier[:-1]
        else:
            warnings.warn(
                f"The file of {name} has changed since step {steps:,}. The run continues with it, and its reports will "
                "say so. For results of one version, undo the edit now or start a new run.",
                stacklevel=1,
            )
    write_json(run.facts_file, run.facts | {"algorithm": {"name": name, "digest": digest, "earlier": earlier}})


def _present_facts(recipe: Recipe, facts: Mapping[str, Any]) -> dict[str, Any]:
    variant = recipe.variant()
    usual = default_opponent(variant.game) if variant.seats > 1 and not variant.game.cooperative else None
    tables = recipe.model_dump(mode="json", exclude_none=True, exclude={"options", "mix"})
    replaced = run_format_1.notes_on_replaced_agents(recipe.agent_names, variant.game)
    training = training_facts(tables, recipe.evaluation.against or usual, facts.get("pretrained"))
    return {
        "format": FORMAT_VERSION,
        "version": variant.game.version,
        "revision": variant.game.revision,
        "notes": [*notes_on_rules(variant.game, find_game(recipe.game)), *replaced],
        "workers": recipe.worker_count,
        "threads": recipe.threads,
        "training": training | ({"selected_against": False} if facts.get("best_is_last") else {}),
        "hardware": hardware(),
        "versions": versions(),
    }


def mark_finished(run: Run) -> None:
    """Call once the evaluation is written. A first evaluation is mark enough, but one that replaces another is not."""
    if (facts := run.facts).pop(EXTENDED_FROM, None) is not None:
        write_json(run.facts_file, facts)


def can_select_best(recipe: Recipe) -> bool:
    """False if checkpoints would only be scored against `random`. The one that beats it most is not the strongest."""
    config, variant = recipe.evaluation, recipe.variant()
    is_named = bool(config.select_against or config.against)
    return is_named or not variant.has_rivals or default_opponent(variant.game) != "random"
