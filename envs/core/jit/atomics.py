"""What compiled threads need to signal to each other without the interpreter lock. None of it runs uncompiled.

The operations act on one row of `int64`, at an index that is not checked, and are sequentially consistent.
"""

import platform
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from .fingerprint import mark


def atomic_load(words: Any, index: int) -> int: ...


def fetch_add(words: Any, index: int, amount: int) -> int:
    """Add `amount`, and return the value before."""
    ...


def compare_exchange(words: Any, index: int, expected: int, new: int) -> bool:
    """Store `new` if the value is `expected`, and return whether it was."""
    ...


def pause() -> None:
    """Tell the processor that this loop only waits, so that it favours the core's other thread."""


for _helper in (atomic_load, fetch_add, compare_exchange, pause):
    mark(_helper, "intrinsic")

type_callable(atomic_load)(lambda _context: lambda words, index: types.int64)
type_callable(fetch_add)(lambda _context: lambda words, index, amount: types.int64)
type_callable(compare_exchange)(lambda _context: lambda words, index, expected, new: types.boolean)
type_callable(pause)(lambda _context: lambda: types.none)


def _operands(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Return a pointer to the word, and then the other arguments."""
    words, index, *others = arguments
    return [builder.gep(context.make_helper(builder, signature.args[0], words).data, [index]), *others]


@lower_builtin(atomic_load, types.Array, types.int64)
def _lower_atomic_load(context: Any, builder: Any, *call: Any) -> Any:
    return builder.load_atomic(*_operands(context, builder, *call), "seq_cst", 8)


@lower_builtin(fetch_add, types.Array, types.int64, types.int64)
def _lower_fetch_add(context: Any, builder: Any, *call: Any) -> Any:
    return builder.atomic_rmw("add", *_operands(context, builder, *call), "seq_cst")


@lower_builtin(compare_exchange, types.Array, types.int64, types.int64, types.int64)
def _lower_compare_exchange(context: Any, builder: Any, *call: Any) -> Any:
    return builder.extract_value(builder.cmpxchg(*_operands(context, builder, *call), "seq_cst"), 1)


@lower_builtin(pause)
def _lower_pause(_context: Any, builder: Any, *_call: Any) -> None:
    if platform.machine().lower() in ("x86_64", "amd64"):
        builder.call(
            builder.module.declare_intrinsic("llvm.x86.sse2.pause", fnty=ir.FunctionType(ir.VoidType(), [])), []
        )
