"""A pool that runs its tasks in the test's own process."""

import contextlib
import pickle
import sys

import cloudpickle
import pytest

from clockwork_rl import training
from clockwork_rl.evaluation.parallel.pool import Pool, guarded
from clockwork_rl.evaluation.tournaments import remote


def as_ray_sends(value):
    """Arrays travel beside the pickle, and arrive read-only."""
    buffers = []
    data = cloudpickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer.raw()) for buffer in buffers])


class InProcessPool(Pool):
    def __init__(self, shares_files):
        self.shares_files, self.gpus = shares_files, []

    def run(self, tasks, in_order=False):
        for index, task in enumerate(tasks):
            self.gpus.append(task.gpus)
            yield index, as_ray_sends(as_ray_sends(guarded(task))())


@pytest.fixture
def run_jobs_in_process(monkeypatch):
    """Once called, it spares each local job the seconds that a new process takes to import torch."""
    module = sys.modules[training.sweep.__module__]
    return lambda: monkeypatch.setattr(module, "LocalPool", lambda _cores: InProcessPool(True))


@pytest.fixture
def cluster(monkeypatch):
    cluster = InProcessPool(False)
    for module in (
        remote,
        sys.modules["clockwork_rl.training.balance.playing"],
        sys.modules[training.sweep.__module__],
    ):
        monkeypatch.setattr(module, "connect", lambda _address: contextlib.nullcontext(cluster))
    return cluster
