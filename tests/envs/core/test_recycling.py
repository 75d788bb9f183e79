import numpy as np

from clockwork_rl import envs
from clockwork_rl.envs.core.runtime import recycling


def test_observations_memory_is_reused_only_once_no_view_of_it_is_left(monkeypatch):
    monkeypatch.setattr(recycling, "LARGE_BYTES", 1)
    batch = envs.make_batch("cabal", 8, seed=0)
    column = batch.observe()[:, :40]
    address, held = column.ctypes.data, column.copy()
    batch.step(batch.action_masks().argmax(axis=1))
    later = batch.observe()
    assert np.array_equal(column, held)
    assert not np.array_equal(later[:, :40], held)
    del column
    assert batch._batch._recycler._spare[0].ctypes.data == address
    again = batch.observe()
    assert again.ctypes.data == address
    assert np.array_equal(again, later)
