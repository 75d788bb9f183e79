"""What a stat of 20 allows, once a battle."""

import pytest

from fleet_scenarios import Scene, duel, gun


def test_impenetrable_shell_interrupts_an_attack_and_only_its_hp_outlasts_the_round():
    s, a, b = duel(attacker={"weapons": [gun(300)]}, ant=20, armor=50)
    assert (s.fire(a, b).asks, s.legal) == (("defend", 1), {"done", "impenetrable-shell"})
    s.play("impenetrable-shell")
    assert (b.bulwark, b.vitae) == (200, (0, 50, 1500))
    s.next_round().fire(a, b)
    assert (s.asks[0], b.vitae) == ("act", (0, 0, 1250))


@pytest.mark.parametrize("when", ["move", "act"])
def test_impenetrable_shell_costs_nothing_on_the_unit_s_own_turn(when):
    s, a, _ = duel(attacker={"ant": 20})
    s.until(when, a).play("impenetrable-shell")
    assert (s.asks, a.hp, a.bulwark) == ((when, 0), 1500, 500)
    assert "impenetrable-shell" not in s.legal


def test_preternatural_dodge_avoids_one_attack():
    s, a, b = duel(attacker={"weapons": [gun(ammunition=5)]}, yar=20)
    assert s.fire(a, b, d20=20).asks == ("defend", 1)
    s.play("preternatural-dodge")
    assert (b.taken, a.ammunition[0]) == (0, 4)
    assert s.damage(a, b, d20=20) == 200


def test_a_perk_that_is_declined_is_kept():
    s, a, b = duel(yar=20)
    s.fire(a, b, d20=20).play("done")
    assert (b.taken, s.fire(a, b).asks) == (200, ("defend", 1))


def test_a_stat_of_nineteen_gives_no_perk():
    stats = dict.fromkeys(("ant", "yar", "int", "mig", "per", "rep", "sys", "vet"), 19)
    s, a, b = duel(attacker=stats | {"weapons": [gun(type="via")]}, **stats)
    assert s.unit_actions(a, b) == {"fire-1"}
    assert s.damage(a, b) == 100


@pytest.mark.parametrize("die", [3, 7, 13])
def test_interposing_rhexis_ignores_via_dr_adds_fifty_and_burns(die):
    s, a, b = duel(attacker={"int": 20, "weapons": [gun(type="via")]}, dr={"via": 10})
    assert s.dice(0, "damage", 2, sides=die).damage(a, b, f"interposing-rhexis-d{die}") == 150
    totals = [b.taken for _ in s.dice(1, "tables", *[die] * 4, sides=die).rounds(3)]
    assert 150 + 4 * die < totals[0] <= 150 + 5 * die
    assert totals[0] < totals[1] == totals[2]


def test_the_burn_of_an_interposing_rhexis_is_five_dice_of_venam():
    s, a, b = duel(attacker={"int": 20, "weapons": [gun(type="via")]}, dr={"venam": 1})
    s.fire(a, b, "interposing-rhexis-d3").dice(1, "tables", 3, 3, 3, 3, 3, sides=3).next_round()
    assert b.taken == 150 + 15 - 5


def test_interposing_rhexis_needs_a_via_weapon():
    s, a, b = duel(attacker={"int": 20})
    assert s.unit_actions(a, b) == {"fire-1"}
    s, a, b = duel(attacker={"int": 20, "weapons": [gun(), gun(type="via")]})
    assert s.do(a, b, "interposing-rhexis-d7").legal == {"fire-2"}


def test_infiniums_horizon_gives_three_attacks_of_1d3_another_3d3():
    s, a, b = duel(attacker={"mig": 20, "weapons": [gun("1d3", attacks=3)]})
    assert s.dice(0, "damage", *[3] * 6, sides=3).damage(a, b, "infiniums-horizon", d20=(12, 12, 12)) == 18
    assert s.unit_actions(a, b) == {"fire-1"}
    assert s.dice(0, "damage", *[3] * 6, sides=3).damage(a, b, d20=(12, 12, 12)) == 9


def test_sight_beyond_makes_one_attack_a_critical():
    s, a, b = duel(attacker={"per": 20})
    assert s.damage(a, b, "sight-beyond", d20=1) == 200
    assert s.unit_actions(a, b) == {"fire-1"}


def appointment():
    s = Scene()
    envoy, ally = s.unit(0, (0, 0), rep=20), s.unit(0, (3, 0))
    vip = s.unit(0, "reserved", tags="vip maven")
    return s, envoy, ally, vip


def test_by_appointment_places_a_vip_near_an_ally_next_round():
    s, envoy, ally, vip = appointment()
    s.do(envoy, "by-appointment").until("appoint")
    assert (s.round, s.asks, vip.state) == (2, ("appoint", 0), "reserved")
    s.play(ally, "vip-beside")
    assert vip.state == "fielded"
    assert 1 <= vip.apart(ally) <= 2


def test_a_vip_that_goes_aboard_sends_the_last_one_back():
    s, envoy, ally, vip = appointment()
    former = s.maven(ally, "vip")
    s.do(envoy, "by-appointment").until("appoint").play(ally, "vip-aboard")
    assert (vip.state, ally.passenger, former.state) == ("aboard", vip.slot, "reserved")


def test_a_passenger_adds_to_strike_chance():
    s, a, b = duel()
    s.maven(a)
    assert [s.damage(a, b, d20=d20) for d20 in (8, 9)] == [0, 100]


def test_indomitable_oburance_cancels_a_lethal_hit_and_the_cooldown_still_starts():
    s, a, b = duel(attacker={"weapons": [gun(5000, cooldown=1)]}, vet=20)
    assert (s.fire(a, b).asks, s.legal) == (("shrug", 1), {"done", "indomitable-oburance"})
    s.play("indomitable-oburance")
    assert (b.taken, s.unit_actions(a, b)) == (0, set())
    s.next_round().fire(a, b)
    assert b.state == "wrecked"


def test_indomitable_oburance_cancels_a_capture():
    s, a, b = duel("glimmelschlager", attacker={"tags": "capture"}, vet=20)
    b.set(hp=500)
    assert s.dice(0, "checks", 20, 20, 20).do(a, b, "capture").asks == ("shrug", 1)
    s.play("indomitable-oburance")
    assert (b.state, s.pool(), s.omnium()) == ("fielded", [], 0)


def test_indomitable_oburance_cancels_a_missed_attack_which_is_rolled_again():
    s, a, b = duel(attacker={"vet": 20})
    assert s.fire(a, b, d20=2).asks[0] == "retry"
    s.dice(0, "strikes", 15).play("indomitable-oburance")
    assert b.taken == 100
    assert s.next_round().fire(a, b, d20=2).asks[0] != "retry"


def test_indomitable_oburance_cancels_a_failed_capture():
    s, captor, prey = duel("glimmelschlager", attacker={"tags": "capture", "vet": 20})
    s.acting(captor).dice(0, "checks", 1, 1, 1)
    prey.set(hp=100)
    s.refresh().play(prey, "capture").dice(0, "checks", 19, 19, 19).play("indomitable-oburance")
    assert prey.state == "captive"


@pytest.mark.parametrize(("chain", "d20", "taken", "after"), [(0, 9, 0, 1), (3, 7, 100, 0)])
def test_a_cancelled_miss_neither_feeds_a_form_chain_nor_spends_it(chain, d20, taken, after):
    s, a, b = duel("hanakane", attacker={"vet": 20})
    s.fire(a.set(misses=chain), b, d20=2).dice(0, "strikes", d20).play("indomitable-oburance")
    assert (b.taken, a.misses) == (taken, after)


def test_a_cancelled_miss_does_not_harden_a_sein_against_the_new_roll():
    s, a, sein = duel("dracovirum", "sein", attacker={"vet": 20})
    s.fire(a, sein, d20=2).dice(0, "strikes", 15).play("indomitable-oburance")
    assert (sein.taken, sein.hardened) == (100, 1)


def test_a_miss_that_is_accepted_feeds_the_chain_and_hardens_a_sein():
    s, a, sein = duel("hanakane", "sein", attacker={"vet": 20, "weapons": [gun(attacks=2)]})
    s.fire(a, sein, d20=(2, 2)).play("done")
    assert (a.misses, sein.hardened) == (2, 1)
