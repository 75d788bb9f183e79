"""The variants that a balance study plays."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

from ...envs.core import InputError, Variant
from ...envs.support import (
    UnknownName,
    WrongType,
    as_list,
    at_path,
    deep_merge,
    entry_names,
    is_list_of_tables,
    key_name,
    read_toml,
    unknown,
    user_path,
)

MAX_VARIANTS = 256
DEFAULT = "default"


class Change(NamedTuple):
    """One variant, or the reason why it makes no game."""

    name: str
    kind: str  # default, file, vary or ablate
    variant: Variant | None
    problem: str | None = None
    key: str | None = None
    value: Any = None


def plan(default: Variant, files: Any, vary: Mapping[str, Sequence[Any]], ablate: bool) -> list[Change]:
    """An unknown key or a value of the wrong type raises InputError. Any other fault fails only its own variant."""
    named, lists = _named(files), {key: _values(key, values) for key, values in vary.items()}
    _check_count(len(named) + sum(map(len, lists.values())))
    changes = [Change(DEFAULT, DEFAULT, default), *(_from_file(default, *one) for one in named)]
    changes += [_varied(default, key, value) for key, values in lists.items() for value in values]
    changes += _ablations(default) if ablate else []
    _check_count(len(changes) - 1)
    return changes


def _check_count(count: int) -> None:
    if count > MAX_VARIANTS:
        raise InputError(f"A study has at most {MAX_VARIANTS} variants, and this one would have {count:,}. Split it.")


def _named(files: Any) -> list[tuple[str, Any]]:
    """Each is a path, or a dict of changes."""
    numbered = enumerate(as_list(files), 1)
    return [(str(one) if isinstance(one, str | PathLike) else f"changes {number}", one) for number, one in numbered]


def _values(key: str, values: Any) -> Sequence[Any]:
    if not isinstance(values, list | tuple | range) or not values:
        raise InputError(f"Give a list of values to vary {key} over, as in {key}=1,2,3.")
    return values


def _attempt(change: Change, make: Callable[[], Variant]) -> Change:
    try:
        return change._replace(variant=make())
    except InputError as error:
        if isinstance(error, UnknownName | WrongType) and change.kind != "ablate":
            raise InputError(f"{change.name}: {error}" if change.kind == "vary" else str(error)) from None
        return change._replace(problem=str(error))


def _from_file(default: Variant, name: str, file: Any) -> Change:
    if not isinstance(file, Mapping):
        read_toml(user_path(file) if isinstance(file, str | PathLike) else user_path(repr(file)), "components file")
    return _attempt(
        Change(name, "file", None), lambda: default.game.configure(_options(default) | {"components": file})
    )


def _options(variant: Variant) -> dict[str, Any]:
    return variant.options.model_dump(mode="json", exclude_unset=True)


def _changed(default: Variant, changes: Any) -> Variant:
    return default.game.with_components(_options(default), deep_merge(default.written_components, changes))


def _varied(default: Variant, key: str, value: Any) -> Change:
    game, options = default.game, list(default.game.options.model_fields)
    change = Change(
        f"{key}={value if isinstance(value, str) else json.dumps(value, default=str)}", "vary", None, None, key, value
    )
    if key_name(key) in options:
        changed = _options(default) | {key_name(key): value}
        return _attempt(change, lambda: game.with_components(changed, default.component_values))
    tables = list(game.components.model_fields) if game.components else []
    if key_name(next(iter(at_path(key, value)))) not in tables:
        raise unknown(f"{game.name} option or component", key, [*options, *_paths(default.written_components, 3)])
    return _attempt(change, lambda: _changed(default, at_path(key, value)))


def _inside(node: Any) -> dict[str, Any]:
    if is_list_of_tables(node):
        return dict(zip(entry_names(node), node, strict=True))
    return node if isinstance(node, dict) else {}


def _paths(node: Any, depth: int) -> Iterator[str]:
    for key, inner in _inside(node).items():
        yield key
        if depth > 1:
            yield from (f"{key}.{path}" for path in _paths(inner, depth - 1))


def _entries(node: Any, keys: Sequence[str]) -> Iterator[str]:
    """Yield the path of each entry of the list that `keys` lead to. One of several that are the same stands for all."""
    entries = _inside(node.get(keys[0]))
    for name, entry in entries.items():
        if keys[1:]:
            yield from (f"{keys[0]}.{name}.{path}" for path in _entries(entry, keys[1:]))
        elif name == next(first for first, other in entries.items() if other == entry):
            yield f"{keys[0]}.{name}"


def _ablations(default: Variant) -> list[Change]:
    values = default.written_components
    usual = {key: None for key, entries in values.items() if is_list_of_tables(entries)}
    changes = []
    for keys, blank in (getattr(default.components, "ablations", None) or usual).items():
        for path in _entries(values, keys.split(".")):
            edit, name = at_path(path, blank or {"remove": True}), f"{'blank' if blank else 'no'} {path}"
            change = _attempt(Change(name, "ablate", None, None, path), lambda edit=edit: _changed(default, edit))
            if not (change.variant and change.variant.plays_like(default)):  # it was blank already
                changes.append(change)
    if not any(change.variant for change in changes):
        raise InputError(f"{default.game.name} has no component that --ablate can remove. Try --vary.")
    return changes
