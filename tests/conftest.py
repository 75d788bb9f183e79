import gc
import os

# The suite runs on two workers; more threads than cores makes torch crawl.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from xdist.scheduler import LoadGroupScheduling

from clockwork_rl import training
from clockwork_rl.envs.core.runtime import StateBatch
from clockwork_rl.envs.support import collect_garbage_rarely
from clockwork_rl.evaluation.parallel import LocalPool
from helpers import BIG_GAMES, TINY, big_game_marks
from in_process import InProcessPool

collect_garbage_rarely()
BUILDS_ON = {"barricades": "thunderstone", "fleet-campaign": "fleet"}  # a process compiles shared rules only once


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests live to the end


@pytest.fixture(scope="session", autouse=True)
def _sb3_log_folder(tmp_path_factory):
    """Without one, each `learn` of Stable-Baselines3 leaves an empty folder in the system's temporary folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SB3_LOGDIR", str(tmp_path_factory.mktemp("sb3")))
        yield


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    return training.train("cabal", out=tmp_path_factory.mktemp("runs") / "tiny", seed=1, settings=TINY)


@pytest.fixture(autouse=True)
def _no_learning_curves(monkeypatch):
    """Rendering one at each checkpoint takes over half of a tiny run's time. `tiny_run` still draws them."""
    monkeypatch.setattr("clockwork_rl.training.runs.folder.learning_curve.png", lambda _figure: b"")


@pytest.fixture
def run_jobs_in_process(monkeypatch):
    """Once called, it spares each job of a sweep or comparison the seconds that a new process takes to import torch."""
    return lambda: monkeypatch.setattr(LocalPool, "run", InProcessPool(True).run)


class ByGameOrFile(LoadGroupScheduling):
    """One worker gets a whole file, but for its big games. Two would compile the same drivers at the same time."""

    def _split_scope(self, nodeid):
        return super()._split_scope(nodeid).partition("::")[0]


def pytest_xdist_make_scheduler(config, log):
    config.option.loadscopereorder = False  # keep the order set below
    return ByGameOrFile(config, log)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A parameter `game` that is a big game marks its test. One worker gets all of it, and of its other mode."""
    for item in items:
        game = item.callspec.params.get("game") if hasattr(item, "callspec") else None
        for mark in big_game_marks(game):
            item.add_marker(mark)
        if mark := item.get_closest_marker("big_game"):
            item.add_marker(pytest.mark.xdist_group(BUILDS_ON.get(mark.args[0], mark.args[0])))
    # The longest work comes first, so that both workers end together.
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (not item.get_closest_marker("big_game"), item.path not in slow_files))


@pytest.fixture(autouse=True)
def _big_games_need_their_mark(request):
    run = StateBatch.run

    def run_small_games(batch, *arguments):
        if batch.compiled and (name := batch.variant.game.name) in BIG_GAMES:
            pytest.fail(f"This test compiles {name}. Mark it with pytest.mark.big_game({name!r}).")
        return run(batch, *arguments)

    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("big_game"):
            patch.setattr(StateBatch, "run", run_small_games)
        yield
