"""When a batch's work is shared out. The clock is a made-up one."""

import threading
from types import SimpleNamespace

import numpy as np

from clockwork_rl.envs.core.runtime import threads


def test_short_work_stays_on_one_thread_until_it_grows_long(monkeypatch):
    clock = SimpleNamespace(now=0.0, a_slot=1e-7)
    monkeypatch.setattr(threads, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    spreader, workers = threads.Spreader(2), np.zeros(1024, np.uint64)

    def driver(rows):
        rows[:] = threading.get_ident()
        if threading.current_thread().name != "clockwork":
            clock.now += clock.a_slot * len(rows)

    def threads_used():
        workers[:] = 0
        spreader.run(driver, (), [workers])
        assert workers.all()
        return len(set(workers))

    assert [threads_used() for _ in range(40)] == [2] + [1] * 39
    clock.a_slot = 1e-6
    assert [threads_used() for _ in range(400)][-1] == 2


def test_a_thread_that_is_half_as_fast_gets_a_third_of_the_slots(monkeypatch):
    clock, sizes = threading.local(), {}
    monkeypatch.setattr(threads, "time", SimpleNamespace(perf_counter=lambda: getattr(clock, "now", 0.0)))
    spreader, visits = threads.Spreader(2), np.zeros(3000, np.int64)

    def driver(rows):
        rows += 1
        is_helper = threading.current_thread().name == "clockwork"
        clock.now, sizes[is_helper] = len(rows) * (2e-6 if is_helper else 1e-6), len(rows)

    for _ in range(30):
        clock.now = 0.0
        spreader.run(driver, (), [visits])
    assert (visits == 30).all()
    assert sizes == {False: 2000, True: 1000}
