"""What each seat is shown, and what it is not."""

import json

import numpy as np
import pytest

from air_pirates_scenarios import ARSENAL, HIDES, PLAYERS, RESOURCES, Scene, deal, play_at_random, views
from clockwork_rl.envs.core import bounds_of, features_of


def fight(players, mine=(2, 4, 5), theirs=(1, 3, 6)):
    """Seat 0 attacks seat 1, and neither has hidden."""
    scene = Scene(players).fit(0, ARSENAL).fit(1, ARSENAL).battle(*[2] * players)
    return scene.play(*["attack-1"] * (players > 2)).roll(mine, theirs)


def assert_only_told(seat, one, other):
    for viewer in one.seats:
        assert (one.knowledge(viewer) == other.knowledge(viewer)) == (viewer != seat)


def guesses(scene, seat, count=60):
    batch = scene.batch.copy(np.zeros(count, np.int64))
    batch.redraw(batch.all, np.full(count, seat), np.random.default_rng(0))
    return batch


def test_a_whole_view_in_mid_skirmish():
    scene = Scene().fit(0, {"fore-guns": 4, "bridge": 0}).fit(1, {"boilers": 0}).battle(2, 1, attacker=1)
    scene.face_off((3, 3, 4), (1, 2, 6)).play("pass", "pass").face_off((1, 4, 5), (1, 3, 6)).play("spend-ammunition")
    assert json.loads(json.dumps(scene.view())) == {
        "phase": "spend",
        "seat": 0,
        "to_act": 1,
        "throws": [10, 10],
        "build_dice": None,
        "ships": [
            {"sections": {"fore-guns": 3, "bridge": 0}, "damage_rating": 1},
            {"sections": {"boilers": 0}, "damage_rating": 1},
        ],
        "attacker": 0,
        "defender": 1,
        "my_dice": [2, 4, 5],
        "my_hidden": 5,
        "showing": [[2, 4], [1, 3]],
        "passes": 0,
        "last_skirmish": {
            "attacker": 1,
            "defender": 0,
            "attacker_dice": [3, 3, 4],
            "defender_dice": [1, 2, 6],
            "loser": 0,
        },
        "winner": None,
    }


@pytest.mark.parametrize("players", PLAYERS)
def test_in_the_build_the_battles_entries_are_null(players):
    nulls = dict.fromkeys(["attacker", "defender", "my_dice", "my_hidden", "last_skirmish", "winner"])
    Scene(players).shows(**nulls, showing=[None] * players, passes=0)


def test_while_a_target_is_picked_the_last_skirmishs_dice_are_gone():
    scene = fight(3).skirmish(loser="attacker")
    scene.shows(phase="target", defender=None, my_dice=None, my_hidden=None, showing=[None] * 3, passes=0)


def test_a_finished_game_shows_no_fight():
    scene = Scene().battle(1, 1).skirmish(loser="defender")
    nulls = dict.fromkeys(["to_act", "build_dice", "attacker", "defender", "my_dice", "my_hidden"])
    scene.shows(phase="over", winner=0, showing=[None, None], passes=0, **nulls)
    assert scene["last_skirmish"]["loser"] == 1


def test_both_fighters_see_their_dice_from_the_start_of_hide():
    scene = fight(3).shows(0, my_dice=[2, 4, 5], my_hidden=None).shows(1, my_dice=[1, 3, 6], my_hidden=None)
    scene.play("hide-middle").shows(0, my_dice=[2, 4, 5], my_hidden=4).shows(1, my_dice=[1, 3, 6], my_hidden=None)


@pytest.mark.parametrize("players", PLAYERS)
def test_dice_show_to_every_seat_once_both_have_hidden(players):
    scene = fight(players).play("hide-high")
    for seat in scene.seats:
        scene.shows(seat, showing=[None] * players)
    scene.play("hide-low")
    for seat in scene.seats:
        scene.shows(seat, showing=[[2, 4], [3, 6], *[None] * (players - 2)])


def test_an_onlooker_has_no_dice():
    fight(3).shows(2, my_dice=None).play("hide-low", "hide-low").shows(2, my_dice=None, my_hidden=None)


def test_the_last_skirmish_shows_everyone_the_dice_after_spending():
    scene = fight(3).play("hide-high", "hide-high", "spend-orders", "spend-engine", "pass", "pass")
    tie = {"attacker": 0, "defender": 1, "attacker_dice": [4, 5, 6], "defender_dice": [3, 6, 6], "loser": None}
    for seat in scene.seats:
        scene.shows(seat, last_skirmish=tie)


def test_the_last_skirmish_stays_until_the_next_reveal():
    scene = fight(3).skirmish(loser=None)
    last = scene["last_skirmish"]
    for action in ["attack-1", "hide-low", "hide-low", "pass"]:
        scene.play(action).shows(last_skirmish=last)
    assert scene.play("pass")["last_skirmish"]["defender"] == 2


@pytest.mark.parametrize("players", PLAYERS)
@pytest.mark.parametrize("hides", [[], ["hide-high"]])
def test_dice_are_secret_until_both_have_hidden(players, hides):
    assert_only_told(0, fight(players).play(*hides), fight(players, mine=(1, 1, 6)).play(*hides))
    assert_only_told(1, fight(players).play(*hides), fight(players, theirs=(2, 2, 2)).play(*hides))


@pytest.mark.parametrize("players", PLAYERS)
def test_the_defender_does_not_learn_which_die_the_attacker_hid(players):
    for hide in HIDES[1:]:
        assert_only_told(0, fight(players).play("hide-low"), fight(players).play(hide))


@pytest.mark.parametrize("players", PLAYERS)
@pytest.mark.parametrize("seat", [0, 1])
def test_a_hidden_die_and_its_rank_stay_secret_through_the_spending(players, seat):
    scenes = []
    for hidden, hide in zip((1, 3, 6), HIDES, strict=True):
        dice, hides = [(1, 3, 6)] * 2, ["hide-high"] * 2
        dice[seat], hides[seat] = (2, 4, hidden), hide
        scenes.append(fight(players, *dice).play(*hides))
    for actions in [[], ["spend-crew"], ["spend-ammunition"], ["pass"]]:
        first, *others = [scene.play(*actions) for scene in scenes]
        for other in others:
            assert_only_told(seat, first, other)


@pytest.mark.parametrize(("seat", "fighter"), [(0, 1), (1, 0), (2, 0), (2, 1)])
def test_a_redraw_varies_unseen_dice(seat, fighter):
    assert len({tuple(view["my_dice"]) for view in views(guesses(fight(3), seat), fighter)}) > 20


@pytest.mark.parametrize("seat", [1, 2])
def test_a_redraw_varies_which_die_the_attacker_hid(seat):
    attackers = views(guesses(fight(3).play("hide-high"), seat), 0)
    assert {view["my_dice"].index(view["my_hidden"]) for view in attackers} == {0, 1, 2}


@pytest.mark.parametrize(("seat", "fighter"), [(0, 1), (1, 0), (2, 0), (2, 1)])
def test_a_redraw_varies_a_hidden_die(seat, fighter):
    scene = fight(3).play("hide-high", "hide-high", "spend-engine")
    assert {view["my_hidden"] for view in views(guesses(scene, seat), fighter)} == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize("players", PLAYERS)
def test_a_redraw_changes_nothing_that_the_seat_is_shown(players):
    batch, rng = deal(1, players), np.random.default_rng(0)
    low, high = bounds_of(batch.variant.game.observation)
    while not batch.over.all():
        play_at_random(batch, rng)
        for seat in range(players):
            seats, guess = np.array([seat]), batch.copy(batch.all)
            guess.redraw(guess.all, seats, rng)
            observed = batch.observe(batch.all, seats)
            assert ((low <= observed) & (observed <= high)).all()
            assert (guess.observe(guess.all, seats) == observed).all()
            assert (guess.masks == batch.masks).all()
            assert views(guess, seat) == views(batch, seat)


def test_the_observation_of_a_skirmish_is_from_the_seats_own_side():
    scene = fight(3).play("hide-high", "hide-middle", "spend-orders")
    features = features_of(scene.batch.variant.game.observation)
    observed = {name: np.array(scene.knowledge(1)[1])[feature.positions] for name, feature in features.items()}
    dice = {"hidden": 3, "mine.low": 1, "mine.high": 6, "theirs.low": 4, "theirs.high": 6, "theirs.first_low": 2}
    assert {name: observed[name].argmax() + 1 for name in dice} == dice
    assert (observed["lead"], observed["lead_is"].argmax()) == (0, 3)
    assert observed["foe.resources"] * 6 == pytest.approx([3, 3, 3, 2])
    assert observed["ships.attacks"].tolist() == [0, 0, 1, 0]
    assert observed["ships.flying"].tolist() == [1, 1, 1, 0]


def test_the_figures_count_one_seats_play():
    scene = fight(2, mine=(1, 1, 5), theirs=(1, 3, 6)).play("hide-high", "hide-low")
    scene.play(*["spend-orders", "pass"] * 2, "pass")  # at leads of -2 and 3
    measured = scene.batch.measure(scene.batch.all, np.array([0]))[0]
    figures = features_of(scene.batch.variant.game.figures)
    counts = {name: measured[figure.positions] for name, figure in figures.items()}
    assert {name: count for name, count in counts.items() if count} == {
        **{f"stocked_{resource}": 3 for resource in RESOURCES},
        **{"hid_high": 1, "spent_behind": 1, "spent_close": 1, "unspent": 10, "skirmishes_won": 1},
    }
