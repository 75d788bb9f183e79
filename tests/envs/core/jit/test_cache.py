import os

import pytest

from helpers import python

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
