"""The error for a user's mistake, and the wording that such errors share."""

import difflib
import errno
import importlib.metadata
import importlib.util
import re
import shlex
from collections.abc import Iterable
from numbers import Integral
from typing import Any

# How torch's allocators for the CPU, CUDA and MPS, and the loader of shared libraries, say it.
_NO_MEMORY = re.compile(
    r"out of memory|allocate memory|not enough memory|bad_alloc|failed to map segment", re.IGNORECASE
)


class InputError(ValueError):
    """A name, option, number or file that you gave cannot be used. The message names the cause and the fix.

    It is a `ValueError`. The `clockwork` command prints its message, and exits with status 2.

    Example:
        >>> from clockwork_rl import envs
        >>> try:
        ...     envs.make_batch("cabl", 8)
        ... except envs.InputError as error:
        ...     print(error)
        Unknown game 'cabl'. Did you mean 'cabal'?
    """


class UnknownName(InputError):
    """A key or name that is not among those known, most likely a slip."""


class WrongType(InputError):
    """A value of the wrong kind, such as text for a number: a slip too."""


class RuleFault(InputError):
    """A game's rule cannot be compiled, or raised. No agent is to blame."""


def is_out_of_memory(error: BaseException) -> bool:
    """Whether the machine or its GPU ran out of memory. torch raises a plain RuntimeError for that."""
    if isinstance(error, MemoryError) or (isinstance(error, OSError) and error.errno == errno.ENOMEM):
        return True
    foreign = isinstance(error, RuntimeError | ImportError) or (isinstance(error, OSError) and error.errno is None)
    return foreign and bool(_NO_MEMORY.search(str(error)))


def canonical(name: str) -> str:
    """Return the spelling that names are matched in: `Air_Pirates` is `air-pirates`."""
    return name.strip().lower().replace("_", "-")


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """Return an error that suggests the nearest known name, or lists them all."""
    choices = list(known)
    # A dotted key also answers to its last part, so `gamma` finds `ppo.gamma`.
    spellings = {canonical(part): choice for choice in reversed(choices) for part in (choice.split(".")[-1], choice)}
    nearest = difflib.get_close_matches(canonical(str(name)), spellings, n=1)
    if nearest:
        advice = f"Did you mean {spellings[nearest[0]]!r}?"
    else:
        advice = f"Choose from: {', '.join(choices)}." if choices else "There are none."
    return UnknownName(f"Unknown {kind} {name!r}. {advice}")


def choose_name(kind: str, name: object, known: Iterable[str]) -> str:
    """Return the known name that `name` matches in `canonical` spelling, or raise InputError."""
    choices = list(known)
    for choice in choices:
        if canonical(choice) == canonical(str(name)):
            return choice
    raise unknown(kind, name, choices)


def missing_extra(extra: str, need: str) -> InputError:
    """Name the extra's own packages, since that command works with or without a checkout. `need` begins the message."""
    requirements = (line.partition(";") for line in importlib.metadata.requires("clockwork-rl") or [])
    packages = [package for package, _, marker in requirements if f'extra == "{extra}"' in marker]
    return InputError(f"{need}. Install the {extra} extra's packages: pip install {shlex.join(packages)}")


def require_extra(extra: str, need: str, *modules: str) -> None:
    """Raise InputError unless the `modules` of an optional extra are installed."""
    if not all(map(importlib.util.find_spec, modules)):
        raise missing_extra(extra, need)


def as_list(given: Any) -> list[Any]:
    """For an argument that takes one thing, or a list or tuple of them."""
    return list(given) if isinstance(given, list | tuple) else [given]


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int if it is a whole number from `low` to `high`, or raise InputError."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or not low <= int(value) <= high:  # pyright: ignore[reportArgumentType]
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)  # pyright: ignore[reportArgumentType]
