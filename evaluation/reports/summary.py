"""Results as text, for the terminal, notebooks and report pages alike."""

from collections.abc import Sequence
from typing import NamedTuple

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
