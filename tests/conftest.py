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
    """Thunderstone takes minutes to compile, so one worker gets all of it."""
    for item in items:
        if "thunderstone" in item.nodeid.lower():
            item.add_marker(pytest.mark.xdist_group("thunderstone"))
