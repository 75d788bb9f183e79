"""`help()` can teach every public name, and its example is right."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.agents.neural import NeuralAgent
from clockwork_rl.envs import adapters, core, render, testing

PACKAGES = envs, core, render, testing, agents, training
PUBLIC = {name: getattr(package, name) for package in PACKAGES for name in package.__all__}
PUBLIC["NeuralAgent"] = NeuralAgent
PUBLIC |= {name: getattr(adapters, name) for name in ("GameEnv", "GameVectorEnv", "GameAECEnv", "GameParallelEnv")}
TAUGHT = {name: thing for name, thing in PUBLIC.items() if inspect.isclass(thing) or inspect.isfunction(thing)}


def test_the_api_reference_has_every_public_name_and_no_other():
    pages = "".join(page.read_text() for page in (Path(__file__).parents[1] / "docs/reference/api").glob("*.md"))
    listed = {package.__name__: set() for package in PACKAGES}
    for module, entries in re.findall(r"currentmodule:: (\S+)(.*?)```", pages, re.DOTALL):
        listed.get(module, set()).update(re.findall(r"^\.\. \S+:: (\w+)", entries, re.MULTILINE))
    listed[core.__name__].add("InputError")  # which is shown once, under envs
    assert listed == {package.__name__: set(package.__all__) for package in PACKAGES}


@pytest.mark.parametrize("name", TAUGHT)
def test_it_has_an_example_and_explains_its_arguments(name):
    text = TAUGHT[name].__doc__ or ""
    assert ">>>" in text
    if inspect.isfunction(TAUGHT[name]):
        assert [argument for argument in inspect.signature(TAUGHT[name]).parameters if argument not in text] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", TAUGHT)
def test_its_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner, report = doctest.DocTestRunner(verbose=False), []
    owners = inspect.getmro(TAUGHT[name]) if name.endswith("Env") else [TAUGHT[name]]
    for owner in owners:
        if owner.__module__.startswith("clockwork_rl"):
            for example in doctest.DocTestFinder().find(owner, name, globs={}):
                runner.run(example, out=report.append)
    assert "".join(report) == ""
