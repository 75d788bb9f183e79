import os

# The suite runs on two workers; more threads than cores makes torch crawl.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest

from clockwork_rl import training
from helpers import TINY


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    return training.train("cabal", out=tmp_path_factory.mktemp("runs") / "tiny", seed=1, settings=TINY)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The big games take minutes to compile, so one worker gets all of each."""
    for item in items:
        if games := [game for game in ("thunderstone", "campaign", "fleet") if game in item.nodeid.lower()]:
            item.add_marker(pytest.mark.xdist_group(games[0]))
