"""Running independent tasks, and doing so in processes on this machine. `cluster` does the same on Ray."""

import functools
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple

from ...agents import is_trusted, trusting
from ...envs.support import InputError, describe_error
from .processes import Pipes, Worker, WorkerLost

RETRIES = 3  # after a lost worker; a task that raises is not run again
WAIT_SECONDS = 1  # at a time, so that Ctrl-C is heard


class Task(NamedTuple):
    """`call` must pickle. It runs with the trust of the code that submits it."""

    call: Callable[[], Any]
    cores: int = 1
    gpus: int = 0


class TaskFailed(InputError):
    """A task raised an exception, or its worker was lost too often."""

    @classmethod
    def of(cls, error: BaseException) -> "TaskFailed":
        """Describe `error` in one line."""
        return cls(" ".join((str(error) if isinstance(error, InputError) else describe_error(error)).split()))


class Pool(ABC):
    shares_files: bool  # whether a task sees this machine's disk

    @abstractmethod
    def run(self, tasks: Iterable[Task]) -> Generator[tuple[int, Any]]:
        """Yield each task's index and result as it ends. The result of one that failed is a `TaskFailed`.

        Closing the generator cancels the tasks that have not ended.
        """


def guarded(task: Task) -> Callable[[], Any]:
    """Return what a worker calls. It returns a `TaskFailed` in place of raising."""
    return functools.partial(_call_guarded, task.call, is_trusted())


def _call_guarded(call: Callable[[], Any], trust: bool) -> Any:
    try:
        with trusting(trust):
            return call()
    except Exception as error:
        return TaskFailed.of(error)


class _Attempt(NamedTuple):
    number: int
    task: Task
    losses: int = 0  # of its earlier workers


class LocalPool(Pool):
    """Each task gets a new process. Together they take at most `cores`, but one that needs more runs alone."""

    shares_files = True

    def __init__(self, cores: int) -> None:
        self._cores = cores

    def run(self, tasks: Iterable[Task]) -> Generator[tuple[int, Any]]:
        waiting = [_Attempt(*numbered) for numbered in enumerate(tasks)]
        running: dict[Future[Any], tuple[_Attempt, Worker]] = {}
        listeners = ThreadPoolExecutor(self._cores)
        try:
            while waiting or running:
                taken = sum(attempt.task.cores for attempt, _ in running.values())
                if waiting and (not running or taken + waiting[0].task.cores <= self._cores):
                    attempt = waiting.pop(0)
                    worker = Worker("The last", "fewer --cores", {"OMP_NUM_THREADS": str(attempt.task.cores)})
                    running[listeners.submit(_ask, worker, guarded(attempt.task))] = attempt, worker
                    continue
                for ended in wait(running, WAIT_SECONDS, FIRST_COMPLETED).done:
                    attempt, worker = running.pop(ended)
                    worker.close()
                    if not isinstance(lost := ended.exception(), WorkerLost):
                        yield attempt.number, ended.result()
                    elif attempt.losses < RETRIES:
                        waiting.insert(0, attempt._replace(losses=attempt.losses + 1))
                    else:
                        yield attempt.number, TaskFailed(f"Its process was lost {RETRIES + 1} times. {lost}")
        finally:
            for _, worker in running.values():
                worker.close()
            listeners.shutdown()


def _ask(worker: Worker, call: Callable[[], Any]) -> Any:
    worker.send(functools.partial(_answer, call))
    result = worker.receive()
    worker.wait()  # so that it flushes the files that a user's code left open
    return result


def _answer(call: Callable[[], Any], link: Pipes) -> None:
    # No more is sent, so this read ends the process when the leader goes. It does so on Windows too.
    threading.Thread(target=link.receive, daemon=True).start()
    link.send(call())
