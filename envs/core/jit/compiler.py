"""Marking functions as rules, and compiling the drivers that call them."""

import dis
import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from ..events import REPORTS
from .cache import DriverCache
from .diagnosis import explain
from .fingerprint import mark, mark_of
from .internals import make_callable, make_driver

F = TypeVar("F", bound=Callable[..., Any])

_SMALL_RULE_BYTES = 360


def rule(function: F) -> F:
    """Mark a function as a rule, so that compiled code can call it.

    Mark every function that a game's rules call. A rule works on numbers, tuples, enums and records; it cannot
    make lists, dicts, arrays or text. Its indexes are checked, and the globals it reads are fixed once it is compiled.

    Args:
        function: A plain Python function.

    Returns:
        The same function. Called from Python it runs uncompiled, so tests and debuggers work as usual.

    Example:
        >>> from clockwork_rl.envs.core import rule
        >>> @rule
        ... def damage(attack: int, armour: int) -> int:
        ...     return max(attack - armour, 0)
        >>> damage(5, 2)
        3
    """
    if mark_of(function) != "rule":
        mark(function, "rule")
        # The bounds check must be on each rule: on a driver it checks nothing in the functions called.
        # Inlining small rules makes stepping a third faster; inlining all of them doubles the compile time.
        make_callable(function, boundscheck=True, inline=_size(function) <= _SMALL_RULE_BYTES)
    return function


def _size(function: Any) -> int:
    """Return the bytes of its code, less its reports, which compile to nothing."""
    code, names = function.__code__, {one.__name__ for one in REPORTS}
    size, start = len(code.co_code), None
    for instruction in dis.get_instructions(code) if names & set(code.co_names) else ():
        if instruction.opname == "LOAD_GLOBAL" and instruction.argval in names:
            start = instruction.offset
        elif instruction.opname == "POP_TOP" and start is not None:
            size, start = size - (instruction.offset + 2 - start), None
    return size


def inlined(function: F) -> F:
    """Mark a piece of a driver. It is always inlined and, as in a driver, its own indexes are not checked."""
    mark(function, "inlined")
    make_callable(function, boundscheck=False, inline=True)
    return function


def compile_driver(driver: F, title: str, name: str) -> F:
    """Return `driver`, to be compiled with the rules it calls at its first call, or loaded from the cache.

    `title` names the game in messages; with none, compiling is not announced. `name` starts the cache files' names.
    """
    if cast(Any, numba).config.DISABLE_JIT:
        return driver
    driver.__qualname__ = name  # which profilers then show
    return make_driver(driver, DriverCache(driver, title, name), functools.partial(explain, title))
