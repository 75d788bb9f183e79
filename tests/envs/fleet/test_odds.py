"""Seeded frequencies. Each must lie within four standard errors of the rules' own odds."""

import numpy as np
import pytest

from clockwork_rl.envs.fleet.rules import combat
from clockwork_rl.envs.fleet.rules.factions import glimmelschlager, hanakane, tractatores
from fleet_scenarios import Scene, duel


def about(odds, outcomes):
    return abs(np.mean(outcomes) - odds) <= 4 * (odds * (1 - odds) / len(outcomes)) ** 0.5


def test_equal_units_hit_55_times_in_100_and_5_are_criticals():
    s, a, b = duel(attacker={"per": 14}, yar=14)
    margin = combat.strike_margin(s.refresh().b, s.kit, a.slot, b.slot)
    force = np.array([combat.force_of(d20, margin, False) for d20 in range(1, 21)])
    assert (np.mean(force > 0), np.mean(force == 2)) == (0.55, 0.05)


def test_one_hit_in_ten_affects_a_hanakane_unit():
    s, _, b = duel("dracovirum", "hanakane")
    assert about(0.10, [not hanakane.phases_out(s.b, s.kit, b.slot) for _ in range(4000)])


@pytest.mark.parametrize(("tags", "odds"), [("", 0.45**3), ("cargo", 0.70**3)])
def test_equal_units_capture_9_times_in_100_or_34_against_a_target_of_opportunity(tags, odds):
    s, a, b = duel("glimmelschlager", tags=tags)
    before, seized = s.refresh().b.tasks, []
    for _ in range(1500):
        glimmelschlager.try_capture(s.b, s.kit, a.slot, b.slot)
        seized.append(s.b.tasks > before)
        s.b.tasks = before
    assert about(odds, seized)


def test_a_captive_with_stats_of_14_escapes_21_times_in_100(monkeypatch):
    s = Scene("glimmelschlager")
    captive = s.unit(1, (0, 0), mig=14, int=14, sys=14)
    s.seize(captive)
    # Only the rolls matter here, and finding a hex is slow.
    monkeypatch.setattr(glimmelschlager, "deploy", lambda *_: None)
    monkeypatch.setattr(glimmelschlager, "nearest_free", lambda *_: -1)
    escaped = []
    for _ in range(1500):
        s.fleet().mercenary_count, before = 1, s.count("escaped")
        glimmelschlager.try_escape(s.b, s.kit, captive.slot)
        escaped.append(s.count("escaped") > before)
    assert about(0.5 * 0.75**3, escaped)


@pytest.mark.parametrize(("stage", "sides"), [(0, 42), (1, 100), (2, 20)])
def test_a_sequence_s_stages_roll_a_fair_d42_percentile_and_d20(stage, sides):
    s, caster, _ = duel("tractatores")
    s.refresh()
    caster.set(stage=stage + 1)
    rolls = []
    for _ in range(3000):
        tractatores.roll_stage(s.b, caster.slot)
        rolls.append(caster.rolls[stage])
    assert set(rolls) == set(range(1, sides + 1))
    assert all(about(1 / sides, np.equal(rolls, face)) for face in set(rolls))
