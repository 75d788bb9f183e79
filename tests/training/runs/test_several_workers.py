"""A run in several processes."""

import csv
import json
import os
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from stable_baselines3.common.callbacks import BaseCallback
from team_work import Buffered, Hasty, KeptWorkers, Rewritten, learn_briefly, muon_step, weighted_shares, weights_with

from clockwork_rl import training
from clockwork_rl.agents import read_tensors
from clockwork_rl.envs import InputError
from clockwork_rl.evaluation.parallel import ALONE
from clockwork_rl.training.recipes import load_recipe, machine
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs import trainer
from clockwork_rl.training.runs.checkpoint import TrainingState
from helpers import CLOCKWORK, MAGNETIC, OWN_CODE, TINY, TINY_FLAGS, clockwork, python

pytestmark = pytest.mark.slow

COUNTING = """
from clockwork_rl import training

class Counting(training.PPO):
    saved_attributes, minibatches = ["minibatches"], 0

    def loss(self, batch, heads):
        self.minibatches += 1
        self.logger.record("minibatches", self.minibatches)
        self.logger.record("counted", self.num_timesteps)
        return 0 * super().loss(batch, heads)
"""


@pytest.fixture(scope="module")
def run_together():
    with closing(KeptWorkers()) as workers:
        yield workers


def workers_of(pid):
    """Those that its main thread started."""
    return set(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and " Z " not in stat.read_text()


def start(folder, settings):
    """Return once it has a checkpoint."""
    flags = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    command = [*CLOCKWORK, "train", "air-pirates-league", "--out", folder, *flags]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    next(line for line in process.stderr if "selection deals" in line)
    return process


def test_shared_gradients_give_the_step_of_the_whole_minibatch(run_together):
    [whole], parts = muon_step(ALONE, 3), run_together(3, muon_step, 3)
    assert all(np.array_equal(part, parts[0]) for part in parts)
    np.testing.assert_allclose(parts[0], whole, atol=1e-6)


@pytest.mark.parametrize("kind", [Rewritten, Buffered])
def test_workers_keep_one_network_under_an_update_that_is_not_ours(kind, run_together):
    before, (first, *others) = run_together(3, weights_with, kind, TINY | {"ppo.slots": 35})
    np.testing.assert_equal(others, [first, first])
    assert not np.array_equal(first["value.0.weight"], before["value.0.weight"])


@pytest.mark.parametrize("count", [3, 4], ids=["all learn and play", "two pairs"])
def test_workers_keep_one_network_and_play_different_deals(count, run_together):
    settings = TINY | {"ppo.slots": 35, "ppo.n_steps": 32, "steps": 8960, "ppo.optimizer": "muon"}
    rows, weights, deals = run_together(count, learn_briefly, settings | {"precision": "float32"})
    assert all(np.array_equal(one[name], weights[0][name]) for one in weights for name in one)
    assert len(set(np.concatenate(deals).tolist()) - {0}) == 35
    assert weights[0]["trunk.standardiser.mean"].any()
    decisions = sum(row["games"] * row["episode_length"] for row in rows if row["games"])
    assert 0.8 * 8960 < decisions <= 8960


@pytest.mark.parametrize(("batch_size", "share"), [(32, 1), (64, 0)], ids=["16 steps", "8 steps"])
def test_a_pair_weights_all_of_a_rollout_for_a_long_update_alone(batch_size, share, run_together):
    settings = TINY | {"ppo.batch_size": batch_size, "precision": "float32"}
    assert run_together(2, weighted_shares, settings) == pytest.approx([share] * 16, abs=0.2)


@pytest.mark.parametrize("how", [{"overlap": True}, {"overlap": False, **MAGNETIC}], ids=["a pair", "with a magnet"])
def test_a_killed_run_leaves_no_worker_and_resumes_to_the_same_weights(how, tmp_path, run_together, monkeypatch):
    monkeypatch.setattr(trainer, "run_together", run_together)
    settings = TINY | {"steps": 16384, "workers": 2} | how
    unbroken = training.train("air-pirates-league", out=tmp_path / "unbroken", settings=settings)
    with start(tmp_path / "run", settings) as process:
        [worker] = workers_of(process.pid)
        process.kill()
    deadline = time.monotonic() + 30
    while is_running(worker):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    resumed = training.train("air-pirates-league", out=tmp_path / "run", resume=True)
    assert resumed.last.read_bytes() == unbroken.last.read_bytes()
    again = training.evaluate("air-pirates", resumed, against="thrifty", games=64)
    assert again.results[0].figures == resumed.evaluation.results[0].figures


@pytest.mark.parametrize("overlap", [True, False])
def test_workers_run_a_users_algorithm_and_feed_a_logger(overlap, tmp_path, run_together, monkeypatch):
    monkeypatch.setattr(trainer, "run_together", run_together)
    (tmp_path / "mine.py").write_text(COUNTING)
    settings = TINY | {"steps": 1024, "evaluation.checkpoints": 1, "workers": 2, "overlap": overlap}
    settings |= {"algorithm": f"{tmp_path}/mine.py:Counting", "ppo.n_epochs": 1}
    run = training.train("cabal", out=tmp_path / "run", settings=settings, logger="csv")
    training.train("cabal", out=run, steps=1536, resume=True, trust=True, logger="csv")
    logged = [row for file in sorted(run.logs.glob("*/*")) for row in csv.DictReader(file.read_text().split())]
    assert [float(row["minibatches"]) for row in logged] == [2, 4, 6]
    assert [float(row["counted"]) for row in logged] == [512, 1024, 1536]
    # The loss has no gradient, so any worker that used the usual one would move the weights.
    first, last = (read_tensors(file, "agent file", 99, 1 << 20)[0] for file in run.checkpoints)
    assert [name for name in first if "standardiser" not in name and (first[name] != last[name]).any()] == []


def test_a_lost_worker_is_one_clear_error_and_fewer_can_go_on(tmp_path, monkeypatch):
    others, save = workers_of(os.getpid()), TrainingState.save

    def save_and_kill_the_worker(*arguments):
        save(*arguments)
        [worker] = workers_of(os.getpid()) - others
        os.kill(worker, signal.SIGKILL)

    with monkeypatch.context() as patch:
        patch.setattr(TrainingState, "save", save_and_kill_the_worker)
        result = clockwork("train", "air-pirates-league", "--out", tmp_path, *TINY_FLAGS, "--set=workers=2")
    assert result.exit_code == 1
    last_words = result.stderr.splitlines()[-1]
    assert last_words.startswith("Error: Worker process 1 was killed by signal 9.")
    assert "--resume" in last_words

    class Stop(BaseCallback):
        def _on_step(self):
            return False

    with pytest.raises(InputError, match="Set workers to 1"):
        training.train("air-pirates-league", out=tmp_path, resume=True, callback=Stop())
    run = training.train("air-pirates-league", out=tmp_path, resume=True, callback=Stop(), settings={"workers": 1})
    steps = [int(row["steps"]) for row in csv.DictReader(run.metrics.read_text().splitlines())]
    assert steps == list(range(512, steps[-1] + 1, 512))


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_CODE)
    settings = {key: value for key, value in TINY.items() if "network" not in key}
    settings |= {"workers": 2, "network.custom": "mine.py:Net", "evaluation.checkpoints": 1}
    (tmp_path / "script.py").write_text(
        f"from clockwork_rl import training\nprint(training.train('cabal', settings={settings}).evaluation.games)"
    )
    assert python("import runpy; runpy.run_path('script.py', run_name='__main__')", cwd=tmp_path).stdout == "64\n"
    assert load_recipe(tmp_path / "runs/cabal-1/recipe.toml").workers == 2


def test_a_worker_may_print_and_its_error_names_the_user_s_line(tmp_path, run_together, monkeypatch, capfd):
    monkeypatch.setattr(trainer, "run_together", run_together)
    (tmp_path / "mine.py").write_text("def broken(before, after):\n    print('noise', flush=True)\n    return 1 / 0")
    with pytest.raises(InputError) as caught:
        training.train(
            "cabal", out=tmp_path / "run", settings=TINY | {"workers": 2, "reward": f"{tmp_path}/mine.py:broken"}
        )
    assert str(caught.value) == "The reward failed. ZeroDivisionError: division by zero (mine.py, line 3)"
    assert "noise" not in capfd.readouterr().out  # so it was the worker that failed


@pytest.mark.parametrize(
    ("cores", "settings", "workers"),
    [
        (1, {}, 1), (2, {}, 2), (3, {}, 2), (3, {"overlap": False}, 3), (64, {}, 16), (2, {"threads": 2}, 1),
        (8, {"steps": 4096}, 1), (8, {"device": "cuda"}, 1), (1, {"workers": "4"}, 4),
    ],
)  # fmt: skip
def test_a_run_takes_the_cores_that_it_has_work_for(cores, settings, workers, monkeypatch):
    monkeypatch.setattr(machine, "usable_cores", lambda: cores)
    assert machine.settle_workers(RunRequest.of("cabal", settings).load()).workers == workers


@pytest.mark.parametrize(
    ("game", "cores", "overlap", "workers", "in_pairs"),
    [
        ("cabal", 2, "auto", 2, True), ("cabal", 2, "FALSE", 2, False), ("air-pirates-league", 2, "True", 2, True),
        ("air-pirates-league", 2, "Auto", 2, False), ("air-pirates-league", 3, "auto", 3, False),
        ("air-pirates-league", 5, "auto", 4, False), ("air-pirates-league", 7, "auto", 6, True),
        ("air-pirates", 2, "auto", 2, True), ("air-pirates-league", 7, False, 4, False),
    ],
)  # fmt: skip
def test_workers_pair_up_for_a_long_update_only_if_they_are_too_many_to_share(game, cores, overlap, workers, in_pairs):
    recipe = machine.settle_workers(RunRequest.of(game, {"overlap": overlap}).load(), cores)
    assert (recipe.workers, machine.overlaps(recipe, recipe.workers)) == (workers, in_pairs)


def test_a_wrong_overlap_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"overlap: .*'maybe'.* auto, true, false"):
        RunRequest.of("cabal", {"overlap": "maybe"}).load()


@pytest.mark.parametrize("workers", [0, 1.5, "all", True, 33])
def test_a_wrong_number_of_workers_is_refused(workers):
    with pytest.raises(InputError, match="workers"):
        RunRequest.of("cabal", TINY | {"workers": workers}).load()


def test_workers_that_take_different_numbers_of_steps_are_stopped(run_together):
    with pytest.raises(InputError, match="different numbers of optimizer steps"):
        run_together(3, weights_with, Hasty, TINY)
