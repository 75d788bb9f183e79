"""The arrow, the special cards, the two rulesets, strikes and forfeits.

Seats 0 to 5 are red, orange, yellow, green, cyan and blue.
"""

import pytest

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import InputError
from clockworks_scenarios import module, table

# The arrow, the cards, who is removed, and where the next round starts.
SHARED = {
    "each one spins the arrow once": (0, "110100", 3, 4),
    "without spins the arrow hits where it is": (2, "000000", 2, 3),
    "the arrow goes all the way round": (4, "111111", 4, 5),
    "spins skip removed seats": (0, "1..100", 4, 5),
    "the step after a hit skips removed seats": (0, "10..00", 1, 4),
    "red adds two": (0, "S10000", 3, 4),
    "blue takes one away": (0, "11100S", 2, 3),
    "negative spins go counter-clockwise": (2, "0.000S", 0, 2),
    "orange doubles": (0, "1S1000", 4, 5),
    "orange doubles after red and blue": (0, "SS100S", 4, 5),
    "orange doubles negative spins": (4, "0S000S", 2, 3),
    "orange works with three removed": (0, "1S0...", 2, 0),
    "orange does nothing with four removed": (0, "1S....", 1, None),
    "yellow starts from the opposite seat": (0, "10S000", 4, 5),
    "yellow goes on clockwise from a removed seat": (0, "00S.00", 4, 5),
    "yellow goes on clockwise from a skipped green": (0, "00SS00", 4, 5),
    "yellow's opposite is the physical seat": (0, "0.S000", 3, 4),
    "an early orange cancels yellow at a full table": (0, "1SS000", 2, 3),
    "a late orange does not cancel yellow": (2, ".SS...", 1, None),
    "green is skipped": (2, "100S00", 4, 5),
    "green is skipped backwards but not after the hit": (4, "000S0S", 2, 3),
    "green works with three removed": (2, "1.0S..", 0, 2),
    "green does nothing with four removed": (2, "..1S..", 3, None),
    "cyan escapes and the arrow stays": (3, "1000S0", None, 4),
    "cyan escapes with four removed": (4, "....S0", None, 4),
    "cyan protects nobody else": (0, "1000S0", 1, 2),
    "cyan is hit without its special": (4, "000000", 4, 5),
}

# The arrow, the cards, and who is removed under `manual` and under `module`.
DIFFERENCES = {
    "no spins on a skipped green": (3, "000S00", 4, 3),
    "spins that cancel out on a skipped green": (3, "100S0S", 4, 3),
    "yellow passing a skipped green": (2, "00SS00", 5, 0),
    "yellow and orange with the opposite seat removed": (0, "1SS.00", 2, 4),
    "yellow and orange with a skipped green": (0, "1SSS00", 2, 4),
}


def play(arrow, cards, ruleset):
    removed = [seat for seat, card in enumerate(cards) if card == "."]
    return table(arrow, removed, ruleset=ruleset).play(cards)


@pytest.mark.parametrize("ruleset", ["manual", "module"])
@pytest.mark.parametrize(("arrow", "cards", "removed", "following"), SHARED.values(), ids=SHARED)
def test_a_round(arrow, cards, removed, following, ruleset):
    play(arrow, cards, ruleset).shows(
        rounds=[{"cards": cards, "removed": removed, "strike": False, "arrow": following}],
        specials=[card != "S" for card in cards],
        standing=[card != "." and seat != removed for seat, card in enumerate(cards)],
    )


@pytest.mark.parametrize(("arrow", "cards", "manual", "published"), DIFFERENCES.values(), ids=DIFFERENCES)
def test_the_rulesets_differ(arrow, cards, manual, published):
    assert play(arrow, cards, "manual")["rounds"][0]["removed"] == manual
    assert play(arrow, cards, "module")["rounds"][0]["removed"] == published


def test_the_defaults_are_the_manual_one_strike_and_a_shown_serial():
    options = find_variant("clockworks").options
    assert (options.ruleset, options.strikes, options.reveal) == ("manual", 1, True)
    assert find_variant("clockworks-table").options.ruleset == "manual"


@pytest.mark.parametrize(("option", "value"), [("ruleset", "house"), ("strikes", 0), ("strikes", 11)])
def test_bad_options_are_refused(option, value):
    with pytest.raises(InputError, match=option):
        find_variant("clockworks", {option: value})


# The module. A serial of zeros seats five Half-dead opponents, who play 0 until two players are left.


def test_one_strike_loses_by_default():
    scene = module("000000", 5).play("0")
    scene.shows(over=True, strikes=1, standing=[True] * 6)
    assert scene.payoffs == [-1]


def test_a_strike_removes_nobody_and_leaves_the_arrow_on_you():
    scene = module("000000", 4, strikes=3).play("1")
    scene.shows(over=False, strikes=1, arrow=5, standing=[True] * 6)
    scene.shows(rounds=[{"cards": "000001", "removed": None, "strike": True, "arrow": 5}])
    assert scene.payoffs == [0]


@pytest.mark.parametrize("strikes", [3, 10])
def test_the_last_allowed_strike_loses(strikes):
    scene = module("000000", 5, strikes=strikes).play("0" * (strikes - 1))
    scene.shows(over=False, strikes=strikes - 1)
    scene.play("0").shows(over=True, strikes=strikes)
    assert scene.payoffs == [-1]


def test_your_cyan_special_spares_you_a_strike_once():
    scene = module("000000", 5, ["red", "orange", "yellow", "green", "blue", "cyan"]).play("S")
    scene.shows(over=False, strikes=0, arrow=5)
    assert scene.batch.legal_names(0) == ["zero", "one"]


def test_you_win_when_alone_even_after_a_strike():
    # The last opponent is cyan, so it takes two hits.
    scene = module("000000", 5, strikes=2).play("0 1000 0")
    scene.shows(over=False, standing=[False] * 4 + [True] * 2)
    scene.play("0").shows(over=True, strikes=1, standing=[False] * 5 + [True])
    assert scene.payoffs == [1]


def test_a_second_special_forfeits_the_module():
    scene = module("000000", 2, strikes=3).play("SS")
    scene.shows(over=True)
    assert scene.payoffs == [-1]


# Forfeits at the open table


def test_a_forfeit_leaves_before_the_cards_are_turned_over():
    scene = table(0).play("1").forfeit().play("0000")
    scene.shows(rounds=[{"cards": "1.0000", "removed": 2, "strike": False, "arrow": 3}])
    assert scene.batch.places[0].tolist() == [1, 6, 5, 1, 1, 1]


def test_a_forfeit_under_the_arrow_moves_it_on():
    table(0).forfeit().shows(arrow=1, rounds=[], standing=[False] + [True] * 5)


def test_a_forfeit_by_the_last_seat_completes_the_round():
    table(0).play("10000").forfeit().shows(rounds=[{"cards": "10000.", "removed": 1, "strike": False, "arrow": 2}])


def test_a_forfeit_that_leaves_one_player_ends_the_game():
    scene = table(0, removed=[1, 2, 3, 4]).play("0").forfeit()
    scene.shows(over=True, rounds=[], standing=[True] + [False] * 5)
    assert scene.payoffs == pytest.approx([1] + [-0.2] * 5)
