"""The shape of the report. The speeds themselves are in results/."""

import json

import pytest

from clockwork_rl import envs
from clockwork_rl.training.speed import learning, peers, stepping, suite, timing
from helpers import CONNECT_FOUR, clockwork, refusal


@pytest.fixture(autouse=True)
def _briefly(monkeypatch):
    monkeypatch.setattr(suite, "SLOTS", (64, 256))
    monkeypatch.setattr(learning, "SECONDS", 0.01)
    recipe, short_updates = learning._recipe, {"ppo.n_steps": 4, "ppo.batch_size": 512}
    monkeypatch.setattr(learning, "_recipe", lambda game, settings: recipe(game, settings | short_updates))
    monkeypatch.setattr(timing, "_rate", lambda work, _seconds: work())


@pytest.mark.slow
def test_the_report_counts_the_steps_of_every_batch_size_and_thread_count(monkeypatch):
    monkeypatch.setattr(suite, "_thread_counts", lambda: [1, 2])
    report = json.loads(clockwork("bench", "--json").stdout)
    rows = [(row["slots"], row["threads"], row["steps_per_second"]) for row in report["batched"]]
    assert (report["game"], rows) == ("connect-four", [(64, 1, 512), (64, 2, 512), (256, 1, 2048), (256, 2, 2048)])
    assert 7 <= report["single"][1]["steps_per_second"] <= 42
    assert sum(report["ppo"]["shares"].values()) == pytest.approx(1, abs=0.01)
    assert [(row["cores"], row["workers"]) for row in report["ppo"]["by_cores"]] == [(1, 1), (2, 2)]
    monkeypatch.setattr(suite, "_thread_counts", lambda: [1])
    assert "Peak memory" in clockwork("bench", "clockworks").stdout


def test_a_speedup_compares_each_turn_with_its_own():
    assert timing.speedup([200, 100, 100], [100, 100, 50]) == 2


def test_a_batch_is_timed_at_every_stage_of_its_games():
    batch = envs.make_batch(CONNECT_FOUR, 512, seed=0)
    stepping._spread_over_whole_games(batch, envs.find_game(CONNECT_FOUR), {})
    discs = batch.observe().sum(axis=1)
    assert (discs.min(), 8 < discs.mean() < 14, discs.max() > 25) == (0, True, True)


def test_a_missing_peer_names_the_extra(monkeypatch):
    monkeypatch.setattr(peers, "PACKAGES", ("no-such-peer",))
    message = refusal("bench", "--peers")
    assert "needs no-such-peer" in message
    assert "pip install dm-tree 'envpool>=" in message
