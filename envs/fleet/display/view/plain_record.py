"""A record read as plain Python values. NumPy's own attributes and scalars cost a view most of its time."""

import functools
import struct
from typing import Any, TypeVar, cast

import numpy as np

from ....core import Record, Variant

R = TypeVar("R", bound=Record)


def reading(record: R) -> R:
    """Return a read-only stand-in for `record`, which rules accept too. It caches each field, so do not keep it."""
    return record if isinstance(record, _Reading) else cast(R, _Reading(record))


@functools.lru_cache(maxsize=8)
def kit_of(variant: Variant) -> Any:
    """Return a stand-in for the variant's kit, which can be kept since a kit never changes."""
    return reading(variant.kit)


@functools.cache
def _scalars_of(dtype: np.dtype) -> tuple[list[str], struct.Struct]:
    """The fields that are single numbers, and the layout that unpacks them together."""
    names, layout = [], ""
    for name, (kind, offset) in cast(Any, dtype.fields).items():
        if kind.kind in "if":
            names.append(name)
            layout += f"{offset - struct.calcsize(layout)}x{kind.char}"
    return names, struct.Struct(layout)


class _Reading:
    def __init__(self, record: Any) -> None:
        self._record = record

    def __getattr__(self, name: str) -> Any:
        record, known = self._record, vars(self)
        if len(known) == 1:  # most records are never read, so nothing is unpacked until now
            names, layout = _scalars_of(record.dtype)
            known.update(zip(names, layout.unpack_from(record.tobytes()), strict=True))
        if name not in known:
            part = record[name]
            if part.dtype.names is None:
                known[name] = part.tolist()
            else:
                known[name] = [_Reading(item) for item in part] if isinstance(part, np.ndarray) else _Reading(part)
        return known[name]
