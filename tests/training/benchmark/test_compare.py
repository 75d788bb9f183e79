import csv
import json
import shutil

import pytest

from clockwork_rl import envs, training
from clockwork_rl.training.benchmark import jobs, plots, report
from helpers import ROOT, clockwork, refusal
from in_process import InProcessPool

TASK = "air-pirates-2"
MINE = """
import sys
import numpy as np
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C
from clockwork_rl import training

def play(env, steps):
    env.reset()
    for _ in range(steps // env.num_envs):
        env.step(env.action_masks().argmax(axis=1))

def script(env, steps, seed):
    return "scripted"

def dice(env, steps, seed):
    return "random"

def improving(env, steps, seed):
    yield "random"
    play(env, steps // 2)
    yield "scripted"
    play(env, steps // 2)

def endless(env, steps, seed):
    while True:
        try:
            play(env, steps)
        except Exception:
            pass

def endless_with_agent(env, steps, seed):
    yield "scripted"
    endless(env, steps, seed)

def rounds_up(env, steps, seed):
    return MaskablePPO("MlpPolicy", env, n_steps=5, batch_size=80, n_epochs=1, seed=seed).learn(steps)

def unlucky(env, steps, seed):
    if seed == 2:
        raise ValueError("bad seed")
    return "scripted"

def forgetful(env, steps, seed):
    pass

def leaves(env, steps, seed):
    sys.exit(3)

def copies(env, steps, seed):
    import copy
    copy.deepcopy(env)

def cheats(env, steps, seed):
    return lambda view, legal: "fly"

def bare(env, steps, seed):
    import torch
    return torch.nn.Linear(1, 1)

def second_model(env, steps, seed):
    play(env, 16)
    MaskablePPO("MlpPolicy", env, n_steps=2, batch_size=32, n_epochs=1, seed=0).learn(32)
    model = MaskablePPO("MlpPolicy", env, n_steps=64, seed=1)
    model.is_last = True
    model.learn(steps)

class Counting:
    calls = 0
    def act(self, observations, masks, rng):
        self.calls += 1
        np.random.random()
        return masks.argmax(axis=1)

def undisturbed(env, steps, seed):
    yield (agent := Counting())
    play(env, steps)
    print("calls", agent.calls, np.random.random() == np.random.RandomState(seed).random())

class Short(training.PPO):
    def __init__(self, *args, n_steps=2, **kwargs):
        super().__init__(*args, n_steps=n_steps, **kwargs)
        print(self.n_steps, self.optimizer_name)

def few(env, steps, seed):
    assert env.num_envs == 3
    return "random"
few.n_envs = 3

class Variant(training.PPO):
    pass

class Lstm(RecurrentPPO):
    pass

def wrong(env):
    pass
"""


@pytest.fixture(autouse=True)
def _quick(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)
    if "real_pool" not in request.node.name:
        monkeypatch.setattr("clockwork_rl.evaluation.parallel.cluster.LocalPool", lambda _cores: InProcessPool(True))
    if "figures" not in request.node.name:
        monkeypatch.setattr(report, "figures", lambda _comparison: {})
    if "exactly" not in request.node.name:
        tasks = {name: one.model_copy(update={"games": 64}) for name, one in training.benchmark_tasks().items()}
        monkeypatch.setattr(jobs, "benchmark_tasks", lambda: tasks)


def compare(*names, **how):
    algorithms = [name if name in ("ppo", "ppo-memory", "maskable-ppo", "dqn") else f"mine.py:{name}" for name in names]
    return training.compare(algorithms, **{"tasks": TASK, "steps": 256, "seeds": 1, "out": "out"} | how)


def test_scripted_scores_exactly_1_and_random_0_beside_the_references():
    result = compare("script", "dice", steps=None, seeds=2)
    script, dice, *references = result.algorithms
    assert (script.iqm, script.ci95, dice.iqm, dice.tasks[TASK].scores) == (1, (1, 1), 0, [0, 0])
    assert {one.name for one in references if one.reference} == {"ppo", "ppo-memory", "maskable-ppo", "dqn"}
    assert {one.first for one in result.improvements} == {script.name, dice.name}
    assert "ppo (reference)" in str(result)
    assert not result.comparable
    assert {run["algorithm"] for run in result.to_dict()["runs"]} == {script.name, dice.name}


def test_with_no_algorithm_it_shows_the_leaderboard_and_writes_nothing(tmp_path):
    shown = json.loads(clockwork("compare", "--json").stdout)
    assert shown["comparable"]
    published = json.loads((ROOT / "results/benchmark/small.json").read_text())
    assert shown["tasks"] == published["tasks"]
    assert {one["name"]: one["iqm"] for one in shown["algorithms"]} == pytest.approx(
        {one["name"]: one["iqm"] for one in published["algorithms"]}
    )
    assert not (tmp_path / "runs").exists()


def test_a_changed_budget_is_marked_and_gets_no_references(tmp_path):
    result = compare("script")
    assert (result.budget, result.comparable, len(result.algorithms)) == (None, False, 1)
    for name in "table.md", "table.tex", "report.html":
        assert "Not comparable" in (tmp_path / "out" / name).read_text()


@pytest.mark.slow
def test_the_plot_of_one_seed_has_short_ticks():
    [axes] = plots.figures(compare("dice", steps=64, seeds=1))["iqm"][1].axes
    assert all(len(f"{round(tick, 9):g}".partition(".")[2]) <= 2 for tick in axes.get_xticks())


def test_every_kind_of_algorithm_trains_within_its_budget_and_has_a_curve():
    result = compare("ppo", "Variant", "ppo-memory", "maskable-ppo", "dqn", tasks="clockworks-memory", steps=8192)
    assert [[point.steps for point in run.curve] for run in result.runs] == [[512, 1024, 2048, 4096, 8192]] * 5
    assert {run.illegal_actions for run in result.runs} == {0}
    plain, subclass = ([point.result for point in run.curve] for run in result.runs[:2])
    assert plain == subclass


@pytest.mark.slow
def test_an_algorithm_without_masks_runs_and_is_told_of_its_forfeits():
    result = compare("A2C", "Lstm", steps=160)
    assert result.failed == []
    assert sum("Does it use the masks?" in note for note in result.notes) == 2


def test_what_a_function_yields_is_scored_at_each_checkpoint():
    [run] = compare("improving").runs
    assert [(point.steps, point.score > 0.5) for point in run.curve] == [
        (16, False), (32, False), (64, False), (128, True), (256, True),
    ]  # fmt: skip


def test_an_overrun_is_stopped_at_the_budget():
    endless, with_agent, rounds_up = compare("endless", "endless_with_agent", "rounds_up").runs
    assert "exceeded its budget of 256 steps" in endless.error
    assert with_agent.curve[-1].steps == rounds_up.curve[-1].steps == 256


def test_the_model_that_was_learning_is_the_one_scored(monkeypatch):
    scored = []
    monkeypatch.setattr(training.BenchmarkTask, "result", lambda _task, agent, _seed: scored.append(agent) or 0.0)
    result = compare("second_model")
    assert scored[-1].is_last
    assert any("was stopped at its budget in 1 of 1" in note for note in result.notes)


def test_checkpoints_leave_training_alone_and_what_it_prints_is_kept(tmp_path):
    assert len(compare("undisturbed").runs[0].curve) == 5
    assert next(tmp_path.rglob("*.log")).read_text().splitlines()[-1] == "calls 0 True"


def test_a_subclass_keeps_its_own_defaults(tmp_path):
    compare("Short")
    assert "2 muon" in next(tmp_path.rglob("*.log")).read_text()


def test_unused_steps_are_reported():
    assert any("under half of its steps" in note for note in compare("script").notes)


def test_other_deals_are_other_runs_and_not_comparable():
    usual, tuning = (compare("script", steps=None, deals=deals, out=None) for deals in (0, 1))
    assert usual.runs[0].curve[-1].result != tuning.runs[0].curve[-1].result
    assert (usual.budget, tuning.budget, len(tuning.algorithms)) == ("small", None, 1)


def test_a_function_chooses_its_number_of_games():
    assert compare("few").failed == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("forgetful", "no agent"),
        ("leaves", "SystemExit: 3"),
        ("copies", "not be counted"),
        ("cheats", "forfeited 64"),
        ("bare", "is a network, not an agent"),
    ],
)
def test_a_faulty_run_says_why(name, cause):
    assert cause in compare(name).failed[0].error


def test_a_failed_run_has_no_score_and_the_rest_go_on(tmp_path):
    ran = clockwork(
        "compare",
        "mine.py:unlucky",
        "mine.py:script",
        "--tasks",
        TASK,
        "--steps=16",
        "--seeds=3",
        "--out=out",
        "--json",
    )
    result = json.loads(ran.stdout)
    unlucky, script = result["algorithms"]
    assert (ran.exit_code, unlucky["iqm"], len(unlucky["tasks"][TASK]["scores"])) == (1, None, 2)
    assert script["iqm"] > 0.5
    [failed] = result["failed"]
    assert failed["seed"] == 2
    assert "ValueError: bad seed (mine.py, line" in failed["error"]
    rows = list(csv.DictReader((tmp_path / "out/scores.csv").open()))
    assert sorted((bool(row["score"]), bool(row["error"])) for row in rows) == [(False, True)] + [(True, False)] * 5


def test_only_missing_runs_are_made(tmp_path):
    news = []
    first = compare("script", seeds=2)
    next((tmp_path / "out/jobs").rglob("*seed-2.json")).write_text("{")
    again = compare("script", seeds=3, on_progress=lambda *progress: news.append(progress))
    assert news[0] == (1, 3, "Running 2 of 3 jobs in out")
    assert again.runs[0] == first.runs[0]


def test_an_algorithm_entered_twice_does_not_beat_itself():
    result = compare("script", "script", seeds=3)
    [pair] = result.improvements
    assert pair.second == "mine.py:script #2"
    assert pair.ci95[0] < pair.probability == 0.5 < pair.ci95[1]


def test_a_report_is_not_replaced_by_one_that_lacks_its_runs(tmp_path):
    compare("script", seeds=2)
    with pytest.raises(envs.InputError, match=r"that this one lacks \(mine.py:script on air-pirates-2, seed 2"):
        compare("script")
    (tmp_path / "mine.py").write_text(MINE.replace('return "scripted"', 'return "random"'))
    with pytest.raises(envs.InputError, match="before its code changed"):
        compare("script", seeds=2)
    assert compare("script", overwrite=True).algorithms[0].iqm < 0.5


def test_the_default_folder_follows_what_is_compared():
    folders = [compare(name, out=None, seeds=seeds).folder for name, seeds in [("dice", 1), ("dice", 2), ("script", 1)]]
    assert folders[0] == folders[1] != folders[2]


def test_a_stored_comparison_goes_on(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/stored/0.2.0/comparison", tmp_path / "stored")
    monkeypatch.chdir(tmp_path / "stored")
    stored, news = json.loads((tmp_path / "stored/out/compare.json").read_text()), []
    result = compare("script", seeds=2, on_progress=lambda *progress: news.append(progress))
    assert (news[0][0], result.to_dict()["runs"][0]) == (1, stored["runs"][0])


def test_on_a_cluster_the_file_travels_with_the_job(monkeypatch):
    local = compare("improving")
    monkeypatch.setattr("clockwork_rl.evaluation.parallel.cluster.LocalPool", lambda _cores: InProcessPool(False))
    assert compare("improving", out="far").algorithms[0].tasks == local.algorithms[0].tasks


@pytest.mark.slow
def test_the_real_pool_survives_a_job_that_fails():
    result = compare("leaves", "script", tasks="clockworks-known", cores=2)
    assert [one.iqm for one in result.algorithms] == [None, 1]


@pytest.mark.slow
def test_tables_and_figures_keep_a_name_as_text(tmp_path):
    name = "=_a$b$|<i>%&.py"
    (tmp_path / name).write_text(MINE)
    result = training.compare(f"{name}:improving", tasks=TASK, steps=256, seeds=2, out="out")
    out = tmp_path / "out"
    assert r"=\_a\$b\$\textbar{}\textless{}i\textgreater{}\%\&.py" in (out / "table.tex").read_text()
    assert r"=\_a\$b\$\|\<i\>%\&.py" in (out / "table.md").read_text()
    assert "<i>" not in (out / "report.html").read_text() + result._repr_html_()
    assert next(csv.DictReader((out / "scores.csv").open()))["algorithm"].startswith("'=")
    figures = {path.stem: path.read_bytes() for path in out.glob("*.pdf")}
    assert figures.keys() == {"iqm", "profiles", "curves-by-steps", "curves-by-seconds", "tasks"}
    assert all(one.startswith(b"%PDF") and b"/Type3" not in one for one in figures.values())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pop"], "ppo"),
        (["mine.py"], "mine.py:name"),
        (["mine:Variant"], "file.py:name"),
        (["mine.py:wrong"], "is no algorithm"),
        (["mine.py:nothing"], "nothing"),
        (["ppo", "--tasks", "cabal,chess"], "chess"),
        (["ppo", "--tasks", ","], "at least one task"),
        (["ppo", "--budget", "large"], "small"),
        (["ppo", "--steps", "0"], "steps"),
        (["ppo", "--seeds", "1e9"], "seeds"),
        (["ppo", "--out", "mine.py"], "is a file"),
        (["ppo", "--ray", "local", "--cores", "1"], "--cores"),
        (["--steps", "100"], "no references"),
        (["ppo"] * 17, "at most 16"),
    ],
)
def test_a_mistake_is_refused_before_any_run(arguments, cause, tmp_path):
    assert cause in refusal("compare", *arguments)
    assert not (tmp_path / "runs").exists()


def test_an_object_is_refused_with_the_way_to_name_it():
    with pytest.raises(envs.InputError, match=r"file\.py:name"):
        training.compare([training.PPO])
