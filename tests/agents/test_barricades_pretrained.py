import runpy

import pytest

from clockwork_rl import agents, envs, training
from helpers import ROOT

pytestmark = pytest.mark.big_game("barricades")

TABLES = {
    "players": [1, 2, 3, 4],
    "threat": [4, 5, 6, 7],
    "adventure": ["severed-bloodlines", "new-discoveries", "the-future-is-now", "random", "epic"],
    "parties": [False],
    "prestige": [False],
    "guilds": [False],
}


def test_it_was_trained_with_every_table_that_the_game_offers():
    agent = agents.load_agent("pretrained", "barricades")
    variants = [envs.find_variant("barricades", {name: one}) for name, values in TABLES.items() for one in values]
    assert [found for variant in variants if (found := agents.unfamiliar_options(agent, variant))] == []


@pytest.mark.slow
def test_it_wins_alone():
    assert training.evaluate("barricades", "pretrained", games=16, players=1).results[0].win_rate >= 0.5


@pytest.mark.slow
def test_warden_wins_most_games_at_the_default_table():
    assert training.evaluate("barricades", "warden", games=64).results[0].win_rate > 0.5


@pytest.mark.slow
def test_the_benchmark_keeps_a_waiting_team_from_the_guardian(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    play_team = runpy.run_path(ROOT / "benchmarks/barricades.py")["play_team"]
    (won, free), (_, waiting) = (play_team("pretrained", 8, wait) for wait in (0, 15))
    assert (free[:, 3] > 0).tolist() == won.tolist()
    assert free[free > 0].min() <= 15 < waiting[waiting > 0].min()
