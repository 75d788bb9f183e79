"""Sharing a compiled driver's rows among threads."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from clockwork_rl import envs
from clockwork_rl.envs.core.jit import atomic_load, compile_driver, fetch_add
from clockwork_rl.envs.core.runtime import state_batch, thread_pool, threads
from clockwork_rl.envs.core.runtime.states.thread_pool import run_on_threads
from helpers import KUHN_POKER, python

GIVE_UP = 10**10  # looks, which take some seconds
FIRST_OF_HELPER, ROWS = 128, 256


def _add(amount, sources, totals):
    for index in range(len(sources)):
        totals[index] += amount * sources[index]


def _meet(arrived, failing, numbers, met):
    """The first row of each of two shares waits for the other, so one thread cannot do both."""
    for index, number in enumerate(numbers):
        if number in (0, FIRST_OF_HELPER):
            fetch_add(arrived, 0, 1)
            for _ in range(GIVE_UP):
                if atomic_load(arrived, 0) == 2:
                    met[index] = True
                    break
            if number == failing:
                raise IndexError("a rule's fault")
        else:
            met[index] = True


add, meet = (compile_driver(driver, "", f"test{driver.__name__}") for driver in (_add, _meet))


def meeting(met=None, failing=-1):
    met = np.zeros(ROWS, bool) if met is None else met
    run_on_threads(2, meet, (np.zeros(1, np.int64), failing), (np.arange(ROWS), met))
    return met.all()


@pytest.mark.parametrize("thread_count", [2, 3, 7])
def test_each_row_is_done_once(thread_count):
    for count in (0, 1, 63, 64, 65, 257, 1000, 20_011):
        sources, totals = np.arange(count), np.zeros(count, np.int64)
        for _ in range(50):
            run_on_threads(thread_count, add, (3,), (sources, totals))
        assert (totals == 150 * sources).all()


def test_one_driver_takes_arguments_of_several_types_by_turns():
    frozen = np.arange(500)
    frozen.flags.writeable = False
    for sources in [np.arange(500), np.arange(500, dtype=np.int16), np.arange(1000)[::-2], frozen] * 2:
        totals = np.zeros(500)
        run_on_threads(2, add, (0.5,), (sources, totals))
        assert (totals == sources / 2).all()


def test_a_helper_sleeps_when_no_call_comes_and_wakes_for_the_next():
    assert meeting()
    pool, deadline = thread_pool._pool(os.getpid()), time.monotonic() + 30
    while 1 not in pool._sleepers and time.monotonic() < deadline:
        time.sleep(0.001)
    assert 1 in pool._sleepers
    assert meeting()


@pytest.mark.parametrize("failing", [0, FIRST_OF_HELPER], ids=["in the caller", "in the helper"])
def test_an_error_is_raised_once_all_have_stopped_and_the_next_call_is_sound(failing):
    met = np.zeros(ROWS, bool)
    with pytest.raises(IndexError, match="a rule's fault"):
        meeting(met, failing)
    assert (met[FIRST_OF_HELPER:] if failing == 0 else met[:FIRST_OF_HELPER]).all()
    assert meeting()


def test_several_callers_at_once_each_get_their_own_results():
    def total(amount):
        sources, totals = np.ones(4000, np.int64), np.zeros(4000, np.int64)
        for _ in range(300):
            run_on_threads(2, add, (amount,), (sources, totals))
        return set(totals.tolist())

    with ThreadPoolExecutor(3) as callers:
        assert list(callers.map(total, [1, 2, 3])) == [{300}, {600}, {900}]


def test_a_batch_takes_no_more_threads_than_cores(monkeypatch):
    asked = []
    monkeypatch.setattr(state_batch, "usable_cores", lambda: 3)
    monkeypatch.setattr(threads, "run_on_threads", lambda count, *_call: asked.append(count))
    envs.make_batch(KUHN_POKER, 1000, threads=16)
    assert asked == [3]


def test_short_calls_are_shared_only_straight_after_a_long_one(monkeypatch):
    clock, spreader, shared = SimpleNamespace(now=1.0, slow=1e-6), threads.ThreadedRunner(2), []

    def quick(rows):
        clock.now += 1e-8 * len(rows)

    def slow(rows):
        clock.now += clock.slow * len(rows)

    def on_two(_count, driver, _whole, rows):
        shared.append(driver)
        driver(rows[0][::2])
        return len(rows[0]) // 2

    def shared_of(*drivers, gap=0.0):
        shared.clear()
        for driver in drivers:
            clock.now += gap
            spreader.run(driver, (), (np.arange(1024),))
        return shared

    monkeypatch.setattr(threads, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    monkeypatch.setattr(threads, "run_on_threads", on_two)
    assert shared_of(quick, slow, quick, slow, gap=1e-3) == [quick, slow, slow]  # at first either may be long
    assert shared_of(slow, quick) == [slow, quick]
    clock.slow = 1e-7
    assert shared_of(slow, slow, slow, gap=1e-3) == [slow]
    clock.slow = 1e-6
    assert 0 < len(shared_of(*[slow] * 20, gap=1e-3)) < 20


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_goes_on_with_a_threaded_batch():
    program = f"""
import os
from clockwork_rl import envs
batch = envs.make_batch({KUHN_POKER!r}, 4096, seed=0, threads=2)
if os.fork():
    os.wait()
print(sum(batch.step(batch.action_masks().argmax(axis=1)).rewards[:, 0].sum() for _ in range(9)), flush=True)
"""
    child, parent = python(program).stdout.split()
    assert child == parent != "0.0"
