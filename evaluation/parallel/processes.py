"""Starting a group's workers, and making sure that none outlives its leader.

A worker is a new interpreter that imports only the function that it runs. So it needs neither `fork` nor a main guard.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn, TypeVar

from ...agents import is_trusted, trusting
from ...envs.support import InputError, collect_garbage_rarely, is_out_of_memory, user_path
from .group import ALONE, WorkerGroup
from .memory import SharedMemory

T = TypeVar("T")

WATCH_SECONDS = 0.2
PARTING_SECONDS = 10


class WorkerLost(ChildProcessError):
    """A worker process ended before its work did."""


class Failure(NamedTuple):
    """What a worker sends in place of a message, for the leader to raise."""

    error: Exception


class Pipes:
    """Messages are pickled, which is safe between processes that we started ourselves."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: Any) -> None:
        try:
            self._outgoing.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
            self._outgoing.flush()
        except OSError:
            self._lost()

    def receive(self) -> Any:
        try:
            message = pickle.load(self._incoming)
        except (EOFError, pickle.UnpicklingError):
            self._lost()
        if isinstance(message, Failure):
            raise message.error
        return message

    def _lost(self) -> NoReturn:
        os._exit(1)  # the leader has gone


class Worker(Pipes):
    """The leader's handle on one other worker."""

    def __init__(self, rank: int, memory: SharedMemory) -> None:
        self._rank, self._log = rank, tempfile.TemporaryFile()  # noqa: SIM115
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve({os.getpid()})"],
            cwd=user_path("."),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            pass_fds=memory.descriptors,
            start_new_session=True,  # Ctrl-C is for the leader, which then ends its workers
        )
        super().__init__(self._process.stdout, self._process.stdin)

    def _lost(self) -> NoReturn:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(PARTING_SECONDS)
        status = self._process.returncode
        cause = f"was killed by signal {-status}" if status and status < 0 else f"ended with status {status}"
        detail = last_line(self._log) if status and status > 0 else "If memory is short, set fewer workers."
        raise WorkerLost(f"Worker process {self._rank} {cause}. {detail}".strip())

    def close(self) -> None:
        with suppress(OSError), self._process, self._log:
            self._process.kill()


def run_together(count: int, function: Callable[..., T], *arguments: Any, **leader_only: Any) -> T:
    """Call `function(group, *arguments)` here and in `count - 1` new processes. Return what it returns here.

    Raises:
        WorkerLost: One of those processes was killed or crashed. An exception in one is raised here.
    """
    if count == 1:
        return function(ALONE, *arguments, **leader_only)
    with ExitStack() as stack:
        memory = SharedMemory(stack)
        workers = [stack.enter_context(closing(Worker(rank, memory))) for rank in range(1, count)]
        for rank, worker in enumerate(workers, 1):
            worker.send((rank, count, memory, is_trusted(), function, arguments))
        return function(WorkerGroup(0, count, workers, memory), *arguments, **leader_only)


def serve(leader: int) -> None:
    """A worker's whole life."""
    threading.Thread(target=_exit_with, args=[leader], daemon=True).start()
    collect_garbage_rarely()
    link = Pipes(open(take_stream(0), "rb"), open(take_stream(1), "wb"))  # noqa: SIM115
    try:
        rank, count, memory, trust, function, arguments = link.receive()
        with trusting(trust):
            function(WorkerGroup(rank, count, [link], memory), *arguments)
    except Exception as error:
        link.send(Failure(_plain(error)))


def _exit_with(leader: int) -> None:
    """The pipes close with the leader too, but a worker may not read them for minutes."""
    while os.name != "posix" or os.getppid() == leader:
        time.sleep(WATCH_SECONDS)
    os._exit(1)


def _plain(error: Exception) -> Exception:
    """Return an exception that says the same, and is sure to pickle."""
    if isinstance(error, InputError):
        return InputError(str(error))
    if is_out_of_memory(error):
        return MemoryError()
    if isinstance(error, OSError) and error.errno:
        return OSError(error.errno, error.strerror, error.filename)
    return RuntimeError(f"A worker failed.\n{''.join(traceback.format_exception(error))}")


def take_stream(descriptor: int) -> int:
    """Return a private descriptor for stdin's or stdout's pipe, and put the null device in its place.

    Users' code may print. And on Windows a blocked read holds up every other use of its pipe, while SciPy's libraries
    inspect stdin as they load.
    """
    pipe = os.dup(descriptor)
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), descriptor)
    return pipe


def last_line(log: IO[bytes]) -> str:
    log.seek(0)
    return log.read().decode(errors="replace").strip().rpartition("\n")[2]
