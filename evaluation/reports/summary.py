"""Results as text, for the terminal, notebooks and report pages alike."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from ...envs import GAMES, find_game
from ...envs.core import Game, features_of
from .tables import TextTable, printable, table_text


class Summary(NamedTuple):
    headline: str
    tables: Sequence[TextTable]
    findings: Sequence[str] = ()

    def __str__(self) -> str:
        findings = "\n".join(map(printable, self.findings))
        return "\n\n".join(filter(None, [printable(self.headline), *map(table_text, self.tables), findings]))


class GameLabels(NamedTuple):
    """What a table says of a game."""

    title: str
    pays_by_result: bool
    meanings: dict[str, str]  # of its figures
    cooperative: bool = False

    @classmethod
    def of(cls, game: Game) -> "GameLabels":
        meanings = {name: figure.meaning or name for name, figure in features_of(game.figures).items()}
        return cls(game.title, game.pays_by_result, meanings, game.cooperative)


class Report:
    """A result that prints as the terminal's tables, and shows with its plots in a notebook."""

    game: str
    _labels: Any = None  # not a field: it is no part of the result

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
        from .pages import fragment

        return fragment(self.summarise(), self.plots())
