"""Workers on other systems, simulated: Windows' pipes, and Ray's pickling and GPUs. `make test-ray` uses a real Ray."""

import contextlib
import pickle
import subprocess
import sys
import threading

import cloudpickle
import numpy as np
import pytest
import torch

from clockwork_rl import training
from clockwork_rl.envs import InputError
from clockwork_rl.evaluation.tournaments import contest
from clockwork_rl.training.runs import trainer
from helpers import KUHN_POKER, write_sweep

# On Windows, a library that inspects stdin as it loads would hang if another thread were reading the same pipe.
WORKER = """
import os, queue, time
from clockwork_rl.training.sweeps import worker

read, being_read = os.read, queue.Queue()
os.read = lambda descriptor, size: being_read.put(descriptor) or read(descriptor, size)

def train(*arguments, **keywords):
    print("hangs" if os.path.sameopenfile(0, being_read.get(timeout=60)) else "loads", flush=True)
    time.sleep(600)

worker.run_training = train
worker.main("run")
"""


def as_ray_sends(value):
    """Arrays travel beside the pickle, and arrive read-only."""
    buffers = []
    data = cloudpickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[bytes(buffer.raw()) for buffer in buffers])


class FakeCluster:
    cores = 1

    def __init__(self):
        self.results, self.gpus = [], []

    def submit(self, task, cores=1, gpus=0):
        self.gpus.append(gpus)
        self.results.append(as_ray_sends(as_ray_sends(task)()))
        return len(self.results) - 1

    def first_done(self, tickets):
        return next(iter(tickets))

    def result(self, ticket):
        return self.results[ticket]

    def cancel(self, tickets):
        pass


@pytest.fixture
def cluster(monkeypatch):
    cluster = FakeCluster()
    for module in (contest, sys.modules[training.sweep.__module__]):
        monkeypatch.setattr(module, "connect", lambda _address: contextlib.nullcontext(cluster))
    return cluster


class Scratch:
    def __init__(self):
        self.scores = np.zeros((100, 8))

    def act(self, observations, masks, rng):
        scores = self.scores[: len(masks), : masks.shape[1]]
        scores[:] = rng.random(masks.shape) * masks
        return scores.argmax(axis=1)


@pytest.mark.slow
def test_a_worker_leaves_stdin_free_and_ends_when_the_driver_s_pipe_closes():
    with subprocess.Popen([sys.executable, "-c", WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            assert (process.stdout.readline().strip(), process.poll()) == (b"loads", None)
            process.stdin.close()
            assert process.wait(60) == 1
        finally:
            process.kill()


@pytest.mark.usefixtures("cluster")
def test_agents_on_a_cluster_can_write_to_their_own_arrays(monkeypatch):
    monkeypatch.setattr(Scratch, "__module__", "__main__")  # as in a user's script
    calls = np.zeros(1)

    def counting(view, legal):
        calls[0] += 1
        return legal[0]

    near, far = (training.tournament(KUHN_POKER, [Scratch(), counting], games=40, ray=ray) for ray in (None, "fake"))
    assert [standing.forfeits for standing in far.results] == [0, 0]
    assert far == near


@pytest.mark.usefixtures("cluster")
def test_an_agent_that_cannot_be_pickled_is_refused():
    lock = threading.Lock()

    def locking(view, legal):
        with lock:
            return legal[0]

    with pytest.raises(InputError, match=r"locking cannot be pickled.*file\.py:name"):
        training.tournament(KUHN_POKER, [locking, "random"], games=2, ray="fake")


@pytest.mark.slow
def test_a_job_for_a_second_card_trains_on_the_one_that_ray_gives_it(cluster, tmp_path, monkeypatch):
    fit_to_machine, devices = trainer.fit_to_machine, []

    def fit_to_one_card(recipe):
        with monkeypatch.context() as patch:
            patch.setattr(torch.cuda, "device_count", lambda: 1)
            devices.append(fit_to_machine(recipe).device)
        return recipe.model_copy(update={"device": "cpu"})

    monkeypatch.setattr(trainer, "fit_to_machine", fit_to_one_card)
    file = write_sweep(tmp_path, 'recipe = "cabal"\nseeds = [1]', 'device = ["cuda:1"]')
    assert training.sweep(file, out=tmp_path / "out", ray="fake").failed == []
    assert (cluster.gpus, set(devices)) == ([1], {"cuda"})
