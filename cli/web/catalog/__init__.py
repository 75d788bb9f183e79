"""What the command line offered. A request can pick among these, and can name nothing else."""

from collections.abc import Sequence
from pathlib import Path

from .files import RecordCatalog, RunCatalog
from .games import GameCatalog


class Catalog:
    def __init__(
        self, games: Sequence[str], agents: Sequence[str], records: Sequence[Path], runs: Path | None,
        components: Path | None,
    ) -> None:  # fmt: skip
        self.runs = RunCatalog(runs)
        self.games = GameCatalog(games, agents, components, self.runs)
        self.records = RecordCatalog(records, list(self.games.by_name.values()))
