"""Nurseries."""

import pytest

from fleet_scenarios import Scene


def at_a_star(faction="plasmids", hull="dreadnought", suitable=True, treasury=1000, **terms):
    s = Scene(faction, treasury=treasury, **terms)
    return s, s.unit(0, (1, 0), hull), s.site("star", (0, 0), suitable=suitable)


@pytest.mark.parametrize("wrong", [{"faction": "gnatus"}, {"hull": "colossus"}, {"suitable": False}, {"treasury": 249}])
def test_a_nursery_needs_a_plasmid_dreadnought_at_a_suitable_star(wrong):
    s, builder, star = at_a_star(**wrong)
    assert s.unit_actions(builder, star) == set()


def test_a_nursery_takes_four_rounds_at_two_hundred_and_fifty():
    s, builder, star = at_a_star()
    s.do(builder, star, "build")
    seen = [(s.omnium(), star.state) for _ in s.rounds(4)]
    assert seen == [(750, "absent"), (500, "absent"), (250, "absent"), (0, "fielded")]
    assert s.turns(builder) == ["move", "act"]


def test_a_nursery_s_builder_cannot_move_but_can_fight():
    s, builder, star = at_a_star()
    foe = s.unit(1, (3, 0))
    assert s.do(builder, star, "build").next_round().turns(builder) == ["act"]
    assert s.damage(builder, foe) == 100


def test_a_skein_beside_the_star_halves_the_time_at_double_the_rate():
    s, builder, star = at_a_star()
    near, far = s.unit(0, (-1, 0)), s.unit(0, (-2, 0))
    assert s.do(builder, star, "build").do(near, star, "assist").unit_actions(far, star) == set()
    assert (s.next_round().omnium(), star.state) == (500, "absent")
    assert (s.do(near, star, "assist").next_round().omnium(), star.state) == (0, "fielded")


@pytest.mark.parametrize(("survives", "percent"), [(True, 27), (False, 25)])
def test_a_nursery_that_survives_gives_two_percent_above_the_cap(survives, percent):
    s, builder, star = at_a_star(rounds=5)
    s.fleet().percent = 25
    assert s.do(builder, star, "build").next_round(4).percent() == 25
    if not survives:
        s.destroy(star, by=1)
    assert s.next_round().percent() == percent


def test_a_nursery_that_can_never_be_paid_for_is_given_up():
    s, builder, star = at_a_star(treasury=250)
    assert s.do(builder, star, "build").next_round(2).turns(builder) == ["move", "act"]
