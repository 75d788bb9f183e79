"""What the tests of workers have them do. A worker cannot import a test module."""

import queue
import threading
from unittest import mock

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer

from clockwork_rl import training
from clockwork_rl.evaluation.parallel import ALONE, run_together
from clockwork_rl.training.ppo.update.averaging import FlatGradients
from clockwork_rl.training.ppo.update.optimizers import Muon
from clockwork_rl.training.recipes.request import RunRequest
from clockwork_rl.training.runs.pipeline import learner_for


class Rewritten(training.PPO):
    def train(self):
        MaskablePPO.train(self)


class Buffered(training.PPO):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, rollout_buffer_class=MaskableRolloutBuffer, **kwargs)


class Hasty(training.PPO):
    """Its workers take different numbers of steps."""

    def train(self):
        self.n_epochs = 1 + self.group.rank
        MaskablePPO.train(self)


def learner_with(kind, game, settings, group=ALONE):
    settings = settings | {"precision": "float32", "algorithm": f"{__file__}:Rewritten"}  # `kind` takes its place
    with mock.patch("clockwork_rl.training.runs.own_algorithm.algorithm_class", return_value=kind):
        return learner_for(RunRequest.of(game, settings).load(), None, group)


def weights_with(group, kind, settings):
    learner = learner_with(kind, "cabal", settings, group)
    before = learner.weights()
    learner.update()
    return before, group.all_gather(learner.weights())


class KeptWorkers:
    """Stands in for `run_together`, and keeps the workers for the next call, since each takes seconds to start."""

    def __init__(self):
        self._groups, self._threads, self._closing = {}, [], threading.Event()

    def __call__(self, count, function, *arguments, **leader_only):
        group = self._groups.pop(count, None) or self._start(count)  # one that fails is out of step, and is not kept
        group.all_gather((function, arguments))
        result = function(group, *arguments, **leader_only)
        self._groups[count] = group
        return result

    def _start(self, count):
        started = queue.Queue()
        how = {"started": started, "closing": self._closing}
        self._threads.append(threading.Thread(target=run_together, args=(count, _serve), kwargs=how))
        self._threads[-1].start()
        return started.get(timeout=60)

    def close(self):
        self._closing.set()
        for thread in self._threads:
            thread.join()


def _serve(group, started=None, closing=None):
    while not group.leads:
        function, arguments = group.all_gather(None)[0]
        function(group, *arguments)
    started.put(group)
    closing.wait()


def muon_step(group, gradients):
    matrices = [torch.nn.Parameter(torch.zeros(shape)) for shape in [(4, 6), (30, 20), (5, 5)]]
    bias = torch.nn.Parameter(torch.zeros(3))
    optimizer = Muon(matrices, [bias], torch.float32)
    optimizer.group, generator = group, torch.Generator().manual_seed(0)
    grads = FlatGradients([*matrices, bias])
    grads.clear()
    for parameter in [*matrices, bias]:
        parameter.grad = torch.randn(gradients, *parameter.shape, generator=generator)[group.rank :: group.size].mean(0)
    if group.size > 1:
        grads.average_and_clip(group, max_norm=0.5)
    else:
        torch.nn.utils.clip_grad_norm_([*matrices, bias], 0.5)
    clipped = bias.grad.clone()
    optimizer.step()
    return group.all_gather(torch.cat([one.detach().flatten() for one in [*matrices, bias, clipped]]).numpy())


def learn_briefly(group, settings):
    learner = learner_for(RunRequest.of("air-pirates-league", settings).load(), None, group)
    rows = [learner.update() for _ in range(8)]
    return (
        rows,
        group.all_gather(learner.weights()),
        group.all_gather(learner.env.agent_batch.batch.deals * learner.plays),
    )


def weighted_shares(group, settings):
    """For each step of the second rollout, which is the first stale one."""
    learner = learner_for(RunRequest.of("air-pirates-league", settings | {"steps": 10**6}).load(), None, group)
    learner.update(), learner.update()
    rollout = learner.model.rollout_buffer
    return (abs(rollout.proximal_log_probs - rollout.log_probs) > 1e-7).mean(axis=1).tolist()
