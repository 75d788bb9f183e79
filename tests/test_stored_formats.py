"""Files in released formats, which every later release must open. Never regenerate them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import find_variant
from clockwork_rl.training.runs.request import RunRequest
from clockwork_rl.training.sweeps.plan import Plan
from clockwork_rl.training.sweeps.ranges import extremes
from helpers import ROOT

STORED = Path(__file__).with_name("stored") / "format-1"


def test_a_stopped_league_run_resumes(tmp_path):
    folder = shutil.copytree(STORED / "stopped-run", tmp_path / "run")
    before = (folder / "metrics.csv").read_text()
    run = training.train("air-pirates", out=folder, resume=True)
    assert run.metrics.read_text().startswith(before)
    assert (len(before.splitlines()), len(run.metrics.read_text().splitlines())) == (7, 9)


def test_an_agent_file_plays_as_it_did():
    stored = training.Run(STORED).evaluation
    again = training.evaluate(stored.game, STORED / "stopped-run", against="thrifty", games=stored.games)
    assert again.results[0].figures == pytest.approx(stored.results[0].figures, abs=0.1)


@pytest.mark.parametrize("game", [game for game in envs.game_names() if (STORED / f"{game}.toml").exists()])
def test_a_components_file_means_what_it_did(game):
    digest = find_variant(game, {"components": STORED / f"{game}.toml"}).components_digest
    assert digest == find_variant(game).components_digest


@pytest.mark.parametrize("game", sorted(path.stem for path in STORED.glob("records/*.json")))
def test_a_record_replays(game):
    path = STORED / "records" / f"{game}.json"
    assert training.read_record(path).payoffs == json.loads(path.read_text())["result"]["payoffs"]


@pytest.mark.slow
def test_a_saved_model_goes_on_learning():
    model = training.PPO.load(STORED / "ppo.zip", training.make_vec_env("cabal", 4, seed=0))
    assert model.learn(32, reset_num_timesteps=False).num_timesteps == 64
    assert training.evaluate("cabal", STORED / "ppo.zip", games=2, trust=True).results[0].forfeits == 0


def test_an_agent_with_its_own_network_finds_the_class_beside_it():
    agent = agents.load_agent(STORED / "own-network/agent.safetensors", "cabal", trust=True)
    values = agent.policy(np.zeros((1, envs.make_batch("cabal", 1).observe().shape[1])), np.ones((1, 23)))[1]
    assert values.tolist() == pytest.approx([-0.179535], abs=1e-5)


def test_a_search_file_keeps_its_meaning(tmp_path):
    file = Plan(STORED / "search.toml", tmp_path).file
    assert (file.trials, file.parallel, file.search_seed) == (24, 4, 1_000_000)
    assert [extremes(domain) for domain in file.domains.values()] == [[1e-3, 2e-2], [1, 3], [[96, 96], [128, 128]]]


def test_a_sweep_file_plans_its_jobs(tmp_path):
    plan = Plan(STORED / "sweep.toml", tmp_path)
    jobs = plan.jobs(plan.grid())
    assert [(job.seed, job.recipe.ppo.gamma, job.recipe.steps) for job in jobs] == [
        (seed, gamma, 4096) for seed in (1, 2) for gamma in (0.9, 0.99)
    ]


def test_a_recipe_with_a_mix_and_a_warm_start_keeps_its_meaning():
    recipe = RunRequest.of(STORED / "mix.toml").load()
    assert (len(recipe.mix), recipe.mix[-1]) == (12, {"scenario": "four-fleets", "players": 3})
    assert (recipe.start.game, recipe.start.agent, recipe.network.up_to) == ("fleet", "pretrained", "details")


def test_cross_play_is_written_with_the_fields_that_it_had(monkeypatch):
    monkeypatch.chdir(ROOT)
    stored = json.loads((STORED / "cross-play.json").read_text())
    entrants = [one["agent"] for one in stored["results"]]
    again = training.tournament("tests/support/team_game.py:game", entrants, games=stored["games"]).to_dict()
    assert stored.keys() <= again.keys()
    for rows in ("teams", "results"):
        assert stored[rows][0].keys() <= again[rows][0].keys()
    assert [team["win_rate"] for team in again["teams"]] == [team["win_rate"] for team in stored["teams"]]
