"""The folder that `--out` names."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from ...envs.support import InputError, Stage, replacing_together, user_path

RUN_FACTS, SWEEP_SUMMARY = "run.json", "sweep.json"
# The files that two kinds of report both write, and the JSON file of each kind.
SHARED_FILES = {
    "games.csv": {"evaluation.json", "tournament.json"},
    "report.html": {"tournament.json", "balance.json", SWEEP_SUMMARY},
    "comparisons.csv": {"personalities.json", SWEEP_SUMMARY},
}


@contextmanager
def report_folder(out: str | PathLike[str] | None, main: str) -> Iterator[Stage | None]:
    """Check `out`, and replace the report there whose JSON file is `main`: all its files, or none.

    Yields `stage(name)`, which returns where to write each file, or None if there is no `out`.
    """
    if out is None:
        yield None
        return
    _check(folder := user_path(out), main)
    with replacing_together(folder, main) as stage:
        yield stage


def _check(folder: Path, main: str) -> None:
    if (folder / RUN_FACTS).exists():
        raise InputError(f"{folder} is a training run, which has an evaluation of its own. Choose another --out.")
    clashes = {other: name for name, kinds in SHARED_FILES.items() if main in kinds for other in kinds - {main}}
    present = {other: name for other, name in clashes.items() if (folder / other).exists()}
    if name := present.get(SWEEP_SUMMARY):
        raise InputError(f"{folder} is a sweep, whose {name} would be replaced. Choose another --out.")
    for other, name in present.items():
        warnings.warn(f"{folder / name} will go with the new {main}, not with the {other} beside it.", stacklevel=1)
