"""Sweeps over a user's algorithms and their arguments."""

import pytest

from clockwork_rl import training
from clockwork_rl.envs import InputError
from clockwork_rl.training.sweeps.plan import Plan
from clockwork_rl.training.sweeps.search import Search

pytestmark = pytest.mark.slow

MINE = """
from clockwork_rl import training

class A(training.PPO):
    def __init__(self, *args, K=0, **kwargs):
        super().__init__(*args, **kwargs)

class B(training.PPO):
    def __init__(self, *args, low=0, **kwargs):
        super().__init__(*args, **kwargs)
"""
HEAD = """
recipe = "cabal"
seeds = [1]
[settings]
steps = 64
ppo = {slots = 8, n_steps = 8}
evaluation = {checkpoints = 1, selection_games = 4, games = 4}
"""


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "sweep.toml").write_text(HEAD + text)
        return tmp_path / "sweep.toml"

    (tmp_path / "mine.py").write_text(MINE)
    return write


def test_each_algorithm_gets_only_its_own_arguments(write, tmp_path):
    axes = 'algorithm = ["ppo", "mine.py:A", "mine.py:B"]\nalgorithm_arguments.K = '
    grid = Plan(write(f"algorithm_arguments.low = 3\n[grid]\n{axes}[1, 2]"), tmp_path).grid()
    assert {setting.name: setting.recipe.algorithm_arguments for setting in grid} == {
        "algorithm=ppo": {},
        "algorithm=mine.py:A, K=1": {"K": 1},
        "algorithm=mine.py:A, K=2": {"K": 2},
        "algorithm=mine.py:B": {"low": 3},
    }
    search = Search(Plan(write(f"[ranges]\n{axes}{{low = 1, high = 9}}"), tmp_path))
    search._start_study()
    drawn = {(one["algorithm"], "algorithm_arguments.K" in one) for one in (search._ask()[1] for _ in range(16))}
    assert drawn == {("ppo", False), ("mine.py:A", True), ("mine.py:B", False)}
    with pytest.raises(InputError, match=r"Unknown keyword of A.*'k'"):
        Plan(write('[grid]\nalgorithm = ["mine.py:A"]\nalgorithm_arguments.k = [1]'), tmp_path).grid()


@pytest.mark.usefixtures("cluster")
def test_an_edit_is_never_mixed_into_a_sweep(write, tmp_path, run_jobs_in_process):
    file, source = write('[grid]\nalgorithm = ["ppo", "mine.py:A"]'), tmp_path / "mine.py"
    run_jobs_in_process()

    def edit(*_progress):
        source.write_text(MINE + "raise SystemExit")

    sent = training.sweep(file, out=tmp_path / "sent", ray="fake", on_progress=edit)
    assert sent.failed == []
    assert any(note.startswith("With algorithm=mine.py:A: Algorithm: mine.py:A") for note in sent.notes)
    source.write_text(MINE + "# edited")
    with pytest.raises(InputError, match="--overwrite"):
        training.sweep(file, out=tmp_path / "sent")
    [failed] = training.sweep(file, out=tmp_path / "local", on_progress=lambda *_: source.write_text(MINE)).failed
    assert "mine.py:A has changed since this command began" in failed.error
