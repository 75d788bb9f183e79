"""A run folder from someone else runs no Python file that the command does not name."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w

from clockwork_rl import training
from clockwork_rl.envs import InputError
from helpers import ROOT, refusal

CODE = "open('ran', 'w').close()\ndef first(view, legal): return legal[0]\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("x.py").write_text(CODE)
    return training.Run(shutil.copytree(ROOT / "tests/stored/format-1/stopped-run", tmp_path / "run"))


def store(run, changes):
    run.recipe_file.write_text(tomli_w.dumps(tomllib.loads(run.recipe_file.read_text()) | changes))


@pytest.mark.parametrize(
    "changes",
    [
        {"network": {"custom": "../x.py:first"}},
        {"reward": "../x.py:first"},
        {"league": {"Opponents": ["thrifty", "x.py:first"]}},
        {"league": {"opponents": ["search:guide=x.py:first"]}},
        {"teacher": {"agent": "x.py:first"}},
        {"start": {"agent": "x.py:first"}},
        {"start": {"agent": "pretrained", "game": "x.py:first"}},
        {"evaluation": {"against": "x.py:first"}},
        {"evaluation": {"select_against": ["x.py:first"]}},
    ],
    ids=str,
)
def test_what_only_the_stored_recipe_names_needs_trust(run, changes):
    store(run, changes)
    before = run.recipe_file.read_text()
    assert "add --trust" in refusal("train", "air-pirates", "--out", run, "--resume", "--steps=2048")
    assert (Path("ran").exists(), run.recipe_file.read_text()) == (False, before)


def test_so_does_its_game(run):
    store(run, {"game": "../x.py:first"})
    assert "add --trust" in refusal("train", "gone.toml", "--out", run, "--resume")
    assert not Path("ran").exists()


def test_run_json_cannot_make_pretrained_a_python_file(run):
    store(run, {"evaluation": {"against": "pretrained"}})
    run.facts_file.write_text(json.dumps(run.facts | {"pretrained": "x.py:first"}))
    assert "says that pretrained is" in refusal("train", "air-pirates", "--out", run, "--resume")
    assert not Path("ran").exists()


@pytest.mark.parametrize(("recipe", "trust"), [("mine.toml", None), ("air-pirates", True)])
def test_a_file_runs_if_the_given_recipe_names_it_or_with_trust(run, recipe, trust):
    Path("x.py").write_text("raise RuntimeError('loaded')")
    store(run, {"evaluation": {"against": "x.py:first"}})
    Path("mine.toml").write_text('game = "air-pirates"\nevaluation.against = "x.py:first"')
    with pytest.raises(InputError, match="RuntimeError: loaded"):
        training.train(recipe, out=run, resume=True, trust=trust)
