"""The scripted admiral, in compiled play. Its win rates are in results/."""

import numpy as np
import pytest

from clockwork_rl import agents
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.core.runtime import StateBatch, new_deals
from clockwork_rl.envs.fleet.vocabulary import Feat

pytestmark = pytest.mark.big_game("fleet")


def self_play(games, **options):
    batch, rng = StateBatch(find_variant("fleet", options), games), np.random.default_rng(0)
    admiral = agents.load_agent("scripted", "fleet")
    batch.start(batch.all, new_deals(rng, games))
    while (live := np.flatnonzero(~batch.over)).size:
        batch.move(live, admiral.choose(batch, live, rng))
        assert not batch.illegal[live].any()
    return batch


@pytest.mark.parametrize(
    ("faction", "feats"),
    [
        ("dracovirum", "station-built clue-claimed"),
        ("fjarlaegur", "remleit-met"),
        ("mems", "upkeep-paid ammunition-made daedalust-ejected shell-built"),
        ("hanakane", "hit-phased star-recharge form-chain"),
        ("sein", "sein-hardened sein-fury"),
        ("tractatores", "sequence-set sochair banished recalled"),
        ("glimmelschlager", "generic-hired capture mercenary-hosted"),
        ("gnatus", "attached"),
        ("plasmids", "nursery-built"),
    ],
)
def test_it_uses_its_faction_s_machinery(faction, feats):
    played = (self_play(100, factions=[faction, "random"], scenario=name) for name in ("skirmish", "long-watch"))
    counts = sum(batch.states["battle"]["feats"].sum(axis=0) for batch in played)
    assert [feat for feat in feats.split() if counts[Feat.number(feat)] == 0] == []


def test_the_figure_luck_averages_zero():
    batch = self_play(1000)
    luck = batch.measure(batch.all, batch.states["battle"]["fleets"]["faction"][:, :2].argmax(axis=1))[:, 3]
    assert luck.std() > 1
    assert abs(luck.mean()) < 3 * luck.std() / len(luck) ** 0.5
