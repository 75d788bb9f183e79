"""A pool that runs its tasks in the test's own process."""

import pickle

import cloudpickle

from clockwork_rl.evaluation.parallel.pool import Pool, guarded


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
