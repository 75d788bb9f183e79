"""Files in released formats, which every later release must open. Never regenerate them."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import find_variant
from clockwork_rl.envs.migrations import current_digest, released_game
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.sweeps.plan import Plan
from clockwork_rl.training.sweeps.ranges import extremes
from helpers import ROOT, big_game_marks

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


# The digest of each game's default components in release 0.1.0, and the files that hold them, the last winning.
RELEASED_DEFAULTS = {
    "cabal": ("bff8041a71f9", "cabal"),
    "air-pirates": ("5b47aed97c38", "air-pirates"),
    "clockworks": ("cb3812239534", "clockworks"),
    "clockworks-table": ("cb3812239534", "clockworks"),
    "thunderstone": ("4aab83888d59", "thunderstone"),
    "thunderstone-v1": ("576c57848c03", "thunderstone-v1"),
    "barricades": ("1694e00d31c7", "barricades"),
    "fleet": ("608aa3edc59e", "fleet"),
    "fleet-v1": ("64b4ded77a81", "fleet-v1"),
    "fleet-campaign": ("3035d4a2fb9c", "fleet", "fleet-campaign"),
    "fleet-campaign-v1": ("5eb0bb5c25d4", "fleet-v1", "fleet-campaign"),
}


@pytest.mark.parametrize("name", RELEASED_DEFAULTS)
def test_the_defaults_of_the_release_are_kept(name):
    digest, *files = RELEASED_DEFAULTS[name]
    values = {
        key: value for file in files for key, value in tomllib.loads((STORED / f"{file}.toml").read_text()).items()
    }
    game = released_game(name)
    kept = game.configure().components_digest
    assert game.with_components({}, values).components_digest == kept, (
        f"The defaults of {game.name} were retuned, and the release's files mean the old ones. Write those, whole, to "
        f"envs/migrations/defaults-{game.name}.toml. Version 0's must never change."
    )
    assert current_digest(name, digest) == kept, (
        f"The kit of {game.name} is laid out differently. Add {name!r}: {digest!r} to DEFAULT_DIGESTS in "
        "envs/migrations/games.py."
    )


@pytest.mark.parametrize("name", [name for name, (_, *files) in RELEASED_DEFAULTS.items() if files[-1] == name])
def test_a_components_file_still_loads(name):
    assert find_variant(name, {"components": STORED / f"{name}.toml"}).components


def records():
    for path in sorted(STORED.parent.glob("*/records/*.json")):
        game = json.loads(path.read_text())["game"].removesuffix("-v1")
        yield pytest.param(path, id=f"{path.parts[-3]}-{path.stem}", marks=big_game_marks(game))


@pytest.mark.parametrize("path", list(records()))
def test_a_record_replays_and_can_be_saved_again(path, tmp_path):
    stored, record = json.loads(path.read_text()), training.read_record(path)
    assert (record.payoffs, record.game) == (stored["result"]["payoffs"], stored["game"].removesuffix("-v1"))
    record.save(tmp_path / "again.json")
    again = training.read_record(tmp_path / "again.json").match
    assert again.variant.plays_like(record.match.variant)
    assert again.batch.states.tobytes() == record.match.batch.states.tobytes()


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
