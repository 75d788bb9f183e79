"""Research Stations, clues, and the Fjarlaegur."""

import pytest

from clockwork_rl.envs.fleet.vocabulary import Landmark
from fleet_scenarios import Scene, deal, default_file, duel


def at_a_rhexis(*factions, hull="dreadnought", treasury=1000):
    s = Scene(*factions, treasury=treasury)
    return s, s.unit(0, (1, 0), hull), s.site("rhexis", (0, 0))


def test_a_station_costs_a_thousand_and_pays_only_after_two_rounds():
    s, builder, rhexis = at_a_rhexis()
    s.do(builder, rhexis, "build")
    seen = [(rhexis.state, s.omnium(), s.percent()) for _ in s.rounds(3)]
    assert seen == [("absent", 0, 0), ("fielded", 0, 4), ("fielded", 100, 4)]


@pytest.mark.parametrize(
    ("hull", "treasury", "at", "offered"),
    [
        ("colossus", 1000, (1, 0), {"build"}),
        ("skein", 1000, (1, 0), set()),
        ("dreadnought", 999, (1, 0), set()),
        ("dreadnought", 1000, (2, 0), set()),
    ],
)
def test_a_station_needs_a_large_unit_within_one_hex_and_the_price(hull, treasury, at, offered):
    s, builder, rhexis = at_a_rhexis(hull=hull, treasury=treasury)
    assert s.unit_actions(builder.put(at), rhexis) == offered


def test_a_builder_that_leaves_loses_the_work_and_the_payment():
    s, builder, rhexis = at_a_rhexis()
    s.do(builder, rhexis, "build").moving(builder).play("step-east", "done")
    s.next_round().moving(builder).play("step-west", "done").next_round(2)
    assert (rhexis.state, s.omnium()) == ("absent", 0)


@pytest.mark.parametrize(("faction", "value"), [("dracovirum", 4), ("fjarlaegur", 4), ("mems", 2)])
def test_a_station_s_value_and_its_loss_are_doubled_for_the_empyr(faction, value):
    s, builder, rhexis = at_a_rhexis(faction)
    s.fleet().percent = 10
    assert s.do(builder, rhexis, "build").next_round(2).percent() == 10 + value
    assert (s.destroy(rhexis, by=1).percent(), rhexis.state) == (10, "absent")


def test_a_captured_station_changes_hands():
    s, builder, rhexis = at_a_rhexis("dracovirum", "gnatus")
    s.do(builder, rhexis, "build").next_round(2)
    burr = s.unit(1, (-1, 0)).set(attached_to=rhexis.slot)
    s.seize(rhexis, by=1)
    assert (rhexis.owner, s.percent(0), s.percent(1), burr.attached_to) == (1, 0, 2, -1)


def test_a_larger_rhexis_is_worth_more():
    file = default_file()
    file["rules"]["rhexis_value"] = 2
    sites = [{"kind": "rhexis", "at": [q, 1], "hexes": hexes} for q, hexes in ((-1, 1), (0, 3))]
    file["scenarios"] = [one | {"sites": sites} for one in file["scenarios"] if one["name"] == "skirmish"]
    laid = deal(file).states[0].battle.sites[:2]
    assert [(site.kind, site.value) for site in laid] == [(Landmark.RHEXIS, 2), (Landmark.RHEXIS, 6)]


def test_the_nearest_unit_of_the_empyr_must_go_for_a_clue():
    s = Scene()
    clue, near, other = s.site("clue", (0, 0), 1), s.unit(0, (-4, 0)), s.unit(0, (-5, 1))
    assert s.moving(near).legal == {"site-1"}
    s.play(clue)
    assert (near.apart(clue), s.percent()) == (1, 1)
    assert "done" in s.moving(other).legal
    assert "done" in s.moving(near).legal


def test_other_factions_ignore_clues():
    s = Scene("mems")
    s.site("clue", (0, 0), 1)
    assert "done" in s.moving(s.unit(0, (1, 0))).legal
    assert s.next_round().percent() == 0


def remleit(goal):
    return {"goal": goal, "stat": "mig", "amount": 3, "damage": 40}


@pytest.mark.parametrize(("kind", "mig"), [("star", 13), ("rhexis", 10)])
def test_a_fjarlaegur_unit_gains_its_boon_at_its_own_goal(kind, mig):
    s = Scene("fjarlaegur")
    pilgrim, site = s.unit(0, (3, 0), remleit=remleit("reach-a-star")), s.site(kind, (0, 0))
    assert pilgrim.stat("mig") == 10
    s.moving(pilgrim).play(site).next_round().moving(pilgrim).play("step-east", "done").next_round()
    assert pilgrim.stat("mig") == mig


def test_a_boon_for_a_kill_comes_once_and_can_unlock_a_perk():
    s, a, b = duel("fjarlaegur", attacker={"mig": 17, "remleit": remleit("destroy-a-unit")}, hp=100)
    second = s.unit(1, (0, 1), hp=140)
    assert "infiniums-horizon" in s.fire(a, b).unit_actions(a, second)
    s.fire(a, second)
    assert (second.state, a.stat("mig")) == ("wrecked", 20)
