"""Flat vectors made of named fields: observations, and the figures that a game reports."""

import functools
import math
from collections.abc import Iterator
from typing import ClassVar, NamedTuple, cast

import numpy as np

from .records import Record, RecordClass, dtype_of, fields_of


class Features(Record):
    """A record that is also a flat float32 vector. Annotate each field with a sentence about it."""

    scalar_types: ClassVar[dict[type, type]] = {int: np.float32, float: np.float32, bool: np.float32}


class Bounds(NamedTuple):
    low: float
    high: float


UNIT = Bounds(0, 1)
SIGNED = Bounds(-1, 1)


class Feature(NamedTuple):
    name: str  # dotted where records nest
    positions: np.ndarray  # in the flat vector; its shape is the field's
    bounds: Bounds
    meaning: str


def size_of(record: type[Features]) -> int:
    return dtype_of(record).itemsize // np.dtype(np.float32).itemsize


@functools.cache
def features_of(record: type[Features]) -> dict[str, Feature]:
    return {feature.name: feature for feature in _walk(record, np.arange(size_of(record)), "")}


def _walk(record: type[Features], positions: np.ndarray, prefix: str) -> Iterator[Feature]:
    start = 0
    for name, kind, shape, notes in fields_of(record):
        inner = cast(type[Features], kind) if isinstance(kind, RecordClass) else None
        shape += (size_of(inner),) if inner else ()
        stop = start + math.prod(shape)
        own = positions[..., start:stop].reshape(positions.shape[:-1] + shape)
        start = stop
        if inner:
            yield from _walk(inner, own, f"{prefix}{name}.")
        else:
            bounds = next((note for note in notes if isinstance(note, Bounds)), UNIT)
            yield Feature(prefix + name, own, bounds, next((n for n in notes if isinstance(n, str)), ""))


def bounds_of(record: type[Features]) -> tuple[np.ndarray, np.ndarray]:
    low, high = np.zeros((2, size_of(record)), np.float32)
    for feature in features_of(record).values():
        low[feature.positions], high[feature.positions] = feature.bounds
    return low, high
