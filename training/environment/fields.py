"""A batch's observation fields and figures by name, which shaping and a user's reward read."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...envs.core import Game, features_of
from ...envs.support import unknown


class Readings(NamedTuple):
    """Some games' observations and figures, a row each."""

    observations: np.ndarray
    figures: np.ndarray


class Field(NamedTuple):
    is_figure: bool
    positions: np.ndarray


def fields_of(game: Game) -> dict[str, Field]:
    """A figure hides an observation field of the same name."""
    kinds = ((False, game.observation), (True, game.figures))
    return {name: Field(kind, one.positions) for kind, record in kinds for name, one in features_of(record).items()}


class UnknownField(KeyError):
    def __str__(self) -> str:
        return self.args[0]


class Fields(Mapping[str, np.ndarray]):
    """Each value is a new array: the field's own shape, after an axis for the slots.

    The slots `finished` have begun new games, so their rows come from `final`.
    """

    def __init__(
        self, known: Mapping[str, Field], now: Readings, finished: np.ndarray | None = None,
        final: Readings | None = None,
    ) -> None:  # fmt: skip
        self._known, self._now, self._finished, self._final = known, now, finished, final
        self.slots = len(now.observations)

    def take(self, field: Field) -> np.ndarray:
        values = self._now[field.is_figure].take(field.positions, axis=1)
        if self._final:
            values[self._finished] = self._final[field.is_figure].take(field.positions, axis=1)
        return values

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._known:
            raise UnknownField(str(unknown("field or figure", name, self._known)))
        return self.take(self._known[name]).astype(np.float32, copy=False)  # int8 would overflow in a sum

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)
