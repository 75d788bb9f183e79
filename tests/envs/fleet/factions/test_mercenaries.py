"""Hosts, the Ragoût Gras, funds, upgrades and the Narghile."""

import pytest

from clockwork_rl.envs.fleet.components.kit import ASSAULT, BOARDER, SUPPORT
from clockwork_rl.envs.fleet.vocabulary import Faction
from fleet_scenarios import Scene, gun


def hosting(faction="dracovirum", hull="skein", tags="", slots=2, treasury=0, **fields):
    s = Scene("glimmelschlager", faction, treasury=treasury)
    for card in (ASSAULT, BOARDER, SUPPORT):
        s.kit.cards[card].price = 50
    return s, s.unit(0, (0, 0), hull, tags, mercenary_slots=slots, **fields)


def press(s, host=None, hull="skein", tags="", **fields):
    """Capture a new unit for `host`, or for the Ragoût Gras. Whether the host had room."""
    s.seize(s.unit(1, (4, 0), hull, tags, **fields))
    aboard = host is not None and s.offers(host)
    s.play(host if aboard else "done")
    return aboard


def test_a_host_gains_a_third_of_a_captive_s_stats_and_vitae_and_one_weapon():
    s, host = hosting()
    press(s, host, mig=17, hp=100, armor=50, shields=10, weapons=[gun(30), gun(70)])
    assert (host.stat("mig"), host.stat("sys"), host.vitae) == (15, 13, (3, 16, 1033))
    assert s.damage(host, s.unit(1, (1, 0)), arm="fire-borrowed") == 70


def test_a_sochair_or_special_weapon_is_not_lent():
    s, host = hosting()
    press(s, host, pips=1, weapons=[gun(sochair=True, pips=1), gun(special=True)])
    assert s.unit_actions(host, s.unit(1, (1, 0))) == {"fire-1"}


def test_borrowed_points_unlock_no_perk():
    s, host = hosting(per=19)
    press(s, host, weapons=[])
    assert (host.stat("per"), s.unit_actions(host, s.unit(1, (1, 0)))) == (22, {"fire-1"})


def test_mercenaries_die_with_their_host():
    s, host = hosting()
    press(s, host)
    press(s)
    assert [mercenary.host for mercenary in s.destroy(host, by=1).pool()] == [-1]


def test_a_conscript_cannot_be_upgraded():
    s, host = hosting(treasury=1000)
    captive = s.unit(1, (3, 0))
    s.seize(captive).play(host)
    press(s)
    assert (s.ordering().offers(host), s.offers(captive)) == (True, False)


def test_a_borrowed_weapon_needs_no_ammunition_or_pips():
    s, host = hosting()
    press(s, host, pips=3, weapons=[gun(70, ammunition=1, pips=3)])
    foe = s.unit(1, (1, 0))
    assert [s.damage(host, foe, arm="fire-borrowed") for _ in range(2)] == [70, 70]


@pytest.mark.parametrize("faction", ["dracovirum", "mems", "glimmelschlager", "tractatores"])
def test_a_mercenary_of_any_origin_keeps_its_card(faction):
    s, host = hosting(faction)
    assert press(s, host)
    assert Faction(s.kit.cards[s.pool()[0].card].family).label == faction


@pytest.mark.parametrize(
    ("hull", "tags", "slots", "captives", "fits"),
    [
        ("skein", "", 2, "DCSSS", [0, 0, 1, 1, 0]),
        ("dreadnought", "", 4, "CDDSSSS", [0, 1, 0, 1, 1, 1, 0]),
        ("colossus", "command narghile", 10, "DDDDCCS", [1, 1, 1, 0, 1, 0, 1]),
    ],
)
def test_a_host_s_class_limits_its_mercenaries(hull, tags, slots, captives, fits):
    s, host = hosting(hull=hull, tags=tags, slots=slots)
    hulls = {"S": "skein", "D": "dreadnought", "C": "colossus"}
    assert [press(s, host, hulls[letter]) for letter in captives] == fits


def test_a_vip_lets_a_skein_host_a_dreadnought():
    s, host = hosting()
    s.maven(host, "vip")
    assert press(s, host, "dreadnought")


def test_an_upgrade_ties_up_mercenaries_and_costs_omnium():
    s, host = hosting(treasury=200)
    press(s, host, weapons=[])
    assert s.orders_for(host) == set()
    press(s)
    s.ordering().play(host, "upgrade")
    assert (s.omnium(), host.stat("mig")) == (0, 10)
    s.next_round(2)
    assert (host.stat("mig"), s.damage(host, s.unit(1, (1, 0)))) == (13, 115)


def test_an_upgrade_may_be_paid_with_a_sacrifice():
    s, host = hosting()
    for _ in range(3):
        press(s)
    s.ordering().play(host, "upgrade-by-sacrifice").next_round(2)
    assert (s.omnium(), len(s.pool()), host.upgrades) == (300, 2, 1)


def test_a_mercenary_in_the_ragout_gras_gives_nothing():
    s, host = hosting()
    press(s, host, hp=300)
    s.ordering().play("muster", "to-ragout-gras")
    assert (host.stat("mig"), host.hp, len(s.pool())) == (10, 1000, 1)


@pytest.mark.parametrize("rounds", [1, 4])
def test_a_mercenary_joins_a_named_host_in_one_round_and_otherwise_in_four(rounds):
    s, host = hosting()
    press(s)
    s.ordering().play("muster", host if rounds == 1 else "call-up")
    assert [host.stat("mig"), *(host.stat("mig") for _ in s.rounds(rounds))] == [10] * rounds + [13]


def test_a_unit_s_fund_limits_its_hires():
    s, host = hosting(hull="dreadnought", slots=6, fund=99)
    s.do(host, "hire-assault")
    assert (host.fund, "hire-assault" in s.acting(host).legal) == (49, False)


def test_refilling_a_fund_from_the_treasury_delays_the_unit_two_rounds():
    s, host = hosting(fund=100, treasury=500)
    s.do(host.set(fund=30), "refill-fund").next_round()
    assert (host.fund, s.omnium()) == (100, 430)
    assert [s.turns(host) for _ in range(3)] == [[], [], ["move", "act"]]


def test_salvage_fills_the_finder_s_fund_then_the_command_unit_s_and_no_other():
    s, finder = hosting(tags="salvage", fund=50)
    command, other = s.unit(0, (-3, 0), tags="command", fund=60), s.unit(0, (0, 1), fund=50)
    for unit in (finder, command, other):
        unit.set(fund=0)
    s.destroy(s.unit(1, (1, 0)), by=0).salvage(finder)
    assert (finder.fund, command.fund, other.fund, s.omnium(), finder.delayed) == (50, 60, 0, 40, 0)


@pytest.mark.parametrize(("hull", "fund"), [("skein", 0), ("dreadnought", 25)])
def test_a_mercenary_s_salvage_fills_a_dreadnought_s_fund_but_not_a_skein_s(hull, fund):
    s, host = hosting(hull=hull, fund=50)
    press(s, host.set(fund=0), tags="salvage")
    s.next_round()
    assert host.fund == fund


def test_a_unit_deploys_with_generics_in_up_to_half_its_slots():
    s, _ = hosting()
    late = s.unit(0, "waiting", "dreadnought", mercenary_slots=5, fund=500)
    assert s.refresh().play(late).legal == {"done", "hire-assault", "hire-boarder", "hire-support"}
    s.play("hire-assault", "hire-boarder")
    assert (s.asks[0], late.hosting) == ("orders", 2)


@pytest.mark.parametrize(("kind", "damage"), [("assault", 20), ("support", 10), ("boarder", 0)])
def test_generics_add_their_dice_to_the_host_s_attack(kind, damage):
    s, host = hosting(fund=50)
    foe = s.unit(1, (1, 0))
    assert (
        s.do(host, f"hire-{kind}").dice(0, "damage", 10, 10, sides=10).damage(host, foe, d20=(12, 12)) == 100 + damage
    )


def test_generics_have_their_printed_vitae():
    cards = Scene().kit.cards
    assert {(cards[card].hp, cards[card].armor, cards[card].shields) for card in (ASSAULT, BOARDER)} == {(15, 15, 15)}
    assert cards[BOARDER].speed == 2


def test_support_gives_twenty_five_shields_or_armor_or_two_pips_within_three_hexes():
    s, host = hosting(fund=50)
    near, far = (s.unit(0, (q, 0), shields=25, armor=25, pips=10).set(shields=0, armor=0, pips=0) for q in (3, 4))
    s.do(host, "hire-support")
    assert s.until("support").legal == {"assist", "repair", "reload"}
    assert (s.play("repair").round, near.shields, near.armor, near.pips) == (2, 0, 25, 1)
    assert s.until("support").legal == {"assist", "reload"}
    assert (s.play("assist").round, near.shields, near.armor, near.pips) == (3, 25, 25, 2)
    assert (s.next_round().round, near.shields, near.armor, near.pips) == (4, 25, 25, 5)
    assert (far.shields, far.armor, far.pips) == (0, 0, 3)


def test_jamming_the_narghile_suspends_the_bonuses_for_a_round():
    s, host = hosting()
    jammer = s.unit(1, (-6, 0), weapons=[gun(jams=True)])
    press(s, host)
    s.fire(jammer, s.flagships[0])
    assert [host.stat("mig"), *(host.stat("mig") for _ in s.rounds(2))] == [10, 10, 13]


def test_destroying_the_narghile_suspends_the_bonuses_but_frees_nobody():
    s, host = hosting()
    press(s, host)
    s.destroy(s.flagships[0], by=1)
    assert (host.stat("mig"), s.unit_actions(host, s.unit(1, (1, 0))), len(s.pool())) == (10, {"fire-1"}, 1)


def test_a_salvager_whose_host_has_retreated_adds_nothing():
    s, picker = hosting(tags="salvage")
    host = s.unit(0, (-6, 0), mercenary_slots=2)
    press(s, host, tags="salvage")
    s.destroy(s.unit(1, (1, 0)), by=0).do(host, "retreat").salvage(picker)
    assert s.omnium() == 100 + 150


@pytest.mark.parametrize(("gift", "shields", "pips"), [("assist", 100, 1), ("reload", 99, 3)])
def test_the_player_chooses_whom_support_helps_and_how(gift, shields, pips):
    s, host = hosting(fund=50, shields=100)
    ally = s.unit(0, (1, 0), shields=100, pips=6).set(shields=99, pips=0)
    s.do(host.set(shields=10), "hire-support").until("support").play(ally, gift)
    assert (host.shields, ally.shields, ally.pips) == (10, shields, pips)  # one of the Pips comes with the new round


def test_shuttling_a_captive_does_not_heal_its_host():
    s, host = hosting(hull="dreadnought", slots=4, hp=250, armor=250)
    press(s, host, hp=300)
    host.set(hp=5, armor=0)
    s.next_round().ordering(0).play("muster", "to-ragout-gras")
    s.next_round().ordering(0).play("muster", host).next_round()
    assert host.hp == 5
