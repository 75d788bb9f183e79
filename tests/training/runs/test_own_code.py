"""Runs with a user's network, reward and callbacks, and runs that are extended."""

import csv
import shlex
import shutil
from pathlib import Path

import pytest
from stable_baselines3.common.callbacks import BaseCallback

from clockwork_rl import agents, training
from clockwork_rl.envs import InputError
from clockwork_rl.training.runs.learner import Learner
from helpers import OWN_CODE, TINY, TINY_FLAGS, clockwork, refusal

pytestmark = pytest.mark.slow

ONE_UPDATE = [flag.replace("=steps=4096", "=steps=512") for flag in TINY_FLAGS]

OWN = {key: value for key, value in TINY.items() if "network" not in key}
OWN |= {"network.custom": "mine.py:Net", "reward": "mine.py:small"}


@pytest.fixture(autouse=True)
def _at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(OWN_CODE)


def rows(run):
    return list(csv.DictReader(run.metrics.read_text().splitlines()))


class Until(BaseCallback):
    def __init__(self, steps, fail=False):
        super().__init__()
        self.steps, self.fail = steps, fail

    def _on_step(self):
        self.logger.record("mine/steps", self.num_timesteps)
        return self.num_timesteps < self.steps or (self.fail and 1 / 0)


def test_a_league_of_the_user_s_network_resumes_exactly_after_a_callback_fails():
    settings = OWN | {"league.past_selves": 3}
    unbroken = training.train("air-pirates-league", out="unbroken", settings=settings)
    with pytest.raises(InputError, match=r"The callback.*ZeroDivisionError.*test_own_code.py, line \d+"):
        training.train("air-pirates-league", out="broken", settings=settings, callback=Until(3000, fail=True))
    assert (
        training.train("air-pirates-league", out="broken", resume=True, trust=True).last.read_bytes()
        == unbroken.last.read_bytes()
    )


def test_its_agent_runs_no_code_without_trust_and_then_plays_everywhere():
    run = training.train("air-pirates-league", out="run", settings=OWN)
    Path("shared").mkdir()
    shutil.copy(run.best, "shared/agent.safetensors")
    Path("mine.py").unlink()
    with pytest.raises(InputError, match="Put that file beside the agent"):
        agents.load_agent("shared/agent.safetensors", "air-pirates", trust=True)
    Path("shared/mine.py").write_text(OWN_CODE + "open('ran', 'w').close()")
    entrants = ["shared/agent.safetensors", "search:simulations=4,guide=shared/agent.safetensors"]
    for entrant in entrants:
        assert "add --trust" in refusal("evaluate", "air-pirates", entrant)
    assert not Path("ran").exists()
    assert clockwork("tournament", "air-pirates", *entrants, "--games=4", "--trust").exit_code == 0
    assert Path("ran").exists()


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("self.policy(features)", r"\(mine.py, line 10\) must return two tensors"),
        ("features, self.value(features)", r"\(mine.py, line 10\) returned logits of shape \(3, 16\), not \(3, 23\)"),
        ("self.policy(features), features", r"\(mine.py, line 10\) returned values of shape"),
        ("self.policy(observations), 0", r"RuntimeError.*mine.py, line 12"),
    ],
)
def test_wrong_outputs_are_named_before_a_folder_is_made(returned, message):
    Path("mine.py").write_text(OWN_CODE.replace("self.policy(features), self.value(features)", returned))
    with pytest.raises(InputError, match=message):
        training.train("cabal", out="run", settings=OWN)
    assert not Path("run").exists()


def test_a_reward_that_turns_to_nan_leaves_the_checkpoint_whole():
    late = "calls = []\ndef small(before, after):\n    calls.append(1)\n"
    Path("mine.py").write_text(OWN_CODE + late + "    return after['hours'] * (0 if len(calls) < 70 else np.nan)")
    with pytest.raises(InputError, match=r"small \(mine.py, line 17\) returned nan"):
        training.train("cabal", out="run", settings=OWN)
    assert len(rows(training.Run(Path("run")))) == 4
    Path("mine.py").write_text(OWN_CODE)
    assert len(rows(training.train("cabal", out="run", resume=True, settings=OWN))) == 8


def test_a_callback_logs_to_the_metrics_and_finishes_the_run_early():
    run = training.train("cabal", out="run", settings=TINY, callback=[Until(1200)])
    assert [(row["steps"], row["mine/steps"]) for row in rows(run)][1:] == [("1024", "1024"), ("1536", "1216")]
    assert (run.evaluation.games, run.checkpoints[-1].name) == (64, "step-000000001536.safetensors")


@pytest.mark.parametrize("game", ["cabal", "air-pirates-league"])
def test_more_steps_extend_a_finished_run(game):
    first = rows(run := training.train(game, out="run", settings=TINY))
    assert run.checkpoints[-1].read_bytes() == run.last.read_bytes()
    assert clockwork("train", game, "--out=run", "--resume", "--steps=8192").exit_code == 0
    assert rows(run)[:8] == first
    assert [int(row["steps"]) for row in rows(run)] == list(range(512, 8193, 512))
    assert float(rows(run)[8]["learning_rate"]) == pytest.approx(float(first[4]["learning_rate"]))
    assert len(training.evaluate(run.evaluation.game, run.checkpoints, games=4).results) == 6
    assert "trained for 8,192 steps" in refusal("train", game, "--out=run", "--resume", "--steps=4096")


@pytest.mark.parametrize(
    "command",
    [
        ["train", "air-pirates", "--set", "reward=mine.py:small"],
        ["exploit", "air-pirates", "thrifty", "--set", "reward=mine.py:small", "--set", "ppo.magnet_coef=0.1"],
    ],
)
def test_the_command_that_a_stopped_run_prints_goes_on_with_it(command, monkeypatch):
    def stop(_learner):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Learner, "update", stop)
        stopped = clockwork(*command, *ONE_UPDATE, "--out", "my run", "--overwrite")
    _, *again = shlex.split(stopped.stderr.partition("To resume: ")[2])
    assert (clockwork(*again).exit_code, training.Run(Path("my run")).summary()["steps"]) == (0, 512)


def test_a_start_agent_needs_no_trust_for_a_file_that_the_recipe_names(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_CODE)
    settings = {key: value for key, value in TINY.items() if "network" not in key}
    settings |= {"steps": 512, "evaluation.checkpoints": 1, "network.custom": f"{tmp_path}/mine.py:Net"}
    first = training.train("cabal", out=tmp_path / "first", settings=settings)
    second = training.train("cabal", out=tmp_path / "second", settings=settings | {"start.agent": str(first.best)})
    assert any("Warm start" in note for note in second.notes)
