import csv
import errno
import json
import os
import shutil
import signal
import subprocess
from dataclasses import replace

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from clockwork_rl import envs, training
from clockwork_rl.envs import find_game
from clockwork_rl.training.recipes.request import load_recipe
from clockwork_rl.training.runs.folder.notes import training_facts
from helpers import CLOCKWORK, KUHN_POKER, TINY, TINY_FLAGS, clockwork, refusal

pytestmark = pytest.mark.slow

ONE_UPDATE = [flag.replace("=steps=4096", "=steps=512") for flag in TINY_FLAGS]

ALL_STEPS = list(range(512, 4097, 512))


def assert_same_run(run, unbroken):
    assert run.last.read_bytes() == unbroken.last.read_bytes()
    assert run.best.read_bytes() == unbroken.best.read_bytes()
    assert run.evaluation == unbroken.evaluation
    assert [int(row["steps"]) for row in csv.DictReader(run.metrics.read_text().splitlines())] == ALL_STEPS
    assert [event.step for event in EventAccumulator(str(run.tensorboard)).Reload().Scalars("entropy")] == ALL_STEPS


def test_a_run_folder_is_complete(tiny_run):
    recipe, facts = load_recipe(tiny_run.recipe_file), json.loads(tiny_run.facts_file.read_text())
    assert (recipe.seed, recipe.ppo.slots, recipe.options) == (1, 32, {"hours": 60})
    assert recipe.precision != "auto"
    assert (facts["seed"], facts["steps"], "torch" in facts["versions"]) == (1, 4096, True)
    assert tiny_run.learning_curve.read_bytes().startswith(b"\x89PNG")
    assert [result.agent for result in tiny_run.evaluation.baselines] == ["random", "scripted"]


def test_the_final_evaluation_can_be_repeated(tiny_run):
    again = training.evaluate("cabal", tiny_run, games=64, seed=1)
    assert again.results[0].figures == tiny_run.evaluation.results[0].figures


@pytest.mark.parametrize("failing_write", [1, 2, 3, 4, 7, 9, 10, 15, 28, 29])
def test_a_full_disk_at_any_write_loses_nothing(tiny_run, tmp_path, monkeypatch, failing_write):
    writes = iter(range(1, 1000))

    def fsync(_descriptor):
        if next(writes) >= failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    clockwork("evaluate", "cabal", "scripted", "--games", 1)  # so that the compile cache takes no writes
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        result = clockwork("train", "cabal", "--out", tmp_path, "--seed", 1, *TINY_FLAGS)
    assert (result.exit_code, "No space left on device" in result.stderr) == (1, True)
    assert not list(tmp_path.rglob("*.partial"))
    assert_same_run(training.train("cabal", out=tmp_path, seed=1, settings=TINY, resume=True), tiny_run)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes_to_the_same_weights(tiny_run, tmp_path, stop, status):
    command = [*CLOCKWORK, "train", "cabal", "--out", tmp_path, "--seed", "1", *TINY_FLAGS]

    def heed_ctrl_c():  # a shell's background jobs inherit it ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as process:
        next(line for line in process.stderr if "selection deals" in line)
        process.send_signal(signal.SIGSTOP)
        try:
            assert "Another process" in refusal("train", "cabal", "--out", tmp_path, "--resume")
        finally:
            process.send_signal(stop)
            process.send_signal(signal.SIGCONT)
        last_words = process.stderr.read()
    assert process.returncode == status
    assert "Traceback" not in last_words
    assert ("--resume" in last_words) == (stop != signal.SIGKILL)
    assert clockwork("train", "cabal", "--out", tmp_path, "--resume").exit_code == 0
    assert_same_run(training.Run(tmp_path), tiny_run)


def test_nothing_is_overwritten(tiny_run, tmp_path):
    assert "already holds a run" in refusal("train", "cabal", "--out", tiny_run.folder)
    assert "would change seed" in refusal("train", "cabal", "--out", tiny_run.folder, "--resume", "--seed", 2)
    assert "keeps its options" in refusal("train", "cabal", "--out", tiny_run, "--resume", "--set", "options.hours=9")
    assert "no run to resume" in refusal("train", "cabal", "--out", tmp_path / "typo", "--resume")
    assert "is a training run" in refusal("evaluate", "cabal", "random", "--out", tiny_run)
    (tmp_path / "recipe.toml").write_text('game = "cabal"')
    assert "not empty" in refusal("train", "cabal", "--out", tmp_path)
    assert "not empty" in refusal("train", tmp_path / "recipe.toml", "--out", tmp_path, "--resume")
    assert "is a file" in refusal("train", "cabal", "--out", tmp_path / "recipe.toml")
    assert [path.name for path in tmp_path.iterdir()] == ["recipe.toml"]


def test_default_folders_are_numbered_and_resume_takes_the_latest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = [training.train("Cabal", steps=1, settings=TINY, resume=resume) for resume in (False, False, True)]
    assert [str(run) for run in runs] == ["runs/cabal-1", "runs/cabal-2", "runs/cabal-2"]


def test_a_run_keeps_its_own_copy_of_the_components(tmp_path):
    def stop(progress):
        if progress.selection_win_rate is not None:
            raise KeyboardInterrupt

    deck, recipe = tmp_path / "deck.toml", tmp_path / "mine.toml"
    deck.write_text(find_game("cabal").default_components.read_text().replace("copies = 3", "copies = 1"))
    recipe.write_text('game = "cabal"\n[options]\ncomponents = "deck.toml"')
    with pytest.raises(KeyboardInterrupt):
        training.train(recipe, out=tmp_path / "run", settings=TINY, on_progress=stop)
    digest = load_recipe(recipe).variant().components_digest
    deck.unlink()
    (tmp_path / "run").rename(tmp_path / "moved")
    assert training.train(recipe, out=tmp_path / "moved", resume=True).evaluation.components == digest


def test_a_damaged_checkpoint_is_refused(tmp_path):
    run = training.train("cabal", out=tmp_path, steps=1, settings=TINY)
    run.evaluation_file.unlink()
    run.checkpoint.write_bytes(run.checkpoint.read_bytes()[:-9])
    with pytest.raises(envs.InputError, match=r"checkpoint .* truncated"):
        training.train("cabal", out=tmp_path, resume=True)


def test_a_mistyped_extension_keeps_the_evaluation_and_can_be_taken_back(tiny_run, tmp_path):
    def stop(_progress):
        raise KeyboardInterrupt

    run = training.Run(shutil.copytree(tiny_run, tmp_path / "run"))
    with pytest.raises(KeyboardInterrupt):
        training.train("cabal", out=run, resume=True, steps=2 * 10**9, on_progress=stop)
    assert run.evaluation_file.read_bytes() == tiny_run.evaluation_file.read_bytes()
    assert "from step 4,096" in run.evaluation.notes[-1]
    assert "trained for 4,096 steps" in refusal("train", "cabal", "--out", run, "--resume", "--steps=3000")
    assert_same_run(training.train("cabal", out=run, resume=True, steps=4096), tiny_run)
    assert training.train("cabal", out=run, resume=True, steps=4608).summary()["steps"] == 4608
    run.checkpoint.unlink()
    assert "has lost its checkpoint" in refusal("train", "cabal", "--out", run, "--resume", "--steps=8192")


def test_overwrite_replaces_only_the_run_s_own_files(tiny_run, tmp_path):
    run = training.Run(shutil.copytree(tiny_run, tmp_path / "run"))
    for mine in (others := [run.folder / "notes.txt", run.folder / "checkpoints/mine.safetensors"]):
        mine.touch()
    again = ["train", "cabal", "--out", run, "--overwrite", *ONE_UPDATE]
    assert clockwork(*again, "--set=ppo.gama=0.9").exit_code == 2
    assert "Give one of them" in clockwork(*again, "--resume").stderr
    assert_same_run(run, tiny_run)
    printed = clockwork(*again, f"--set=start.agent={run}")
    assert run.copy_of(str(run)).read_bytes() == tiny_run.best.read_bytes()
    assert ([path.name for path in run.checkpoints], run.facts["steps"]) == (["step-000000000512.safetensors"], 512)
    assert all(mine.exists() for mine in others)
    assert run.facts["training"]["start"] == str(run)
    for text in printed.stderr, printed.stdout, run.evaluation_file.read_text():
        assert "Warm start" in text


def test_overwrite_spares_a_folder_that_is_no_run(tmp_path):
    (tmp_path / "metrics.csv").touch()
    command = ["train", "cabal", "--out", tmp_path, "--overwrite", *TINY_FLAGS]
    assert "holds no run" in refusal(*command)
    (tmp_path / "run.json").write_text('{"status": "COMPLETED"}')
    assert "another program's" in refusal(*command)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["metrics.csv", "run.json"]


def test_a_run_that_stored_no_notes_gets_them_from_its_recipe(tiny_run, tmp_path):
    run = training.Run(shutil.copytree(tiny_run, tmp_path / "run"))
    run.evaluation_file.write_text(json.dumps(replace(run.evaluation, notes=[]).to_dict()))
    run.facts_file.write_text(json.dumps({key: run.facts[key] for key in ("format", "game", "seed")}))
    assert run.evaluation.notes == run.notes == tiny_run.evaluation.notes
    assert run.notes[0].startswith("Reward shaping, in training only: parts_found")


@pytest.mark.parametrize(
    ("opponent", "league", "select_against", "expected"),
    [
        ("thrifty", {}, [], (False, True)),
        ("thrifty", {"opponents": ["Thrifty"]}, ["hoarder"], (True, False)),
        ("thrifty", {"opponents": ["thrifty"], "latest_share": 1}, ["hoarder"], (False, False)),
        ("pretrained", {"opponents": ["pretrained-2"]}, ["pretrained-1"], (True, False)),
        ("runs/a", {"opponents": ["runs/b"]}, ["./runs/a/best.safetensors"], (False, True)),
        (None, {}, [], (False, False)),
    ],
)
def test_a_reported_opponent_is_marked_unless_held_out(opponent, league, select_against, expected):
    facts = training_facts(
        {"league": league, "evaluation": {"select_against": select_against}}, opponent, "pretrained-2"
    )
    assert (facts["trained_against"], facts["selected_against"]) == expected


def test_a_game_with_stakes_is_followed_by_its_mean_return(tmp_path):
    printed = clockwork("train", KUHN_POKER, "--out", tmp_path, *ONE_UPDATE).stderr
    assert ("steps: mean return" in printed, "win rate" in printed) == (True, False)
    assert training.Run(tmp_path).summary()["result"]["measure"] == "mean_return"
