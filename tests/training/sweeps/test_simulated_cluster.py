"""Ray's pickling and GPUs, simulated. `make test-ray` uses a real Ray."""

import threading

import numpy as np
import pytest
import torch

from clockwork_rl import training
from clockwork_rl.envs import InputError
from clockwork_rl.training.runs import trainer
from helpers import KUHN_POKER, write_sweep


class Scratch:
    def __init__(self):
        self.scores = np.zeros((100, 8))

    def act(self, observations, masks, rng):
        scores = self.scores[: len(masks), : masks.shape[1]]
        scores[:] = rng.random(masks.shape) * masks
        return scores.argmax(axis=1)


@pytest.mark.usefixtures("cluster")
def test_a_balance_study_on_a_cluster_gives_the_local_results():
    near, far = (training.balance("cabal", vary={"hours": [50]}, games=20, ray=ray) for ray in (None, "fake"))
    assert far == near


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
def test_an_illegal_move_on_a_cluster_is_named():
    agents = [lambda view, legal: "cheat", "random"]
    near, far = (training.tournament(KUHN_POKER, agents, games=4, ray=ray).results[0] for ray in (None, "fake"))
    assert far.illegal_move == near.illegal_move
    assert far.illegal_move.startswith("'cheat'")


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
