"""A record's value in Python. It does what `np.record` does, four times as fast, for views and uncompiled rules."""

import copyreg
import operator
from typing import Any

import numpy as np

NUMPY_NAMES = frozenset(dir(np.record))  # which no field may have

_numpy_attribute: Any = np.void.__getattribute__


class _PickledAsNumPys(type):
    """Keeps this module's name out of stored environments."""


copyreg.pickle(_PickledAsNumPys, lambda _: (operator.getitem, ((np.record,), 0)))


class Item(np.void, metaclass=_PickledAsNumPys):  # pyright: ignore[reportGeneralTypeIssues]
    """An item of a structured array, whose fields are attributes."""

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        if name not in NUMPY_NAMES:
            try:
                return self[name]
            except (ValueError, IndexError):
                pass  # NumPy then says that there is no such attribute
        return _numpy_attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in _numpy_attribute(self, "dtype").fields:
            raise AttributeError(f"The record has no field {name!r}.")
        self[name] = value
