"""Finding the recipe that a user asked for, and reading it with their overrides."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ...agents import Architecture
from ...envs import Rules, check_findable, find_game, without_version
from ...envs.core import Game, InputError
from ...envs.support import (
    absolute_reference,
    canonical,
    choose_name,
    is_reference,
    key_name,
    read_toml,
    user_path,
    with_plain_keys,
)
from .recipe import Recipe, StoredRecipe, is_built_in_algorithm

OWN_GAME = Path(__file__).with_name("own-game.toml")
ARGUMENTS = "algorithm_arguments"


def shipped_recipes() -> dict[str, Path]:
    from ... import configs

    return {path.stem: path for path in sorted(Path(configs.__file__).parent.glob("*.toml"))}


def find_recipe(source: str | PathLike[str]) -> Path:
    """The file for a game, a shipped recipe's name, or a path."""
    path = user_path(source)
    if not isinstance(source, str) or path.suffix or len(path.parts) > 1:
        return path
    recipes = shipped_recipes()
    return recipes[choose_name("game or recipe", without_version(source), recipes)]


class RunRequest(NamedTuple):
    """A recipe file and the settings that override it. `name` names the default run folder."""

    name: str
    path: Path
    overrides: dict[str, Any]
    stand_ins: Mapping[str, str] | None = None  # where this machine has the agents and code that the recipe names
    callback: Any = None
    pause_at: int | None = None  # the update, with a checkpoint, to stop after. No evaluation is made then
    command: str = "train"  # or "exploit", which makes the evaluation itself
    evaluates: bool = True
    rules: Rules | None = None  # of the run or sweep that this one is a part of
    algorithm_digest: str | None = None  # that the algorithm's file must still have when a worker has loaded it

    @classmethod
    def of(cls, source: str | PathLike[str] | Game, overrides: Mapping[str, Any] | None = None) -> "RunRequest":
        """`source` is a game, a shipped recipe's name or a file. A user's game gets a general recipe."""
        if isinstance(source, Game):
            check_findable(source, "A run stores the path of its game's file.")
            source = source.reference or source.name
        if is_reference(str(source)):
            return cls(find_game(str(source)).name, OWN_GAME, {"game": str(source), **(overrides or {})})
        path = find_recipe(source)
        name = path.stem if without_version(source) == source else canonical(str(source))
        return cls(name, path, dict(overrides or {}))

    def load(self) -> Recipe:
        """Shipped recipes are retuned, so one that is given a `start.agent` takes that agent's layers."""
        recipe = load_recipe(self.path, self.overrides, rules=self.rules)
        if recipe.start and not recipe.network.custom and self.path in shipped_recipes().values():
            for source in recipe.start.load(recipe)[0]:
                with suppress(InputError):  # the layers do not suit this game, or these overrides
                    adapted = load_recipe(self.path, self.overrides, source.trunk.architecture, self.rules)
                    if adapted.network == source.trunk.architecture:
                        return adapted
        return recipe

    @property
    def names(self) -> list[str]:
        """Every text in the file and the overrides, unchecked. The Python files among them are those the user named."""
        return list(_texts([self.overrides, _merged(self.path, self.overrides) if self.path.exists() else {}]))


def game_in(path: Path, overrides: Mapping[str, Any] | None = None) -> Any:
    """Return the game that a recipe file names, without checking or loading it. None if the file is gone."""
    return _merged(path, overrides or {}).get("game") if path.exists() else None


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(inner)


def load_recipe(
    path: Path, overrides: Mapping[str, Any] | None = None, network: Architecture | None = None,
    rules: Rules | None = None,
) -> Recipe:  # fmt: skip
    """`overrides` has dotted keys, and `network` replaces the file's. Paths in the file are relative to it."""
    data, where = _merged(path, overrides or {}, network), f"Recipe {path.name}"
    if rules is None or "rules" in data:  # which is no key of a recipe
        return Recipe.parse(data, where)
    return StoredRecipe.parse(data | {"rules": rules}, where)


def _merged(path: Path, overrides: Mapping[str, Any], network: Architecture | None = None) -> dict[str, Any]:
    data = with_plain_keys(read_toml(path, "recipe"))
    if network:
        data["network"] = network.model_dump(exclude_none=True)
    if isinstance(data.get("game"), str):
        data["game"] = absolute_reference(data["game"], path.parent)
    if isinstance(data.get("options"), dict):
        options = data["options"] = with_plain_keys(data["options"])
        if isinstance(options.get("components"), str):
            options["components"] = str(path.parent / user_path(options["components"]))
    _anchor_code(data, path.parent)
    _rename_n_envs(data)
    given: dict[str, Any] = {}
    for key, value in overrides.items():
        _set(given, key_path(key), value)
    _anchor_code(given, Path())
    _rename_n_envs(given)
    _drop_replaced_layers(data, given)
    _drop_replaced_points(data, given)
    if "algorithm" in given and is_built_in_algorithm(given["algorithm"]):
        data.pop(ARGUMENTS, None)
    for key, value in given.items():
        _set(data, [key], value)
    return data


def _anchor_code(data: dict[str, Any], folder: Path) -> None:
    """Give `reward`, `algorithm` and `network.custom` their whole paths, starting from `folder`."""
    if isinstance(data.get("network"), dict):
        data["network"] = with_plain_keys(data["network"])
    for table, key in ((data, "reward"), (data, "algorithm"), (data.get("network"), "custom")):
        if isinstance(table, dict) and isinstance(table.get(key), str):
            table[key] = absolute_reference(table[key], folder)


def _rename_n_envs(data: dict[str, Any]) -> None:
    """`ppo.n_envs` is Stable-Baselines3's name for `ppo.slots`."""
    if isinstance(data.get("ppo"), dict) and "n_envs" in (ppo := with_plain_keys(data["ppo"])):
        if "slots" in ppo:
            raise InputError("ppo.n_envs and ppo.slots are the same setting. Give one of them.")
        data["ppo"] = {"slots": ppo.pop("n_envs"), **ppo}


def _drop_replaced_layers(data: dict[str, Any], given: dict[str, Any]) -> None:
    """An override that names a custom network replaces all the file's layers; one that names a list, its `per_item`."""
    with suppress(KeyError, TypeError, AttributeError):  # the schema reports a table of the wrong shape
        network, new = data["network"], given["network"]
        if new.get("custom") and not network.get("custom"):
            network.clear()
        elif "pointer" in new or key_name(new["per_item"]["field"]) != key_name(network["per_item"]["field"]):
            del network["per_item"]


def _drop_replaced_points(data: dict[str, Any], given: dict[str, Any]) -> None:
    """An override of a setting holds for the whole run, so the file's schedule no longer moves it."""
    with suppress(KeyError, TypeError, AttributeError, ValueError):  # likewise
        named = {*given.get("ppo", ()), *given.get("league", ())}
        points = [with_plain_keys(point) for point in data["schedule"]]
        data["schedule"] = [{key: value for key, value in point.items() if key not in named} for point in points]


def key_path(key: str) -> list[str]:
    """Split a dotted key, and spell it plainly. The keywords of a user's algorithm keep their spelling."""
    first, *rest = key.split(".")
    return [key_name(first), *(rest if key_name(first) == ARGUMENTS else map(key_name, rest))]


def _set(table: dict[str, Any], keys: list[str], value: Any, depth: int = 0) -> None:
    first, rest = keys[depth], keys[depth + 1 :]
    if rest or isinstance(value, Mapping):
        plain, spelled = (dict, str) if keys[0] == ARGUMENTS else (with_plain_keys, key_name)
        inner = table[first] = plain(table[first]) if isinstance(table.get(first), dict) else {}
        for path, leaf in [(keys, value)] if rest else [([*keys, spelled(key)], value[key]) for key in value]:
            _set(inner, path, leaf, depth + 1)
    else:
        table[first] = value
