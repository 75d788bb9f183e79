import csv
import json
import shutil
from contextlib import nullcontext

import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.envs import InputError, find_game
from clockwork_rl.evaluation.parallel.bundle import FileBundle
from clockwork_rl.evaluation.reports.files import write_csv
from clockwork_rl.training.recipes.request import find_recipe
from clockwork_rl.training.sweeps.folder import check_goes_on
from clockwork_rl.training.sweeps.intervals import across_seeds
from clockwork_rl.training.sweeps.plan import Plan
from helpers import KUHN_POKER, ROOT, TINY, clockwork, refusal, write_sweep

RIVALS = """
import os, pathlib, signal

def raises(view, legal):
    raise RuntimeError("<b>no</b>")

def dies_once(view, legal):
    if not (mark := pathlib.Path("died")).exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return legal[0]
"""


@pytest.mark.slow
def test_a_sweep_is_interrupted_goes_on_and_matches_single_runs(tmp_path, tiny_run, run_jobs_in_process):
    def stop(ended, _total, _news):
        if ended:
            raise KeyboardInterrupt

    file, out = write_sweep(tmp_path, 'recipe = "cabal"\nseeds = [1]', "ppo.clip_range = [0.5, 0.2]"), tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        training.sweep(file, out=out, cores=1, on_progress=stop)
    [first] = out.rglob("last.safetensors")
    written = first.stat().st_mtime_ns
    run_jobs_in_process()
    again = clockwork("sweep", file, "--out", out, "--json")
    assert ("Running 1 of 2 jobs" in again.stderr, first.stat().st_mtime_ns) == (True, written)
    assert first.read_bytes() == tiny_run.last.read_bytes()
    result = json.loads(again.stdout)
    assert result == json.loads((out / "sweep.json").read_text())
    assert [(one["values"], one["seeds"], one["ci95"]) for one in result["settings"]] == [
        ({"ppo.clip_range": clip}, 1, None) for clip in (0.5, 0.2)
    ]
    curves = list(csv.DictReader((out / "curves.csv").read_text().splitlines()))
    assert [row["steps"] for row in curves if row["measure"] == "selection_win_rate"] == [
        "1024",
        "2048",
        "3072",
        "4096",
    ] * 2
    assert (out / "report.html").read_text().count('src="data:image/png') == 1
    assert result["notes"] == tiny_run.notes
    assert result["notes"][0] in (out / "report.html").read_text()
    fewer = write_sweep(tmp_path, 'recipe = "cabal"\nseeds = [1]', "ppo.clip_range = [0.5]")
    assert "(ppo.clip_range=0.2, seed 1)" in refusal("sweep", fewer, "--out", out)
    assert result == json.loads((out / "sweep.json").read_text())
    assert len(training.sweep(fewer, out=out, overwrite=True).jobs) == 1


@pytest.mark.slow
def test_a_lost_job_is_run_again_and_a_failed_one_is_reported(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rivals.py").write_text(RIVALS)
    grid = 'league.opponents = [["rivals.py:raises"], ["rivals.py:dies_once"]]\nleague.latest_share = [0]'
    file = write_sweep(tmp_path, 'recipe = "kuhn-poker"\nseeds = [1]', grid)
    file.write_text(file.read_text().replace("checkpoints = 4", "checkpoints = 1"))  # each draws a plot
    ran = clockwork("sweep", file, "--cores=1", "--json")
    failed, recovered = json.loads(ran.stdout)["jobs"]
    assert (ran.exit_code, (tmp_path / "died").exists(), recovered["error"], recovered["games"]) == (1, True, None, 64)
    assert "RuntimeError: <b>no</b> (rivals.py, line 5)" in failed["error"]
    assert "&lt;b&gt;no&lt;/b&gt;" in (tmp_path / "runs/sweep-tiny/report.html").read_text()


def test_a_job_s_folder_follows_all_that_its_result_depends_on(tmp_path):
    def folders(seeds):
        file = write_sweep(tmp_path, f'recipe = "mine.toml"\nseeds = {seeds}', 'options.components = ["deck.toml"]')
        plan = Plan(file, tmp_path)
        return {job.run.folder for job in plan.jobs(plan.grid())}

    recipe = shutil.copy(find_recipe("cabal"), tmp_path / "mine.toml")
    deck = shutil.copy(ROOT / "envs/cabal/components.toml", tmp_path / "deck.toml")
    seen = folders([1, 2])
    assert folders([2]) < seen
    for path, old, new in ((recipe, "vf_coef = 4", "vf_coef = 3"), (deck, "copies = 2", "copies = 3")):
        path.write_text(path.read_text().replace(old, new, 1))
        assert not folders([1]) & seen
        seen |= folders([1])


@pytest.mark.parametrize(
    ("head", "grid", "cause"),
    [
        ("seeds = [1]", "", "recipe: This key is required"),
        ('recipe = "cabal"\nseeds = []', "", "at least 1"),
        ('recipe = "cabal"\nseeds = [1, 1]', "", "seeds lists a value twice"),
        ('recipe = "cabal"\nseed = [1]', "", "Did you mean 'seeds'"),
        ('recipe = "cabal"\nseeds = [1]', "ppo.gamma = 0.9", "must be a list"),
        ('recipe = "cabal"\nseeds = [1]', "ppo.gamma = [0.9, 2]", "with ppo.gamma=2"),
        ('recipe = "cabal"\nseeds = [1]', "ppo.gamma = [1, 1.0]", "the same setting"),
        ('recipe = "cabal"\nseeds = [1]', "gamma = [0.9]", "Did you mean 'ppo.gamma'"),
        ('recipe = "cabal"\nseeds = [1]', "seed = [1, 2]", "the sweep's own `seeds`"),
        ('recipe = "cabal"\nseeds = [1]', "steps = [1]", "both settings and grid"),
        ('recipe = "cabal"\nseeds = [1]', f"ppo.vf_coef = {list(range(300))}", "at most 256"),
        ('recipe = "gone.toml"\nseeds = [1]', "", "does not exist"),
    ],
)
def test_a_faulty_sweep_is_refused_before_anything_is_written(tmp_path, head, grid, cause):
    assert cause in refusal("sweep", write_sweep(tmp_path, head, grid), "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_of_other_things_is_refused(tmp_path):
    assert "holds no sweep" in refusal(
        "sweep", write_sweep(tmp_path, 'recipe = "cabal"\nseeds = [1]'), "--out", tmp_path
    )


def test_a_newer_sweep_folder_is_refused(tmp_path):
    (tmp_path / "sweep.json").write_text('{"format": 2}')
    assert "format 2" in refusal("sweep", write_sweep(tmp_path, 'recipe = "cabal"\nseeds = [1]'), "--out", tmp_path)


@pytest.mark.slow
def test_a_bundle_stands_in_for_files_that_are_gone(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    home = tmp_path / "home"
    run = training.train(KUHN_POKER, out=home / "run", settings=TINY | {"evaluation.checkpoints": 1})
    (home / "bundle_habit.py").write_text("MOVE = 'bet'")
    (home / "mine.py").write_text("from bundle_habit import MOVE\nbold = lambda view, legal: MOVE")
    names = ["random", str(run), f"{home}/mine.py:bold", f"search:guide={run},simulations=4"]
    bundle = FileBundle(find_game(KUHN_POKER), names)
    before = training.evaluate(KUHN_POKER, names, games=50).results
    shutil.rmtree(home)
    with bundle.unpacked() as (game, stand_ins):
        assert game != KUHN_POKER
        after = training.evaluate(game, list(stand_ins.values()), games=50).results
    assert [one.mean_return for one in after] == [one.mean_return for one in before]


@pytest.mark.parametrize(
    ("head", "grid", "goes_on"),
    [
        ('recipe = "cabal"\nseeds = [2, 1, 3]', "ppo.gamma = [0.8, 0.9]", True),
        ('recipe = "cabal"\nseeds = [1, 2]', "ppo.gamma = [0.9]\nppo.vf_coef = [4, 1]", True),
        ('recipe = "cabal"\nseeds = [1]', "ppo.gamma = [0.9]", False),
        ('recipe = "cabal"\nseeds = [1, 2]', "ppo.gamma = [0.9]\nppo.vf_coef = [1]", False),
        ('recipe = "air-pirates"\nseeds = [1, 2]', "ppo.gamma = [0.9]", False),
    ],
)
def test_a_sweep_may_add_to_a_report_but_not_take_from_it(tmp_path, head, grid, goes_on):
    first = Plan(write_sweep(tmp_path, 'recipe = "cabal"\nseeds = [1, 2]', "ppo.gamma = [0.9]"), tmp_path)
    jobs = [
        {"setting": job.setting.name, "seed": job.seed, "run": job.run.folder.as_posix(), "error": None}
        for job in first.jobs(first.grid())
    ]
    plan = Plan(write_sweep(tmp_path, head, grid), tmp_path)
    with nullcontext() if goes_on else pytest.raises(InputError, match="--overwrite"):
        check_goes_on({"game": "cabal", "jobs": jobs}, plan, None, plan.grid())


def test_an_opponent_s_name_may_hold_a_comma_or_a_hash(tmp_path):
    plan = Plan(write_sweep(tmp_path, 'recipe = "cabal"\nseeds = [1]'), tmp_path)
    [job] = plan.jobs(plan.grid())
    write_csv(
        job.run.metrics, ["steps", "against/search:simulations=2,guide=#a", "selection_win_rate"], [[512, 1, 0.25]]
    )
    assert job.metrics[["steps", "selection_win_rate"]].tolist() == [(512, 0.25)]


@pytest.mark.parametrize("seeds", [2, 3, 4])
def test_few_seeds_still_get_a_95_percent_interval(seeds):
    intervals = [across_seeds(scores, None)[1] for scores in np.random.default_rng(0).normal(size=(200, seeds))]
    assert np.mean([low < 0 < high for low, high in intervals]) > 0.9
