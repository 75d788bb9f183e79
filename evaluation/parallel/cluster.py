"""Connecting to Ray, and running tasks there."""

import functools
import importlib
import importlib.util
import os
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...envs.core import InputError
from .bundle import digest_of

RETRIES = 3  # after a lost worker; a task that raises is not run again
LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 5


class TaskFailed(InputError):
    """A task raised an exception, or its worker was lost too often."""


class Cluster:
    """A connection to Ray. `submit` returns a ticket (an `ObjectRef`), which the other methods take."""

    def __init__(self, ray: Any) -> None:
        self._ray, self._on_cpu = ray, ray.remote(_run_task)
        # CUDA reads its list of cards once, so a worker that was used again would keep its first task's card.
        self._on_gpu = ray.remote(max_calls=1)(_run_gpu_task)

    @property
    def cores(self) -> int:
        return int(self._ray.cluster_resources().get("CPU", 0))

    def submit(self, task: Callable[[], Any], cores: int = 1, gpus: int = 0) -> Any:
        needs = {"num_cpus": cores, "num_gpus": gpus, "max_retries": RETRIES}
        return (self._on_gpu if gpus else self._on_cpu).options(**needs).remote(_source_digest(), task)

    def first_done(self, tickets: Iterable[Any]) -> Any:
        tickets, done = list(tickets), []
        while not done:  # a short wait each time, so that Ctrl-C is heard
            done = self._ray.wait(tickets, timeout=1)[0]
        return done[0]

    def result(self, ticket: Any) -> Any:
        try:
            return self._ray.get(ticket)
        except self._ray.exceptions.RayTaskError as error:
            cause = error.cause
            raise TaskFailed(cause if isinstance(cause, InputError) else f"{type(cause).__name__}: {cause}") from None
        except self._ray.exceptions.RayError as error:
            raise TaskFailed(f"Ray gave up on it: {type(error).__name__}.") from None

    def cancel(self, tickets: Iterable[Any]) -> None:
        for ticket in tickets:
            self._ray.cancel(ticket, force=True)


def _run_task(source_digest: str, task: Callable[[], Any]) -> Any:
    if source_digest != _source_digest():
        raise InputError(f"{socket.gethostname()} has another build of clockwork-rl. Install the same one everywhere.")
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


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connect to Ray, unless the caller has already.

    `address` is HOST:PORT, `auto` for a cluster that this machine is part of, or `local` for a new one here.
    """
    if not importlib.util.find_spec("ray"):
        raise InputError("--ray needs Ray. In the checkout, install the extra: pip install '.[ray]'.")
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
