"""Runs whose recipe names a subclass of PPO."""

import hashlib
from pathlib import Path

import numpy as np
import pytest

from clockwork_rl import training
from clockwork_rl.envs import InputError
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.algorithm_source import algorithm_digest
from clockwork_rl.training.runs.learner import Learner
from helpers import TINY

pytestmark = pytest.mark.slow

MINE = """\
import numpy as np
import torch
from clockwork_rl import training

class Variant(training.PPO):
    def __init__(self, *args, Weight=0.0, fails=False, **kwargs):
        self.weight, self.fails = Weight, fails
        super().__init__(*args, **kwargs)

    def loss(self, batch, heads):
        self.logger.record("train/weight", self.weight / (not self.fails))
        return super().loss(batch, heads) + self.weight * heads.logits.square().mean()

class Stateful(Variant):
    saved_attributes = ("weight", "counts", "scale", "optimizer")

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.counts, self.scale = {"all": np.zeros(2)}, torch.nn.Linear(1, 1)
        self.optimizer = torch.optim.Adam(self.scale.parameters(), 0.1)

    def train(self):
        self.counts["all"] += self.rng.random()
        self.optimizer.zero_grad()
        (output := self.scale(torch.rand(1))).square().backward()
        self.optimizer.step()
        self.weight += self.counts["all"].mean() + abs(output.item())
        super().train()

class Adaptive(training.PPO):
    saved_attributes = ("ent_coef",)

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs | {"learning_rate": 0.03})
        self.policy.head, self.alpha = torch.nn.Linear(1, 1), torch.nn.Parameter(torch.ones(1))
        self.policy.optimizer.add_param_group({"params": [*self.policy.head.parameters(), self.alpha]})

    def loss(self, batch, heads):
        return super().loss(batch, heads) + (self.policy.head(self.alpha) * heads.values).square().mean()

    def train(self):
        super().train()
        self.ent_coef *= 2
        self.logger.record("ent_coef", torch.tensor(self.ent_coef))

class Unsaveable(Variant):
    saved_attributes = ("hook",)
    hook = staticmethod(lambda: 0)

class Other:
    pass
"""
SHORT = TINY | {"steps": 1024, "evaluation.checkpoints": 2, "evaluation.selection_games": 8, "evaluation.games": 8}
OWN = SHORT | {"algorithm": "mine.py:Variant", "algorithm_arguments.Weight": 0.5}


@pytest.fixture(autouse=True)
def _at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)


def stopped(settings):
    def stop(progress):
        if progress.steps:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        training.train("cabal", out="run", settings=settings, on_progress=stop)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"algorithm_arguments.weight": 1}, r"Variant.__init__ \(mine.py, line 6\): 'weight'. Did you mean 'Weight'"),
        ({"algorithm_arguments.gamma": 1}, "Set ppo.gamma instead"),
        ({"algorithm_arguments.fails": True}, r"mine.py:Variant failed. ZeroDivisionError.*\(mine.py, line 11\)"),
        ({"algorithm_arguments.fails": print}, "fails must be a finite number"),
        ({"algorithm": "mine.py:Other"}, "mine.py:Other is not a subclass"),
        ({"algorithm": "mine.py:Unsaveable"}, "cannot hold Unsaveable.hook"),
        ({"algorithm": "mine.py:Stateful", "overlap": True}, "Set overlap = false"),
        ({"algorithm": "dqn"}, "Give ppo, or a Python file"),
        ({"algorithm": "PPO"}, "algorithm_arguments are for a class of your own"),
    ],
)
def test_a_mistake_is_named_before_the_run_has_a_folder(changes, message):
    with pytest.raises(InputError, match=message):
        training.train("cabal", settings=OWN | changes)
    assert not Path("runs").exists()


@pytest.mark.parametrize("changes", [{"league.every_seat": True}, {"mix": [{}, {"players": 3}]}])
def test_the_class_learns_as_ppo_does_but_for_its_own_term(changes):
    def weights(settings):
        learner = Learner(RunRequest.of("air-pirates-league", settings | changes | {"precision": "float32"}).load())
        learner.update()
        return np.concatenate([array.ravel() for array in learner.weights().values()])

    plain, unweighted = weights(SHORT), weights(OWN | {"algorithm_arguments.Weight": 0})
    assert np.abs(unweighted - plain).mean() < 0.01 * np.abs(weights(OWN) - plain).mean()


def test_its_own_hyperparameters_and_parameters_are_kept_and_resumed():
    settings = SHORT | {"algorithm": "mine.py:Adaptive", "steps": 1536, "evaluation.checkpoints": 3}
    unbroken = training.train("cabal", out="unbroken", settings=settings)
    metrics = np.genfromtxt(unbroken.metrics, delimiter=",", names=True)
    assert (metrics["ent_coef"].tolist(), set(metrics["learning_rate"])) == ([0.01, 0.02, 0.04], {0.03})
    stopped(settings)
    run = training.train("cabal", out="run", resume=True, settings=settings)
    assert run.last.read_bytes() == unbroken.last.read_bytes()


def test_its_listed_state_is_resumed_and_its_file_runs_only_if_named():
    settings = OWN | {"algorithm": "mine.py:Stateful", "steps": 1536, "evaluation.checkpoints": 3}
    unbroken = training.train("cabal", out="unbroken", settings=settings)
    stopped(settings)
    with pytest.raises(InputError, match=r"would run .*mine\.py:Stateful.*--trust"):
        training.train("cabal", out="run", resume=True)
    with pytest.raises(InputError, match="would change algorithm_arguments"):
        training.train("cabal", out="run", resume=True, settings=settings | {"algorithm_arguments.Weight": 1})
    Path("moved").mkdir()
    Path("mine.py").rename("moved/mine.py")
    run = training.train("cabal", out="run", resume=True, settings={"algorithm": "moved/mine.py:Stateful"})
    assert run.last.read_bytes() == unbroken.last.read_bytes()
    digest = hashlib.sha256(MINE.encode()).hexdigest()[:16]
    assert run.facts["algorithm"] == {"name": "mine.py:Stateful", "digest": digest, "earlier": []}
    assert run.evaluation.notes[0] == f"Algorithm: mine.py:Stateful, whose file has the digest {digest}."
    assert "overlap = false" in run.recipe_file.read_text()
    assert "train/weight" in run.metrics.read_text()


def test_a_run_that_goes_on_after_an_edit_says_so():
    stopped(OWN)
    before = training.Run(Path("run")).facts["algorithm"]["digest"]
    Path("mine.py").write_text(MINE.replace("square", "abs"))
    with pytest.warns(UserWarning, match="has changed since step 512"):
        run = training.train("cabal", out="run", resume=True, trust=True)
    assert run.facts["algorithm"]["earlier"] == [{"digest": before, "until_step": 512}]
    assert f"It had the digest {before} up to step 512." in run.evaluation.notes[1]


def test_the_digest_covers_the_modules_that_the_file_imports():
    Path("parts").mkdir()
    files = {"mine.py": "from parts import a", "parts/a.py": "from . import b", "parts/b.py": "import mine"}
    digests = []
    for name, text in [*files.items(), ("unused.py", "")]:
        Path(name).write_text(text)
        digests.append(algorithm_digest("mine.py:Variant"))
    assert [digests.index(digest) for digest in digests] == [0, 1, 2, 2]


def test_a_module_that_python_has_kept_is_not_passed_off_as_its_edited_file():
    Path("mine.py").write_text(f"import beside_mine\n{MINE}")
    Path("beside_mine.py").write_text("RATE = 1")
    recipe = RunRequest.of("cabal", OWN | {"precision": "float32"}).load()
    Learner(recipe)
    Path("beside_mine.py").write_text("RATE = 2")
    with pytest.raises(InputError, match=r"beside_mine\.py has changed.*Restart Python"):
        Learner(recipe)


def test_both_learners_of_exploit_use_it():
    settings = {key: value for key, value in OWN.items() if "network" not in key} | {"steps": 512}
    run = training.exploit("air-pirates", "pretrained:greedy", settings=settings)
    assert all("train/weight" in (run.folder / part / "metrics.csv").read_text() for part in (".", "warm-start"))
    assert sum(note.startswith("Algorithm: mine.py:Variant") for note in run.evaluation.notes) == 1
