"""Starting worker processes, and making sure that none outlives its leader.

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
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, NoReturn

from ...envs.support import InputError, collect_garbage_rarely, is_out_of_memory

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
    """The leader's handle on a new process. The first message must be a function, which it calls with its `Pipes`.

    `name` and `remedy` are for the message if it is lost.
    """

    def __init__(self, name: str, remedy: str, variables: Mapping[str, str], descriptors: Sequence[int] = ()) -> None:
        self._name, self._remedy, self._log = name, remedy, tempfile.TemporaryFile()  # noqa: SIM115
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as worker; worker.serve({os.getpid()})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path)), **variables},
            pass_fds=descriptors,
            start_new_session=True,  # Ctrl-C is for the leader, which then ends its workers
        )
        super().__init__(self._process.stdout, self._process.stdin)

    def wait(self) -> int | None:
        """Give it a little time to end, and return its exit status if it does."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(PARTING_SECONDS)
        return self._process.returncode

    def _lost(self) -> NoReturn:
        if (status := self.wait()) and status < 0:
            raise WorkerLost(f"{self._name} was killed by signal {-status}. If memory is short, set {self._remedy}.")
        self._log.seek(0)
        last_line = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise WorkerLost(f"{self._name} ended with status {status}. {last_line}".strip())

    def close(self) -> None:
        with suppress(OSError), self._process, self._log:
            self._process.kill()


def serve(leader: int) -> None:
    """A worker's whole life."""
    threading.Thread(target=_exit_with, args=[leader], daemon=True).start()
    collect_garbage_rarely()
    link = Pipes(open(_take_stream(0), "rb"), open(_take_stream(1), "wb"))  # noqa: SIM115
    try:
        link.receive()(link)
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


def _take_stream(descriptor: int) -> int:
    """Return a private descriptor for stdin's or stdout's pipe, and put the null device in its place.

    Users' code may print. And on Windows a blocked read holds up every other use of its pipe, while SciPy's libraries
    inspect stdin as they load.
    """
    pipe = os.dup(descriptor)
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), descriptor)
    return pipe
