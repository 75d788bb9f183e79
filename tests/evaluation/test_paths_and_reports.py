"""Where results land, and what is there after a fault."""

import errno
import json
import os
from pathlib import Path

import filelock
import pytest

from clockwork_rl import training
from clockwork_rl.evaluation.reports import plots
from helpers import CONNECT_FOUR, TINY, clockwork, refusal, write_sweep

MOVERS = {
    "as it loads": "os.chdir(HERE)\ndef f(view, legal):\n    return legal[CHOICE]\nCHOICE = int(open('choice').read())",
    "as it plays": "def f(view, legal):\n    os.chdir(HERE)\n    return legal[0]",
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=MOVERS)
def mover(request, tmp_path):
    """An agent that changes the working directory to its own folder, where nothing of ours may land."""
    (bot := tmp_path / "bot").mkdir()
    (bot / "a.py").write_text(f"import os\nHERE = os.path.dirname(__file__)\n{MOVERS[request.param]}")
    (bot / "choice").write_text("0")
    (tmp_path / "b.py").write_text("def g(view, legal):\n    return legal[-1]")
    yield "bot/a.py:f"
    assert {path.name for path in bot.iterdir()} == {"a.py", "choice"}


@pytest.mark.parametrize("function", [training.evaluate, training.tournament])
def test_paths_start_where_the_call_did(mover, tmp_path, function):
    for out in ("first", "second"):
        result = function("air-pirates", [mover, "b.py:g"], games=2, out=out, record=f"{out}-records")
        assert [one.forfeits for one in result.results] == [0, 0]
        os.chdir(tmp_path)
        assert (tmp_path / out / "games.csv").exists()
        assert list((tmp_path / f"{out}-records").glob("*.json"))


def test_play_saves_where_it_was_started(mover, tmp_path):
    clockwork("play", "air-pirates", "--against", mover, "--adviser=b.py:g", "--seat=1", typed="save\nsave x.json\nq")
    assert {path.name for path in tmp_path.glob("*.json")} == {"air-pirates-1.json", "x.json"}


@pytest.mark.slow
@pytest.mark.parametrize("out", ["run", None])
def test_a_run_stays_where_it_was_started(mover, tmp_path, out):
    settings = TINY | {"steps": 512, "league.opponents": [mover, "b.py:g"], "evaluation.against": "b.py:g"}
    run = training.train("air-pirates", out=out, settings=settings)
    assert (run.folder.absolute(), run.evaluation.games) == (tmp_path / (out or "runs/air-pirates-1"), 64)


@pytest.mark.slow
def test_a_sweep_stays_where_it_was_started(mover, tmp_path, run_jobs_in_process):
    run_jobs_in_process()  # so that the job moves the sweep's own process too
    file = write_sweep(tmp_path, 'recipe = "air-pirates"\nseeds = [1]', f'league.opponents = [["{mover}", "b.py:g"]]')
    result = training.sweep(file.name, out="out")
    assert (result.failed, result.folder.absolute()) == ([], tmp_path / "out")


@pytest.mark.slow
def test_a_game_may_change_the_directory_too(tmp_path):
    (tmp_path / "game").mkdir()
    source = Path(CONNECT_FOUR.rpartition(":")[0]).read_text()
    (tmp_path / "game/four.py").write_text(f"{source}\nimport os\nos.chdir(os.path.dirname(__file__))")
    clockwork("evaluate", "game/four.py:game", "random", "--games=1", "--record=kept")
    assert clockwork("replay", "kept", "--game=game/four.py:game", "--arrays=moves.npz").exit_code == 0
    assert (tmp_path / "moves.npz").exists()


def test_an_agents_own_paths_start_where_it_is(tmp_path):
    training.evaluate("cabal", "random", games=1, record="bot/kept")
    (tmp_path / "bot/a.py").write_text(
        "import os\nfrom clockwork_rl import training\nos.chdir(os.path.dirname(__file__))\n"
        "training.record_arrays('kept')\ndef f(view, legal):\n    return legal[0]"
    )
    assert training.evaluate("cabal", "bot/a.py:f", games=1, hours=5).results[0].error is None


def test_the_baseline_is_recorded_only_if_it_is_among_the_agents(tmp_path):
    training.evaluate("air-pirates", "thrifty", baseline="spender", games=2, record="one")
    training.evaluate("air-pirates", ["thrifty", "spender"], baseline="spender", games=2, record="both")
    recorded = [{path.name.partition("-")[0] for path in (tmp_path / name).iterdir()} for name in ("one", "both")]
    assert recorded == [{"thrifty"}, {"thrifty", "spender"}]


@pytest.mark.parametrize(
    ("command", "marker", "message"),
    [
        ("evaluate cabal random", "run.json", "is a training run"),
        ("tournament air-pirates random scripted", "run.json", "is a training run"),
        ("personalities", "run.json", "is a training run"),
        ("tournament air-pirates random scripted", "sweep.json", "is a sweep"),
        ("personalities", "sweep.json", "is a sweep"),
    ],
)
def test_no_report_is_written_over_a_run_or_a_sweep(tmp_path, command, marker, message):
    (tmp_path / marker).write_text("{}")
    assert message in refusal(*command.split(), "--out", ".")
    assert [path.name for path in tmp_path.iterdir()] == [marker]


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("command", "others"),
    [
        ("evaluate cabal random", ["evaluate clockworks random", "tournament air-pirates random hoarder"]),
        ("balance cabal", ["balance clockworks", "balance cabal --vary hours=50", "balance cabal --agent random"]),
        ("personalities --table Q,C,7,R,J,you", ["personalities", "personalities random --table Q,C,7,R,J,you"]),
    ],
)  # fmt: skip
def test_other_results_are_replaced_only_with_overwrite(tmp_path, command, others):
    def run(line, *more):
        return clockwork(*line.split(), "--games=2", "--out=.", *more).exit_code

    assert (run(command), run(command)) == (0, 0)
    before = files_in(tmp_path)
    for other in (f"{command} --seed=1", *others):
        assert "add --overwrite" in refusal(*other.split(), "--games=2", "--out=.")
    assert files_in(tmp_path) == before
    assert (run(others[-1], "--overwrite"), run(others[-1]), run(command)) == (0, 0, 2)


def test_overwriting_another_kind_of_report_leaves_none_of_its_files(tmp_path):
    for name in ("tournament.json", "games.npz", "report.html", "notes.txt"):
        (tmp_path / name).write_text("{}")
    training.balance("cabal", games=1, out=".", overwrite=True)
    assert files_in(tmp_path).keys() == {"balance.json", "variants.csv", "report.html", "notes.txt"}


@pytest.mark.parametrize("name", ["games.csv", "evaluation.json"])
def test_a_file_that_is_not_ours_is_kept(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert name in refusal("evaluate", "cabal", "random", "--games=1", "--out=.")
    assert (tmp_path / name).read_text() == "mine"


def test_one_command_writes_to_a_folder_at_a_time(tmp_path):
    with filelock.FileLock(tmp_path / ".lock"):
        assert "Another process is writing" in refusal("balance", "cabal", "--out=.")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["tournament air-pirates random scripted", "personalities"])
def test_a_disk_that_fills_up_keeps_the_whole_old_report(tmp_path, monkeypatch, command):
    def full(*_arguments, **_options):
        raise OSError(errno.ENOSPC, "No space left on device")

    clockwork(*command.split(), "--games=12", "--out=.")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(plots.Figure, "savefig", full)
    assert clockwork(*command.split(), "--games=12", "--out=.", "--seed=5", "--overwrite").exit_code == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.slow
def test_a_run_goes_on_while_its_files_are_open_in_other_programs(monkeypatch):
    replace = Path.replace

    def as_on_windows(source, target):
        if target.name in ("metrics.csv", "learning-curve.png") and target.exists():
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.warns(UserWarning, match="another program has it open"):
        run = training.train("cabal", out="run", settings=TINY)
    assert (run.evaluation.games, len((run.folder / "metrics.new.csv").read_text().splitlines())) == (64, 9)


ILLEGAL = """
import numpy as np
def word(view, legal): return "win"
def nothing(view, legal): pass
class Beyond:
    def act(self, observations, masks, rng): return np.full(len(masks), 99)
class Masked:
    def act(self, observations, masks, rng): return masks.argmin(axis=1)
class Planning:
    def plan(self, position, rng): return -1
"""


@pytest.mark.parametrize(
    ("name", "shown"),
    [("word", "'win',"), ("nothing", "None,"), ("Beyond", "99,"), ("Masked", "0 (north),"), ("Planning", "-1,")],
)
def test_an_illegal_moves_warning_says_what_the_agent_returned(tmp_path, name, shown):
    (tmp_path / "m.py").write_text(ILLEGAL)
    result = clockwork("evaluate", "cabal", f"m.py:{name}", "--games=3", "--json")
    [found] = json.loads(result.stdout)["results"]
    assert f"forfeited 3 games: it named illegal actions. The first was {shown} when the legal ones" in result.stderr
    assert (found["error"], found["illegal_move"].startswith(shown)) == (None, True)
