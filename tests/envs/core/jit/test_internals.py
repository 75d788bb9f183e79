"""With a Numba that has renamed something we rely on, games still play the same."""

import importlib.util
import inspect
import os
import pkgutil
import re

import numpy as np
import pytest

from clockwork_rl.envs.core.jit import internals
from helpers import KUHN_POKER, ROOT, python

RELIED_ON = [(path, name) for path, names in internals.RELIED_ON.items() for name in (None, *names)]

PLAY = f"""
import numpy as np
from clockwork_rl import agents, envs

for game in ({KUHN_POKER!r}, "clockworks"):
    batch, rng = envs.make_batch(game, 4, seed=1), np.random.default_rng(2)
    for _ in range(30):
        actions = (batch.action_masks() * rng.random(batch.action_masks().shape)).argmax(axis=1)
        print(actions, batch.step(actions).rewards.tolist(), batch.observe().tolist())
"""
# Numba itself still needs the name, so it is missing only while we look for it.
WITHOUT_IMPL_CACHE = """
from numba.core.typing.templates import _OverloadFunctionTemplate as Template
kept = Template._get_impl
del Template._get_impl
import clockwork_rl.envs
Template._get_impl = kept
"""


def remove(monkeypatch, path, name):
    """Make Numba lack `path`, or make its code stop mentioning `name`."""
    if name:
        function = inspect.unwrap(pkgutil.resolve_name(f"numba.core.{path}"))
        function = getattr(function, "__func__", function)
        names = tuple(f"{other}_renamed" if other == name else other for other in function.__code__.co_names)
        monkeypatch.setattr(function, "__code__", function.__code__.replace(co_names=names))
        return
    module, _, dotted = path.partition(":")
    outer, _, last = dotted.rpartition(".")
    owner = pkgutil.resolve_name(f"numba.core.{module}:{outer}")
    for holder in getattr(owner, "__mro__", [owner]):
        if last in vars(holder) and holder not in (object, BaseException, Exception):
            monkeypatch.delattr(holder, last)


def imported_afresh():
    spec = importlib.util.spec_from_file_location("other_internals", internals.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_this_numba_has_everything():
    assert internals.MISSING == []


@pytest.mark.parametrize(("path", "name"), RELIED_ON)
def test_whatever_is_missing_is_named_and_rules_still_run(path, name):
    with pytest.MonkeyPatch.context() as monkeypatch:
        remove(monkeypatch, path, name)
        with pytest.warns(RuntimeWarning, match=f"lacks internals.*{path}"):
            fallback = imported_afresh()

    def best(scores, seat):
        return scores[seat] + 1

    def driver(scores, seat):
        return best(scores, seat)

    fallback.make_callable(best, boundscheck=True, inline=True)
    compiled, scores = fallback.make_driver(driver, store=None, explain=None), np.array([3, 7])
    assert compiled(scores, 1) == fallback.direct_call(compiled, (scores, 1))() == 8
    with pytest.raises(IndexError):
        compiled(scores, 2)


@pytest.mark.slow
def test_games_play_the_same_moves_in_the_fallback_and_nothing_is_cached(tmp_path):
    fallback = python(WITHOUT_IMPL_CACHE + PLAY, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)})
    assert fallback.stdout == python(PLAY).stdout
    assert fallback.stderr.count("lacks internals") == 1
    assert list(tmp_path.rglob("*.nbc")) == []


def test_only_one_module_reaches_into_numba():
    """The rest of envs/core/jit keeps to the documented interface, and nothing else uses Numba at all."""
    documented = {"types", "extending", "config", "njit", "from_dtype", "__version__"}
    for path in (file for layer in ("envs", "agents", "training", "cli") for file in (ROOT / layer).rglob("*.py")):
        source = path.read_text()
        if path.parent != ROOT / "envs/core/jit":
            assert not re.search(r"(import|from) (numba|llvmlite)\b", source), path
        elif path.name != "internals.py":
            assert set(re.findall(r"\bnumba(?:\.| import )(\w+)", source)) <= documented, path
