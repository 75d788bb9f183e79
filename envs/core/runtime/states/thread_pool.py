"""Sharing a driver's slots among threads. Slots are independent, so the thread count changes no result.

Waking a Python thread takes as long as stepping a thousand slots. So a helper waits for its next call in compiled code,
and sleeps only when none comes. Numba's own `prange` loses a rule's errors, and its pools abort after a fork or when
two threads call them.

Each thread starts on its own share of the slots, which its cache may still hold, and then takes what is left of the
others'. So a slow or late helper holds nobody up.
"""

import functools
import os
import queue
import threading
import timeit
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...jit import (
    STORED_WORDS,
    address_of,
    atomic_load,
    call_stored,
    compare_exchange,
    compile_driver,
    fetch_add,
    inlined,
    pause,
    store_arguments,
)

MAX_THREADS = 256
LEAST_SLOTS_A_THREAD, LEAST_SLOTS_A_CHUNK = 32, 8
PATIENCE = 120e-6  # seconds that a helper waits before it sleeps; longer would hinder torch's own threads
TIMED_SPINS = 2000

# The board has a row for each thread, the caller's first. Rows are long enough to lie in separate cache lines.
STATUS, NEXT, STOP, ENTRY, DRIVER, THREADS = range(6)
ROW_WORDS = 32
# A helper's STATUS. Only the caller makes an offer or withdraws it, and only the helper takes it or ends its work.
IDLE, OFFERED, WORKING = range(3)


def run_on_threads(threads: int, driver: Callable[..., None], whole: tuple[Any, ...], rows: tuple[Any, ...]) -> int:
    """`driver(*whole, *rows)`, with each thread given stretches of the flat arrays in `rows`.

    Returns how many rows the calling thread did.
    """
    threads = min(threads, len(rows[0]) // LEAST_SLOTS_A_THREAD)
    if threads < 2 or (pool := _pool(os.getpid())).lock.locked():
        driver(*whole, *rows)
        return len(rows[0])
    with pool.lock:
        return pool.run(threads, driver, whole, rows)


class Pool:
    """The helpers of one process, which serve one caller at a time."""

    def __init__(self) -> None:
        self.lock, self._loops = threading.Lock(), _loops()
        self._board, self._arguments = np.zeros((MAX_THREADS, ROW_WORDS), np.int64), np.zeros(STORED_WORDS, np.int64)
        self._addresses: dict[tuple[Any, int], int] = {}
        self._sleepers: dict[int, queue.SimpleQueue[None]] = {}
        self._errors: list[BaseException] = []
        self._threads = 1
        self._loops.finish(self._board, 1)  # compiles it now, and not while helpers are at work
        wait = functools.partial(self._loops.serve, self._board, self._arguments, 0, TIMED_SPINS)
        self._spins = int(TIMED_SPINS * PATIENCE / min(timeit.repeat(wait, number=1)))

    def run(self, threads: int, driver: Any, whole: tuple[Any, ...], rows: tuple[Any, ...]) -> int:
        entry = _storer(driver)(self._arguments, whole, rows)
        if not (address := self._addresses.get((driver, entry))):
            address = self._addresses[driver, entry] = address_of(driver, (*whole, *rows))
        try:
            self._loops.offer(self._board, entry, address, len(rows[0]), threads)
            if self._sleepers or self._threads < threads:
                self._wake(threads)
            done = self._loops.lead(self._board, self._arguments, threads)
        except BaseException:
            self._loops.finish(self._board, threads)
            raise
        finally:
            errors, self._errors = self._errors, []
        if errors:
            raise errors[0]
        return done

    def _wake(self, threads: int) -> None:
        for number in range(self._threads, threads):
            self._threads += 1
            threading.Thread(target=self._help, args=[number], name="clockwork", daemon=True).start()
        for number in range(1, threads):
            if bell := self._sleepers.get(number):
                bell.put(None)

    def _help(self, number: int) -> None:
        row = self._board[number]
        while True:
            try:
                self._loops.serve(self._board, self._arguments, number, self._spins)
            except BaseException as error:
                self._errors.append(error)
                row[STATUS] = IDLE
            self._sleepers[number] = bell = queue.SimpleQueue()  # a new one, since the last may have rung twice
            if row[STATUS] != OFFERED:  # an offer after this look finds the bell
                bell.get()
            del self._sleepers[number]


@functools.cache
def _pool(_process: int) -> Pool:
    """A forked process needs a new one."""
    return Pool()


@functools.cache
def _storer(driver: Any) -> Callable[..., int]:
    def store(words: Any, whole: tuple[Any, ...], rows: tuple[Any, ...]) -> int:
        return store_arguments(words, whole, rows)

    return compile_driver(store, "", f"arguments-of-{driver.__qualname__}")


@inlined
def _work(board: Any, arguments: Any, number: int) -> int:
    """Return how many rows this thread did."""
    own, done = board[number], 0
    for turn in range(own[THREADS]):
        share = board[(number + turn) % own[THREADS]]
        while True:
            # Chunks shrink toward the end, so that the threads finish together.
            size = max((share[STOP] - atomic_load(share, NEXT)) // 4, LEAST_SLOTS_A_CHUNK)
            first = fetch_add(share, NEXT, size)
            if first >= share[STOP]:
                break
            stop = min(first + size, share[STOP])
            call_stored(arguments, own[ENTRY], own[DRIVER], first, stop)
            done += stop - first
    return done


@inlined
def _finish(board: Any, threads: int) -> None:
    for number in range(1, threads):
        compare_exchange(board[number], STATUS, OFFERED, IDLE)
        while atomic_load(board[number], STATUS) != IDLE:
            pause()


class Loops(NamedTuple):
    offer: Callable[..., None]
    lead: Callable[..., int]
    finish: Callable[..., None]
    serve: Callable[..., None]


@functools.cache
def _loops() -> Loops:
    def offer(board: Any, entry: int, driver: int, count: int, threads: int) -> None:
        for number in range(threads):
            row = board[number]
            row[NEXT], row[STOP] = count * number // threads, count * (number + 1) // threads
            row[ENTRY], row[DRIVER], row[THREADS] = entry, driver, threads
        for number in range(1, threads):
            compare_exchange(board[number], STATUS, IDLE, OFFERED)

    def lead(board: Any, arguments: Any, threads: int) -> int:
        done = _work(board, arguments, 0)
        _finish(board, threads)
        return done

    def finish(board: Any, threads: int) -> None:
        _finish(board, threads)

    def serve(board: Any, arguments: Any, number: int, patience: int) -> None:
        row, spins = board[number], 0
        while spins < patience:
            if atomic_load(row, STATUS) == OFFERED and compare_exchange(row, STATUS, OFFERED, WORKING):
                _work(board, arguments, number)
                compare_exchange(row, STATUS, WORKING, IDLE)
                spins = 0
            pause()
            spins += 1

    return Loops._make(compile_driver(loop, "", f"pool-{loop.__name__}") for loop in (offer, lead, finish, serve))
