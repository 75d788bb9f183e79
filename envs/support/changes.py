"""Applying a few changes to nested tables and lists, such as those of a components file."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard

from .errors import InputError, UnknownName, canonical, unknown
from .schema import key_name

NAMING_KEYS = ("name", "prize")  # what an entry of a list is known by
REMOVE = "remove"


def deep_merge(base: Any, changes: Any, place: str = "") -> Any:
    """Return `base` with `changes`, leaving both as they were.

    Tables are merged. So are the entries of a list: by name, or by number from 1 if `changes` is a table. Any other
    value is replaced, and a table that says `remove = true` is taken out.
    """
    if isinstance(base, Mapping) and isinstance(changes, Mapping):
        return _changed_table(base, changes, place)
    if is_list_of_tables(base) and isinstance(changes, Mapping):
        return _changed_list(base, list(changes.items()), place)
    if is_list_of_tables(base) and is_list_of_tables(changes) and (key := naming_key(base)):
        names = [next((value for own, value in entry.items() if key_name(own) == key), None) for entry in changes]
        if None in names:
            raise InputError(f"{place}: entry {names.index(None) + 1} needs a {key}, to say which one it changes.")
        return _changed_list(base, list(zip(names, changes, strict=True)), place)
    return changes


def is_list_of_tables(value: Any) -> TypeGuard[Sequence[Mapping[str, Any]]]:
    return isinstance(value, list | tuple) and bool(value) and all(isinstance(entry, Mapping) for entry in value)


def naming_key(entries: Sequence[Mapping[str, Any]]) -> str | None:
    return next((key for key in NAMING_KEYS if all(isinstance(entry.get(key), str) for entry in entries)), None)


def entry_names(entries: Sequence[Mapping[str, Any]]) -> list[str]:
    key = naming_key(entries)
    return [_plain(entry[key]) if key else str(number) for number, entry in enumerate(entries, 1)]


def at_path(path: str, value: Any) -> Any:
    """Return the changes that set one dotted key, such as `events.fog.copies` or `events[fog].copies`."""
    for part in reversed(path.replace("[", ".").replace("]", "").split(".")):
        value = {part: value}
    return value


def _plain(name: object) -> str:
    return "-".join(canonical(str(name)).split())


def _removes(changes: Any, base: Any = ()) -> bool:
    """Unless `base` has a key of that name of its own."""
    says_so = isinstance(changes, Mapping) and any(key_name(key) == REMOVE and changes[key] is True for key in changes)
    return says_so and not (isinstance(base, Mapping) and REMOVE in base)


def _changed_table(base: Mapping[str, Any], changes: Mapping[str, Any], place: str) -> dict[str, Any]:
    table, spellings, seen = dict(base), {key_name(key): key for key in base}, set()
    for given, value in changes.items():
        if key_name(given) in seen:
            raise InputError(f"{place}: the key {key_name(given)!r} is given twice. Keep one.".removeprefix(": "))
        seen.add(key_name(given))
        key = spellings.get(key_name(given), given)
        if key in base and _removes(value, base[key]):
            del table[key]
        else:
            table[key] = deep_merge(base.get(key), value, f"{place}.{key}".lstrip("."))
    if "source" in base and "source" not in seen and table != base:
        table["source"] = "house"  # its values are no longer the printed ones
    return table


def _changed_list(base: Sequence[Mapping[str, Any]], changes: list[tuple[Any, Any]], place: str) -> list[Any]:
    entries, key, seen = dict(zip(entry_names(base), base, strict=True)), naming_key(base), set()
    if len(entries) < len(base):  # names that repeat tell nothing apart
        entries, key = {str(number): entry for number, entry in enumerate(base, 1)}, None
    for name, entry in ((_plain(name), entry) for name, entry in changes):
        if name in seen:
            raise InputError(f"{place}: {name!r} is listed twice. Keep one.")
        seen.add(name)
        if not isinstance(entry, Mapping):
            raise UnknownName(f"{place}.{name}: give a table of keys and values, not {entry!r:.60}.")
        rest = {own: value for own, value in entry.items() if key_name(own) != key}
        if name not in entries:
            entries[name] = {key: name, **rest} if key else rest
            _check_is_new(name, entries[name], base, place)
        elif _removes(entry, entries[name]):
            del entries[name]
        else:
            entries[name] = _changed_table(entries[name], rest, f"{place}.{name}")
    return list(entries.values())


def _check_is_new(name: str, entry: Mapping[str, Any], others: Sequence[Mapping[str, Any]], place: str) -> None:
    """A new entry has a source, or else every key that all the others have. Otherwise its name may be a slip."""
    usual = set.intersection(*map(set, others))
    shared = (usual & {"source"} or usual) - set(map(key_name, entry))
    if shared or _removes(entry):
        advice = f" To add a new one, give it {', '.join(sorted(shared))}." * (not _removes(entry))
        raise UnknownName(f"{place}: {unknown('entry', name, entry_names(others))}{advice}")
