"""Skeins that are thrown, and latch on."""

import pytest

from fleet_scenarios import Scene, duel


@pytest.mark.parametrize(("hull", "speed"), [("dreadnought", 2), ("colossus", 3)])
def test_a_thrown_skein_flies_two_or_three_hexes_a_round_until_it_lets_go(hull, speed):
    s = Scene("gnatus")
    thrower, skein = s.unit(0, (-5, 0), hull), s.unit(0, (-4, 0))
    s.do(thrower, skein, "throw", "step-east").next_round().moving(skein)
    assert skein.at == (-4 + speed, 0)
    s.next_round().moving(skein).play("let-go", "step-east").next_round(2)
    assert skein.at == (-4 + 2 * speed + 1, 0)


def test_a_flight_aimed_at_an_enemy_ends_beside_it():
    s = Scene("gnatus")
    thrower, skein, foe = s.unit(0, (0, -1), "colossus"), s.unit(0, (0, 0)), s.unit(1, (0, 3))
    s.do(thrower, skein, "throw", foe).next_round(2)
    assert (skein.at, skein.drift) == ((0, 2), 0)


def test_only_a_large_unit_throws_and_only_a_skein_beside_it():
    s = Scene("gnatus")
    thrower, near, far = s.unit(0, (0, 0), "dreadnought"), s.unit(0, (1, 0)), s.unit(0, (2, 0))
    assert [s.unit_actions(thrower, near), s.unit_actions(thrower, far), s.unit_actions(near, far)] == [
        {"throw"},
        set(),
        set(),
    ]


@pytest.mark.parametrize(("card", "resists"), [({"mig": 14}, 12), ({"attach_dc": 25}, 15)])
def test_the_target_resists_attachment_at_dc_18_plus_the_skein_s_mig_bonus(card, resists):
    s, skein, foe = duel("gnatus", attacker=card)
    s.dice(1, "checks", resists).do(skein, foe, "attach")
    assert skein.attached_to == -1
    s.dice(1, "checks", resists - 1).do(skein, foe, "attach")
    assert skein.attached_to == foe.slot


def test_a_skein_attaches_only_from_one_hex():
    s, skein, foe = duel("gnatus")
    assert s.unit_actions(skein, foe.put((2, 0))) == {"fire-1"}


def attached(**target):
    s, skein, foe = duel("gnatus", attacker={"mig": 14}, **target)
    return s.dice(1, "checks", 1).do(skein, foe, "attach"), skein, foe


def test_an_attached_skein_moves_with_its_target():
    s, skein, foe = attached()
    s.moving(foe).play("step-east", "step-east", "step-east", "done")
    assert (foe.at, skein.apart(foe)) == ((4, 0), 1)
    assert s.next_round().turns(skein) == ["act"]


def test_an_attached_skein_gains_ten_strike_chance_and_ignores_three_dr():
    s, skein, foe = attached(yar=19, dr={"all": 5})
    assert [s.next_round().damage(skein, foe, d20=d20) for d20 in (8, 9)] == [0, 90]


@pytest.mark.parametrize(("dr", "damage"), [({"anticuus": 3, "via": 9}, 7), ({"anticuus": 4}, 2)])
def test_an_attached_skein_deals_seven_anticuus_every_round(dr, damage):
    s, _, foe = attached(dr=dr)
    assert [foe.taken for _ in s.rounds(2)] == [damage, 2 * damage]


def test_the_target_breaks_free_at_dc_20_plus_the_skein_s_mig_bonus():
    s, skein, foe = attached()
    s.dice(1, "checks", 13).do(foe, "break-free")
    assert skein.attached_to == foe.slot
    s.dice(1, "checks", 14).do(foe, "break-free")
    assert skein.attached_to == -1


def test_a_skein_loses_its_grip_on_prey_that_is_carried_off():
    s, skein, foe = attached()
    rider = s.unit(1, (-1, 0)).set(attached_to=skein.slot)
    s.moving(foe).play("step-east", "step-east", "done")
    assert (skein.attached_to, rider.attached_to) == (foe.slot, -1)
