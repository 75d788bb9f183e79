"""A driver's arguments, stored where any compiled thread can call it on some of the rows. None of it runs uncompiled.

Drivers are called by address, so none is compiled a second time.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from .fingerprint import mark
from .internals import call_address, native_function

STORED_WORDS = 512  # room for some sixty arrays
_WORD = ir.IntType(64)
_ENTRY_TYPES = (types.int64,) * 4  # the addresses of the arguments and the driver, and the range of rows


def store_arguments(words: Any, whole: tuple[Any, ...], rows: tuple[Any, ...]) -> int:
    """Return the `entry` for `call_stored`, which is the same whenever the arguments have the same types.

    The caller must keep the arrays alive.
    """
    ...


def call_stored(words: Any, entry: int, driver: int, first: int, stop: int) -> None:
    """Call the driver at that address with `whole`, and `array[first:stop]` for each array of `rows`."""


for _helper in (store_arguments, call_stored):
    mark(_helper, "intrinsic")

type_callable(store_arguments)(lambda _context: lambda words, whole, rows: types.int64)
type_callable(call_stored)(lambda _context: lambda words, entry, driver, first, stop: types.none)


@lower_builtin(store_arguments, types.Array, types.BaseTuple, types.BaseTuple)
def _lower_store_arguments(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (words, *tuples), (words_type, whole_types, row_types) = arguments, signature.args
    stored = ir.LiteralStructType([one.type for one in tuples])
    if context.get_abi_sizeof(stored) > 8 * STORED_WORDS:
        raise TypeError("This driver has too many arguments to be shared among threads.")
    place = builder.bitcast(context.make_helper(builder, words_type, words).data, stored.as_pointer())
    for index, one in enumerate(tuples):
        builder.store(one, builder.gep(place, [ir.IntType(32)(0), ir.IntType(32)(index)]))

    with native_function(context, builder.module, _ENTRY_TYPES) as (inner, (address, driver, first, stop)):
        loaded = inner.load(inner.inttoptr(address, stored.as_pointer()))
        values = [inner.extract_value(loaded, [0, index]) for index in range(len(whole_types))]
        for index, kind in enumerate(row_types):
            values.append(_sliced(context, inner, kind, inner.extract_value(loaded, [1, index]), first, stop))
        call_address(context, inner, driver, (*whole_types, *row_types), values)
    return builder.ptrtoint(inner.function, _WORD)


def _sliced(context: Any, builder: Any, kind: Any, value: Any, first: Any, stop: Any) -> Any:
    array, copy = (context.make_helper(builder, kind, value) for _ in range(2))
    length = builder.extract_value(array.shape, 0)
    first, stop = (builder.select(builder.icmp_signed("<", end, length), end, length) for end in (first, stop))
    start = builder.add(
        builder.ptrtoint(array.data, _WORD), builder.mul(first, builder.extract_value(array.strides, 0))
    )
    copy.data, copy.nitems = builder.inttoptr(start, array.data.type), builder.sub(stop, first)
    copy.shape = builder.insert_value(array.shape, copy.nitems, 0)
    return copy._getvalue()


@lower_builtin(call_stored, types.Array, *_ENTRY_TYPES)
def _lower_call_stored(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    words, entry, *others = arguments
    address = builder.ptrtoint(context.make_helper(builder, signature.args[0], words).data, _WORD)
    call_address(context, builder, entry, _ENTRY_TYPES, [address, *others])
