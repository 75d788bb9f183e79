"""Reward shaping: paying for the rise or the level of a game's figures and observation fields."""

import re
from collections.abc import Mapping

import numpy as np

from ...envs.core import Game, InputError, features_of
from ...envs.support import unknown
from .settings import ShapingTerm


class Shaping:
    """A recipe's shaping terms, for a batch. It raises InputError if one names a field that the game lacks."""

    def __init__(self, game: Game, terms: Mapping[str, ShapingTerm]) -> None:
        self._terms = list(terms.values())
        self._sources = [_find(game, term.field or name) for name, term in terms.items()]
        self._ceilings = np.array([np.inf if term.at_most is None else term.at_most for term in self._terms])
        self._baselines = np.array([term.baseline for term in self._terms])
        self.fade(0.0, 1.0)

    def __bool__(self) -> bool:
        return bool(self._terms)

    def fade(self, progress: float, share: float) -> None:
        """Set the weights for `progress` through the run. A term with no `until` of its own is paid at `share`."""
        shares = [share if term.until is None else max(1 - progress / term.until, 0) for term in self._terms]
        self._rise = np.array([term.rise for term in self._terms]) * shares
        self._level = np.array([term.level for term in self._terms]) * shares

    def values(self, figures: np.ndarray, observations: np.ndarray) -> np.ndarray:
        """Return each term's value, with a row for each slot."""
        sums = [(figures if is_figure else observations)[:, at].sum(axis=1) for is_figure, at in self._sources]
        return np.minimum(np.stack(sums, axis=1), self._ceilings)

    def rewards(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return (after - before) @ self._rise + (after - self._baselines) @ self._level


def _find(game: Game, field: str) -> tuple[bool, np.ndarray]:
    """Return whether `field` is a figure, and its positions. It may pick from a list, as in `owned[2]`."""
    name, index = re.sub(r"\[\d{1,9}\]", "", field), tuple(map(int, re.findall(r"\[(\d{1,9})\]", field)))
    figures = features_of(game.figures)
    known = features_of(game.observation) | figures
    if name not in known:
        raise unknown("shaping figure", name, known)
    try:
        return name in figures, known[name].positions[index].ravel()
    except IndexError:
        shape = known[name].positions.shape
        raise InputError(f"shaping: there is no {field}. {name} has the shape {shape}, and counts from 0.") from None
