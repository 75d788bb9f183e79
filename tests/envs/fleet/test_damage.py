"""Weapons, damage, wrecks and Fleet Actions."""

import pytest

from fleet_scenarios import Scene, duel, gun


def test_five_dr_removes_twenty_five():
    s, a, b = duel(dr={"all": 5})
    assert s.damage(a, b) == 75


@pytest.mark.parametrize(("kind", "damage"), [("via", 75), ("venam", 95), ("universal", 95), ("redacted", 95)])
def test_dr_stops_only_its_own_type(kind, damage):
    s, a, b = duel(attacker={"weapons": [gun(type=kind)]}, dr={"all": 1, "via": 4})
    assert s.damage(a, b) == damage


def test_dr_comes_off_each_hit_before_a_critical_doubles_it():
    s, a, b = duel(attacker={"weapons": [gun(attacks=3)]}, dr={"all": 2})
    assert s.damage(a, b, d20=(12, 20, 2)) == 90 + 180


def test_damage_modifiers_add():
    s, a, b = duel(
        "fjarlaegur", attacker={"remleit": {"goal": "reach-a-star", "stat": "ant", "amount": 0, "damage": 40}}
    )
    a.set(has_boon=True, upgrades=2)
    assert s.damage(a, b) == 100 + 40 + 15 + 15


def test_damage_is_never_negative_and_rounds_down():
    s, a, b = duel(attacker={"weapons": [gun(9)]}, dr={"all": 2})
    assert s.damage(a, b) == 0
    s, a, b = duel("dracovirum", "tractatores", attacker={"weapons": [gun(9)]})
    assert s.damage(a, b) == 4


def test_damage_takes_shields_then_armor_then_hp_and_nothing_grows_back():
    s, a, b = duel(shields=60, armor=70, hp=80)
    s.fire(a, b).next_round()
    assert b.vitae == (0, 30, 80)
    s.fire(a, b)
    assert b.vitae == (0, 0, 10)


def test_a_weapon_reaches_its_range_and_no_ally():
    s = Scene()
    a, ally, near, far = s.unit(0, (0, 0)), s.unit(0, (1, 0)), s.unit(1, (3, 0)), s.unit(1, (4, 0))
    assert [s.unit_actions(a, other) for other in (ally, near, far)] == [set(), {"fire-1"}, set()]


def test_a_cooldown_keeps_a_weapon_idle_for_that_many_rounds():
    s, a, b = duel(attacker={"weapons": [gun(cooldown=2)]})
    s.fire(a, b)
    assert [bool(s.next_round().unit_actions(a, b)) for _ in range(3)] == [False, False, True]


def test_ammunition_runs_out_until_a_reload():
    s, a, b = duel(attacker={"weapons": [gun(ammunition=2)]})
    assert s.fire(a, b).fire(a, b).unit_actions(a, b) == set()
    s.ordering().play(a, "reload")
    assert (a.ammunition[0], s.unit_actions(a, b)) == (2, {"fire-1"})


def test_pips_are_spent_and_come_back_one_a_round_up_to_the_card_s():
    s, a, b = duel(attacker={"pips": 3, "weapons": [gun(pips=3)]})
    assert s.fire(a, b).unit_actions(a, b) == set()
    assert [a.pips, *(a.pips for _ in s.rounds(3))] == [1, 2, 3, 3]


def test_a_fleet_has_one_fleet_action_a_round():
    s = Scene(treasury=1000)
    a, b = s.unit(0, (0, 0), armor=100).set(hp=100, armor=0), s.unit(0, (1, 0)).set(hp=100)
    s.ordering().play(a, "repair")
    assert (a.vitae, s.omnium(), s.orders_for(b)) == ((0, 30, 400), 750, set())
    assert s.next_round().orders_for(b) == {"repair"}


def test_income_comes_every_round():
    s = Scene(treasury=500, income=100)
    assert [s.to_round(number).omnium() for number in (1, 2)] == [600, 700]


def test_a_destroyed_unit_stays_as_a_wreck():
    s, a, b = duel(hp=100, price=300)
    s.fire(a, b)
    assert (b.state, s.wreck_at((1, 0)), s.unit_actions(a, b)) == ("wrecked", 150, set())


def test_a_wreck_may_be_crossed_but_not_stopped_on():
    s, a, b = duel(attacker={"speed": 2})
    assert "done" not in s.destroy(b, by=0).moving(a).play("step-east").legal
    s.play("step-east", "done")
    assert (a.at, s.wreck_at((1, 0))) == ((2, 0), 100)


def test_a_salvager_may_stop_on_a_wreck_and_salvages_it():
    s, a, b = duel(attacker={"tags": "salvage"})
    s.destroy(b, by=0).moving(a).play("step-east", "done")
    assert (a.at, s.wreck_at((1, 0)), s.omnium(), b.state) == ((1, 0), None, 100, "lost")


def test_a_repair_unit_restores_a_wreck():
    s = Scene(treasury=100)
    medic, ally = s.unit(0, (0, 0), tags="repair", pips=2), s.unit(0, (2, 0), armor=50)
    s.destroy(ally, by=1).do(medic, ally, "repair")
    assert (ally.state, ally.vitae, s.wreck_at((2, 0))) == ("fielded", (0, 0, 500), None)
    assert (s.omnium(), medic.pips) == (0, 0)


@pytest.mark.parametrize("tags", ["salvage", ""])
def test_only_a_salvager_salvages_as_its_action(tags):
    s, a, b = duel(attacker={"tags": tags})
    assert ("salvage" in s.destroy(b, by=0).acting(a).legal) == bool(tags)
    assert s.play(*["salvage", "salvage"] if tags else ["done"]).omnium() == (100 if tags else 0)


def test_salvage_as_a_fleet_action_reaches_farther():
    s = Scene()
    near, far, wreck = s.unit(0, (0, 0), tags="salvage"), s.unit(0, (-1, 0), tags="salvage"), s.unit(1, (3, 0))
    assert s.destroy(wreck, by=0).orders_for(far) == set()
    assert s.play(near, "salvage", "salvage").omnium() == 100


def test_a_vip_s_wreck_is_worth_four_times_as_much():
    s, _, b = duel(tags="vip")
    assert s.destroy(b, by=0).wreck_at((1, 0)) == 400


def two_wrecks():
    s = Scene()
    salvager, leader = s.unit(0, (0, 0), tags="salvage"), s.unit(0, (1, 0), "colossus", "command", price=1200)
    foe = s.unit(1, (-1, 0))
    return s.destroy(leader, 1).destroy(foe, 0), salvager, leader


def test_the_player_chooses_what_to_salvage():
    s, salvager, leader = two_wrecks()
    assert s.do(salvager, "salvage").asks == ("pick-wreck", 0)
    s.play("done", "salvage")
    assert (leader.state, s.wreck_at((1, 0)), s.wreck_at((-1, 0))) == ("wrecked", 600, None)


def test_the_fleet_action_asks_too_and_may_take_nothing():
    s, salvager, _ = two_wrecks()
    s.next_round().ordering(0).play(salvager, "salvage", "done", "done")
    assert (s.asks[0], s.wreck_at((1, 0)), s.wreck_at((-1, 0))) == ("orders", 600, 100)


def test_the_path_finder_never_salvages():
    s = Scene()
    salvager = s.unit(0, (-3, 0), tags="salvage", speed=4)
    leader, site = s.unit(0, (-1, 0), "colossus", "command", price=1200, speed=0), s.site("objective", (0, 0), 6)
    s.destroy(leader, 1).next_round().moving(salvager).play(site)
    assert leader.state == "wrecked"
