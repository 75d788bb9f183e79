"""Connecting to Ray, and running tasks there."""

import functools
import importlib
import itertools
import os
import socket
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ...envs.core import InputError
from ...envs.core.runtime import usable_cores
from ...envs.support import require_extra, whole_number
from .bundle import digest_of
from .pool import RETRIES, WAIT_SECONDS, LocalPool, Pool, Task, TaskFailed, guarded

MOST_IN_FLIGHT = 256
LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 5


class Cluster(Pool):
    """A connection to Ray."""

    shares_files = False

    def __init__(self, ray: Any) -> None:
        self._ray, self._on_cpu = ray, ray.remote(_run_task)
        # CUDA reads its list of cards once, so a worker that was used again would keep its first task's card.
        self._on_gpu = ray.remote(max_calls=1)(_run_gpu_task)

    def run(self, tasks: Iterable[Task], in_order: bool = False) -> Generator[tuple[int, Any]]:
        """With `in_order`, the results come in the tasks' order, and few are held at a time."""
        most = 2 * max(int(self._ray.cluster_resources().get("CPU", 0)), 1) if in_order else MOST_IN_FLIGHT
        submitted = ((self._submit(task), index) for index, task in enumerate(tasks))
        running: dict[Any, int] = {}
        try:
            running.update(itertools.islice(submitted, most))
            while running:
                for ticket in self._ray.wait(list(running)[: 1 if in_order else None], timeout=WAIT_SECONDS)[0]:
                    running.update(itertools.islice(submitted, 1))
                    yield running.pop(ticket), self._result(ticket)
        finally:
            for ticket in running:
                self._ray.cancel(ticket, force=True)

    def _submit(self, task: Task) -> Any:
        needs = {"num_cpus": task.cores, "num_gpus": task.gpus, "max_retries": RETRIES}
        return (self._on_gpu if task.gpus else self._on_cpu).options(**needs).remote(_source_digest(), guarded(task))

    def _result(self, ticket: Any) -> Any:
        try:
            return self._ray.get(ticket)
        except self._ray.exceptions.RayTaskError as error:  # it could not be unpickled, say
            return TaskFailed(f"{type(error.cause).__name__}: {error.cause}")
        except self._ray.exceptions.RayError as error:
            return TaskFailed(f"Ray gave up on it: {type(error).__name__}.")


def _run_task(source_digest: str, task: Callable[[], Any]) -> Any:
    if source_digest != _source_digest():
        return TaskFailed(f"{socket.gethostname()} has another build of clockwork-rl. Install the same one everywhere.")
    return task()


def _run_gpu_task(source_digest: str, task: Callable[[], Any]) -> Any:
    """A function of its own, because Ray keeps `max_calls` by function."""
    return _run_task(source_digest, task)


@functools.cache
def _source_digest() -> str:
    root = Path(__file__).parents[2]
    files = (
        path for folder in ("envs", "agents", "evaluation", "training") for path in sorted((root / folder).rglob("*"))
    )
    return digest_of(path.read_bytes() for path in files if path.suffix in (".py", ".toml", ".safetensors"))


def choose_pool(ray: str | None, cores: int | None) -> AbstractContextManager[Pool]:
    """Check `--ray` and `--cores` now, and return a context that opens the pool which they ask for."""
    if ray is None:
        return nullcontext(LocalPool(usable_cores() if cores is None else whole_number("--cores", cores, 1, 4096)))
    if cores is not None:
        raise InputError("--cores is for local processes. On a cluster, Ray shares out the cores.")
    return connect(ray)


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connect to Ray, unless the caller has already.

    `address` is HOST:PORT, `auto` for a cluster that this machine is part of, or `local` for a new one here.
    """
    require_extra("ray", "--ray needs Ray", "ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray: Any = importlib.import_module("ray")
    if ray.is_initialized():  # the caller's own connection
        yield Cluster(ray)
        return
    here = address == "local" or (address != "auto" and _reachable_host(address) in (LOOPBACK, "localhost"))
    how: dict[str, Any] = {"_node_ip_address": LOOPBACK} if here and "://" not in address else {}
    how |= {"include_dashboard": False} if address == "local" else {}
    try:
        ray.init(address, logging_level="error", log_to_driver=False, **how)
    except (ConnectionError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise InputError(f"Ray cannot connect to {address}: {str(error).splitlines()[0]}") from None
    try:
        yield Cluster(ray)
    finally:
        ray.shutdown()


def _reachable_host(address: str) -> str:
    """Return the address's host, after checking that something listens there. Ray would keep trying for minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if not host or not port.isdecimal() or len(port) > 5 or int(port) > 65_535:
        raise InputError(f"A Ray address is HOST:PORT, auto or local, not {address!r}.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"Nothing answers at {address} ({error}). Start the cluster, or check the address.") from None
    return host
