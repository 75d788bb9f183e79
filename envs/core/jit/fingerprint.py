"""A digest of all that a driver's machine code depends on: its rules, and every value that they read.

Only the kinds of value listed here are described. Any other makes the driver uncacheable, since an edit to it
would go unseen.
"""

import builtins
import cmath
import dis
import functools
import hashlib
import math
import operator
from contextlib import suppress
from enum import Enum, EnumType
from types import CodeType, EllipsisType, FunctionType, ModuleType, NoneType
from typing import Any, NamedTuple

import numba
import numpy as np

from ..records import RecordClass, dtype_of

_PLAIN_TYPES = (bool, int, float, complex, str, bytes, range, NoneType, EllipsisType)
# Their functions and classes go by name, because their versions are part of the cache's key.
_LIBRARIES = (builtins, math, cmath, operator, np, numba)
# All of a code object but its name and line numbers.
_CODE_PARTS = (
    "co_code", "co_consts", "co_names", "co_varnames", "co_freevars", "co_cellvars", "co_exceptiontable",
    "co_argcount", "co_posonlyargcount", "co_kwonlyargcount", "co_flags",
)  # fmt: skip
_UNDEFINED = object()

_marks: dict[Any, str] = {}


class UncacheableError(Exception):
    """A driver depends on something that cannot be described. The message says what."""


class _Summary(NamedTuple):
    """One function, without the insides of the marked functions that it uses."""

    digest: bytes
    callees: tuple[FunctionType, ...]
    undescribed: tuple[str, ...]


_first_summaries: dict[FunctionType, _Summary | None] = {}


def mark(function: Any, kind: str) -> None:
    """Record how we compile `function`. An unmarked one may have a compiled form that its code does not show."""
    _marks[function] = kind


def mark_of(function: Any) -> str | None:
    return _marks.get(function)


def fingerprint(driver: Any) -> str:
    """Return a digest of `driver` and all that it can reach, or raise UncacheableError. Call it before compiling."""
    digest, functions, numbers, problems = hashlib.sha256(), [driver], {driver: 0}, []
    for function in functions:  # which grows as callees are found
        summary = _summarise(function)
        # Numba keeps a rule as it first compiled it, so code built from it later may not match this description.
        if _first_summaries.setdefault(function, summary) != summary:
            _first_summaries[function] = None  # even if the change is undone
            problems.append(f"what {function.__name__} uses has changed, which takes effect only in a new process")
        problems += [
            f"{function.__name__} uses {name}, in which an edit would go unseen" for name in summary.undescribed
        ]
        for callee in summary.callees:
            if callee not in numbers:
                numbers[callee] = len(functions)
                functions.append(callee)
        digest.update(summary.digest + repr([numbers[callee] for callee in summary.callees]).encode())
    if problems:
        raise UncacheableError(problems[0])
    return digest.hexdigest()


def _summarise(function: FunctionType) -> _Summary:
    # Compiled code imports its rules' modules by name as it loads.
    values: dict[str, object] = {"its code": (mark_of(function), function.__module__, function.__code__)}
    values["a default argument"] = (function.__defaults__, tuple((function.__kwdefaults__ or {}).items()))
    if mark_of(function) != "intrinsic":  # its compiled form is in a file that is part of the cache's key
        values |= _values_read(function)
    digest, callees, undescribed = hashlib.sha256(), [], []
    for name, value in values.items():
        try:
            digest.update(repr((name, _describe(value, callees))).encode())
        except UncacheableError as kind:
            undescribed.append(f"{name} ({kind})")
    return _Summary(digest.digest(), tuple(callees), tuple(undescribed))


def _values_read(function: FunctionType) -> dict[str, object]:
    """Return the globals and closure variables that `function` reads, by dotted name, through any depth of modules."""
    closure = dict.fromkeys(function.__code__.co_freevars, _UNDEFINED)
    for name, cell in zip(closure, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            closure[name] = cell.cell_contents
    values = {}
    for is_global, name, *attributes in _names_read(function.__code__):
        if is_global:
            value = function.__globals__.get(name, vars(builtins).get(name, _UNDEFINED))
        elif name in closure:
            name, value = f"the enclosed {name}", closure[name]
        else:
            continue  # a local variable that an inner function shares
        for attribute in attributes:
            if not isinstance(value, ModuleType):
                break
            name, value = f"{name}.{attribute}", getattr(value, attribute, _UNDEFINED)
        values[name] = value
    return values


@functools.cache
def _names_read(code: CodeType) -> list[list[Any]]:
    """Return `[is_global, name, *attributes]` for each read of an outer variable, inner functions included."""
    reads: list[list[Any]] = []
    current: list[Any] = []
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            reads.append(current := [instruction.opname == "LOAD_GLOBAL", instruction.argval])
        elif instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            current.append(instruction.argval)
        elif instruction.opname != "EXTENDED_ARG":
            current = []
    return reads + [read for inner in code.co_consts if isinstance(inner, CodeType) for read in _names_read(inner)]


def _describe(value: Any, callees: list[FunctionType]) -> object:
    """Return plain data whose `repr` differs if `value` does. Marked functions are added to `callees` instead."""
    if type(value) in _PLAIN_TYPES:
        return value
    if isinstance(value, FunctionType) and mark_of(value):
        callees.append(value)
        return ["callee"]
    if isinstance(value, tuple):
        kind = None if type(value) is tuple else _describe(type(value), callees)
        return ["tuple", kind, [_describe(item, callees) for item in value]]
    if isinstance(value, CodeType):
        return ["code", _describe(tuple(getattr(value, part) for part in _CODE_PARTS), callees)]
    if isinstance(value, slice):
        return ["slice", _describe((value.start, value.stop, value.step), callees)]
    if type(value) is frozenset:
        return ["frozenset", sorted(repr(_describe(item, callees)) for item in value)]
    if isinstance(value, Enum):
        return ["member", _describe(type(value), callees), value.name, _describe(value.value, callees)]
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        content = hashlib.sha256(value.tobytes()).digest()
        return ["array", type(value).__name__, repr(value.dtype), value.shape, value.strides, content]
    if isinstance(value, np.dtype | numba.types.Number):
        return ["number type", repr(value)]
    for library in _LIBRARIES:
        if vars(library).get(name := getattr(value, "__name__", ""), _UNDEFINED) is value:
            return [library.__name__, name]
    if isinstance(value, type):
        return ["class", value.__module__, value.__qualname__, _describe_class(value, callees)]
    if value is _UNDEFINED:
        raise UncacheableError("undefined")
    raise UncacheableError("a function without @rule" if callable(value) else f"of type {type(value).__name__}")


def _describe_class(kind: Any, callees: list[FunctionType]) -> object:
    if isinstance(kind, RecordClass | EnumType):
        return _describe_layout(kind)
    if tuple in kind.__mro__ and hasattr(kind, "_fields"):
        return _describe((kind._fields, tuple(kind._field_defaults.items())), callees)
    if issubclass(kind, Exception) and kind.__module__ != "__main__" and "<locals>" not in kind.__qualname__:
        return "exception"  # compiled code imports it by name
    raise UncacheableError("a class")


@functools.cache
def _describe_layout(kind: Any) -> bytes:
    """Describe a record class or an enum. These are large and read by many rules, and they cannot change."""
    if isinstance(kind, RecordClass):
        layout = repr(dtype_of(kind))
    else:
        functions: list[FunctionType] = []
        members = tuple((name, member.value) for name, member in kind.__members__.items())
        layout = repr(([base.__name__ for base in kind.__mro__], _describe(members, functions)))
        if functions:
            raise UncacheableError("an enum of functions")
    return hashlib.sha256(layout.encode()).digest()
