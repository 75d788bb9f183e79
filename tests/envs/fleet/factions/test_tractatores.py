"""Sequences, Sochair and banishment."""

import pytest

from clockwork_rl.envs.fleet.hexes import hex_at
from clockwork_rl.envs.fleet.vocabulary import Terrain
from fleet_scenarios import Scene, duel, gun, sequence

TABLES = {
    "planning": [{"lowest": 1}, {"lowest": 30, "damage": 100}],
    "permutations": [{"lowest": 1}, {"lowest": 80, "damage": 10}],
    "perfunction": [{"lowest": 1}, {"lowest": 15, "damage": 1}],
}
DICE = (42, 100, 20)


def casting(hull="skein", intellect=10, **fields):
    """Seat 0's unit has just begun Planning, beside an enemy."""
    s, caster, foe = duel(
        "tractatores", attacker={"hull": hull, "int": intellect, "pips": 3, "sequences": [sequence(**fields)]}
    )
    return s.moving(caster).play("plan-1"), caster, foe


def marking(s):
    return s.next_round().until("mark")


@pytest.mark.parametrize(("rolls", "damage"), [((29, 79, 14), 200), ((30, 80, 15), 311), ((42, 1, 20), 301)])
def test_a_sequence_rolls_a_d42_a_percentile_and_a_d20_over_three_rounds(rolls, damage):
    s, caster, foe = casting(**TABLES, pips=2)
    assert caster.pips == 1
    marking(s.dice(0, "tables", *rolls, sides=DICE))
    assert (s.round, s.asks, foe.taken) == (3, ("mark", 0), 0)
    s.play(foe).next_round()
    assert foe.taken == damage


def test_a_sequence_needs_its_pips():
    s, caster, _ = duel("tractatores", attacker={"pips": 3, "sequences": [sequence(pips=2), sequence(pips=3)]})
    assert {"plan-1", "plan-2"} & s.moving(caster.set(pips=2)).legal == {"plan-1"}


def test_a_unit_does_nothing_else_in_a_sequence_and_is_free_once_it_is_set():
    s, caster, foe = casting(countdown=2)
    assert s.turns(caster) == s.turns(caster) == []
    s.until("mark").play(foe).next_round()
    assert (s.turns(caster), foe.taken) == (["move", "act"], 0)
    s.next_round()
    assert foe.taken == 200


def test_markers_stay_on_their_hexes():
    s, _, foe = casting(countdown=1)
    marking(s).play(foe).moving(foe).play("step-east", "done").next_round()
    assert (foe.taken, s.b.marked.any()) == (0, False)


@pytest.mark.parametrize(("is_set", "damage"), [(True, 200), (False, 0)])
def test_banishment_cancels_only_an_unfinished_sequence(is_set, damage):
    s, caster, foe = casting(countdown=1)
    if is_set:
        marking(s).play(foe)
    s.destroy(caster, by=1).to_round(5)
    assert foe.taken == damage


def test_a_sequence_deals_redacted_damage_to_friend_and_foe():
    s, caster, foe = casting(area=1)
    ally, outside = s.unit(0, (2, -1)), s.unit(1, (3, 0))
    warded, armoured = s.unit(1, (2, 0), dr={"redacted": 2}), s.unit(1, (1, 1), dr={"modicus": 2})
    marking(s).play(foe).next_round()
    assert [unit.taken for unit in (foe, warded, armoured, outside, ally, caster)] == [200, 190, 200, 0, 100, 100]


@pytest.mark.parametrize(("d20", "damage"), [(13, 200), (14, 100)])
def test_a_saving_throw_halves_a_sequence(d20, damage):
    s, _, foe = casting(intellect=14, dc=20)
    marking(s).play(foe).dice(1, "checks", d20).next_round()
    assert foe.taken == damage


def test_a_sequence_can_be_dodged():
    s, _, _ = casting()
    nimble = s.unit(1, (3, 0), yar=20)
    assert marking(s).play(nimble).until("defend").asks == ("defend", 1)
    s.play("preternatural-dodge").next_round()
    assert nimble.taken == 0


@pytest.mark.parametrize(("hull", "reach"), [("skein", 7), ("dreadnought", 8), ("colossus", 9)])
def test_a_sequence_reaches_seven_eight_or_nine_hexes(hull, reach):
    s, caster, foe = casting(hull)
    caster.put((-4, 0))
    near, far = foe.put((reach - 4, 0)), s.unit(1, (reach - 3, 0))
    assert (marking(s).offers(near), s.offers(far)) == (True, False)


@pytest.mark.parametrize(("hull", "removed"), [("skein", 35), ("dreadnought", 60), ("colossus", 100)])
def test_a_sequence_s_dr_replaces_the_unit_s_own(hull, removed):
    caster = {"hull": hull, "pips": 1, "sequences": [sequence()], "dr": {"all": 2}}
    s, a, foe = duel("tractatores", attacker=caster, weapons=[gun(300)])
    assert s.damage(foe, a) == 290 // 2
    assert s.moving(a).play("plan-1").damage(foe, a) == (300 - removed) // 2


@pytest.mark.parametrize("kind", ["via", "venam", "modicus", "anticuus", "universal", "redacted"])
def test_tractatores_take_half_damage_of_every_type(kind):
    s, a, b = duel("dracovirum", "tractatores", attacker={"weapons": [gun(type=kind)]})
    assert s.damage(a, b) == 50


@pytest.mark.parametrize(
    ("intellect", "gains"), [(11, [0, 0, 0]), (12, [1, 3, 1]), (15, [1, 5, 1]), (20, [1, 11, 1]), (22, [1, 19, 1])]
)
def test_int_widens_each_stage_by_one_and_the_percentile_by_two_or_three_a_step(intellect, gains):
    s, caster, _ = casting(intellect=intellect, **TABLES)
    marking(s.dice(0, "tables", 10, 10, 10, sides=DICE))
    assert list(caster.rolls - 10) == gains


def test_int_over_twenty_allows_one_reroll_a_sequence():
    s, caster, _ = casting(intellect=21, **TABLES)
    assert s.dice(0, "tables", 1, 40, sides=42).until("reroll").asks == ("reroll", 0)
    s.play("reroll")
    assert caster.rolls[0] == 41
    with pytest.raises(AssertionError, match="reroll was not asked"):
        s.next_round().until("reroll")


def test_int_of_twenty_allows_no_reroll():
    s, _, _ = casting(intellect=20)
    with pytest.raises(AssertionError, match="reroll was not asked"):
        s.until("reroll")


def test_a_sochair_acts_at_once_for_one_pip():
    s, a, b = duel("tractatores", attacker={"pips": 2, "weapons": [gun(sochair=True, pips=1)]})
    assert s.unit_actions(a.set(pips=0), b) == set()
    assert (s.damage(a.set(pips=2), b), a.pips) == (100, 1)


@pytest.mark.parametrize(
    ("hull", "waits"),
    [
        ("skein", {23: 3, 22: 4, 19: 4, 18: 5}),
        ("dreadnought", {25: 5, 24: 6, 20: 6, 19: 7}),
        ("colossus", {30: 7, 29: 8, 24: 8, 23: 9}),
    ],
)
def test_the_wait_after_banishment_follows_the_table(hull, waits):
    s = Scene("tractatores")
    units = {total: s.unit(0, (q, 0), hull, mig=total - 12, int=12) for q, total in enumerate(waits)}
    for unit in units.values():
        s.destroy(unit, by=1)
    assert {total: unit.timer for total, unit in units.items()} == waits


@pytest.mark.parametrize(("hull", "fee", "wait"), [("skein", 700, 3), ("dreadnought", 1200, 5), ("colossus", 1500, 7)])
def test_a_banished_unit_returns_whole_at_home_for_its_fee(hull, fee, wait):
    s = Scene("tractatores", treasury=fee)
    unit = s.unit(0, (0, 0), hull, mig=15, int=15, prize=2)
    s.destroy(unit, by=1)
    assert (unit.state, s.wreck_at((0, 0)), s.percent(1)) == ("banished", None, 2)
    assert [s.to_round(number).orders_for(unit) for number in (wait, wait + 1)] == [set(), {"recall"}]
    s.fleet().omnium = fee - 1
    assert s.orders_for(unit) == set()
    s.fleet().omnium = fee
    s.ordering().play(unit, "recall")
    assert (unit.state, unit.taken, unit.apart(s.flagships[0]), s.omnium()) == ("fielded", 0, 1, 0)


def aiming(**fields):
    s = Scene("tractatores")
    caster, foe = s.unit(0, (0, 0), pips=2, sequences=[sequence(area=1)], **fields), s.unit(1, (3, 0))
    return s.moving(caster).play("plan-1").to_round(3).until("mark", caster), caster, foe


def test_a_sequence_is_aimed_at_an_empty_hex():
    s, caster, foe = aiming()
    assert "step-west" not in s.play("step-east", "step-east").legal  # so that aiming must end
    s.play("fire-1").next_round()
    assert (caster.marker.hex, foe.taken, caster.taken) == (hex_at(2, 0), 200, 0)


def test_a_caster_may_mark_its_own_hex():
    s, caster, foe = aiming()
    foe.put((1, 0))
    s.refresh().play(caster).next_round()
    assert (caster.marker.hex, foe.taken, caster.taken) == (hex_at(0, 0), 200, 100)


def test_the_aim_stops_at_the_sequence_s_range_and_at_the_map_s_edge():
    s, caster, _ = aiming()
    caster.put((-5, 1))
    assert not any(name.startswith("step") for name in s.refresh().play(*["step-east"] * 7).legal)
    s, caster, _ = aiming()
    caster.put((5, 0))
    assert not any(name.startswith("step") for name in s.refresh().play("step-east", "step-east").legal)


def test_the_aim_passes_over_a_removed_hex_but_does_not_stop_there():
    s, caster, _ = aiming()
    s.b.terrain[hex_at(1, 0)] = Terrain.VOID
    assert "fire-1" not in s.refresh().play("step-east").legal
    s.play("step-east", "fire-1")
    assert caster.marker.hex == hex_at(2, 0)


def test_infiniums_horizon_adds_a_die_to_a_sequence():
    s, _, foe = aiming(mig=20)
    s.dice(0, "damage", 3, sides=3).play("infiniums-horizon", foe).next_round()
    assert foe.taken == 203
