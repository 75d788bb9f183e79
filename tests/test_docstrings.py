"""`help()` can teach every public name, and its example is right."""

import doctest
import inspect

import pytest

from clockwork_rl import agents, envs, training
from clockwork_rl.envs import adapters, core, testing

PUBLIC = {
    name: getattr(package, name) for package in (envs, core, testing, agents, training) for name in package.__all__
}
PUBLIC |= {name: getattr(adapters, name) for name in ("GameEnv", "GameVectorEnv", "GameAECEnv", "GameParallelEnv")}
TAUGHT = {name: thing for name, thing in PUBLIC.items() if inspect.isclass(thing) or inspect.isfunction(thing)}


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
