"""The records and runs on offer. Requests name them by a digest, never by a path."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ....envs.core import Game, InputError
from ....envs.support import user_path
from ....evaluation.matches import results_of
from ....evaluation.records import GameRecord, parse_record, record_files, replay
from ....training.runs import RUNS, Run, find_runs

MAX_RECORDS = 20_000


class RecordCatalog:
    def __init__(self, paths: Sequence[Path], games: Sequence[Game]) -> None:
        if len(files := record_files(paths)) > MAX_RECORDS:
            raise InputError(f"Offer at most {MAX_RECORDS:,} records, not {len(files):,}.")
        self._files, self._games = {_key(file): file.absolute() for file in files}, games
        self.listings = [_record_listing(key, file) for key, file in self._files.items()]

    def open(self, key: str) -> GameRecord:
        if key not in self._files:
            raise InputError("That record was not offered. Start the server with --records.")
        return replay(self._files[key], self._games)


class RunCatalog:
    """The folder is searched at each request, so that new runs appear."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = user_path(folder or RUNS).absolute()
        if folder and not os.path.isdir(self._folder):  # noqa: PTH112 (Path.is_dir raises on overlong names)
            raise InputError(f"There is no folder {folder}. Check --runs.")

    def listings(self) -> list[dict[str, Any]]:
        return [
            {"id": _key(run.folder), "name": os.path.relpath(run.folder, self._folder), **run.summary()}
            | {"has_agent": run.best.exists()}
            for run in find_runs(self._folder)
        ]

    def agents(self, game: str) -> dict[str, Path]:
        """Return the best agent of each run of `game`, under a short name."""
        runs = (run for run in find_runs(self._folder) if run.best.exists() and run.summary()["game"] == game)
        return {self.agent_name(run): run.best for run in runs}

    def agent_name(self, run: Run) -> str:
        return f"run:{run.folder.relative_to(self._folder).as_posix()}"

    def find(self, key: str) -> Run | None:
        return next((run for run in find_runs(self._folder) if _key(run.folder) == key), None)


def _key(path: Path) -> str:
    return hashlib.sha256(bytes(path)).hexdigest()[:16]


def _record_listing(key: str, file: Path) -> dict[str, Any]:
    """A damaged record is listed, and refused when it is opened."""
    try:
        record = parse_record(file)
    except InputError:
        if not os.path.isfile(file):  # noqa: PTH113
            raise
        return {"id": key, "file": file.name, "game": "", "agents": [], "moves": 0, "result": "unreadable"}
    payoffs = np.array([record.result.payoffs if record.result else []])
    result = str(results_of(payoffs)[0, record.seat]) if record.seat < payoffs.size else "unfinished"
    facts = {"game": record.game, "agents": record.agents, "moves": len(record.actions), "result": result}
    return {"id": key, "file": file.name, **facts}
