"""Writing CSV and JSON results."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...envs.support import replacing, write_file

RowWriter = Callable[[Iterable[Sequence[Any]]], None]


def _escape_formula(cell: Any) -> Any:
    """Spreadsheets run text that starts like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ")[:1] in tuple("=+-@\t\r\n") else cell


@contextmanager
def csv_rows(path: Path | None, header: Sequence[str], spare: bool = False) -> Iterator[RowWriter]:
    """Yield a function that appends rows. The file appears once all are written; with no `path`, they are ignored."""
    if path is None:
        yield lambda _rows: None
        return
    with replacing(path, "w", spare=spare, newline="", encoding="utf-8", errors="backslashreplace") as file:
        writer = csv.writer(file)
        writer.writerow(map(_escape_formula, header))
        yield lambda rows: writer.writerows(map(_escape_formula, row) for row in rows)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], spare: bool = False) -> None:
    with csv_rows(path, header, spare) as write:
        write(rows)


def write_records(path: Path, records: Sequence[Mapping[str, Any]], keys: Sequence[str] = ()) -> None:
    """Write a CSV row for each record, with its `keys` (default: all).

    An interval becomes two columns, `KEY_low` and `KEY_high`, and a list of names one cell.
    """
    keys = keys or list(records[0])
    intervals = {key for key in keys if "ci95" in key or any(_is_interval(one[key]) for one in records)}
    header = [name for key in keys for name in ([f"{key}_low", f"{key}_high"] if key in intervals else [key])]

    def cells(record: Mapping[str, Any]) -> Iterator[Any]:
        for key in keys:
            if key in intervals:
                yield from record[key] or (None, None)
            else:
                yield ", ".join(record[key]) if isinstance(record[key], list) else record[key]

    write_csv(path, header, (list(cells(record)) for record in records))


def _is_interval(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and not isinstance(value[0], str)


def write_json(path: Path, data: Any) -> None:
    write_file(path, json.dumps(data, indent=2, allow_nan=False) + "\n")
