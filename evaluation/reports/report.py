"""What all results share."""

from collections.abc import Mapping
from typing import Any, Self

from ...envs import GAMES, find_game
from ...envs.core import Game
from ..migrations.results import restore_result
from .pages import fragment
from .summary import GameLabels, Summary


class Report:
    """A result that prints as the terminal's tables, and shows with its plots in a notebook."""

    game: str
    _labels: Any = None  # not a field: it is no part of the result

    __setstate__ = restore_result

    def summarise(self) -> Summary:
        raise NotImplementedError

    def plots(self) -> Mapping[str, bytes]:
        """Return PNGs, keyed by the title of the table that each goes with."""
        return {}

    def labelled(self, game: Game) -> Self:
        object.__setattr__(self, "_labels", tuple(GameLabels.of(game)))
        return self

    @property
    def labels(self) -> GameLabels:
        """A user's game is not loaded just for this, so one that is known only by name gets plain labels."""
        if self._labels:
            return GameLabels(*self._labels)
        return GameLabels.of(find_game(self.game)) if self.game in GAMES else GameLabels(self.game, False, {})

    def __str__(self) -> str:
        return str(self.summarise())

    def _repr_html_(self) -> str:
        return fragment(self.summarise(), self.plots())
