"""Whether the user lets agent files run code. Most never need to."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ..envs.core import InputError
from ..envs.support import reference_file

_trusted: ContextVar[bool] = ContextVar("trusted", default=False)
_named: ContextVar[frozenset[Path]] = ContextVar("named", default=frozenset())


@contextmanager
def trusting(trust: object) -> Iterator[None]:
    """With True, let the agents that are loaded inside run their code. Otherwise change nothing."""
    if not isinstance(trust, bool | None):
        raise InputError(f"trust is True or False, not {trust!r}.")
    token = _trusted.set(trust or _trusted.get())
    try:
        yield
    finally:
        _trusted.reset(token)


@contextmanager
def naming(references: Iterable[str]) -> Iterator[None]:
    """Let the agents that are loaded inside run the files of these `file.py:name`, which run anyway."""
    token = _named.set(frozenset(map(_file_of, references)))
    try:
        yield
    finally:
        _named.reset(token)


def is_named(reference: str) -> bool:
    return _file_of(reference) in _named.get()


def _file_of(reference: str) -> Path:
    return reference_file(reference).resolve()


def is_trusted() -> bool:
    return _trusted.get()


def require_trust(danger: str) -> None:
    if not is_trusted():
        raise InputError(f"{danger} If you trust it, add --trust, or trust=True in Python.")
