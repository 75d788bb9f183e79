"""What every command does: repeated flags, --json, signals, running out of memory, and narrow terminals."""

import errno
import json
import re
import signal
import subprocess
import sys

import pytest

from clockwork_rl import training
from clockwork_rl.cli.arguments import value_of
from clockwork_rl.evaluation.reports import tables
from helpers import CLOCKWORK, clockwork, refusal


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate cabal random -o hours=50 -o hours=60", "hours is given twice, as 50 and as 60"),
        ("evaluate cabal random -o Hours=50 --option=hours=60", "hours is given twice"),
        ("evaluate air-pirates random --against scripted --against=random", "give --against one opponent, not 2"),
        ("evaluate air-pirates random -oplayers=4 --against scripted --against=random", "each of the 3, not 2"),
        ("evaluate barricades random --with random --with random", "give --with one partner, not 2"),
        ("tournament air-pirates random --games 1 --games 2", "--games is given 2 times"),
        ("train cabal --set ppo.n-steps=8 --set ppo.n_steps=16", "ppo.n_steps is given twice"),
        ("train cabal --set seed=1 --seed 2", "seed is given twice"),
        ("replay none.json --gif a.gif --gif b.gif", "--gif is given 2 times"),
    ],
)
def test_no_value_is_dropped(command, message):
    assert message in refusal(*command.split())


@pytest.mark.parametrize(
    "arguments",
    [
        ["evaluate", "cabal", "{}.safetensors"],
        ["evaluate", "cabal", "{}.py:f"],
        ["evaluate", "cabal", "random", "-o", "components={}"],
        ["evaluate", "cabal", "random", "--{}"],
        ["games", "{}", "{}"],
        ["--{}"],
        ["{}"],
    ],
)
def test_an_error_escapes_control_characters(arguments):
    result = clockwork(*(one.format("a\x1b]0;b\x07\x9b") for one in arguments))
    assert (result.exit_code, r"a\x1b" in result.stderr) == (2, True)
    assert result.stderr.replace("\n", "").isprintable()


def test_so_do_a_warning_and_a_stop(tmp_path):
    (tmp_path / "a\x07.py").write_text("def f(view, legal): raise OSError('\\a')\ndef g(*_): raise KeyboardInterrupt")
    for name, words in ("f", "forfeited"), ("g", "Stopped in"):
        told = clockwork("evaluate", "cabal", f"a\x07.py:{name}", "--games=1").stderr
        assert (words in told, "\x07" in told) == (True, False)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10:30:00.50", "10:30:00.50"),
        ("[1, 2027-01-02 10:30:00z, { a = [2027-01-02] }]", [1, "2027-01-02 10:30:00z", {"a": ["2027-01-02"]}]),
        ("""['at 10:30:00', "\\" 10:30:00", 10:30:00]""", ["at 10:30:00", '" 10:30:00', "10:30:00"]),
        ("runs/2027-01-02", "runs/2027-01-02"),
        ("1\nother = 2", "1\nother = 2"),
    ],
)
def test_dates_and_times_stay_as_they_were_typed(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(
    "command",
    [
        "evaluate cabal random -o hours=10:30:00",
        "evaluate cabal random --seed 2027-01-02",
        "train cabal --set network.shared=[10:30:00]",
        "train cabal --set options={hours=2027-01-02}",
    ],
)
def test_a_date_is_no_number(command):
    assert refusal(*command.split()).startswith("Error: ")


def test_switches_and_lists_may_be_repeated():
    assert json.loads(clockwork("evaluate", "cabal", "random", "--games=1", "--json", "--json").stdout)["games"] == 1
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
    assert (result.exit_code, list((tmp_path / "report").glob("[!.]*"))) == (130, [])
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
