"""Marks functions as rules, and teaches Numba the few helpers that rules need."""

import itertools
import secrets
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, config, types
from numba.core.bytecode import FunctionIdentity
from numba.extending import lower_builtin, overload, type_callable, typeof_impl

from ..records import RecordClass, blank, clear, copy_into, dtype_of, fetch, prefetch, set_word
from .cache import DriverCache, fingerprint
from .diagnosis import WatchedCompiler, explained
from .linking import make_callable

F = TypeVar("F", bound=Callable[..., Any])

# The bounds check must be on each rule: on a driver it checks nothing in the functions called.
# Without Numba's runtime (`_nrt`) rules cannot allocate, and compile in half the time.
_FLAGS: dict[str, Any] = {
    "boundscheck": True,
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "pipeline_class": WatchedCompiler,
}
_UNCHECKED: dict[str, Any] = _FLAGS | {"boundscheck": False}
_SMALL_RULE_BYTES = 360
_CACHE_LINE, _MOST_PREFETCHED = 64, 1536

# Numba numbers the functions it compiles from 1 in each process, and links by those numbers. Two games that were
# cached by different processes could then get each other's rules.
cast(Any, FunctionIdentity)._unique_ids = itertools.count(secrets.randbits(48))


def rule(function: F) -> F:
    """Let compiled code call `function`, which stays an ordinary Python function."""
    if hasattr(function, "is_rule"):
        return function
    cast(Any, function).is_rule = True
    # Inlining small rules makes stepping a third faster; inlining all of them doubles the compile time.
    small = len(function.__code__.co_code) <= _SMALL_RULE_BYTES
    make_callable(function, _FLAGS | {"forceinline": small})
    return function


def inlined(function: F) -> F:
    """A piece of a driver. Like a driver's, its own indexes are not checked."""
    make_callable(function, _UNCHECKED | {"forceinline": True})
    return function


def compile_driver(driver: F, title: str, name: str) -> F:
    """`driver` and the rules it calls, compiled at the first call or loaded from the cache."""
    if cast(Any, config).DISABLE_JIT:
        return driver
    # Numba names machine-code symbols after the function, so each game's drivers need their own names.
    driver.__qualname__ = f"{name}_{fingerprint(driver)}"
    dispatcher: Any = numba.njit(nogil=True, **_UNCHECKED)(driver)
    dispatcher._cache = DriverCache(title, name, driver.__qualname__)
    dispatcher._compile_for_args = explained(title)(dispatcher._compile_for_args)
    return dispatcher


def uint64(value: Any) -> Any:
    """The low 64 bits: Python's integers never wrap, and NumPy's scalars warn when they do."""
    return value.astype(np.uint64) if isinstance(value, np.ndarray) else int(value) & 0xFFFF_FFFF_FFFF_FFFF


def int64(value: Any) -> Any:
    """The low 64 bits, signed."""
    return value.astype(np.int64) if isinstance(value, np.ndarray) else (int(value) + 2**63) % 2**64 - 2**63


def byte(value: int) -> int:
    """`value`, which fits a Byte. Saying so lets the compiler work on 32 or more at once."""
    return value


@overload(byte)
def _byte(value: Any) -> Any:
    def compiled(value: Any) -> Any:
        return np.int8(value)

    return compiled


@overload(uint64)
def _uint64(value: Any) -> Any:
    def compiled(value: Any) -> Any:
        return np.uint64(value)

    return compiled


@overload(int64)
def _int64(value: Any) -> Any:
    def compiled(value: Any) -> Any:
        return np.int64(value)

    return compiled


@overload(int)
def _int_of_member(member: Any) -> Any:
    def compiled(member: Any) -> Any:
        return member.value

    return compiled if isinstance(member, types.IntEnumMember) else None


@typeof_impl.register(RecordClass)
def _typeof_record_class(record: Any, _context: Any) -> Any:
    return types.TypeRef(numba.from_dtype(dtype_of(record)))


@type_callable(blank)
def _type_blank(_context: Any) -> Any:
    return lambda record: record.instance_type


@lower_builtin(blank, types.TypeRef)
def _lower_blank(context: Any, builder: Any, signature: Any, _arguments: Any) -> Any:
    record = cgutils.alloca_once(builder, context.get_data_type(signature.return_type))
    record.align = 8
    _lower_zeroing(context, builder, signature.return_type, record)
    return record


@type_callable(clear)
def _type_clear(_context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(clear, types.Record)
def _lower_clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    _lower_zeroing(context, builder, signature.args[0], arguments[0])
    return context.get_dummy_value()


def _lower_zeroing(context: Any, builder: Any, kind: Any, record: Any) -> None:
    cgutils.memset(builder, record, context.get_constant(types.intp, kind.size), 0)


@type_callable(copy_into)
def _type_copy_into(_context: Any) -> Any:
    return lambda target, source: types.none if target == source else None


@lower_builtin(copy_into, types.Record, types.Record)
def _lower_copy_into(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    size = context.get_constant(types.intp, signature.args[0].size)
    cgutils.raw_memmove(builder, arguments[0], arguments[1], size, 1)
    return context.get_dummy_value()


@type_callable(set_word)
def _type_set_word(_context: Any) -> Any:
    return lambda record, offset, value: types.none


@lower_builtin(set_word, types.Record, types.int64, types.int64)
def _lower_set_word(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    record, offset, value = arguments
    builder.store(value, cgutils.pointer_add(builder, record, offset, value.type.as_pointer()))
    return context.get_dummy_value()


@type_callable(prefetch)
def _type_prefetch(_context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(prefetch, types.Record)
def _lower_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in range(0, min(signature.args[0].size, _MOST_PREFETCHED), _CACHE_LINE):
        line = cgutils.pointer_add(builder, arguments[0], offset, cgutils.voidptr_t)
        builder.call(hint, [line, *map(cgutils.int32_t, (0, 3, 1))])  # data, to read, into the nearest cache
    return context.get_dummy_value()


@type_callable(fetch)
def _type_fetch(_context: Any) -> Any:
    return lambda record, span: types.none


@lower_builtin(fetch, types.Record, types.UniTuple)
def _lower_fetch(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    def touch(offset: Any) -> None:
        # The optimiser keeps an atomic load, even if nothing uses its value.
        builder.load_atomic(cgutils.pointer_add(builder, arguments[0], offset, cgutils.voidptr_t), "monotonic", 1)

    first, stop = cgutils.unpack_tuple(builder, arguments[1])
    with cgutils.for_range_slice(builder, first, stop, stop.type(_CACHE_LINE)) as (offset, _):
        touch(offset)
    touch(builder.sub(stop, stop.type(1)))
    return context.get_dummy_value()
