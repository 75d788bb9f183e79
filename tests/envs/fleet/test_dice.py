"""Dice, checks, stats and Strike Chance."""

import pytest

from clockwork_rl.envs.fleet.components.cards import read_dice
from clockwork_rl.envs.fleet.rules.dice import check, dc_against
from clockwork_rl.envs.fleet.rules.units import stat_bonus
from clockwork_rl.envs.fleet.vocabulary import STRANGERS, Stat
from fleet_scenarios import Scene, duel, gun


def passes(s, unit, stat, dc, d20, roller=0):
    s.refresh().dice(roller, "checks", d20)
    return check(s.b, s.kit, unit.slot, stat, dc)


def test_a_card_s_dice_are_rolled_and_added():
    s, a, b = duel(attacker={"weapons": [gun("3d8+20")]})
    assert s.dice(0, "damage", 1, 5, 8, sides=8).damage(a, b) == 34


@pytest.mark.parametrize("sides", [3, 4, 6, 7, 8, 10, 12, 13])
def test_the_eight_damage_dice_are_read(sides):
    assert read_dice(f"2D{sides} - 5") == (2, sides, -5)


def test_a_check_adds_the_whole_stat_and_passes_on_the_dc_or_higher():
    s, a, _ = duel(attacker={"mig": 14})
    assert [d20 for d20 in range(1, 21) if passes(s, a, Stat.MIG, 22, d20)] == list(range(8, 21))


def test_there_are_eight_stats_and_they_may_lie_outside_8_to_20():
    stats = {"ant": 5, "yar": 8, "int": 11, "mig": 13, "per": 15, "rep": 17, "sys": 20, "vet": 25}
    _, a, _ = duel(attacker=stats)
    assert {name: a.stat(name) for name in Stat.names()} == stats


def test_the_bonus_is_the_stat_less_ten():
    assert [stat_bonus(stat) for stat in (8, 9, 10, 11, 15, 20)] == [-2, -1, 0, 1, 5, 10]


def test_past_twenty_every_fifth_point_adds_two():
    assert [stat_bonus(stat) for stat in (21, 24, 25, 26, 30)] == [11, 14, 16, 17, 22]


def test_a_stat_s_bonus_raises_the_dc_that_others_face():
    s, a, _ = duel(attacker={"mig": 15})
    assert dc_against(s.refresh().b, a.slot, Stat.MIG, 18) == 23


@pytest.mark.parametrize(("per", "yar", "needed"), [(10, 10, 10), (14, 10, 6), (10, 14, 14)])
def test_per_and_yar_set_the_roll_needed_to_hit(per, yar, needed):
    s, a, b = duel(attacker={"per": per}, yar=yar)
    assert [s.damage(a, b, d20=d20) for d20 in (needed - 1, needed)] == [0, 100]


def test_a_natural_twenty_is_a_critical_and_a_natural_one_misses():
    s, a, b = duel(attacker={"per": 0}, yar=19)
    assert [s.damage(a, b, d20=d20) for d20 in (19, 20)] == [0, 200]
    s, a, b = duel(attacker={"per": 19}, yar=0)
    assert [s.damage(a, b, d20=d20) for d20 in (1, 2)] == [0, 100]


@pytest.mark.parametrize(("intellect", "damage"), [(16, 12), (15, 6)])
def test_a_weapon_rolls_half_its_dice_without_the_stat_it_needs(intellect, damage):
    s, a, b = duel(attacker={"int": intellect, "weapons": [gun("4d3", needs={"int": 16})]})
    assert s.dice(0, "damage", 3, 3, 3, 3, sides=3).damage(a, b) == damage


def test_a_structure_s_dice_and_an_autonomous_unit_s_checks_are_not_the_owner_s():
    s = Scene()
    tower, drone = s.unit(0, (0, 0), tags="structure"), s.unit(0, (0, 1), tags="autonomous")
    foe = s.unit(1, (1, 0))
    for unit in (tower, drone):
        assert passes(s.dice(0, "checks", 1), unit, Stat.ANT, 30, 20, roller=STRANGERS)
    assert s.dice(STRANGERS, "strikes", 20).damage(tower, foe, d20=1) == 200
    assert s.dice(STRANGERS, "strikes", 20).damage(drone, foe, d20=1) == 0
