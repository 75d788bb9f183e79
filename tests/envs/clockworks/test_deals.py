"""The serial, reset options, the view, and how often each deal comes up."""

import json

import gymnasium as gym
import numpy as np
import pytest
from scipy.stats import chisquare

from clockwork_rl.envs.core import InputError
from clockworks_scenarios import CHARACTERS, COLORS, SYMBOLS, Scene, deal, deal_of, module, table

DIGITS, LETTERS = CHARACTERS[:10], CHARACTERS[10:]


@pytest.mark.parametrize(
    ("serial", "seated"),
    [
        ("151CD7", "151CD"),
        ("161CD7", "61CD7"),
        ("ZX1CD7", "1CD7Z"),
        ("AB1CD5", "CD5AB"),
        ("A01CD7", "D7A01"),
        ("Z01CD7", "7Z01C"),
    ],
)
def test_the_first_two_characters_say_where_seating_starts(serial, seated):
    module(serial, 0).shows(serial=serial, characters=[*seated, None])


# The view


def test_the_whole_view_after_one_round():
    colors = ["red", "blue", "cyan", "yellow", "orange", "green"]
    assert json.loads(json.dumps(module("AB1CD5", 5, colors).play("S").view)) == {
        "seat": 5,
        "arrow": 2,
        "colors": colors,
        "standing": [True, False, True, True, True, True],
        "specials": [True, True, True, True, True, False],
        "serial": "AB1CD5",
        "characters": ["C", "D", "5", "A", "B", None],
        "strikes": 0,
        "rounds": [{"cards": "00101S", "removed": 1, "strike": False, "arrow": 2}],
        "over": False,
    }


def test_cards_list_every_seat_with_a_dot_for_the_removed():
    assert [played["cards"] for played in table(0).play("01000S .10000")["rounds"]] == ["01000S", ".10000"]


def test_a_rounds_arrow_starts_the_next_and_is_null_once_one_is_left():
    scene = table(0).play("0" * 20)
    assert [played["arrow"] for played in scene["rounds"]] == [1, 2, 3, 4, None]
    scene.shows(over=True, arrow=None)


def test_hidden_values_are_null():
    module("AB1CD5", 2, reveal=False).shows(serial=None, characters=[None] * 6, colors=COLORS, arrow=2)


def test_absent_values_are_null_at_the_table():
    scene = table(2)
    scene.shows(serial=None, characters=[None] * 6, strikes=0)
    assert [scene.batch.view(0, seat)["seat"] for seat in range(6)] == list(range(6))


# Reset options


def dealt(env, **options):
    env.reset(seed=3, options=options)
    return deal_of(env.unwrapped.view())


@pytest.fixture
def env():
    return gym.make("clockwork_rl/Clockworks-v0")


@pytest.mark.parametrize("part", [{"serial": "AB1CD5"}, {"serial": "JJJ111"}, {"colors": COLORS}, {"arrow": 0}])
def test_a_reset_option_fixes_its_part_of_the_deal_and_no_other(env, part):
    assert dealt(env, **part) == dealt(env) | part


def test_reset_options_last_for_one_game(env):
    before = dealt(env)
    dealt(env, serial="JJJ111", colors=COLORS, arrow=0)
    assert dealt(env) == before


@pytest.mark.parametrize(
    ("key", "given", "meant"),
    [
        ("serial", " ab1cd5\n", "AB1CD5"),
        ("colors", [f" {color.upper()} " for color in COLORS], COLORS),
        ("colors", ", ".join(COLORS).title(), COLORS),
        ("colors", np.array(COLORS), COLORS),
        ("arrow", np.int64(4), 4),
        ("arrow", " 4 ", 4),
        ("arrow", "Top Left", 1),
        ("arrow", "bottom", 5),
    ],
)
def test_sloppy_reset_options_work(env, key, given, meant):
    assert dealt(env, **{key: given})[key] == meant


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"serial": "AB1CO5"}, "'O'.*digit 0"),
        ({"serial": "AB1CY5"}, "'Y'"),
        ({"serial": "AB1Cß5"}, "'ß'"),
        ({"serial": "AB1CD"}, "'AB1CD' has 5"),
        ({"serial": ""}, "has 0"),
        ({"serial": 123456}, "123456"),
        ({"colors": COLORS[:5]}, "6 colours"),
        ({"colors": [*COLORS[:5], "red"]}, "'red' is repeated"),
        ({"colors": [*COLORS[:5], "pink"]}, "'pink'"),
        ({"arrow": 6}, "not 6"),
        ({"arrow": -1}, "not -1"),
        ({"arrow": 1.5}, "not 1.5"),
        ({"arrow": True}, "not True"),
        ({"arrow": "middle"}, "'middle'"),
    ],
)
def test_bad_reset_options_are_named_and_leave_the_game_alone(env, options, message):
    before = dealt(env)
    with pytest.raises(InputError, match=message):
        env.reset(options=options)
    assert deal_of(env.unwrapped.view()) == before


def test_the_table_is_told_its_characters():
    table(0, characters=["q", None, 7, " R ", "R", None]).shows(characters=["Q", None, "7", "R", "R", None])


@pytest.mark.parametrize(
    ("characters", "message"), [(["Q"] * 5, "6 characters"), (["O"] * 6, "'O'"), (["toxic"] * 6, "'toxic'")]
)
def test_bad_characters_are_named(characters, message):
    with pytest.raises(InputError, match=message):
        Scene("clockworks-table", characters=characters)


# Frequencies


def assert_uniform(values, kinds):
    found, counts = np.unique(values, return_counts=True)
    assert found.tolist() == list(kinds)
    assert chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize("game", ["clockworks", "clockworks-table"])
def test_colours_and_the_arrow_are_uniform_and_independent(game):
    board = deal(game, 20_000).states["board"]
    colors, arrows = board["colors"].astype(int), board["arrow"].astype(int)
    assert (np.sort(colors) == np.arange(6)).all()
    assert_uniform(np.unique(colors @ 6 ** np.arange(6), return_inverse=True)[1], range(720))
    for seat in range(6):
        assert_uniform(6 * arrows + colors[:, seat], range(36))


def test_serials_are_uniform_over_the_pattern():
    serials = deal("clockworks", 20_000).states["serial"].astype(int)
    for position, allowed in enumerate([CHARACTERS, CHARACTERS, DIGITS, LETTERS, LETTERS, DIGITS]):
        assert_uniform(serials[:, position], map(SYMBOLS.index, allowed))
    assert_uniform(10 * serials[:, 2] + serials[:, 5], range(100))
