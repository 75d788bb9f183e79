"""Setup, the clock, walking, the Map, the sewers and the view."""

import json

import pytest

from cabal_scenarios import (
    GEAR_NES,
    GEAR_NESW,
    KEY_NESW,
    MOVES,
    PLAIN_EW,
    PLAIN_NESW,
    PLAIN_NS,
    Scene,
)
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core import InputError

# Setup


def test_a_game_starts_at_the_hall_with_full_decks_and_no_skills():
    scene = Scene(set_up=False)
    scene.shows(phase="setup", health=6, strength=0, knowledge=0, hours=60, pawn=[0, 0], parts=[], items=[])
    scene.shows(sectors_left=24, locations_left=25, discards=[], drawn=None, steps_left=0, won=False)
    assert scene["city"] == [{"at": [0, 0], "sector": 0, "exits": "NESW", "icon": None, "place": None}]
    assert scene.legal == ["roll-to-knowledge", "roll-to-strength"]


@pytest.mark.parametrize("roll", [1, 8, 12])
@pytest.mark.parametrize(("chosen", "other"), [("knowledge", "strength"), ("strength", "knowledge")])
def test_the_roll_goes_on_one_track_and_the_rest_of_twelve_on_the_other(roll, chosen, other):
    scene = Scene(set_up=False).set(roll=roll).play(f"roll-to-{chosen}")
    scene.shows(phase="turn", hours=60, roll=roll, **{chosen: roll, other: 12 - roll})


@pytest.mark.parametrize("hours", [1, 999])
def test_the_hours_option_sets_the_clock(hours):
    Scene({"hours": hours}).shows(hours=hours, phase="turn")


@pytest.mark.parametrize("hours", [0, 1000])
def test_hours_outside_1_to_999_are_refused(hours):
    with pytest.raises(InputError, match="hours"):
        find_variant("cabal", {"hours": hours})


# The clock and the Hall


@pytest.mark.parametrize("action", [*MOVES, "wait", "train"])
def test_a_turn_costs_one_hour(action):
    Scene().sector_deck(PLAIN_NESW).play(action).shows(hours=59, phase="turn")


def test_resting_gains_one_health_for_two_hours():
    Scene(health=3).play("rest").shows(health=4, hours=58)


def test_training_gains_one_strength():
    Scene(strength=11).play("train").shows(strength=12, knowledge=6)


def test_rest_and_train_are_offered_only_at_the_hall():
    scene = Scene(health=3)
    assert scene.legal == [*MOVES, "wait", "rest", "train"]
    assert scene.lay(PLAIN_NESW, 0, 1).legal == [*MOVES, "wait"]


def test_rest_and_train_are_illegal_at_the_maximum():
    assert Scene(health=6, strength=12).legal == [*MOVES, "wait"]


def test_59_hours_can_be_used():
    scene = Scene().play(*["wait"] * 59)
    scene.shows(phase="turn", hours=1)
    scene.play("wait").shows(phase="over", hours=0, won=False)
    assert (scene.legal, scene.payoff) == ([], -1)


@pytest.mark.parametrize(("action", "hours"), [("north", 1), ("wait", 1), ("train", 1), ("rest", 1), ("rest", 2)])
def test_an_action_that_runs_out_the_clock_is_legal_and_does_nothing_else(action, hours):
    scene = Scene(health=3, hours=hours, owns=["map"])
    before = scene.view
    assert scene.play(action).view == before | {"phase": "over", "hours": 0}


def test_the_last_hour_draws_no_card_and_clears_drawn():
    scene = Scene().meet("old-engineer").set(hours=1).location_deck("fog")
    scene.play("wait").shows(phase="over", drawn=None, locations_left=1, discards=["old-engineer"])


# Walking


@pytest.mark.parametrize(("move", "spot"), [("north", [0, 1]), ("east", [1, 0]), ("south", [0, -1]), ("west", [-1, 0])])
def test_moving_to_an_empty_spot_lays_the_top_sector_unrotated(move, spot):
    scene = Scene().sector_deck(PLAIN_NS).play(move)
    scene.shows(pawn=spot, sectors_left=0, drawn=None, locations_left=25)
    assert scene.card == {"at": spot, "sector": PLAIN_NS, "exits": "NS", "icon": None, "place": None}


def test_a_street_can_be_one_way():
    scene = Scene().lay(PLAIN_EW, 0, 1).stand(0, 0).play("north")
    scene.shows(pawn=[0, 1])
    assert scene.legal == ["east", "west", "wait"]


def test_moving_to_a_laid_card_draws_no_sector():
    Scene().lay(PLAIN_NESW, 0, 1).play("south").shows(pawn=[0, 0], sectors_left=23)


def test_with_no_sectors_left_only_laid_cards_can_be_entered():
    assert Scene().lay(PLAIN_NESW, 0, 1).sector_deck().legal == ["south", "wait"]


# The Map


def avenue(*sectors):
    """The Map's owner at the Hall, with `sectors` laid in a line to the north."""
    scene = Scene(owns=["map"])
    for y, sector in enumerate(sectors, 1):
        scene.lay(sector, 0, y)
    return scene.stand(0, 0)


def test_the_map_gives_two_free_steps_and_the_third_step_stops_by_itself():
    scene = avenue(PLAIN_NESW, PLAIN_NS, KEY_NESW)
    scene.play("north").shows(phase="map", steps_left=2, hours=59)
    assert scene.legal == [*MOVES, "stop"]
    scene.play("north").shows(phase="map", steps_left=1, hours=59)
    assert scene.legal == ["north", "south", "stop"]
    scene.play("north").shows(phase="turn", steps_left=0, hours=59, pawn=[0, 3])


def test_free_steps_may_explore():
    scene = avenue(PLAIN_NESW).play("north").sector_deck(PLAIN_EW).play("east")
    scene.shows(phase="map", pawn=[1, 1], hours=59, sectors_left=0)


def test_gears_passed_over_draw_nothing():
    scene = avenue(GEAR_NESW, GEAR_NES, PLAIN_NS).play("north", "north", "north")
    scene.shows(phase="turn", drawn=None, locations_left=25)


@pytest.mark.parametrize("last", ["stop", "north"])
def test_the_final_card_is_resolved(last):
    scene = avenue(PLAIN_NS, GEAR_NESW, GEAR_NES).location_deck("fog").play("north", "north", last)
    scene.shows(phase="turn", steps_left=0, drawn="fog", hours=58)


def test_a_place_makes_its_offer_only_if_the_walk_ends_there():
    scene = Scene().meet("watchtower").play("pass", "south").set(owns=["map"])
    scene.play("north", "south", "stop").shows(phase="turn", pawn=[0, 0])
    scene.play("north", "stop").shows(phase="place")


def test_the_map_phase_is_asked_even_if_only_stop_is_legal():
    scene = avenue().sector_deck(PLAIN_EW).play("north")
    assert (scene["phase"], scene.legal) == ("map", ["stop"])


@pytest.mark.parametrize("action", ["wait", "rest", "train"])
def test_the_map_phase_follows_only_a_move(action):
    avenue().set(health=3).play(action).shows(phase="turn", steps_left=0)


# The sewers


def test_sewers_need_the_key():
    assert Scene().lay(14, 1, 0).lay(13, 0, 1).sewers == []


def test_sewers_start_only_from_a_key_icon():
    assert Scene(owns=["key"]).lay(14, 1, 0).lay(13, 0, 1).stand(0, 0).sewers == []


def test_sewers_lead_only_to_other_key_icons_in_the_city():
    scene = Scene(owns=["key"]).lay(17, 1, 0).lay(14, -1, 0).lay(13, 0, 1)
    assert scene.sewers == ["sewer-2", "sewer-5"]


@pytest.mark.parametrize(("sewer", "sector"), [(1, 13), (2, 14), (3, 15), (4, 16), (5, 17)])
def test_each_sewer_leads_to_its_sector_in_one_hour(sewer, sector):
    scene = Scene(owns=["key"]).lay(sector, 0, -1).lay(14 if sector == 13 else 13, 0, 1)
    scene.play(f"sewer-{sewer}").shows(pawn=[0, -1], hours=59, phase="turn")


def test_the_map_and_the_sewers_do_not_combine():
    scene = Scene(owns=["key", "map"]).lay(14, 1, 0).lay(13, 0, 1)
    scene.play("sewer-2").shows(phase="turn", steps_left=0)
    scene.stand(0, 0).play("north").shows(phase="map", pawn=[0, 1])
    assert scene.sewers == []


# The view


def test_a_whole_view_is_plain_json():
    scene = Scene(set_up=False).set(roll=8).play("roll-to-knowledge")
    scene.lay(GEAR_NES, 0, 1).stand(0, 0).location_deck(*["fog"] * 25).play("north")
    assert json.loads(json.dumps(scene.view)) == {
        "phase": "turn",
        "roll": 8,
        "health": 6,
        "strength": 4,
        "knowledge": 8,
        "hours": 58,
        "parts": [],
        "items": [],
        "pawn": [0, 1],
        "steps_left": 0,
        "city": [
            {"at": [0, 0], "sector": 0, "exits": "NESW", "icon": None, "place": None},
            {"at": [0, 1], "sector": 3, "exits": "NES", "icon": "gear", "place": None},
        ],
        "sectors_left": 23,
        "locations_left": 24,
        "discards": ["fog"],
        "drawn": "fog",
        "won": False,
    }


def test_the_city_is_listed_in_the_order_laid():
    scene = Scene().sector_deck(PLAIN_NESW).play("west").sector_deck(16).play("south")
    assert [(card["sector"], card["icon"]) for card in scene["city"]] == [(0, None), (18, None), (16, "key")]


def test_drawn_lasts_until_the_next_turn_action():
    scene = Scene().meet("hive")
    scene.shows(phase="place", drawn="hive")
    scene.play("pass").shows(phase="turn", drawn="hive")
    scene.play("wait").shows(drawn=None)


def test_parts_ascend_whatever_the_order_found():
    scene = Scene().meet("floating-docks").play("use", "south").lay(PLAIN_NESW, 1, 0).lay(GEAR_NES, 1, 1)
    scene.location_deck("mobile-catacombs").play("wait", "use").shows(parts=[1, 3])


def test_items_are_listed_as_lens_key_map():
    scene = Scene().meet("amber-market").set(owns=["map"]).play("buy-key", "wait", "buy-lens")
    scene.shows(items=["lens", "key", "map"])


def test_deck_order_is_hidden():
    one = Scene(seed=1, roll=6).sector_deck(1, 18).location_deck("fog", "hive")
    other = Scene(seed=2, roll=6).sector_deck(18, 1).location_deck("hive", "fog")
    assert one.view == other.view
    assert (one.batch.observe(one.batch.all) == other.batch.observe(other.batch.all)).all()
