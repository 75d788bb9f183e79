"""Targets of Opportunity, capture, and escape."""

import pytest

from clockwork_rl.envs.fleet.vocabulary import Service, Status
from fleet_scenarios import Scene, deal, default_file, duel, gun

SYNDICATE = "glimmelschlager"


def cornered(faction="dracovirum", **prey):
    """A captor beside an enemy at half its Vitae."""
    s, captor, foe = duel(SYNDICATE, faction, attacker={"tags": "capture"}, **prey)
    return s, captor, foe.set(hp=foe.hp // 2, armor=foe.armor // 2, shields=foe.shields // 2)


def capture(s, captor, foe, rolls=(20, 20, 20)):
    return s.dice(0, "checks", *rolls).do(captor, foe, "capture")


@pytest.mark.parametrize(
    ("faction", "own", "theirs", "needed"),
    [
        (SYNDICATE, "", "cargo", 8),
        ("gnatus", "", "science", 8),
        (SYNDICATE, "ambush", "salvage", 5),
        (SYNDICATE, "ambush", "engineer", 10),
        ("dracovirum", "", "cargo", 10),
    ],
)
def test_targets_of_opportunity_give_two_strike_chance_or_five_from_ambush(faction, own, theirs, needed):
    s, a, b = duel(faction, attacker={"tags": own}, tags=theirs)
    assert [s.damage(a, b, d20=d20) for d20 in (needed - 1, needed)] == [0, 100]


@pytest.mark.parametrize(("d20", "state"), [(7, "captive"), (6, "fielded")])
def test_a_target_of_opportunity_is_five_easier_to_capture(d20, state):
    s, captor, foe = cornered(tags="cargo")
    capture(s, captor, foe, (7, 7, d20))
    assert foe.state == state


def test_the_syndicate_may_hold_units_back_for_five_rounds():
    s = Scene(SYNDICATE)
    early, late = s.unit(0, "waiting"), s.unit(0, "waiting")
    assert s.refresh().asks == ("deploy", 0)
    s.play(early, "done")
    assert (early.state, early.apart(s.flagships[0])) == ("fielded", 1)
    s.to_round(5).ordering()
    assert late.state == "waiting"
    s.to_round(6).ordering()
    assert late.state == "fielded"


def test_a_fleet_that_is_all_held_back_has_not_lost():
    s = Scene(SYNDICATE)
    s.unit(0, "waiting", tags="command")
    assert (s.next_round(2).winners, s.fleet().stranded) == (None, False)


def test_reload_is_the_syndicate_s_only_fleet_action():
    for faction, orders in ((SYNDICATE, {"reload"}), ("dracovirum", {"reload", "repair", "salvage"})):
        s = Scene(faction, treasury=1000)
        unit = s.unit(0, (0, 0), tags="salvage", weapons=[gun(ammunition=1)]).set(hp=1, ammunition=0)
        assert s.destroy(s.unit(1, (1, 0)), by=0).orders_for(unit) == orders


def test_a_scenario_may_bar_ambush_units():
    file = default_file()
    file["scenarios"] = [scenario | {"bars_ambushers": True} for scenario in file["scenarios"]]
    batch = deal(file, factions=SYNDICATE)
    units = [unit for unit in batch.states[0].battle.units[:8] if unit.status]
    ambush = [bool(batch.variant.kit.cards[unit.card].tags.ambush) for unit in units]
    assert any(ambush)
    assert [unit.status == Status.RETREATED for unit in units] == ambush


def test_capturing_a_command_unit_and_a_maven_earns_two_percent_above_the_cap():
    s = Scene(SYNDICATE)
    s.maven(s.flagships[1])
    s.fleet().percent = 25
    assert s.seize(s.flagships[1]).percent() == 27


def test_salvaging_a_command_unit_completes_the_cycle_only_with_a_maven():
    s = Scene(SYNDICATE)
    picker, maven = s.unit(0, (6, 0), tags="salvage"), s.unit(1, (0, 0), tags="maven")
    assert s.destroy(s.flagships[1], by=0).salvage(picker).percent() == 0
    assert s.seize(maven).percent() == 2


@pytest.mark.parametrize(("vitae", "may"), [({}, True), ({"shields": 51}, False), ({"bulwark": 1}, False)])
def test_capture_needs_the_target_at_half_its_vitae_or_less(vitae, may):
    s, captor, foe = cornered(armor=200, shields=100)
    assert ("capture" in s.unit_actions(captor, foe.set(**vitae))) == may


def test_capture_needs_a_narghile_and_a_command_unit_s_must_be_within_ten_hexes():
    s, captor, foe = cornered()
    assert "capture" in s.unit_actions(captor.put((3, -1)), foe.put((3, 0)))
    assert "capture" not in s.unit_actions(captor, foe.put((4, -1)))
    bearer = s.unit(0, (-7, 1), tags="narghile")
    assert "capture" in s.unit_actions(captor, foe)
    bearer.set(jammed=1)
    assert "capture" not in s.unit_actions(captor, foe)


def test_capture_needs_the_tag_a_neighbour_and_a_charge():
    s, captor, foe = cornered()
    plain, far = s.unit(0, (1, 1)), s.unit(0, (3, 0), tags="capture")
    captor.set(capture_charges=0)
    assert [s.unit_actions(unit, foe) for unit in (captor, plain, far)] == [{"fire-1"}] * 3
    assert "capture" in s.ordering().play(captor, "reload").unit_actions(captor, foe)


def test_a_failed_capture_starts_the_cooldown():
    s, captor, foe = cornered()
    capture(s, captor, foe, (1, 1, 1))
    assert ["capture" in s.next_round().unit_actions(captor, foe) for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    ("rolls", "state"),
    [((12, 14, 16), "captive"), ((11, 14, 16), "fielded"), ((12, 13, 16), "fielded"), ((12, 14, 15), "fielded")],
)
def test_capture_takes_mig_int_and_sys_at_dc_22_plus_the_target_s_bonus(rolls, state):
    s, captor, foe = cornered(mig=10, int=12, sys=14)
    capture(s, captor, foe, rolls)
    assert foe.state == state


def test_each_fleet_has_one_attempt_on_a_target_each_round():
    s = Scene(SYNDICATE, "dracovirum", "gnatus")
    first, second = (s.unit(0, at, tags="capture") for at in ((0, 0), (0, 1)))
    rival, foe = s.unit(2, (2, 0), tags="capture"), s.unit(1, (1, 0)).set(hp=1)
    capture(s, first, foe, (1, 1, 1))
    assert ["capture" in s.unit_actions(unit, foe) for unit in (second, rival, second)] == [False, True, True]


def test_a_captive_leaves_the_map_with_its_values_frozen():
    s, captor, foe = cornered(armor=60, shields=30)
    assert capture(s, captor, foe).asks == ("assign", 0)
    [captive] = s.play("done").next_round(2).pool()
    assert (foe.state, s.b.occupant[foe.hex], s.wreck_at((1, 0))) == ("captive", -1, None)
    assert (captive.card, captive.service) == (foe.card, Service.CAPTIVE)
    assert (captive.shields, captive.armor, captive.hp) == (15, 30, 500)


@pytest.mark.parametrize(("hull", "bounty"), [("skein", 100), ("dreadnought", 500), ("colossus", 1000)])
def test_a_capture_pays_by_class(hull, bounty):
    assert capture(*cornered(hull=hull)).omnium() == bounty


@pytest.mark.parametrize("tags", ["cargo", "science"])
def test_only_a_cargo_captive_is_ransomed_for_five_times_its_price(tags):
    s = capture(*cornered(tags=tags, price=300))
    if tags == "cargo":
        assert (s.play("ransom").omnium(), s.pool()) == (100 + 1500, [])
    else:
        assert "ransom" not in s.legal


def test_a_science_captive_is_posted_for_half_a_station_s_benefit():
    s, captor, foe = cornered(tags="science")
    rhexis, star = s.site("rhexis", (0, 4)), s.site("star", (0, -4))
    assert not capture(s, captor, foe).offers(star)
    assert (s.play(rhexis).next_round().percent(), s.omnium()) == (1, 100 + 50)


def test_a_salvage_captive_earns_omnium_and_adds_a_fifth_to_salvage():
    s = Scene(SYNDICATE)
    host = s.unit(0, (0, 0), tags="salvage", mercenary_slots=2)
    captive, wreck = s.unit(1, (4, 0), tags="salvage"), s.unit(1, (1, 0))
    assert s.seize(captive).play(host).next_round().omnium() == 100 + 25
    assert s.destroy(wreck, by=0).salvage(host).omnium() == 125 + 100 + 50 + 20


@pytest.mark.parametrize(("faction", "by", "omnium"), [(SYNDICATE, 0, 150), (SYNDICATE, 1, 100), ("mems", 0, 100)])
def test_the_syndicate_gets_half_as_much_again_from_its_own_kills(faction, by, omnium):
    s, a, b = duel(faction, attacker={"tags": "salvage"})
    assert s.destroy(b, by).salvage(a).omnium() == omnium


def test_a_captive_may_be_destroyed_from_the_next_round_for_plain_salvage():
    s = capture(*cornered())
    assert "destroy-captive" not in s.legal
    s.play("done").ordering().play("muster", "destroy-captive")
    assert (s.round, s.omnium(), s.pool()) == (2, 100 + 100, [])


def test_a_daedalust_may_scuttle_and_the_captor_gets_a_worthless_wreck():
    s, captor, foe = cornered("mems")
    assert (capture(s, captor, foe).asks, s.legal) == (("scuttle", 1), {"done", "scuttle"})
    s.play("scuttle")
    assert (foe.state, s.wreck_at((1, 0)), s.omnium(), s.pool()) == ("dead", 0, 0, [])


def test_a_daedalust_that_does_not_scuttle_is_captured():
    s, captor, foe = cornered("mems")
    assert (capture(s, captor, foe).play("done").asks, foe.state) == (("assign", 0), "captive")


def held(faction="dracovirum", tags="engineer", rounds=6):
    """Seat 1's unit has been aboard a host at the centre for that many rounds."""
    s = Scene(SYNDICATE, faction)
    host, captive = s.unit(0, (0, 0), mercenary_slots=2), s.unit(1, (4, 0), tags=tags, hp=100, armor=61, shields=30)
    s.seize(captive).play(host)
    s.pool()[0].held, s.fleet(1).omnium = rounds, 50
    return s, host, captive


def test_escape_is_offered_after_more_than_five_rounds_and_costs_fifty():
    s, _, captive = held(rounds=0)
    assert [s.to_round(number).orders_for(captive) for number in (6, 7)] == [set(), {"escape"}]
    s.fleet(1).omnium = 49
    assert s.orders_for(captive) == set()


@pytest.mark.parametrize(("faction", "tags"), [("dracovirum", ""), ("mems", "engineer")])
def test_only_an_engineer_of_the_empyr_may_escape(faction, tags):
    s, _, captive = held(faction, tags)
    assert s.orders_for(captive) == set()


def test_a_maven_escapes_only_with_a_boarder_beside_its_host():
    s, _, maven = held(tags="engineer maven")
    boarder = s.unit(1, (2, 0), tags="boarder")
    assert s.orders_for(maven) == set()
    boarder.put((1, 0))
    assert s.orders_for(maven) == {"escape"}


def escape(s, captive, rolls):
    """The coin passes on 1."""
    return s.ordering(1).dice(1, "checks", *rolls, sides=(2, 20, 20, 20)).play(captive, "escape")


def test_an_escaped_unit_appears_beside_its_host_with_a_third_of_its_vitae():
    s, host, captive = held()
    escape(s, captive, (1, 10, 10, 10))
    assert (captive.state, captive.apart(host), captive.vitae) == ("fielded", 1, (10, 20, 33))
    assert (s.omnium(1), s.pool(), host.stat("mig")) == (0, [], 10)


@pytest.mark.parametrize("rolls", [(2, 20, 20, 20), (1, 9, 20, 20), (1, 20, 9, 20), (1, 20, 20, 9)])
def test_failing_the_coin_or_any_check_at_dc_20_destroys_the_captive(rolls):
    s, _, captive = held()
    escape(s, captive, rolls)
    assert (captive.state, s.wreck_at(captive.at), s.pool()) == ("wrecked", 100, [])


@pytest.mark.parametrize(("taken", "percent"), [("wreck", 2), ("daedalust", 0), ("daedalust's wreck", 0)])
def test_a_mems_command_unit_s_wreck_counts_for_the_cycle_and_its_daedalust_does_not(taken, percent):
    s = Scene(SYNDICATE, "mems")
    picker, maven, command = s.unit(0, (6, 0), tags="salvage"), s.unit(1, (0, 0), tags="maven"), s.flagships[1]
    s.unit(1, (0, 4))
    s.destroy(command, by=0)
    command.put((3, -3))
    if taken == "daedalust":
        s.seize(command).play("done")
    else:
        s.destroy(command, by=0).salvage(picker if taken == "wreck" else picker.put((2, -3)))
    assert s.seize(maven).percent() == percent
