"""What every command does: repeated flags, --json, signals, running out of memory, and narrow terminals."""

import errno
import json
import re
import signal
import subprocess
import sys

import pytest

from clockwork_rl import training
from clockwork_rl.training.reports import tables
from helpers import CLOCKWORK, clockwork


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "name", "kept"),
    [
        ("evaluate cabal random --games 1 -o hours=50 -o hours=60", "hours", "60"),
        ("evaluate cabal random --games 1 -o Hours=50 --option=hours=60", "hours", "60"),
        ("evaluate air-pirates random --games 1 --against scripted --against=random", "--against", "random"),
        ("tournament air-pirates random --games 1 --games 2", "--games", "2"),
        ("train nothing --set ppo.n-steps=8 --set ppo.n_steps=16", "ppo.n_steps", "16"),
        ("train nothing --set seed=1 --seed 2", "seed", "2"),
        ("replay none.json --gif a.gif --gif b.gif", "--gif", "b.gif"),
    ],
)
def test_what_is_given_twice_is_named(command, name, kept):
    assert clockwork(*command.split()).stderr.count(f"{name} is given 2 times. Only the last, {kept}, is used.") == 1


def test_the_last_is_used_and_repeatable_flags_get_no_warning():
    result = clockwork("evaluate", "cabal", "random", "--games=1", "-ohours=50", "-ohours=40", "--json", "--json")
    assert (json.loads(result.stdout)["options"], result.stderr.count("Warning")) == ({"hours": 40}, 1)
    played = clockwork("play", "air-pirates", "-oplayers=3", *["--against=random"] * 2, "--adviser=random", typed="q")
    assert (played.exit_code, "Warning" in played.stderr) == (0, False)


@pytest.mark.slow
def test_nothing_but_json_reaches_stdout(tmp_path):
    (tmp_path / "noisy.py").write_text(
        "import atexit, os, sys\nos.system('echo engine ready')\natexit.register(print, 'goodbye')\n"
        "def f(view, legal):\n    os.write(1, b'raw')\n    print('direct', file=sys.__stdout__)\n    return legal[0]"
    )
    done = subprocess.run([*CLOCKWORK, "evaluate", "cabal", "noisy.py:f", "--games=1", "--json"], capture_output=True)
    assert json.loads(done.stdout)["games"] == 1
    assert all(word in done.stderr for word in (b"engine ready", b"goodbye", b"raw", b"direct"))


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        OSError(errno.ENOMEM, "Cannot allocate memory"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 4294967296 bytes."),
        RuntimeError("CUDA out of memory. Tried to allocate 4.00 GiB."),
        ImportError("libtorch_cpu.so: failed to map segment from shared object"),
    ],
)
def test_running_out_of_memory_gives_one_message(monkeypatch, error):
    def failing(*_arguments, **_options):
        raise error

    monkeypatch.setattr(training, "train", failing)
    result = clockwork("train", "cabal")
    assert (result.exit_code, len(result.stderr.splitlines()), "out of memory" in result.stderr) == (1, 1, True)


@pytest.mark.slow
def test_torchs_own_refusal_is_recognised(monkeypatch):
    import torch

    monkeypatch.setattr(training, "train", lambda *_arguments, **_options: torch.empty(1 << 60, dtype=torch.int8))
    assert clockwork("train", "cabal").exit_code == 1


def test_ctrl_c_names_the_agent_that_was_thinking(tmp_path):
    (tmp_path / "slow.py").write_text("def f(view, legal):\n    raise KeyboardInterrupt")
    result = clockwork("tournament", "air-pirates", "random", "slow.py:f", "--games", 4, "--out", "report")
    assert (result.exit_code, list((tmp_path / "report").iterdir())) == (130, [])
    assert result.stderr.endswith("Stopped in slow.py, line 2. It was slow.py:f's move.\n")


SIGNAL_AT_IMPORT = """
import signal, sys, time

def plainly():
    signal.raise_signal({number})

def as_another_error():
    try:
        plainly()
    except KeyboardInterrupt:
        raise ImportError("a C extension gave up") from None

def in_a_destructor():
    type("Doomed", (), dict(__del__=lambda self: plainly()))()
    for _ in range(3000):
        time.sleep(0.01)

class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            sys.meta_path.remove(self)
            {how}()

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
sys.argv[1:] = ["games"]
from clockwork_rl.cli import main
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "how", "number"),
    [
        ("clockwork_rl.cli.signals", "plainly", signal.SIGINT),
        ("typer", "plainly", signal.SIGINT),
        ("typer", "as_another_error", signal.SIGTERM),
        ("numpy", "plainly", signal.SIGTERM),
        ("numpy", "as_another_error", signal.SIGINT),
        ("numpy", "in_a_destructor", signal.SIGINT),
        ("clockwork_rl.envs.support.user_code", "plainly", signal.SIGINT),
    ],
)
def test_a_signal_in_the_first_instant_gives_no_traceback(module, how, number):
    code = SIGNAL_AT_IMPORT.format(module=module, how=how, number=int(number))
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (128 + number, "Stopped.\n")


@pytest.mark.parametrize("width", [20, 30, 40, 60, 80, 200])
def test_a_narrow_terminal_splits_no_number(width, monkeypatch):
    monkeypatch.setattr(tables, "WIDTH_WHEN_PIPED", width)
    header = ["Agent", "Wins", "95% interval", "Points over scripted", "Steps", "By seed"]
    cells = ["61.25%", "60.31 to 62.29", "+12.5 (11.75 to 13.25)", "1,000,000", " ".join(f"{n}.5" for n in range(20))]
    rows = [["runs/a-long-folder/with-a-long-name/best.safetensors", *cells]]
    printed = tables.table_text(tables.TextTable("Wide", header, rows))
    assert max(map(len, printed.splitlines())) <= width
    assert set(" ".join(cells).split()) <= set(printed.split())
    assert (len(re.findall("Agent", printed)) == 1) == (width == 200)
