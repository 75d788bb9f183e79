"""What version 1 changes. Most scenes are played under both versions, since version 0 must stay as it was."""

import numpy as np
import pytest

from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core.runtime import StateBatch
from clockwork_rl.envs.fleet.hexes import hex_at
from fleet_scenarios import Scene, sequence

both = pytest.mark.parametrize("v1", [False, True], ids=["v0", "v1"])


@both
def test_an_objective_s_progress_is_observed_in_full(v1):
    def observed(ours, theirs):
        batch = StateBatch(find_variant("fleet-v1" if v1 else "fleet", {"scenario": "long-watch"}), 1, compiled=False)
        batch.start(batch.all, batch.all)
        batch.states[0].battle.sites[0].progress[:2] = ours, theirs
        return batch.observe(batch.all, np.array([0])).tobytes()

    assert (observed(9, 4) != observed(4, 9)) == v1


@both
def test_dr_comes_off_before_a_critical(v1):
    scene = Scene(v1=v1)
    attacker, target = scene.unit(0, (0, 0)), scene.unit(1, (1, 0), dr={"all": 5})
    assert scene.damage(attacker, target, d20=20) == (150 if v1 else 175)


def two_wrecks(v1):
    scene = Scene(v1=v1)
    salvager, leader = scene.unit(0, (0, 0), tags="salvage"), scene.unit(0, (1, 0), "colossus", "command", price=1200)
    foe = scene.unit(1, (-1, 0))
    return scene.destroy(leader, 1).destroy(foe, 0), salvager, leader


def test_the_player_chooses_what_to_salvage():
    scene, salvager, leader = two_wrecks(True)
    assert scene.do(salvager, "salvage").asks == ("pick-wreck", 0)
    scene.play("done", "salvage")
    assert (leader.state, scene.wreck_at((1, 0)), scene.wreck_at((-1, 0))) == ("wrecked", 600, None)


def test_the_fleet_action_asks_too_and_may_take_nothing():
    scene, salvager, leader = two_wrecks(True)
    scene.next_round().ordering(0).play(salvager, "salvage", "done", "done")
    assert (scene.asks[0], scene.wreck_at((1, 0)), scene.wreck_at((-1, 0))) == ("orders", 600, 100)
    scene, salvager, leader = two_wrecks(False)
    scene.do(salvager, "salvage")
    assert leader.state == "lost"


@both
def test_the_path_finder_never_salvages(v1):
    scene = Scene(v1=v1)
    salvager = scene.unit(0, (-3, 0), tags="salvage", speed=4)
    leader, site = (
        scene.unit(0, (-1, 0), "colossus", "command", price=1200, speed=0),
        scene.site("objective", (0, 0), 6),
    )
    scene.destroy(leader, 1).next_round().moving(salvager).play(site)
    assert leader.state == ("wrecked" if v1 else "lost")


@both
@pytest.mark.parametrize("by", [0, 1])
def test_only_a_rival_s_banishing_of_the_command_unit_doubles_objectives(v1, by):
    scene = Scene("tractatores", "dracovirum", v1=v1)
    scene.site("objective", (0, 0), 6), scene.unit(0, (1, 0))
    assert scene.destroy(scene.flagships[0], by).to_round(4).percent(0) == (6 if v1 and by == 0 else 12)


@both
def test_destroying_the_command_unit_pays(v1):
    scene = Scene(rounds=3, v1=v1)
    scene.site("objective", (0, 0), 6), scene.unit(1, (1, 0))
    scene.flagships[1].printed.prize = 4
    scene.destroy(scene.flagships[1], 0).to_round(9)
    assert (scene.percent(0), scene.percent(1), scene.winners) == ((14, 12, [0]) if v1 else (4, 12, [1]))


@both
def test_shuttling_a_captive_does_not_heal_its_host(v1):
    scene = Scene("glimmelschlager", v1=v1)
    host = scene.unit(0, (0, 0), "dreadnought", mercenary_slots=4, hp=250, armor=250)
    scene.seize(scene.unit(1, (1, 0), hp=300)).play(host)
    host.set(hp=5, armor=0)
    scene.next_round().ordering(0).play("muster", "to-ragout-gras")
    scene.next_round().ordering(0).play("muster", host).next_round()
    assert host.hp == (5 if v1 else 101)


@both
def test_vet_cancels_a_missed_attack_which_is_rolled_again(v1):
    scene = Scene(v1=v1)
    attacker, target = scene.unit(0, (0, 0), vet=20), scene.unit(1, (1, 0))
    assert (scene.fire(attacker, target, d20=2).asks[0] == "retry") == v1
    if v1:
        scene.dice(0, "strikes", 15).play("indomitable-oburance")
        assert target.taken == 100
        assert scene.next_round().fire(attacker, target, d20=2).asks[0] != "retry"


def test_vet_cancels_a_failed_capture():
    scene = Scene("glimmelschlager", v1=True)
    captor, prey = scene.unit(0, (0, 0), tags="capture", vet=20), scene.unit(1, (1, 0))
    scene.acting(captor).dice(0, "checks", 1, 1, 1)
    prey.set(hp=100)
    scene.refresh().play(prey, "capture").dice(0, "checks", 19, 19, 19).play("indomitable-oburance")
    assert prey.state == "captive"


def marking(v1, **fields):
    scene = Scene("tractatores", v1=v1)
    caster, foe = scene.unit(0, (0, 0), pips=2, sequences=[sequence(area=1)], **fields), scene.unit(1, (3, 0))
    return scene.moving(caster).play("plan-1").to_round(3).until("mark", caster), caster, foe


@both
def test_a_sequence_is_aimed_at_an_empty_hex(v1):
    scene, caster, foe = marking(v1)
    assert ("step-east" in scene.legal, "fire-1" in scene.legal) == (v1, False)
    if v1:
        assert "step-west" not in scene.play("step-east", "step-east").legal  # so that aiming must end
        scene.play("fire-1").next_round()
        assert (caster.marker.hex, foe.taken, caster.taken) == (hex_at(2, 0), 200, 0)


def test_the_aim_stops_at_the_sequence_s_range():
    scene, caster, _ = marking(True)
    caster.put((-5, 1))
    assert not any(name.startswith("step") for name in scene.refresh().play(*["step-east"] * 7).legal)


@both
def test_mig_s_perk_adds_a_die_to_a_sequence(v1):
    scene, _, foe = marking(v1, mig=20)
    assert ("infiniums-horizon" in scene.legal) == v1
    if v1:
        scene.dice(0, "damage", 3, sides=3).play("infiniums-horizon", foe).next_round()
        assert foe.taken == 203


def test_the_player_chooses_whom_support_helps():
    scene = Scene("glimmelschlager", v1=True)
    host = scene.unit(0, (0, 0), "dreadnought", mercenary_slots=4, fund=500, shields=100)
    ally = scene.unit(0, (1, 0), shields=100)
    host.set(shields=10), ally.set(shields=60)
    scene.do(host, "hire-support").until("support").play(ally)
    assert (host.shields, ally.shields) == (10, 85)
