"""A real cluster of two worker nodes, neither of which can see the driver's folder."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.evaluation.parallel import Task, connect
from helpers import CLOCKWORK, KUHN_POKER, OWN_CODE, ROOT, example, refusal, write_sweep

ADDRESS = "127.0.0.1:6399"
RAY = [sys.executable, "-m", "ray.scripts.scripts"]
SMALL = ["--node-ip-address=127.0.0.1", "--num-cpus=1", "--object-store-memory=100000000", "--disable-usage-stats"]
RIVALS = """
import os, pathlib, time
from rival_habit import MOVE

def stalls(view, legal):
    if mark := os.environ.get("STALL_MARK"):
        pathlib.Path(mark).touch()
        time.sleep(600)
    return MOVE

def raises(view, legal):
    raise RuntimeError("no")
"""


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@contextlib.contextmanager
def node(hidden, log, *arguments, **variables):
    """Its own mounts put an empty folder over `hidden`. Every process of it holds a mark, by which `end` finds them."""
    script = f'mount -t tmpfs none "$0" && exec "$@" >{log} 2>&1'
    command = ["unshare", "-m", "sh", "-c", script, hidden, *RAY, "start", "--block", *SMALL, *arguments]
    process = subprocess.Popen(command, cwd="/", env=os.environ | variables | {"TEST_NODE": str(log)})

    def end():
        for environment in Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                if f"TEST_NODE={log}\0".encode() in environment.read_bytes():
                    os.kill(int(environment.parent.name), 9)
        process.wait()

    try:
        wait_until(lambda: process.poll() is not None or (log.exists() and "--block" in log.read_text()))
        assert process.poll() is None, log.read_text()
        yield end
    finally:
        end()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The driver's folder, with a game, agents and their neighbour in it."""
    folder = tmp_path_factory.mktemp("home")
    shutil.copy(ROOT / "examples/kuhn_poker.py", folder / "game.py")
    (folder / "rivals.py").write_text(RIVALS)
    (folder / "rival_habit.py").write_text("MOVE = 'bet'")
    return folder


@pytest.fixture(scope="module")
def _head(home, tmp_path_factory):
    log = tmp_path_factory.mktemp("head") / "log"
    quick = {"RAY_health_check_period_ms": "1000", "RAY_health_check_failure_threshold": "3"}
    gpus = ["--num-gpus=2"]  # Ray only counts and names them, so they need not exist
    with node(home, log, "--head", f"--port={ADDRESS.partition(':')[2]}", "--include-dashboard=false", *gpus, **quick):
        yield


def command(home, *arguments):
    return subprocess.Popen([*CLOCKWORK, *map(str, arguments), "--json"], cwd=home, stdout=subprocess.PIPE)


def output(process):
    return json.loads(process.communicate(timeout=400)[0])


@pytest.mark.usefixtures("_head")
def test_a_sweep_that_loses_a_node_gives_the_local_results(home, tmp_path):
    grid = 'league.opponents = [["rivals.py:stalls"], ["rivals.py:raises"]]'
    file = write_sweep(home, 'recipe = "game.py:game"\nseeds = [1, 2, 3]', grid)
    with node(home, tmp_path / "log", f"--address={ADDRESS}", STALL_MARK=str(tmp_path / "mark")) as end:
        sweeping = command(home, "sweep", file, "--out=remote", f"--ray={ADDRESS}")
        wait_until((tmp_path / "mark").exists)  # the second node is now in the middle of a job
        end()
    remote, local = output(sweeping), output(command(home, "sweep", file, "--out=local"))
    assert remote == local
    assert [bool(job["error"]) for job in remote["jobs"]] == [False] * 3 + [True] * 3
    assert len({job["mean_return"] for job in remote["jobs"][:3]}) == 3
    for job in remote["jobs"][:3]:
        for name in ("last.safetensors", "recipe.toml", "evaluation.json"):
            assert (home / "remote" / job["run"] / name).read_bytes() == (
                home / "local" / job["run"] / name
            ).read_bytes()


@pytest.mark.usefixtures("_head")
def test_a_search_with_the_user_s_network_and_reward_gives_the_local_results(home):
    (home / "own.py").write_text(OWN_CODE)
    file = write_sweep(home, 'recipe = "game.py:game"\nseeds = [1]\ntrials = 2', 'reward = ["own.py:small"]')
    text = file.read_text().replace("network.shared = [32]", 'network.custom = "own.py:Net"')
    file.write_text(text.replace("[grid]", "[ranges]") + "ppo.gamma = { low = 0.5, high = 1.0 }")
    remote = output(command(home, "sweep", file, "--out=far-search", f"--ray={ADDRESS}"))
    assert remote == output(command(home, "sweep", file, "--out=near-search"))
    assert [trial["state"] for trial in remote["trials"]] == ["complete"] * 2
    runner = ["tournament", "game.py:game", f"far-search/{remote['jobs'][0]['run']}", "random", "--trust"]
    assert output(command(home, *runner, f"--ray={ADDRESS}")) == output(command(home, *runner))


@pytest.mark.usefixtures("_head")
def test_a_tournament_gives_the_local_results(home):
    run = training.train(f"{home}/game.py:game", out=home / "run", steps=1, settings={"evaluation.games": 10})
    runner = ["tournament", "game.py:game", run, "random", "rivals.py:stalls", "rivals.py:raises", "--games=3000"]
    remote = output(command(home, *runner, "--out=far", f"--ray={ADDRESS}"))
    assert remote == output(command(home, *runner, "--out=near"))
    assert (home / "far/games.csv").read_text() == (home / "near/games.csv").read_text()
    assert remote["results"][3]["error"] == "RuntimeError: no (rivals.py, line 12)"


@pytest.mark.usefixtures("_head")
def test_a_comparison_gives_the_local_results(home):
    (home / "learner.py").write_text("from clockwork_rl import training\nclass Mine(training.PPO): pass")
    compare = ["compare", "learner.py:Mine", "--tasks=clockworks-known", "--steps=4096", "--seeds=1"]
    remote = output(command(home, *compare, "--out=far-compare", f"--ray={ADDRESS}"))
    local = output(command(home, *compare, "--out=near-compare"))
    assert remote["algorithms"][0]["iqm"] == local["algorithms"][0]["iqm"] is not None


@pytest.mark.usefixtures("_head")
def test_a_balance_study_gives_the_local_results(home):
    (home / "calm.toml").write_text('extends = "default"\nevents.fog.remove = true')
    study = ["balance", "cabal", "calm.toml", "--vary=hours=50,0", "--games=200", "--agent=random"]
    remote = output(command(home, *study, f"--ray={ADDRESS}"))
    assert (remote, len(remote["variants"])) == (output(command(home, *study)), 3)


@pytest.mark.usefixtures("_head")
def test_an_agent_can_write_to_its_own_arrays():
    class Counting:
        def __init__(self):
            self.calls = np.zeros(100_000)

        def act(self, observations, masks, rng):
            self.calls += 1
            return masks.argmax(axis=1)

    result = training.tournament(KUHN_POKER, [Counting(), "random"], games=20, ray=ADDRESS).results[0]
    assert (result.forfeits, result.error) == (0, None)


@pytest.mark.usefixtures("_head")
def test_only_a_task_with_a_gpu_gets_a_new_process():
    def process():
        return os.getpid(), os.environ.get("CUDA_VISIBLE_DEVICES")

    with connect(ADDRESS) as cluster:
        ran = [result for gpus in (0, 0, 1, 1, 1) for _, result in cluster.run([Task(process, gpus=gpus)])]
    processes, cards = zip(*ran, strict=True)
    assert (processes[0], len(set(processes))) == (processes[1], 4)
    assert set(cards[2:]) <= {"0", "1"}


@pytest.mark.usefixtures("_head")
def test_closing_a_run_cancels_its_tasks():
    with connect(ADDRESS) as cluster:
        with contextlib.closing(cluster.run([Task(int), Task(lambda: time.sleep(600))], in_order=True)) as results:
            assert next(results) == (0, 0)
        assert list(cluster.run([Task(int)])) == [(0, 0)]  # the only core is free again


@pytest.mark.parametrize(("address", "cause"), [("127.0.0.1:9", "Nothing answers"), ("head", "HOST:PORT")])
def test_a_wrong_address_is_refused_at_once(address, cause):
    assert cause in refusal("tournament", "air-pirates", "random", "thrifty", "--ray", address)


def test_the_rllib_example_learns(tmp_path):
    found = re.search(r"wins ([\d.]+)% against random, with 0 forfeits", example("rllib_air_pirates", 5, tmp_path))
    assert float(found[1]) > 55
