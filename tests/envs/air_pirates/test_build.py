"""The build, and who flies after it."""

import itertools

import pytest

from air_pirates_scenarios import CHART, COLORS, FACES, HIDES, PLAYERS, REROLLS, RESOURCES, Scene, load, makes, rerolled
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import InputError


def test_two_play_by_default():
    assert find_variant("air-pirates").seats == 2


@pytest.mark.parametrize("players", [1, 5])
def test_only_two_to_four_play(players):
    with pytest.raises(InputError, match="players"):
        find_variant("air-pirates", {"players": players})


def test_the_actions():
    assert find_variant("air-pirates").game.action_names == [
        *REROLLS,
        *(f"claim-{section}" for section in CHART),
        *("pass", "attack-1", "attack-2", "attack-3"),
        *HIDES,
        *(f"spend-{resource}" for resource in RESOURCES),
    ]


@pytest.mark.parametrize("players", PLAYERS)
def test_seats_throw_in_turn_for_ten_rounds(players):
    scene = Scene(players)
    for done, seat in itertools.product(range(10), range(players)):
        throws = [done + 1] * seat + [done] * (players - seat)
        scene.shows(phase="reroll", to_act=seat, throws=throws).play("keep")
        scene.shows(phase="claim", to_act=seat, throws=throws).play("pass")
    scene.shows(throws=[10] * players, build_dice=None)


@pytest.mark.parametrize("players", PLAYERS)
def test_the_build_is_public(players):
    scene = Scene(players).throw("red", "red", "blue").play("claim-fore-guns")
    for seat in scene.seats:
        assert scene.view(seat) == scene.view(0) | {"seat": seat}


def test_every_reroll_is_legal():
    assert Scene().legal == REROLLS


@pytest.mark.parametrize("action", REROLLS)
def test_a_reroll_names_positions_and_the_dice_are_sorted_again(action):
    scene = Scene().holding("red", "green", "blue")
    load(scene.state.ships[0].build_luck, 6, *[FACES.index("black") + 1] * 3)
    kept = [color for place, color in enumerate(COLORS[:3]) if place not in rerolled(action)]
    scene.play(action).shows(phase="claim", build_dice=kept + ["black"] * (3 - len(kept)))


@pytest.mark.parametrize("dice", list(itertools.combinations_with_replacement(COLORS, 3)), ids="-".join)
def test_a_claim_needs_its_colours_and_black_stands_for_any(dice):
    assert Scene().throw(*dice).legal == [*(f"claim-{section}" for section in CHART if makes(dice, section)), "pass"]


def test_one_claim_a_throw():
    scene = Scene().throw("black", "black", "black").play("claim-fore-guns")
    scene.shows(phase="reroll", to_act=1, throws=[1, 0])


def test_pass_is_asked_even_when_nothing_can_be_claimed():
    scene = Scene().fit(0, {"fore-guns": 6}).throw("red", "red", "green").shows(phase="claim", to_act=0)
    assert scene.legal == ["pass"]


def test_passing_builds_nothing():
    scene = Scene().throw("red", "red", "red").play("pass")
    assert scene["ships"][0] == {"sections": {}, "damage_rating": 0}


@pytest.mark.parametrize("section", CHART)
def test_the_first_claim_activates_and_later_ones_stock_up_to_six(section):
    scene, stocks = Scene(), CHART[section][2]
    for stock in [*range(0, 6, stocks), 6]:
        scene.throw("black", "black", "black").play(f"claim-{section}").idle(1)
        scene.shows(ships=[{"sections": {section: stock}, "damage_rating": 1}, {"sections": {}, "damage_rating": 0}])
    others = [f"claim-{other}" for other in CHART if other != section]
    assert scene.throw("black", "black", "black").legal == [*others, "pass"]


def test_each_section_adds_a_point_of_damage_rating():
    scene = Scene()
    for count, section in enumerate(CHART, 1):
        scene.throw("black", "black", "black").play(f"claim-{section}").idle(1)
        assert scene.ratings == [count, 0]


def test_another_ships_full_section_is_no_obstacle():
    assert "claim-bridge" in Scene().fit(1, {"bridge": 6}).throw("red", "green", "blue").legal


def test_the_very_last_throw_can_still_launch_a_ship():
    scene = Scene().idle(19).throw("blue", "blue", "red").play("claim-engine-room")
    scene.shows(phase="over", winner=1)


@pytest.mark.parametrize(
    ("ratings", "payoffs", "flying"),
    [
        ((1, 0, 2), [0, -1 / 2, 0], [0, 2]),
        ((0, 1, 1, 1), [-1 / 3, 0, 0, 0], [1, 2, 3]),
        ((0, 1, 1, 0), [-1 / 3, 0, 0, -1 / 3], [1, 2]),
    ],
)
def test_ships_with_no_section_are_out_when_the_build_ends(ratings, payoffs, flying):
    scene = Scene(len(ratings)).end_build(*ratings)
    assert (scene.payoffs, scene.playing) == (pytest.approx(payoffs), flying)
    assert scene["attacker"] in flying


@pytest.mark.parametrize(("players", "winner"), [(players, seat) for players in PLAYERS for seat in range(players)])
def test_the_only_ship_that_flies_wins_without_a_battle(players, winner):
    scene = Scene(players).end_build(*(int(seat == winner) for seat in range(players)))
    scene.shows(phase="over", winner=winner)
    assert scene.payoffs == pytest.approx([1 if seat == winner else -1 / (players - 1) for seat in scene.seats])


@pytest.mark.parametrize("players", PLAYERS)
def test_if_none_flies_all_score_nothing(players):
    scene = Scene(players).idle(10 * players).shows(phase="over", winner=None, to_act=None)
    assert (scene.payoffs, scene.playing) == ([0] * players, [])
