import contextlib
import sys

import pytest

from clockwork_rl.evaluation.tournaments import remote
from in_process import InProcessPool


@pytest.fixture
def cluster(monkeypatch):
    cluster = InProcessPool(False)
    for module in (
        remote,
        sys.modules["clockwork_rl.training.balance.playing"],
        sys.modules["clockwork_rl.evaluation.parallel.cluster"],
    ):
        monkeypatch.setattr(module, "connect", lambda _address: contextlib.nullcontext(cluster))
    return cluster
