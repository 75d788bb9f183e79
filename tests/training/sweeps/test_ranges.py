"""Sweeps that search ranges."""

import json
import math

import optuna
import pytest

from clockwork_rl import training
from clockwork_rl.envs import InputError
from clockwork_rl.training.recipes import load_recipe
from clockwork_rl.training.sweeps.plan import Plan
from clockwork_rl.training.sweeps.ranges import Range, suggest
from clockwork_rl.training.sweeps.search import Search
from helpers import OWN_CODE, write_sweep

RATES = "ppo.learning_rate = { low = 1e-5, high = 1e-1, log = true }"


def write_search(folder, ranges, head="seeds = [1]"):
    file = write_sweep(folder, f'recipe = "cabal"\n{head}', ranges)
    file.write_text(file.read_text().replace("[grid]", "[ranges]"))
    return file


def test_it_homes_in_prunes_and_goes_on_where_it_stopped(tmp_path):
    ran = []

    def pretend(jobs):
        """A learning rate of 0.001 is best, and those over 0.05 fail."""
        for job in jobs:
            ran.append(job)
            if (rate := job.recipe.ppo.learning_rate) <= 0.05:
                job.run.folder.mkdir(parents=True, exist_ok=True)
                score = 1 / (1 + abs(math.log10(rate) + 3))
                job.run.metrics.write_text("steps,selection_win_rate\n" + f"512,{score}\n" * job.pause_at)
            yield job, None if rate <= 0.05 else "Diverged."

    def searched(count):
        search = Search(Plan(write_search(tmp_path, RATES, f"seeds = [1]\ntrials = {count}"), tmp_path))
        trials = sorted(search.trials(pretend), key=lambda trial: trial.number)
        return trials, search.winner(trials)

    first, _ = searched(10)
    ran.clear()
    trials, winner = searched(32)
    assert trials[:10] == first
    assert not {job.setting.name for job in ran} & {trial.setting for trial in first if not trial.error}
    assert 5e-4 < winner.recipe.ppo.learning_rate < 2e-3
    assert sum(trial.state == "pruned" for trial in trials) > 8
    assert {job.pause_at for job in ran} == {2, 4, 8}
    assert {job.seed for job in ran} == {1_000_000}


@pytest.mark.slow
def test_the_winner_is_confirmed_on_fresh_seeds_and_written_as_a_recipe(tmp_path, run_jobs_in_process):
    run_jobs_in_process()
    (tmp_path / "mine.py").write_text(OWN_CODE)
    file = write_search(tmp_path, RATES + "\nppo.n_epochs = { low = 1, high = 2 }", "seeds = [7]\ntrials = 2")
    text = file.read_text().replace("network.shared = [32]", 'network.custom = "mine.py:Net"')
    file.write_text(text.replace("checkpoints = 4", "checkpoints = 2"))
    result = training.sweep(file, out=tmp_path / "out")
    best = max(result.trials, key=lambda trial: trial.score)
    assert [(job.setting, job.seed, job.error) for job in result.jobs] == [
        (best.setting, 7, None),
        ("default", 7, None),
    ]
    recipe = load_recipe(result.best_recipe)
    assert {"ppo.learning_rate": recipe.ppo.learning_rate, "ppo.n_epochs": recipe.ppo.n_epochs} == best.values
    assert not list(result.folder.glob("trials/**/evaluation.json"))
    assert len(json.loads((result.folder / "sweep.json").read_text())["trials"]) == 2
    written = {path: path.stat().st_mtime_ns for path in result.folder.rglob("*.safetensors")}
    assert training.sweep(file, out=tmp_path / "out") == result
    file.write_text(file.read_text().replace("trials =", "search_seed = 8\ntrials ="))
    with pytest.raises(InputError, match="trials that this sweep lacks"):
        training.sweep(file, out=tmp_path / "out")
    assert written == {path: path.stat().st_mtime_ns for path in written}


@pytest.mark.parametrize(
    ("ranges", "head", "message"),
    [
        ("ppo.gamma = { low = 0.9, high = 0.5 }", "", "low must be below high"),
        ("ppo.gamma = { low = 0, high = 0.5, log = true }", "", "above 0"),
        ("ppo.gamma = { low = 0.9, hihg = 1 }", "", "Did you mean 'high'"),
        ("ppo.gamma = { low = 0.9, high = 1.5 }", "", "with ppo.gamma=1.5"),
        ("ppo.gamma = 0.9", "", "or a list of choices"),
        ("ppo.slots = [1, 2]", "", "both settings and ranges"),
        (RATES, "search_seed = 1", "must not hold the search_seed"),
        (RATES, "trials = 1001", "1000|1,000"),
        (RATES, "grid.ppo.gamma = [0.9]", "not both"),
        ("", "trials = 3", r"Add \[ranges\]"),
    ],
)
def test_a_faulty_search_is_refused_before_anything_runs(ranges, head, message, tmp_path):
    with pytest.raises(InputError, match=message):
        training.sweep(write_search(tmp_path, ranges, f"seeds = [1]\n{head}"), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("low", "high", "digits"), [(0.999, 0.9999, 5), (-1001.0, -1000.0, 6), (0.9, 0.999, 3)])
def test_a_narrow_range_gets_the_digits_that_it_needs(low, high, digits):
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    values = [suggest(study.ask(), "key", Range(low=low, high=high)) for _ in range(20)]
    assert len(set(values)) > 12
    assert all(low <= value <= high and value == float(f"{value:.{digits}g}") for value in values)
