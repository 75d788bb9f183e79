"""Whether the user lets agent files run code. Most never need to."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..envs.core import InputError

_trusted: ContextVar[bool] = ContextVar("trusted", default=False)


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


def is_trusted() -> bool:
    return _trusted.get()


def require_trust(danger: str) -> None:
    if not is_trusted():
        raise InputError(f"{danger} If you trust it, add --trust, or trust=True in Python.")
