"""Whether the user lets agent files run code. Most never need to."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ..envs.core import InputError
from ..envs.support import absolute_reference, reference_file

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
    token = _named.set(frozenset(map(code_file, references)))
    try:
        yield
    finally:
        _named.reset(token)


def is_named(reference: str) -> bool:
    return code_file(reference) in _named.get()


def code_file(reference: str) -> Path:
    """Return the file of `file.py:name`, in the one form that named and stored files are compared in."""
    return reference_file(absolute_reference(reference))


def is_trusted() -> bool:
    return _trusted.get()


def require_trust(danger: str) -> None:
    if not is_trusted():
        raise InputError(f"{danger} If you trust it, add --trust, or trust=True in Python.")
