"""What the checks say about a user's game that is wrong."""

import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from pydantic import BaseModel, Field

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import testing
from clockwork_rl.envs.core.runtime.states.secrets import _with_piles_sorted
from clockwork_rl.examples import kuhn_poker
from helpers import CONNECT_FOUR, KUHN_POKER, clockwork, edited, refusal

pytestmark = pytest.mark.slow  # each edited game is compiled afresh


@pytest.fixture(scope="module")
def no_redraw(tmp_path_factory):
    return edited(tmp_path_factory.mktemp("no-redraw"), "    redraw=redraw,\n", "")[0]


def test_a_sound_game_gets_one_quiet_line_for_each_check():
    result = clockwork("check", KUHN_POKER)
    assert result.exit_code == 0
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["ok"] * len(testing.CHECKS)


def test_a_game_that_forgot_its_redraw_fails_and_the_secret_is_named(no_redraw):
    result = clockwork("check", no_redraw, "--json")
    printed = json.loads(result.stdout)
    [failure] = [check for check in printed["checks"] if check["status"] != "ok"]
    assert (result.exit_code, printed["passed"], failure["check"]) == (1, False, "redraw")
    assert re.match(r"Seat 0 cannot tell whether the state's `cards\[1\]` is \d or \d\. ", failure["message"])
    assert "a redraw, or perfect_information=True" in failure["message"]


def test_a_game_with_no_secrets_that_does_not_say_so_passes_with_a_warning():
    results = testing.check_game(replace(envs.find_game(CONNECT_FOUR), perfect_information=False))
    assert [(one.check, one.status) for one in results if one.status != "ok"] == [("redraw", "warning")]


def test_the_order_within_a_pile_is_no_secret():
    piles = np.array([(([2, 1, 7], 2),), (([1, 2, 9], 2),), (([1, 3, 9], 2),)], [("deck", "3i8,i8")])
    piles.dtype["deck"].names = ("cards", "count")
    first, same, other = _with_piles_sorted(piles)
    assert first == same != other


def test_nothing_looks_ahead_in_a_game_with_secrets_and_no_redraw(no_redraw):
    class Planner:
        def plan(self, position, rng):
            return 0

    with pytest.raises(envs.InputError, match="would see hidden"):
        agents.load_agent("search", no_redraw)
    with pytest.raises(envs.InputError, match="would see hidden"):
        training.evaluate(no_redraw, Planner, games=2)
    with pytest.raises(envs.InputError, match="would see hidden"):
        envs.make_batch(no_redraw, 1).position(0).redraw()


def test_every_built_in_game_has_a_redraw_or_says_that_it_needs_none():
    assert [name for name in envs.game_names() if envs.find_game(name).may_leak] == []


def test_a_game_cannot_have_both_a_redraw_and_no_secrets(tmp_path):
    assert "Remove perfect_information" in refusal("check", edited(tmp_path, "seats=2", "perfect_information=True")[0])


@pytest.mark.parametrize(
    ("old", "new", "check", "message"),
    [
        ("o.card[s.cards[seat]] = True", "o.card[2] = 3", "random_play", r"`card\[2\]` is 3, outside 0 to 1.*Bounds"),
        ("else -ANTE - s.bets[seat]", "else -9.0", "random_play", r"paid \[.*-9.0.*\]\. Change `payoff`"),
        ("else -ANTE - s.bets[seat]", "else 0.0", "forfeits", r"`payoff` is 0 for a seat that forfeited"),
        ("o.card[s.cards[seat]]", "o.card[s.cards[1 - seat]]", "redraw", r"observation's `card\[\d\]` is \d or \d\."),
        (
            "CARDS[s.cards[seat]]",
            "CARDS[s.cards[1 - seat]]",
            "redraw",
            r"view's `card` is '\w+' or '\w+'.*stop showing",
        ),
        ("= mask[Move.BET] = True", "= True; mask[1] = _s.cards[1 - _seat] > 0", "redraw", "action `bet` is legal in"),
        ("s.bets[seat] = 1", "s.bets[seat] = (s.over == 0) + (s.over == 0)", "interpreted", r"`bets\[\d\]` is 2 or 1"),
    ],
)
def test_a_failure_names_the_field_the_value_and_the_fix(tmp_path, old, new, check, message):
    with pytest.raises(AssertionError, match=message):
        getattr(testing, f"check_{check}")(edited(tmp_path, old, new)[0])


def test_a_game_that_cannot_be_compiled_is_one_error(tmp_path):
    assert "no field pot" in refusal("check", edited(tmp_path, "s.bets[seat] = 1", "s.pot = 1")[0])


class Stakes(BaseModel):
    ante: int = Field(default=1, alias="Ante")


def test_components_may_be_a_plain_pydantic_model(tmp_path):
    for name, text in {"usual": "", "high": "Ante = 5", "typo": "Antee = 5", "text": "Ante = 'x'"}.items():
        (tmp_path / f"{name}.toml").write_text(text)
    game = replace(kuhn_poker.game, components=Stakes, default_components=tmp_path / "usual.toml")
    high = game.configure({"components": tmp_path / "high.toml"})
    assert game.with_components({}, high.component_values).components.ante == 5
    assert pickle.loads(pickle.dumps(high)).components.ante == 5
    for name, cause in {"typo": "Antee: There is no such key", "text": "Ante: Input should be a valid integer"}.items():
        with pytest.raises(envs.InputError, match=cause):
            game.configure({"components": tmp_path / f"{name}.toml"})
    with pytest.raises(envs.InputError, match="extends pydantic's BaseModel"):
        replace(game, components=dict)


def test_a_copy_that_observes_differently_loses_the_overview():
    def observe(s, kit, seat, o):
        pass

    game = envs.find_game("thunderstone")
    assert replace(game, title="Another").overview is game.overview is not None
    assert replace(game, observe=observe).overview is None
    assert replace(game, observation=kuhn_poker.game.observation).overview is None
    assert replace(game, observe=observe, observe_overview=observe).overview is game.overview
