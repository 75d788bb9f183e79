"""A run's measurements, one row an update, and their CSV and TensorBoard forms."""

import io
import math
import time
from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from ....envs.support import write_file
from ....evaluation.reports import write_csv
from .run import Run

COLUMNS = (
    "steps", "seconds", "games", "training_win_rate", "selection_win_rate",
    "learning_rate", "policy_loss", "value_loss", "entropy", "approx_kl",
)  # fmt: skip


def selection_column(by_result: bool) -> str:
    """A game that pays by more than its result is judged by its mean return, and has a column for that."""
    return "selection_win_rate" if by_result else "selection_return"


class Metrics:
    """NaN marks a value that was not measured at that update."""

    def __init__(self, by_result: bool = True) -> None:
        self.criterion = selection_column(by_result)
        self.columns = self._first = COLUMNS if by_result else (*COLUMNS, self.criterion)
        self.rows: list[dict[str, float]] = []

    def add(self, values: Mapping[str, float], logged: Mapping[str, float] | None = None) -> None:
        """Add a row. A resumed run keeps the columns that it began with, and gains only those that callbacks log."""
        further = {*self.columns, *(logged or ()), *(() if self.rows else values)} - {*self._first, "selection_return"}
        self.columns = (*self._first, *sorted(further))  # sorted, because a checkpoint does not keep their order
        row = {**(logged or {}), **values}
        self.rows.append({name: row[name] for name in self.columns if name in row})

    def column(self, name: str) -> np.ndarray:
        return np.array([row.get(name, math.nan) for row in self.rows])

    def recent_mean(self, column: str, games: int = 2000) -> float | None:
        """Return a column's mean over about that many of the latest training games."""
        played = total = 0.0
        for row in reversed(self.rows):
            if row["games"] and column in row:
                played, total = played + row["games"], total + row["games"] * row[column]
            if played >= games:
                break
        return total / played if played else None

    def snapshot(self) -> dict[str, np.ndarray]:
        return {name: self.column(name) for name in self.columns}

    def restore(self, columns: dict[str, np.ndarray]) -> None:
        for values in zip(*(column.tolist() for column in columns.values()), strict=True):
            self.add(dict(zip(columns, values, strict=True)))

    def write(self, run: Run, first_new_row: int) -> None:
        cells = ([_cell(row.get(name, math.nan)) for name in self.columns] for row in self.rows)
        write_csv(run.metrics, self.columns, cells, spare=True)  # it may be open in a spreadsheet
        # A whole file for each checkpoint: TensorBoard sees it live, and a resumed run repeats no step.
        if new_rows := self.rows[first_new_row:]:
            write_file(run.tensorboard / f"events.out.tfevents.{first_new_row:010d}", _events(new_rows))


def _cell(value: float) -> float | None:
    if math.isnan(value):
        return None
    return int(value) if value == int(value) else float(f"{value:.6g}")


def _events(rows: list[dict[str, float]]) -> bytes:
    """Not through a `SummaryWriter`, which trackers such as Weights & Biases patch to follow its folder."""
    from tensorboard.compat.proto import event_pb2
    from tensorboard.summary.writer.record_writer import RecordWriter

    started, writer = time.time() - rows[-1]["seconds"], RecordWriter(file := io.BytesIO())
    events: list[dict[str, Any]] = [{"wall_time": started, "file_version": "brain.Event:2"}]
    for row in rows:
        values = [
            {"tag": name, "simple_value": row[name]} for name in row if name != "steps" and not math.isnan(row[name])
        ]
        events.append({"wall_time": started + row["seconds"], "step": int(row["steps"]), "summary": {"value": values}})
    for event in events:
        writer.write(cast(Any, event_pb2).Event(**event).SerializeToString())
    return file.getvalue()
