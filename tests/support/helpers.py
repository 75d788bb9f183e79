import contextlib
import io
import runpy
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from typer.testing import CliRunner

from clockwork_rl.cli.app import app

# Eight updates, with a checkpoint after every second one.
TINY = {
    "steps": 4096,
    "ppo.slots": 32,
    "ppo.n_steps": 16,
    "ppo.batch_size": 256,
    "network.shared": [32],
    "evaluation.checkpoints": 4,
    "evaluation.selection_games": 32,
    "evaluation.games": 64,
}
TINY_FLAGS = [f"--set={key}={value}" for key, value in TINY.items()]
MAGNETIC = {"league.every_seat": True, "league.latest_share": 0.6, "ppo.magnet_coef": 0.1, "precision": "float32"}
ROOT = Path(__file__).parents[2]
CONNECT_FOUR, KUHN_POKER, LEDUC_POKER = (
    f"{ROOT}/examples/{name}.py:game" for name in ("connect_four", "kuhn_poker", "leduc_poker")
)
# Options for tests that play every game to its end.
SHORT = {"thunderstone": {"turns": 5}, "fleet": {"rounds": 3}, "fleet-campaign": {"rounds": 3, "battles": 2}}
SHORT |= {"barricades": {"turns": 4}}
BIG_GAMES = tuple(SHORT)  # each takes half a minute to compile
# Something that every game's events must say.
OUTCOMES = {
    "cabal": r"[Pp]aid \d+ \w+",
    "air-pirates": r"takes a hit",
    "clockworks": r"The arrow",
    "clockworks-table": r"The arrow",
    "thunderstone": r"\d+, against \d+ Health: .* is defeated",
    "fleet": r"[AB]\d rolls \d+, needing \d+, and hits [AB]\d for \d+",
    "fleet-campaign": r"Battle 1 ends\. .*(wins? it|a draw)",
    "barricades": r"rolls a Guardian Die",
}
CLOCKWORK = [sys.executable, "-m", "clockwork_rl.cli"]

OWN_CODE = """\
import numpy as np
from torch import nn

class Net(nn.Module):
    def __init__(self, observation_size, action_count):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(observation_size, 16), nn.Tanh(), nn.Dropout(0.1))
        self.policy, self.value = nn.Linear(16, action_count), nn.Linear(16, 1)

    def forward(self, observations):
        features = self.body(observations)
        return self.policy(features), self.value(features)

def small(before, after):
    return np.full(len(after[min(after)]), 0.01)
"""


def big_game_marks(game):
    return [pytest.mark.big_game(game)] if game in BIG_GAMES else []


def clockwork(*arguments, typed=None):
    """Run the command in this process. An exception that it does not handle fails the test."""
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)


def refusal(*arguments):
    """The one-line message of a command that must be refused."""
    result = clockwork(*arguments)
    assert result.exit_code == 2, result.output
    assert result.stdout == ""
    [message] = [line for line in result.stderr.splitlines() if not line.startswith("Compiling")]
    return message


def python(code, **how):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300, **how)
    assert done.returncode == 0, done.stderr
    return done


def example(name, size, folder):
    """What a script in examples/ prints."""
    command = [sys.executable, ROOT / "examples" / f"{name}.py", str(size)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout


def example_in_process(name, size):
    """The same, without the seconds that a new process takes to import torch."""
    command = [str(ROOT / "examples" / f"{name}.py"), str(size)]
    with mock.patch.object(sys, "argv", command), contextlib.redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(command[0], run_name="__main__")
    return printed.getvalue()


def edited(folder, old, new, name="kuhn_poker"):
    """A copy of an example game with one change, and the number of the line where it ends."""
    source = (ROOT / f"examples/{name}.py").read_text()
    assert old in source
    (folder / "mine.py").write_text(source.replace(old, new, 1))
    return f"{folder}/mine.py:game", (source.partition(old)[0] + new).count("\n") + 1


def write_sweep(folder, head, grid=""):
    """A sweep of tiny runs."""
    settings = "\n".join(f"{key} = {value}" for key, value in TINY.items())
    (folder / "tiny.toml").write_text(f"{head}\n[settings]\n{settings}\n[grid]\n{grid}\n")
    return folder / "tiny.toml"
