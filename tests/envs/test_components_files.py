"""A list or table of the wrong size or type, anywhere in any game's components file."""

import tomllib

import pytest

from clockwork_rl.envs import InputError, find_game
from helpers import refusal

GAMES = ["cabal", "air-pirates", "clockworks"]
BIG_FILES = [pytest.param(name, marks=pytest.mark.slow) for name in ("thunderstone", "fleet", "fleet-campaign")]


def lists_and_tables(node, keys=()):
    """Each one inside `node`, with its parent, its place there, and the keys that lead to it."""
    for place, value in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(value, dict | list):
            path = (*keys, place if isinstance(place, str) else "")
            yield node, place, path
            yield from lists_and_tables(value, path)


def resized(value):
    if isinstance(value, list):
        return [value[:-1], value + value[-1:], []]
    return [dict(list(value.items())[1:]), value | {"extra": 1}, {}]


def message_with(game, values, parent, place, replacement):
    original, parent[place] = parent[place], replacement
    try:
        game.with_components({}, values)
    except InputError as error:
        return str(error)
    finally:
        parent[place] = original
    return ""


@pytest.mark.parametrize("name", [*GAMES, *BIG_FILES])
def test_no_list_or_table_gives_a_traceback_and_a_wrong_type_is_refused_with_its_place(name):
    game = find_game(name)
    values = tomllib.loads(game.default_components.read_text(encoding="utf-8"))
    one_of_each = {path: (parent, place) for parent, place, path in lists_and_tables(values)}
    for path, (parent, place) in one_of_each.items():
        wanted, other = ("list", {"a": 1}) if isinstance(parent[place], list) else ("table", [1])
        for replacement in resized(parent[place]):
            message_with(game, values, parent, place, replacement)  # many sizes are allowed; the rest are InputErrors
        for replacement in (3, other):
            message = message_with(game, values, parent, place, replacement)
            assert f"Give a {wanted}" in message, (path, message)
            assert all(key in message for key in path), message


@pytest.mark.parametrize(
    ("name", "old", "new", "ending"),
    [
        ("fleet", "at = [0, 0]", "at = [0]", ".at[2]: The list is too short: add this item."),
        ("fleet", "at = [0, 0]", "at = [0, 0, 0]", ".at: The list should have at most 2 items, not 3."),
        ("air-pirates", '["red", "red"]', "[]", "[fore-guns].needs: The list should have at least 1 item, not 0."),
        ("air-pirates", '"blue", "black"]', '"blue", "blak"]', "Did you mean 'black'?"),
    ],
)
def test_the_command_names_the_list_and_only_the_cause(tmp_path, name, old, new, ending):
    mine = tmp_path / "mine.toml"
    mine.write_text(find_game(name).default_components.read_text(encoding="utf-8").replace(old, new, 1), "utf-8")
    assert refusal("evaluate", name, "random", "-o", f"components={mine}").endswith(ending)
