"""Events and the location deck. Meeting a card takes an hour, so 59 are left."""

import pytest

from cabal_scenarios import GEAR_EW, GEAR_NESW, KEY_NESW, PLAIN_NESW, Scene


@pytest.mark.parametrize("sector", [KEY_NESW, PLAIN_NESW])
def test_only_a_gear_draws_a_location(sector):
    Scene().sector_deck(sector).play("north", "wait").shows(drawn=None, locations_left=25)


@pytest.mark.parametrize("actions", [["wait"], ["south", "north"]])
def test_a_gear_draws_again_after_an_event(actions):
    scene = Scene().meet("fog")
    assert scene.card["icon"] == "gear"
    scene.location_deck("apothecary", "apothecary").play(*actions)
    scene.shows(phase="turn", drawn="apothecary", locations_left=1, discards=["fog", "apothecary"])


def test_the_discards_become_the_deck_only_when_a_card_is_needed():
    scene = Scene().meet("fog").location_deck("old-engineer").play("wait", "south")
    scene.shows(locations_left=0, discards=["fog", "old-engineer"])
    scene.play("north").shows(locations_left=1, discards=[scene["drawn"]])
    scene.play("wait").shows(locations_left=0)
    assert sorted(scene["discards"]) == ["fog", "old-engineer"]


def test_an_event_joins_the_discards_only_once_resolved():
    scene = Scene().meet("cutpurses")
    scene.shows(phase="event", drawn="cutpurses", discards=[])
    assert scene.legal == ["pay", "suffer"]
    scene.play("pay").shows(phase="turn", drawn="cutpurses", discards=["cutpurses"])


def test_cutpurses_take_two_strength_or_one_health():
    Scene(strength=2).meet("cutpurses").play("pay").shows(strength=0, health=6, hours=59)
    Scene().meet("cutpurses").play("suffer").shows(strength=6, health=5, hours=59)


def test_the_cipher_lock_takes_two_knowledge_or_three_hours():
    Scene(knowledge=2).meet("cipher-lock").play("pay").shows(knowledge=0, hours=59)
    Scene().meet("cipher-lock").play("suffer").shows(knowledge=6, hours=56)


def test_an_event_that_cannot_be_paid_is_suffered_unasked():
    Scene(strength=1).meet("cutpurses").shows(phase="turn", strength=1, health=5, discards=["cutpurses"])
    Scene(knowledge=1).meet("cipher-lock").shows(phase="turn", knowledge=1, hours=56)


def test_suffering_is_legal_even_if_it_loses():
    Scene(health=1).meet("cutpurses").play("suffer").shows(phase="over", health=0, won=False)
    Scene(hours=4).meet("cipher-lock").play("suffer").shows(phase="over", hours=0, won=False)


def test_the_lens_takes_one_off_an_event_price_in_knowledge():
    Scene(knowledge=1, owns=["lens"]).meet("cipher-lock").play("pay").shows(knowledge=0, hours=59)
    Scene(owns=["lens"]).meet("cutpurses").play("pay").shows(strength=4, knowledge=6)


@pytest.mark.parametrize(("face", "health"), [(1, 6), (4, 6), (5, 4), (12, 4)])
def test_a_steam_burst_takes_two_health_on_a_roll_above_strength(face, health):
    scene = Scene(strength=4, knowledge=8).load_die("event_die", face).meet("steam-burst")
    scene.shows(phase="turn", health=health, strength=4, hours=59, discards=["steam-burst"])


@pytest.mark.parametrize("owns", [[], ["lens"]])
@pytest.mark.parametrize(("face", "hours"), [(1, 59), (8, 59), (9, 56), (12, 56)])
def test_a_false_lead_takes_three_hours_on_a_roll_above_knowledge_lens_or_not(face, hours, owns):
    scene = Scene(strength=4, knowledge=8, owns=owns).load_die("event_die", face).meet("false-lead")
    scene.shows(phase="turn", hours=hours, knowledge=8, health=6, discards=["false-lead"])


def test_health_and_hours_stop_at_zero():
    Scene(health=1, strength=0).meet("steam-burst").shows(phase="over", health=0, won=False)
    Scene(hours=2, knowledge=0).meet("false-lead").shows(phase="over", hours=0, won=False)


def test_fog_takes_an_hour():
    Scene().meet("fog").shows(phase="turn", hours=58)


@pytest.mark.parametrize(("before", "after"), [(6, 7), (12, 12)])
def test_the_old_engineer_gives_one_knowledge_up_to_12(before, after):
    Scene(knowledge=before).meet("old-engineer").shows(knowledge=after, hours=59)


@pytest.mark.parametrize(("before", "after"), [(3, 4), (6, 6)])
def test_the_apothecary_gives_one_health_up_to_6(before, after):
    Scene(health=before).meet("apothecary").shows(health=after, hours=59)


def shifted(*deck, seed=0):
    scene = Scene(seed=seed).lay(GEAR_NESW, 0, 1).sector_deck(*deck)
    return scene.location_deck("shifting-boundaries", "shifting-boundaries").play("wait")


def test_shifting_boundaries_brings_another_sector_or_the_same_one_back():
    cards = [shifted(KEY_NESW + 1, seed=seed).card for seed in range(20)]
    assert {(card["sector"], card["exits"], card["icon"]) for card in cards} == {
        (1, "NESW", "gear"),
        (14, "NES", "key"),
    }


def test_the_shifted_sector_goes_into_the_deck():
    scene = next(scene for seed in range(20) if (scene := shifted(PLAIN_NESW, seed=seed)).card["sector"] != 1)
    scene.shows(pawn=[0, 1], sectors_left=1, hours=59)
    assert [card["sector"] for card in scene.play("north")["city"]] == [0, PLAIN_NESW, GEAR_NESW]


@pytest.mark.parametrize("seed", range(4))
def test_a_gear_on_the_new_sector_draws_nothing_this_turn(seed):
    shifted(GEAR_EW, seed=seed).shows(phase="turn", locations_left=1, discards=["shifting-boundaries"])


def test_shifting_boundaries_does_nothing_with_no_sectors_left():
    scene = shifted()
    scene.shows(phase="turn", sectors_left=0, discards=["shifting-boundaries"])
    assert scene.card["sector"] == GEAR_NESW
