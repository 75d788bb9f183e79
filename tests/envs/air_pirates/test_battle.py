"""Initiative, targets, hiding, spending and damage."""

import pytest

from air_pirates_scenarios import ARSENAL, HIDES, PLAYERS, RESOURCES, Scene, load

SPENDS = [f"spend-{resource}" for resource in RESOURCES]


def duel(mine=(2, 4, 5), theirs=(1, 3, 6), sections=ARSENAL):
    """Seat 0 attacks seat 1, and is first to spend. Both have hidden their highest die."""
    return Scene().fit(0, sections).fit(1, sections).battle(3, 3).face_off(mine, theirs)


@pytest.mark.parametrize(
    ("rolls", "ratings", "first"),
    [
        pytest.param([[3], [12]], (1, 1), 1, id="highest"),
        pytest.param([[7, 4, 2], [7, 4, 1]], (1, 1), 0, id="tied-twice"),
        pytest.param([[5], [5], [6]], (1, 1, 1), 2, id="a-lower-tie-stands"),
        pytest.param([[9, 1], [8, 12], [9, 2]], (1, 1, 1), 2, id="only-the-tied-roll-again"),
        pytest.param([[9, 3, 1], [3, 12], [9, 3, 2], [9, 2, 12]], (1, 1, 1, 1), 2, id="the-beaten-stay-beaten"),
        pytest.param([[12], [2], [1], [12]], (0, 1, 1, 0), 1, id="only-flying-ships-roll"),
    ],
)
def test_the_highest_d12_attacks_first(rolls, ratings, first):
    scene = Scene(len(ratings))
    for seat, faces in enumerate(rolls):
        load(scene.state.ships[seat].initiative_luck, 12, *faces)
    scene.end_build(*ratings).shows(attacker=first, to_act=first)


@pytest.mark.parametrize(
    ("ratings", "attacker", "targets"),
    [
        ((1, 1, 1), 2, {"attack-1": 0, "attack-2": 1}),
        ((1, 1, 1, 1), 1, {"attack-1": 2, "attack-2": 3, "attack-3": 0}),
        ((1, 0, 1, 1), 0, {"attack-2": 2, "attack-3": 3}),
        ((1, 0, 1, 1), 3, {"attack-1": 0, "attack-3": 2}),
    ],
)
def test_targets_are_flying_ships_counted_clockwise_over_every_seat(ratings, attacker, targets):
    for action, defender in targets.items():
        scene = Scene(len(ratings)).battle(*ratings, attacker=attacker).shows(phase="target", to_act=attacker)
        assert scene.legal == list(targets)
        scene.play(action).shows(phase="hide", attacker=attacker, defender=defender)


@pytest.mark.parametrize("ratings", [(1, 1), (1, 0, 1), (0, 1, 0, 1)])
def test_with_one_ship_to_pick_there_is_no_target_phase(ratings):
    scene = Scene(len(ratings)).end_build(*ratings).shows(phase="hide")
    assert sorted([scene["attacker"], scene["defender"]]) == scene.playing


def test_the_attacker_hides_first_and_spends_first():
    scene = Scene().battle(1, 1, attacker=1).shows(phase="hide", to_act=1)
    scene.play("hide-low").shows(phase="hide", to_act=0).play("hide-low").shows(phase="spend", to_act=1)


def test_all_three_hides_are_legal_even_with_equal_dice():
    scene = Scene().battle(1, 1).roll((4, 4, 4), (2, 2, 5))
    assert scene.legal == scene.play("hide-middle").legal == HIDES


@pytest.mark.parametrize(
    ("action", "hidden", "showing"), [("hide-low", 2, [4, 5]), ("hide-middle", 4, [2, 5]), ("hide-high", 5, [2, 4])]
)
def test_hiding_leaves_the_other_two_showing(action, hidden, showing):
    scene = Scene().battle(1, 1).roll((2, 4, 5), (2, 4, 5)).play(action, action)
    for seat in (0, 1):
        scene.shows(seat, my_hidden=hidden, showing=[showing, showing])


def test_fighters_alternate_one_resource_at_a_time():
    scene = duel().play("spend-ammunition").shows(to_act=1, showing=[[3, 4], [1, 3]])
    scene.play("spend-ammunition").shows(to_act=0, showing=[[3, 4], [2, 3]])
    assert scene.sections(0) == scene.sections(1) == ARSENAL | {"fore-guns": 2}


def test_two_passes_in_a_row_end_the_skirmish():
    duel().play("pass").shows(phase="spend", to_act=1, passes=1).play("pass").shows(phase="hide", passes=0)


def test_a_fighter_who_passed_may_spend_once_the_other_has():
    scene = duel().play("pass", "spend-orders").shows(to_act=0, passes=0)
    scene.play("spend-orders", "pass").shows(phase="spend", to_act=0, passes=1, showing=[[4, 6], [3, 6]])


def test_a_fighter_with_nothing_to_spend_is_still_asked():
    scene = duel(sections={"bridge": 0})
    assert scene.legal == scene.play("pass").shows(phase="spend").legal == ["pass"]


@pytest.mark.parametrize(
    ("resource", "before", "after"),
    [
        ("ammunition", (2, 4), [3, 4]),
        ("ammunition", (3, 3), [3, 4]),
        ("ammunition", (5, 6), [6, 6]),
        ("engine", (1, 3), [3, 6]),
        ("engine", (2, 6), [5, 6]),
        ("engine", (3, 3), [3, 4]),
        ("engine", (5, 5), [2, 5]),
        ("orders", (1, 2), [2, 6]),
        ("orders", (5, 6), [6, 6]),
    ],
)
def test_a_resource_changes_the_spenders_lower_showing_die(resource, before, after):
    duel(mine=(*before, 6)).play(f"spend-{resource}").shows(showing=[after, [1, 3]], my_hidden=6)


@pytest.mark.parametrize("face", range(1, 7))
def test_crew_rolls_the_lower_showing_die_for_better_or_worse(face):
    scene = duel(mine=(3, 4, 5))
    load(scene.state.ships[0].crew_luck, 6, face)
    scene.play("spend-crew").shows(showing=[sorted([face, 4]), [1, 3]], my_hidden=5)


def test_a_hidden_die_is_left_alone_even_when_it_is_lowest():
    scene = Scene().fit(0, ARSENAL).battle(1, 1).roll((1, 3, 4), (1, 1, 1)).play("hide-low", "hide-low")
    scene.play("spend-orders").shows(my_dice=[1, 4, 6], my_hidden=1)


def test_the_next_resource_goes_to_whichever_die_is_now_lower():
    duel(mine=(1, 2, 3)).play("spend-engine", "pass", "spend-ammunition").shows(my_dice=[3, 3, 6])


@pytest.mark.parametrize(
    ("resource", "first", "second"),
    [
        ("ammunition", "fore-guns", "broadside"),
        ("crew", "crew-quarters", "boarding-deck"),
        ("engine", "engine-room", "boilers"),
    ],
)
def test_a_resource_comes_from_the_first_section_that_holds_it(resource, first, second):
    scene = duel(mine=(1, 1, 1), sections={second: 2, first: 1})
    assert scene.play(f"spend-{resource}", "pass").sections() == {first: 0, second: 2}
    assert scene.play(f"spend-{resource}").sections() == {first: 0, second: 1}


def test_only_held_resources_can_be_spent():
    scene = duel(sections={"boilers": 0, "bridge": 1})
    assert scene.legal == ["pass", "spend-orders"]
    assert scene.play("spend-orders", "pass").legal == ["pass"]


def test_two_showing_sixes_can_only_pass_while_the_other_may_spend():
    scene = duel(mine=(6, 6, 6))
    assert scene.legal == ["pass"]
    assert scene.play("pass").legal == ["pass", *SPENDS]


def test_short_of_two_sixes_every_held_resource_is_legal():
    assert duel(mine=(5, 6, 6)).legal == ["pass", *SPENDS]


def test_damage_removes_no_section_and_no_stock():
    scene = Scene().fit(0, ARSENAL).battle(4, 4)
    for _ in range(3):
        scene.skirmish(loser="attacker")
    assert scene["ships"][0] == {"sections": ARSENAL, "damage_rating": 1}
    assert scene.face_off((1, 2, 3), (1, 2, 3)).legal == ["pass", *SPENDS]


def test_hidden_dice_count_in_the_total():
    assert duel(mine=(1, 2, 6), theirs=(2, 3, 3)).play("pass", "pass").ratings == [3, 2]


def test_spending_counts_in_the_total():
    assert duel(mine=(1, 2, 3), theirs=(1, 2, 3)).play("pass", "spend-ammunition", "pass", "pass").ratings == [2, 3]


@pytest.mark.parametrize(
    ("loser", "ratings", "next_up"), [("attacker", [1, 2], 0), ("defender", [2, 1], 1), (None, [2, 2], 1)]
)
def test_of_two_the_loser_attacks_next_or_after_a_tie_the_defender(loser, ratings, next_up):
    scene = Scene().battle(2, 2).skirmish(loser).shows(phase="hide", attacker=next_up, defender=1 - next_up)
    assert (scene.ratings, scene.payoffs) == (ratings, [0, 0])


@pytest.mark.parametrize("players", [3, 4])
@pytest.mark.parametrize(("loser", "next_up"), [("attacker", 0), ("defender", 2), (None, 2)])
def test_of_several_the_loser_attacks_next_or_after_a_tie_the_defender(players, loser, next_up):
    scene = Scene(players).battle(*[2] * players).play("attack-2").skirmish(loser)
    scene.shows(phase="target", attacker=next_up, to_act=next_up)
    assert scene.ratings == [1 if loser and seat == next_up else 2 for seat in scene.seats]


@pytest.mark.parametrize(
    ("ratings", "target", "loser", "next_up", "phase"),
    [
        ((1, 1, 1), "attack-1", "defender", 2, "hide"),
        ((1, 1, 1), "attack-2", "attacker", 1, "hide"),
        ((1, 1, 1, 1), "attack-2", "defender", 3, "target"),
        ((1, 1, 1, 1), "attack-3", "defender", 0, "target"),
        ((1, 0, 1, 1), "attack-3", "attacker", 2, "hide"),
    ],
)
def test_after_a_ship_goes_out_the_next_one_flying_attacks(ratings, target, loser, next_up, phase):
    Scene(len(ratings)).battle(*ratings).play(target).skirmish(loser).shows(phase=phase, attacker=next_up)


@pytest.mark.parametrize("players", PLAYERS)
def test_each_ship_pays_as_it_goes_out_and_the_last_one_wins(players):
    scene, stake = Scene(players).battle(*[1] * players), 1 / (players - 1)
    for out in range(1, players - 1):
        scene.play("attack-1").skirmish(loser="attacker")
        assert scene.payoffs == pytest.approx([-stake] * out + [0] * (players - out))
        assert scene.playing == list(range(out, players))
    scene.skirmish(loser="attacker").shows(phase="over", winner=players - 1)
    assert (scene.payoffs, scene.legal) == (pytest.approx([-stake] * (players - 1) + [1]), [])
