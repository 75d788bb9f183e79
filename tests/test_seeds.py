"""Any 64-bit seed passes whole through the commands and their files."""

import json
import tomllib

import pytest

from clockwork_rl import envs, training
from helpers import TINY_FLAGS, clockwork, refusal, write_sweep

LARGEST = 2**64 - 1


def test_the_largest_seed_of_the_first_release_deals_as_it_did():
    assert envs.make_batch("cabal", 1, seed=2**63 - 1)._batch.deals.tolist() == [404597336077389474]


def test_an_evaluation_reports_its_seed_and_its_records_replay(tmp_path):
    result = clockwork("evaluate", "cabal", "random", "--games=2", "--seed", LARGEST, "--record", tmp_path, "--json")
    assert json.loads(result.stdout)["seed"] == LARGEST
    assert [training.read_record(path).game for path in tmp_path.rglob("*.json")] == ["cabal"] * 2


def test_a_tournament_reports_its_seed():
    result = clockwork("tournament", "air-pirates", "random", "scripted", "--games=4", "--seed", LARGEST, "--json")
    assert json.loads(result.stdout)["seed"] == LARGEST


def test_a_seed_of_65_bits_is_refused():
    assert f"to {LARGEST:,}" in refusal("evaluate", "cabal", "random", "--seed", LARGEST + 1)


@pytest.mark.slow
def test_a_run_keeps_its_seed_in_its_recipe_and_its_json(tmp_path):
    run = tmp_path / "run"
    assert clockwork("train", "cabal", *TINY_FLAGS, "--seed", LARGEST, "--out", run).exit_code == 0
    assert json.loads((run / "run.json").read_text())["seed"] == LARGEST
    assert tomllib.loads((run / "recipe.toml").read_text())["seed"] == LARGEST


@pytest.mark.slow
def test_a_sweep_takes_it(tmp_path, run_jobs_in_process):
    run_jobs_in_process()
    sweep = training.sweep(write_sweep(tmp_path, f'recipe = "cabal"\nseeds = [{LARGEST}]'), out=tmp_path / "out")
    assert not sweep.failed
    assert str(LARGEST) in json.dumps(sweep.to_dict())
