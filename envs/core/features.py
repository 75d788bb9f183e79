"""Flat vectors made of named fields: observations, and the figures that a game reports."""

import functools
import math
from collections.abc import Iterator
from typing import ClassVar, NamedTuple, cast

import numpy as np

from .records import Record, RecordClass, dtype_of, fields_of


class Features(Record):
    """The base class of an observation: a record that is also a flat `float32` vector.

    A field lies between 0 and 1 unless it is annotated with `Bounds`. A text in its annotation describes it.

    Example:
        >>> from typing import Annotated
        >>> from clockwork_rl.envs.core import Features, blank
        >>> class Observation(Features):
        ...     card: Annotated[list[bool], 3, "Jack, queen or king"]
        >>> o = blank(Observation)
        >>> o.card[2] = True
        >>> o.card.tolist()
        [0.0, 0.0, 1.0]
    """

    scalar_types: ClassVar[dict[type, type]] = {int: np.float32, float: np.float32, bool: np.float32}


class ByteFeatures(Features):
    """Like `Features`, but an `int8` vector. It is faster, and suits games that observe only small whole numbers.

    Example:
        >>> from typing import Annotated
        >>> from clockwork_rl.envs.core import ByteFeatures, blank
        >>> class Observation(ByteFeatures):
        ...     marks: Annotated[list[bool], 9]
        >>> blank(Observation).marks.dtype
        dtype('int8')
    """

    scalar_types: ClassVar[dict[type, type]] = {int: np.int8, bool: np.int8}


class Bounds(NamedTuple):
    """Annotates a field of `Features` with the range that the observation space gives it, both ends included.

    Example:
        >>> from typing import Annotated
        >>> from clockwork_rl.envs.core import Bounds, Features
        >>> class Observation(Features):
        ...     pot: Annotated[float, Bounds(0, 4)]
    """

    low: float
    high: float


UNIT = Bounds(0, 1)
SIGNED = Bounds(-1, 1)


class Feature(NamedTuple):
    name: str  # dotted where records nest
    positions: np.ndarray  # in the flat vector; its shape is the field's
    bounds: Bounds
    meaning: str


@functools.cache
def scalar_of(record: type[Features]) -> np.dtype:
    return np.dtype(record.scalar_types[int])


@functools.cache
def size_of(record: type[Features]) -> int:
    return dtype_of(record).itemsize // scalar_of(record).itemsize


@functools.cache
def features_of(record: type[Features]) -> dict[str, Feature]:
    return {feature.name: feature for feature in _walk(record, np.arange(size_of(record)), "")}


def _walk(record: type[Features], positions: np.ndarray, prefix: str) -> Iterator[Feature]:
    start = 0
    for name, kind, shape, notes in fields_of(record):
        inner = cast(type[Features], kind) if isinstance(kind, RecordClass) else None
        scalar = inner.scalar_types.get(int) if inner else np.int8 if np.int8 in notes else scalar_of(record)
        if scalar != scalar_of(record):
            raise TypeError(f"{record.__name__}.{name}: every field must be {scalar_of(record)}, as the vector is.")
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
    low, high = np.zeros((2, size_of(record)), scalar_of(record))
    for feature in features_of(record).values():
        low[feature.positions], high[feature.positions] = feature.bounds
    return low, high
