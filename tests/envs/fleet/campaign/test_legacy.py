"""What lasts from one battle to the next."""

from collections import Counter

import pytest

from clockwork_rl.envs.fleet.campaign.rules import legacy
from clockwork_rl.envs.fleet.components.kit import ASSAULT, DAEDALUST, NURSERY
from clockwork_rl.envs.fleet.rules.factions import dracovirum, mercenaries
from clockwork_rl.envs.fleet.state import MERCENARIES
from clockwork_rl.envs.fleet.vocabulary import NONE, Hull, Service
from fleet_campaign_scenarios import Story
from fleet_scenarios import gun


def test_damaged_ships_are_made_whole_and_lost_ones_replaced():
    s = Story()
    hurt, lost = s.unit(0, (0, 0)).set(hp=1), s.unit(0, (1, 0))
    s.destroy(lost, by=1).end_battle()
    assert [(unit.state, unit.taken) for unit in (hurt, lost)] == [("fielded", 0)] * 2


def test_the_best_fleet_with_a_salvager_left_clears_the_field_afterwards():
    s = Story("dracovirum", "fjarlaegur", "dracovirum")
    s.unit(0, (-5, 0), tags="salvage")
    s.unit(1, (5, 0), tags="salvage")
    s.destroy(s.unit(0, (0, 0)), by=1).destroy(s.unit(1, (0, 3), price=600), by=0).end_battle(1, 2, 3)
    assert [s.omnium(seat) for seat in range(3)] == [0, 400, 0]


def test_a_boon_lasts_for_the_unit_s_life_and_its_replacement_has_none():
    s = Story("fjarlaegur", "dracovirum")
    a = s.unit(0, (0, 0), remleit={"goal": "destroy-a-unit", "stat": "per", "amount": 3})
    s.fire(a, s.unit(1, (1, 0), hp=1))
    assert [a.stat("per") for _ in s.battles(2)] == [13, 13]
    s.destroy(a, by=1).end_battle()
    assert a.stat("per") == 10


def test_scars_last_the_campaign_but_the_count_of_damage_restarts():
    s = Story("sein")
    a, b = s.unit(0, (0, 0), hp=5000), s.unit(1, (1, 0), weapons=[gun(1900)])
    s.fire(b, a).end_battle()
    assert (a.scars, a.suffered, a.hardened) == (1, 0, 0)
    s.fire(b.put((1, 0)), a.put((0, 0))).end_battle()
    assert a.scars == 2


def test_a_grudge_lasts_the_campaign_but_the_count_of_dr_restarts():
    s = Story("sein")
    a, b = s.unit(0, (0, 0)).set(hardened=19), s.unit(1, (1, 0))
    s.fire(b, a, d20=1).end_battle()
    assert (a.hardened, s.damage(a.put((0, 0)), b.put((1, 0)), d20=5)) == (0, 100)
    assert s.next_round().damage(a, b, d20=4) == 0


def test_a_mems_is_rebuilt_for_a_daedalust_that_lives():
    s = Story("mems")
    a = s.unit(0, (-6, 0))
    mems = a.card
    s.destroy(a, by=1).do(a, "retreat")
    assert a.card == DAEDALUST
    s.end_battle()
    assert (a.card, a.state) == (mems, "fielded")


def test_a_dead_daedalust_and_its_mems_never_return():
    s = Story("mems")
    a = s.unit(0, (0, 0))
    s.destroy(a, by=1).destroy(a, by=1)
    assert [a.state for _ in s.battles(2)] == ["dead", "dead"]


@pytest.mark.parametrize("battles_held", [0, 1])
def test_a_daedalust_lost_in_captivity_is_dead(battles_held):
    s = Story("glimmelschlager", "mems")
    a = s.unit(1, (0, 0))
    s.destroy(a, by=0).seize(a).play("done")
    for _ in range(battles_held):
        s.end_battle()
    mercenaries.sell(s.main, s.kit, 0, 0, False)
    s.end_battle()
    assert a.state == "dead"


def test_the_command_tag_passes_to_the_next_ship_when_its_unit_is_gone_for_good():
    s = Story("mems")
    maven, heir = s.maven(s.flagships[0]), s.unit(0, (0, 0))
    s.destroy(s.flagships[0], by=1).destroy(s.flagships[0], by=1).end_battle()
    assert (s.fleet().command, s.fleet().stranded, maven.state) == (heir.slot, False, "reserved")
    assert s.destroy(heir, by=1).fleet().story_lost


def test_a_fleet_with_no_ship_left_to_raise_loses_the_next_battle_at_once():
    s = Story("mems")
    s.destroy(s.flagships[0], by=1).destroy(s.flagships[0], by=1).thresholds(0, 1).end_battle(0, 1)
    assert (s.next_round().winners, s.battle, s.round) == ([1], 2, 1)


def captor(*others, **captive):
    s = Story("glimmelschlager", *others)
    host, prey = s.unit(0, (0, 0), "dreadnought", mercenary_slots=4), s.unit(1, (1, 0), **captive)
    return s, host, prey


def services(s):
    return [Service(mercenary.service).label for mercenary in s.pool()]


def test_a_captive_stays_with_its_host_at_its_frozen_values_and_is_not_replaced():
    s, host, prey = captor(mig=15)
    s.seize(prey.set(hp=300)).play(host).end_battle().ordering()
    assert (prey.state, s.pool()[0].host, host.hp, host.stat("mig")) == ("captive", host.slot, 1100, 15)
    s.destroy(host, by=1).end_battle()
    assert prey.state == "fielded"


def test_three_facsimiles_of_each_captive_come_with_the_next_map_and_no_more_later():
    s, _, prey = captor()
    assert services(s.seize(prey).play("done")) == ["captive"]
    assert [services(s.end_battle()) for _ in range(2)] == [["captive", *["facsimile"] * 3]] * 2
    assert {(mercenary.card, mercenary.host) for mercenary in s.pool()} == {(prey.card, NONE)}


def test_facsimiles_leave_room_in_the_pool_and_a_full_pool_is_carried_whole():
    for captives, carried in ((5, legacy.MOST_KEPT), (MERCENARIES, MERCENARIES)):
        s, _, prey = captor()
        for _ in range(captives):
            mercenaries.enlist(s.main, 0, prey.card, Service.CAPTIVE)
        assert len(s.end_battle().pool()) == carried


def test_upgrades_last_and_generic_mercenaries_do_not():
    s, host, prey = captor()
    s.fleet().omnium = 400
    for _ in range(2):
        mercenaries.board_host(s.main, mercenaries.enlist(s.main, 0, ASSAULT, Service.HIRED), host.slot)
    s.ordering().play(host, "upgrade").next_round(2).end_battle().ordering()
    assert (s.pool(), s.damage(host.put((0, 0)), prey.put((1, 0)))) == ([], 115)


def test_a_captive_s_rounds_before_an_escape_are_counted_across_battles():
    s, _, prey = captor("dracovirum", tags="engineer")
    s.fleet(1).omnium = 50
    s.seize(prey).play("done").next_round(3).end_battle()
    assert [s.orders_for(prey), s.next_round().orders_for(prey)] == [set(), set()]
    s.next_round().ordering(1).play(prey, "escape")
    assert (s.count("escape-tried"), services(s)) == (1, ["facsimile"] * 3)


def test_a_captive_is_replaced_when_its_captor_is_out():
    s, _, prey = captor("fjarlaegur", "dracovirum")
    s.seize(prey).play("done").thresholds(5).end_battle(0, 5, 5)
    assert (s.places, prey.state) == ([3, 0, 0], "fielded")


def test_a_captive_is_kept_when_its_own_fleet_is_out():
    s, _, prey = captor("fjarlaegur", "dracovirum")
    s.seize(prey).play("done").thresholds(5).end_battle(5, 0, 5)
    assert (services(s)[0], s.pool()[0].slot, prey.state) == ("captive", NONE, "absent")


def nursery():
    s = Story("plasmids")
    star = s.site("star", (0, 3), suitable=True)
    star.site.builder = 0
    dracovirum.erect(s.main, s.kit, star.slot, NURSERY)
    return s, star


def test_a_nursery_that_survives_gives_2_percent_and_its_young_once():
    s, _ = nursery()
    young = list(s.end_battle().legacy().reinforcements)
    assert (s.totals, min(young) > 0) == ([2, 0], True)
    assert (s.end_battle().totals, list(s.legacy().reinforcements)) == ([2, 0], young)


def test_a_nursery_that_is_destroyed_gives_nothing():
    s, star = nursery()
    assert (s.destroy(star, by=1).end_battle().totals[0], max(s.legacy().reinforcements)) == (0, 0)


def test_a_nursery_hatches_1d6_skeins_1d3_dreadnoughts_and_a_colossus():
    s, _ = nursery()
    young, broods = s.legacy().reinforcements, []
    for _ in range(600):
        young[:] = 0
        legacy.hatch_nurseries(s.state, s.main)
        broods.append(list(young))
    for counts, sides in zip(zip(*broods, strict=True), (6, 3, 1), strict=True):
        assert Counter(counts) == pytest.approx(dict.fromkeys(range(1, sides + 1), 600 / sides), abs=35)


def test_a_nursery_s_young_replace_lost_ships_of_their_hull_while_they_last():
    s = Story("plasmids")
    ships = [s.unit(0, (0, 0), "dreadnought"), s.unit(0, (1, 0)), s.unit(0, (2, 0))]
    s.legacy().reinforcements[Hull.SKEIN] = s.state.has_boarded[ships[1].slot] = 1
    for ship in ships:
        s.destroy(ship, by=1)
    s.next_round().ordering()
    assert [ship.state for ship in ships] == ["wrecked", "fielded", "wrecked"]
    assert (max(s.legacy().reinforcements), s.state.has_boarded[ships[1].slot]) == (0, False)


@pytest.mark.parametrize(("percents", "state"), [((5, 0, 5), "captive"), ((5, 5, 0), "fielded")])
def test_a_command_unit_s_captive_daedalust_stays_with_its_holder_whoever_destroyed_its_mems(percents, state):
    s = Story("mems", "dracovirum", "glimmelschlager").thresholds(5)
    s.unit(0, (0, 0))
    pilot = s.flagships[0]
    s.destroy(pilot, by=1).seize(pilot, by=2).play("done").end_battle(*percents).ordering()
    assert pilot.state == state
