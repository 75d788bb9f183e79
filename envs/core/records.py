"""Fixed-size records declared as annotated classes, the same in Python and in compiled code.

A class only describes a layout. The values that rules handle are NumPy records with that layout.
"""

import functools
from collections.abc import Iterator
from enum import IntEnum
from typing import Annotated, Any, ClassVar, NamedTuple, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from .item import NUMPY_NAMES, Item


class RecordClass(type):
    """The metaclass of records, by which the compiler recognises them."""


class Record(metaclass=RecordClass):
    """The base class of a fixed-size structure that rules can read and write.

    A field is an `int`, `float`, `bool`, `Byte`, `IntEnum` or another `Record`, or a list of one of those with its
    length, as in `Annotated[list[int], 6]`. Nested lists take a length each. The class only describes a layout: do
    not call it, and give it no methods or defaults. Nest it in a `State`, or make one with `blank`.

    Raises:
        TypeError: At its first use, if a field has another type, or a name that NumPy records have, such as `size`.

    Example:
        >>> from typing import Annotated
        >>> from clockwork_rl.envs.core import Record, blank
        >>> class Ship(Record):
        ...     health: int
        ...     guns: Annotated[list[int], 3]
        >>> ship = blank(Ship)
        >>> ship.guns[1] += 2
        >>> ship.guns.tolist()
        [0, 2, 0]
    """

    # One width for all integers: mixed widths compile slower and wrap differently when interpreted.
    # Flags are 0 or 1 in a byte, because Numba cannot nest arrays of booleans in a record.
    scalar_types: ClassVar[dict[type, type]] = {int: np.int64, float: np.float64, bool: np.int8}


Byte = Annotated[int, np.int8]  # for bulky fields. Interpreted arithmetic on it must stay within -128 to 127.

R = TypeVar("R", bound=Record)


class Field(NamedTuple):
    name: str
    kind: type
    shape: tuple[int, ...]
    notes: tuple[object, ...]


def fields_of(record: type[Record]) -> Iterator[Field]:
    for name, hint in get_type_hints(record, include_extras=True).items():
        if get_origin(hint) is ClassVar:
            continue
        shape: tuple[int, ...] = ()
        notes: tuple[object, ...] = ()
        while get_origin(hint) in (Annotated, list):
            hint, *extras = get_args(hint)
            shape += tuple(extra for extra in extras if isinstance(extra, int))
            notes += tuple(extra for extra in extras if not isinstance(extra, int))
        yield Field(name, hint, shape, notes)


@functools.cache
def dtype_of(record: type[Record]) -> np.dtype:
    layout = []
    hints = get_type_hints(record)
    for name, kind, shape, notes in fields_of(record):
        where = f"{record.__name__}.{name}"
        if name in NUMPY_NAMES:
            raise TypeError(f"{where}: NumPy records have their own {name!r}. Rename the field.")
        if get_origin(hints[name]) is list and not shape:
            raise TypeError(f"{where}: give the list a length, as in Annotated[list[int], 6].")
        if isinstance(kind, RecordClass):
            layout.append((name, dtype_of(kind), shape))
        elif np.int8 in notes:
            layout.append((name, np.int8, shape))
        elif kind in record.scalar_types:
            layout.append((name, record.scalar_types[kind], shape))
        elif isinstance(kind, type) and issubclass(kind, IntEnum):
            layout.append((name, record.scalar_types[int], shape))
        else:
            raise TypeError(f"{where}: a field is an int, float, bool, IntEnum, Record or a list of them.")
    return np.dtype(layout, align=True)


@functools.cache
def array_dtype(record: type[Record]) -> np.dtype:
    """Return the dtype of arrays whose items allow `item.field`. Numba dispatches ten times faster on a shared one."""
    return _of_items(dtype_of(record))


@functools.cache
def _of_items(layout: np.dtype) -> np.dtype:
    """Return the same layout, in which the record and all that it nests are `Item`s."""
    fields = cast(Any, layout.fields)
    formats = [kind if kind.base.fields is None else (_of_items(kind.base), kind.shape) for kind, _ in fields.values()]
    offsets = [offset for _, offset in fields.values()]
    same: Any = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": layout.itemsize}
    return np.dtype((Item, np.dtype(same, align=True)))


def blanks(record: type[Record], count: int) -> np.ndarray:
    """Return an array of records that are all zero."""
    return np.zeros(count, array_dtype(record))


def blank(record: type[R]) -> R:
    """Make a record with every field zero.

    In a compiled rule it lives on the stack, so pass it to other rules but never return it.

    Args:
        record: A class that extends `Record`.

    Returns:
        The new record.

    Example:
        >>> from clockwork_rl.envs.core import Record, blank
        >>> class Ship(Record):
        ...     health: int
        >>> int(blank(Ship).health)
        0
    """
    return cast(R, blanks(record, 1)[0])


def clear(record: Any) -> None:
    """Set every field of a record to zero, in place.

    Args:
        record: The record. A `Stream` inside it loses its seed too.

    Example:
        >>> from clockwork_rl.envs.core import Record, blank, clear
        >>> class Ship(Record):
        ...     health: int
        >>> ship = blank(Ship)
        >>> ship.health = 5
        >>> clear(ship)
        >>> int(ship.health)
        0
    """
    record.setfield(bytes(record.dtype.itemsize), np.dtype((np.void, record.dtype.itemsize)))


def copy_into(target: R, source: R) -> None:
    """Copy every field of one record into another. `a = b` would only give the same record a second name.

    Args:
        target: The record to overwrite.
        source: A record of the same class.

    Example:
        >>> from clockwork_rl.envs.core import Record, blank, copy_into
        >>> class Ship(Record):
        ...     health: int
        >>> ship, spare = blank(Ship), blank(Ship)
        >>> ship.health = 5
        >>> copy_into(spare, ship)
        >>> int(spare.health)
        5
    """
    raw = cast(Any, source)
    cast(Any, target).setfield(raw.tobytes(), np.dtype((np.void, raw.dtype.itemsize)))


def prefetch(record: Any) -> None:
    """In compiled code, start loading the first 1.5 kB of `record`, or 2.3 of a large one, into the cache."""


def set_word(record: Any, offset: int, value: int) -> None:
    """Write the integer that lies `offset` bytes into `record`."""
    record.setfield(value, np.int64, offset)


def offsets_of(part: type[Record], record: type[Record]) -> list[int]:
    """Return the byte offset of every `part` within `record`, however deeply nested."""
    if record is part:
        return [0]
    offsets = []
    for name, kind, shape, _ in fields_of(record):
        if isinstance(kind, RecordClass):
            start, stride = cast(Any, dtype_of(record).fields)[name][1], dtype_of(kind).itemsize
            inner = offsets_of(part, cast(type[Record], kind))
            offsets += [start + index * stride + at for index in range(int(np.prod(shape))) for at in inner]
    return offsets
