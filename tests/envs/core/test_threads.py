"""Sharing a driver's rows among threads."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from clockwork_rl import envs
from clockwork_rl.envs.core.runtime.states import state_batch, threads
from helpers import KUHN_POKER, python


@pytest.fixture
def eager(monkeypatch):
    """Any call is long enough to share."""
    monkeypatch.setattr(threads, "SECONDS_WORTH_A_THREAD", 1e-15)
    monkeypatch.setattr(threads, "LEAST_SLOTS_SHARED", 2)


def add(amount, sources, totals):
    totals += amount * sources


@pytest.mark.parametrize("thread_count", [2, 3, 7])
def test_each_row_is_done_once(eager, thread_count):
    runner = threads.ThreadedRunner(thread_count)
    for count in (0, 1, 2, 63, 64, 1000, 0, 20_011):
        sources, totals = np.arange(count), np.zeros(count, np.int64)
        for _ in range(5):
            runner.run(add, (3,), (sources, totals))
        assert (totals == 15 * sources).all()


@pytest.mark.parametrize("failing", [0, 1], ids=["in the caller", "in the other thread"])
def test_shares_run_at_once_and_an_error_is_raised_when_all_have_stopped(eager, failing):
    runner, both = threads.ThreadedRunner(2), threading.Barrier(2, timeout=30)

    def meet(failing, numbers, met):
        if len(numbers) == 1:
            both.wait()
        if failing in numbers:
            raise IndexError("a rule's fault")
        met[:] = True

    runner.run(meet, (None,), (np.arange(2), np.zeros(2, bool)))
    with pytest.raises(IndexError, match="a rule's fault"):
        runner.run(meet, (failing,), (np.arange(2), met := np.zeros(2, bool)))
    assert met.tolist() == [failing != 0, failing != 1]
    runner.run(meet, (None,), (np.arange(2), met))
    assert met.all()


def test_several_callers_at_once_each_get_their_own_results(eager):
    def total(amount):
        runner, sources, totals = threads.ThreadedRunner(2), np.ones(4000, np.int64), np.zeros(4000, np.int64)
        for _ in range(50):
            runner.run(add, (amount,), (sources, totals))
        return set(totals.tolist())

    with ThreadPoolExecutor(3) as callers:
        assert list(callers.map(total, [1, 2, 3])) == [{50}, {100}, {150}]


def test_a_batch_takes_no_more_threads_than_cores_and_plays_as_with_one(eager, monkeypatch):
    monkeypatch.setattr(state_batch, "usable_cores", lambda: 3)
    one, many = (envs.make_batch(KUHN_POKER, 1000, seed=0, threads=count) for count in (1, 16))
    started, start = [], threads._start
    monkeypatch.setattr(threads, "_start", lambda *call: started.append(call) or start(*call))
    for actions in np.random.default_rng(0).integers(2, size=(5, 1000)):
        started.clear()
        assert np.array_equal(one.step(actions).rewards, many.step(actions).rewards)
        assert len(started) == 2
        assert np.array_equal(one.observe(), many.observe())


@pytest.mark.parametrize(
    ("slots", "state_bytes", "expected"),
    [(16_384, 200, 1), (65_536, 200, 5), (8192, 648, 2), (4096, 3056, 1), (1024, 29_000, 2), (2**18, 3056, 8)],
)
def test_the_default_threads_go_by_slots_and_bytes(slots, state_bytes, expected, monkeypatch):
    monkeypatch.setattr(threads, "usable_cores", lambda: 8)
    assert threads.threads_for(slots, state_bytes, None) == expected


def test_a_call_takes_as_many_threads_as_its_length_repays(monkeypatch):
    clock, runner, shares = threading.local(), threads.ThreadedRunner(4), []

    def driver(seconds, rows):
        clock.now = getattr(clock, "now", 0.0) + seconds * len(rows) / 1200
        shares.append(len(rows))

    def shares_of(seconds):
        shares.clear()
        runner.run(driver, (seconds,), (np.arange(1200),))
        return len(shares)

    monkeypatch.setattr(threads, "time", SimpleNamespace(perf_counter=lambda: getattr(clock, "now", 0.0)))
    lengths = [1.0, 1.0, 350e-6, 350e-6, 150e-6, 150e-6, 1.0, 1.0]
    assert list(map(shares_of, lengths)) == [1, 4, 4, 3, 3, 1, 1, 4]  # each goes by the call before


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_threaded_batch_goes_on_after_a_fork_and_after_the_main_thread():
    program = f"""
import os, threading
from clockwork_rl import envs
from clockwork_rl.envs.core.runtime.states import threads

def play():
    print(sum(batch.step(batch.action_masks().argmax(axis=1)).rewards[:, 0].sum() for _ in range(9)), flush=True)

threads.SECONDS_WORTH_A_THREAD = 1e-15
batch = envs.make_batch({KUHN_POKER!r}, 4096, seed=0, threads=2)
batch.reset(0)
if os.fork():
    os.wait()
    threading.Thread(target=lambda: (threading.main_thread().join(), play())).start()
else:
    play()
"""
    child, parent = python(program).stdout.split()
    assert child == parent != "0.0"
