"""The compiled forms of the helpers that cannot be written as rules: integer casts, and whole-record operations.

They use Numba's documented extension interface, and write their instructions with llvmlite.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, overload, type_callable, typeof_impl

from ..events import REPORTS
from ..records import RecordClass, blank, clear, copy_into, dtype_of, prefetch, set_word
from .fingerprint import mark

_CACHE_LINE, _LARGE_RECORD = 64, 8192
_MOST_PREFETCHED, _MOST_OF_A_LARGE_RECORD = 1536, 2304
_BIT, _BYTE, _INT32, _WORD = map(ir.IntType, (1, 8, 32, 64))
_POINTER = _BYTE.as_pointer()


def uint64(value: Any) -> Any:
    """Return the low 64 bits. Python's integers never wrap, and NumPy's scalars warn when they do."""
    return value.astype(np.uint64) if isinstance(value, np.ndarray) else int(value) & 0xFFFF_FFFF_FFFF_FFFF


def int64(value: Any) -> Any:
    """Return the low 64 bits, signed."""
    return value.astype(np.int64) if isinstance(value, np.ndarray) else (int(value) + 2**63) % 2**64 - 2**63


def byte(value: int) -> int:
    """Tell the compiler that a number fits a `Byte`, so that a loop can work on 32 or more of them at once.

    Args:
        value: A number from -128 to 127. Compiled code wraps any other.

    Returns:
        The same number.

    Example:
        >>> from clockwork_rl.envs.core import byte
        >>> byte(3 + 4)
        7
    """
    return value


for _helper in (uint64, int64, byte, blank, clear, copy_into, set_word, prefetch, *REPORTS):
    mark(_helper, "intrinsic")


def _report_type(_context: Any) -> Any:
    """Numba cannot lower a typer's `*args`, so this one has room for eight values."""
    return lambda a, b=None, c=None, d=None, e=None, f=None, g=None, h=None, i=None, j=None: types.none


for _report in REPORTS:
    type_callable(_report)(_report_type)
    lower_builtin(_report, types.VarArg(types.Any))(lambda context, *_call: context.get_dummy_value())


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
def _lower_blank(_context: Any, builder: Any, signature: Any, _arguments: Any) -> Any:
    with builder.goto_entry_block():  # so that a loop does not grow the stack
        record = builder.alloca(ir.ArrayType(_BYTE, signature.return_type.size))
    record.align = 8
    _lower_zeroing(builder, signature.return_type, record)
    return record


@type_callable(clear)
def _type_clear(_context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(clear, types.Record)
def _lower_clear(_context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    _lower_zeroing(builder, signature.args[0], arguments[0])


def _lower_zeroing(builder: Any, kind: Any, record: Any) -> None:
    memset = builder.module.declare_intrinsic("llvm.memset", [_POINTER, _WORD])
    builder.call(memset, [builder.bitcast(record, _POINTER), _BYTE(0), _WORD(kind.size), _BIT(0)])


def _address(builder: Any, record: Any, offset: Any, pointer: Any = _POINTER) -> Any:
    return builder.inttoptr(builder.add(builder.ptrtoint(record, _WORD), offset), pointer)


@type_callable(copy_into)
def _type_copy_into(_context: Any) -> Any:
    return lambda target, source: types.none if target == source else None


@lower_builtin(copy_into, types.Record, types.Record)
def _lower_copy_into(_context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    memmove = builder.module.declare_intrinsic("llvm.memmove", [_POINTER, _POINTER, _WORD])
    target, source = (builder.bitcast(record, _POINTER) for record in arguments)
    builder.call(memmove, [target, source, _WORD(signature.args[0].size), _BIT(0)])


@type_callable(set_word)
def _type_set_word(_context: Any) -> Any:
    return lambda record, offset, value: types.none


@lower_builtin(set_word, types.Record, types.int64, types.int64)
def _lower_set_word(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
    record, offset, value = arguments
    builder.store(value, _address(builder, record, offset, value.type.as_pointer()))


@type_callable(prefetch)
def _type_prefetch(_context: Any) -> Any:
    return lambda record: types.none


@lower_builtin(prefetch, types.Record)
def _lower_prefetch(_context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [_POINTER, _INT32, _INT32, _INT32])
    hint = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    size = signature.args[0].size
    most = _MOST_PREFETCHED if size < _LARGE_RECORD else _MOST_OF_A_LARGE_RECORD
    for offset in range(0, min(size, most), _CACHE_LINE):
        line = _address(builder, arguments[0], _WORD(offset))
        builder.call(hint, [line, *map(_INT32, (0, 3, 1))])  # data, to read, into the nearest cache
