"""What holds at every step of random play. Only this file compiles the rules."""

import numpy as np
import pytest

from clockwork_rl.envs.core.runtime import StateBatch, new_deals
from clockwork_rl.envs.fleet.components.kit import DAEDALUST, SHELL
from clockwork_rl.envs.fleet.vocabulary import (
    FACTIONS,
    FIRST_SITE,
    MAX_PLAYERS,
    NONE,
    SLOTS,
    Feat,
    Status,
    Terrain,
    Verb,
)
from fleet_scenarios import variant_of

pytestmark = pytest.mark.big_game("fleet")


def dealt(count, **options):
    batch, rng = StateBatch(variant_of(**options), count), np.random.default_rng(0)
    batch.start(batch.all, new_deals(rng, count))
    return batch, rng


def check_the_map(b):
    """A unit is off `occupant` while it moves. A site is always on it."""
    rows, units, slots = np.arange(len(b))[:, None], b["units"], np.arange(SLOTS)
    task = b["agenda"][rows[:, 0], b["tasks"] - 1]
    mover = np.where(np.isin(task["verb"], (Verb.MOVE, Verb.CLOSE_IN)) & (b["over"] == 0), task["unit"], NONE)
    ships = (units["status"] == Status.FIELDED) & (slots < FIRST_SITE) & (slots != mover[:, None])
    standing = ships | ((slots >= FIRST_SITE) & (slots < FIRST_SITE + b["site_count"][:, None]))
    assert ((b["occupant"][rows, units["hex"]] == slots) == standing).all()
    assert ((b["occupant"] != NONE).sum(1) == standing.sum(1)).all()
    assert (b["terrain"][rows, units["hex"]][standing] != Terrain.VOID).all()
    assert not ((b["occupant"] != NONE) & (b["wreck_of"] != NONE)).any()
    assert (b["wreck_of"][rows, units["hex"]] == slots)[units["status"] == Status.WRECKED].all()


def check_the_counters(b):
    units, fleets = b["units"], b["fleets"]
    for field in ("hp", "armor", "shields", "bulwark", "pips", "ammunition", "capture_charges", "fund"):
        assert units[field].min() >= 0, field
    assert (units["hp"][units["status"] == Status.FIELDED] > 0).all()
    assert fleets["omnium"].min() >= 0
    assert 0 <= fleets["percent"].min() <= fleets["percent"].max() <= 25
    assert b["marked"].min() >= 0


def check_the_captives(b):
    members = b["pools"]["members"]
    enlisted = np.arange(members.shape[2]) < b["fleets"]["mercenary_count"][:, :MAX_PLAYERS, None]
    row, side, index = np.nonzero(enlisted & (members["slot"] != NONE))
    slot, held = members["slot"][row, side, index], np.zeros((len(b), SLOTS), int)
    np.add.at(held, (row, slot), 1)
    assert (held == (b["units"]["status"] == Status.CAPTIVE)).all()
    captives = b["units"][row, slot]
    was_command = (slot == b["fleets"]["command"][row, captives["owner"]]) & np.isin(
        captives["card"], (DAEDALUST, SHELL)
    )
    assert ((captives["captor"] == side) | was_command).all()


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("scenario", ["skirmish", "long-watch", "four-fleets"])
def test_random_play_keeps_the_map_the_counters_and_the_captives_sound(scenario, players):
    batch, rng = dealt(48, scenario=scenario, players=players)
    # Fleets that seldom meet test little, so naming a rival and attacking it are favoured.
    favoured = ("rival", "fire", "close-in", "capture", "attach")
    weights = np.array([1 + 3 * any(word in name for word in favoured) for name in batch.variant.game.action_names])
    b = batch.states["battle"]
    while not batch.over.all():
        batch.move(batch.all, (batch.masks * rng.random(batch.masks.shape) ** (1 / weights)).argmax(1))
        check_the_map(b)
        check_the_counters(b)
        check_the_captives(b)
    assert not batch.illegal.any()
    assert np.allclose(batch.payoffs.sum(1), 0)
    assert b["feats"][:, Feat.CAPTURE].any()


@pytest.mark.parametrize("players", [2, 4])
def test_factions_and_homes_are_dealt_evenly(players):
    batch, _ = dealt(900, players=players)
    fleets = batch.states["battle"]["fleets"]
    for seat in range(players):
        for field, kinds in (("faction", FACTIONS), ("home", players)):
            counts = np.unique(fleets[field][:, seat], return_counts=True)[1]
            assert len(counts) == kinds
            assert (abs(counts - 900 / kinds) < 4 * (900 / kinds * (1 - 1 / kinds)) ** 0.5).all()
