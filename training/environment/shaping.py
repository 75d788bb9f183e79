"""Reward shaping: paying for the rise or the level of a game's figures and observation fields."""

import re
from collections.abc import Mapping

import numpy as np

from ...envs.core import Game, InputError
from ...envs.support import pickled_as, unknown
from .fields import Field, Fields, fields_of
from .settings import ShapingTable, ShapingTerm


class Shaping:
    """A recipe's shaping terms, for a batch. It raises InputError if one names a field that the game lacks."""

    def __init__(self, game: Game, terms: Mapping[str, ShapingTerm]) -> None:
        self._game, self._terms = game, terms
        self._fields = [_find(game, term.field or name) for name, term in terms.items()]
        self._ceilings = np.array([np.inf if term.at_most is None else term.at_most for term in terms.values()])
        self._baselines = np.array([term.baseline for term in terms.values()])
        self.uses_figures = any(field.is_figure for field in self._fields)
        self.width = max((int(one.positions.max()) + 1 for one in self._fields if not one.is_figure), default=0)
        self.fade(0.0, 1.0)

    def __reduce__(self) -> tuple[object, ...]:
        return pickled_as("shaping", self._game, {name: term.model_dump() for name, term in self._terms.items()})

    def __bool__(self) -> bool:
        return bool(self._terms)

    def fade(self, progress: float, share: float) -> None:
        """Set the weights for `progress` through the run. A term with no `until` of its own is paid at `share`."""
        terms = self._terms.values()
        shares = [share if term.until is None else max(1 - progress / term.until, 0) for term in terms]
        self._rise = np.array([term.rise for term in terms]) * shares
        self._level = np.array([term.level for term in terms]) * shares

    def rewards(self, before: Fields, after: Fields) -> np.ndarray:
        old, new = self._values(before), self._values(after)
        return self._rise @ (new - old) + self._level @ (new - self._baselines[:, None])

    def _values(self, fields: Fields) -> np.ndarray:
        """A row for each term: NumPy is slow along a short last axis."""
        values = np.empty((len(self._fields), fields.slots))
        for row, taken in zip(values, map(fields.take, self._fields), strict=True):
            row[:] = taken[:, 0] if taken.shape[1] == 1 else taken.sum(axis=1)
        return np.minimum(values, self._ceilings[:, None], out=values)


def shaping_from(game: Game, table: object) -> Shaping:
    """`table` is like a recipe's `[shaping]`."""
    return Shaping(game, ShapingTable.parse({"shaping": table}, "make_vec_env").shaping)


def _find(game: Game, field: str) -> Field:
    """`field` may pick from a list, as in `owned[2]`."""
    name, index = re.sub(r"\[\d{1,9}\]", "", field), tuple(map(int, re.findall(r"\[(\d{1,9})\]", field)))
    if name not in (known := fields_of(game)):
        raise unknown("shaping figure", name, known)
    is_figure, positions = known[name]
    try:
        return Field(is_figure, positions[index].ravel())
    except IndexError:
        shape = positions.shape
        raise InputError(f"shaping: there is no {field}. {name} has the shape {shape}, and counts from 0.") from None
