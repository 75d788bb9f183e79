"""The earlier rules, by which stored games still play, and version 0's spaces and components."""

import numpy as np
import pytest

from clockwork_rl.envs.core import features_of
from clockwork_rl.envs.core.runtime import StateBatch
from clockwork_rl.envs.fleet import campaign, game
from clockwork_rl.envs.fleet.vocabulary import Revision
from clockwork_rl.envs.migrations import fleet_v0
from fleet_scenarios import Scene, sequence


def a_critical_against_dr(revision):
    s = Scene(revision=revision)
    return s.damage(s.unit(0, (0, 0)), s.unit(1, (1, 0), dr={"all": 5}), d20=20)


def a_wreck_is_salvaged_unasked(revision):
    s = Scene(revision=revision)
    salvager, wreck = s.unit(0, (0, 0), tags="salvage"), s.unit(1, (1, 0))
    return s.destroy(wreck, 0).do(salvager, "salvage").omnium()


def an_objective_after_banishing_one_s_own_command_unit(revision):
    s = Scene("tractatores", revision=revision)
    s.site("objective", (0, 0), 6), s.unit(0, (1, 0))
    return s.destroy(s.flagships[0], 0).to_round(4).percent()


def the_victor_s_percent_once_a_third_side_kills_the_daedalust(revision):
    s = Scene("mems", "dracovirum", "dracovirum", revision=revision)
    s.site("objective", (0, 0), 6), s.unit(0, (1, 0))
    s.flagships[0].printed.prize = 4
    return s.destroy(s.flagships[0], 1).destroy(s.flagships[0], 2).to_round(4).percent(1)


def an_objective_after_a_restored_command_unit_retreats(revision):
    s = Scene(treasury=100, revision=revision)
    mender, command = s.unit(0, (-6, 0), tags="repair", pips=2), s.flagships[0]
    s.site("objective", (0, 0), 6), s.unit(0, (1, 0))
    return s.destroy(command, 1).do(mender, command, "repair").next_round().do(command, "retreat").to_round(4).percent()


def the_chain_while_a_miss_may_be_cancelled(revision):
    s = Scene("hanakane", revision=revision)
    attacker = s.unit(0, (0, 0), vet=20)
    return s.fire(attacker, s.unit(1, (1, 0)), d20=2).asks[0] == "retry", attacker.misses


def support_asks_how(revision):
    s = Scene("glimmelschlager", revision=revision)
    host = s.unit(0, (0, 0), mercenary_slots=2, fund=500, shields=100, pips=6).set(shields=0, pips=0)
    s.do(host, "hire-support")
    while s.asks[0] == "act":
        s.play("done")
    return s.asks[0] == "support", host.shields


def where_a_sequence_may_be_set(revision):
    s = Scene("tractatores", revision=revision)
    caster = s.unit(0, (0, 0), pips=2, sequences=[sequence()])
    s.moving(caster).play("plan-1").to_round(3).until("mark", caster)
    return "step-east" in s.legal, s.offers(caster)


@pytest.mark.parametrize(
    ("scene", "by_revision"),
    [
        (a_critical_against_dr, [175, 150, 150]),
        (a_wreck_is_salvaged_unasked, [100, 0, 0]),
        (an_objective_after_banishing_one_s_own_command_unit, [12, 6, 6]),
        (the_victor_s_percent_once_a_third_side_kills_the_daedalust, [4, 8, 14]),
        (an_objective_after_a_restored_command_unit_retreats, [12, 12, 6]),
        (the_chain_while_a_miss_may_be_cancelled, [(False, 1), (True, 1), (True, 0)]),
        (support_asks_how, [(False, 25), (False, 25), (True, 0)]),
        (where_a_sequence_may_be_set, [(False, False), (True, False), (True, True)]),
    ],
)
def test_each_revision_keeps_its_rule(scene, by_revision):
    assert [scene(revision) for revision in Revision] == by_revision


@pytest.mark.parametrize(
    ("old", "current", "encoding", "digest"),
    [
        (fleet_v0.game, game, "v0-8910dab0a092", "608aa3edc59e"),
        (fleet_v0.campaign, campaign.game, "v0-872c178b43d8", "3035d4a2fb9c"),
    ],
    ids=["arena", "campaign"],
)
def test_version_0_keeps_its_components_and_observes_a_part_of_today_s_fields(old, current, encoding, digest):
    assert (old.encoding, old.configure().components_digest) == (encoding, digest)
    then, now = (StateBatch(one.configure(), 1, compiled=False) for one in (old, current))
    now.start(now.all, np.array([1]))
    then.states[:], then.variant.kits[:] = now.states, now.variant.kits
    seen_then, seen_now = (batch.observe(batch.all, now.to_act)[0] for batch in (then, now))
    for name, feature in features_of(old.observation).items():
        assert (seen_then[feature.positions] == seen_now[features_of(current.observation)[name].positions]).all(), name
