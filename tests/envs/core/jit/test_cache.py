import os

import pytest

from helpers import python

pytestmark = pytest.mark.slow

DRIVER = """
from clockwork_rl.envs.core.jit import compile_driver
from the_rules import answer

def driver():
    return answer()

print(compile_driver(driver, "the test", "test")())
"""


@pytest.fixture
def run(tmp_path):
    """Runs a driver whose result is a constant two files away; returns that and whether it compiled."""
    (tmp_path / "the_rules.py").write_text(
        "from clockwork_rl.envs.core import rule\nfrom the_numbers import N\n@rule\ndef answer():\n    return N\n"
    )

    def run(number=1, cache=tmp_path / "cache"):
        (tmp_path / "the_numbers.py").write_text(f"N = {number}\n")
        variables = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
        done = python(DRIVER, cwd=tmp_path, env=variables)
        return int(done.stdout), "Compiling the test" in done.stderr

    return run


def test_code_is_compiled_once_and_again_after_an_edit_in_another_file(run):
    assert [run(), run(), run(number=2)] == [(1, True), (1, False), (2, True)]


def test_a_damaged_entry_is_compiled_again_and_replaced(run, tmp_path):
    run()
    [entry] = (tmp_path / "cache").rglob("*.nbc")
    content = bytearray(entry.read_bytes())
    content[len(content) // 2] ^= 1
    entry.write_bytes(content)
    assert [run(), run()] == [(1, True), (1, False)]


def test_a_cache_that_cannot_be_written_is_done_without(run, tmp_path):
    assert run(cache=tmp_path / "the_rules.py" / "not-a-folder") == (1, True)


def test_a_driver_that_cannot_be_described_is_compiled_every_time_and_says_why(tmp_path):
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    for number in (1, 2):
        (tmp_path / "the_rules.py").write_text(f"import numba\nanswer = numba.njit(lambda: {number})\n")
        done = python(DRIVER, cwd=tmp_path, env=variables)
        assert int(done.stdout) == number
        assert "cannot be cached: driver uses answer (a function without @rule)" in done.stderr
    assert list(tmp_path.rglob("*.nbc")) == []


FORKED = """
import multiprocessing
from clockwork_rl.envs.core import rule
from clockwork_rl.envs.core.jit import compile_driver

def run(number):
    # Too long to be inlined, and with the same name whatever the number.
    namespace = {"__name__": "__main__"}
    loops = "    for step in range(turns):\\n        total += step // (1 + turns + total)\\n" * 40
    exec(f"def answer(turns):\\n    total = {number}\\n{loops}    return total", namespace)
    answer = rule(namespace["answer"])

    def driver(turns):
        return answer(turns) + answer(turns + 1) - answer(turns + 2)

    print(compile_driver(driver, "the test", "test")(0), flush=True)

for number in (1, 5):
    if FORK:
        worker = multiprocessing.get_context("fork").Process(target=run, args=(number,))
        worker.start()
        worker.join()
    else:
        run(number)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_what_forked_workers_cached_keeps_its_own_rules_in_one_process(tmp_path):
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    forked, later = (python(f"FORK = {fork}\n{FORKED}", env=variables) for fork in (True, False))
    assert forked.stdout.split() == later.stdout.split() == ["1", "5"]
    assert "Compiling" not in later.stderr
