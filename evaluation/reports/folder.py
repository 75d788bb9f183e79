"""The folder that `--out` names: one command writes to it at a time, and none replaces other results unasked."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

import filelock

from ...envs.support import InputError, Stage, read_json, replacing_together, user_path

RUN_FACTS, SWEEP_SUMMARY, LOCK = "run.json", "sweep.json", ".lock"
MAX_REPORT_BYTES = 256 << 20
ADVICE = "Choose another --out, or add --overwrite to replace it."

# Each kind of report by its JSON file, with the other files that it may write.
REPORT_FILES = {
    "evaluation.json": {"games.csv"},
    "tournament.json": {"games.csv", "games.npz", "standings.csv", "pairings.csv", "report.html"},
    "balance.json": {"variants.csv", "report.html"},
    "compare.json": {
        "scores.csv", "curves.csv", "table.md", "table.tex", "report.html",
        "iqm.pdf", "improvement.pdf", "profiles.pdf", "curves-by-steps.pdf", "curves-by-seconds.pdf", "tasks.pdf",
    },
    "personalities.json": {
        "characters.csv", "agents.csv", "personalities.csv", "tempers.csv", "colors.csv", "comparisons.csv",
        "company.csv", "character-company.csv", "seats.csv", "rulesets.csv",
        "ranking.csv", "ranking-comparisons.csv", "personalities.html",
        "characters.png", "personalities.png", "company.png", "seats.png", "rulesets.png",
    },
}  # fmt: skip

Terms = Mapping[str, Any]  # what was asked for, by name, as JSON values


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock, which the system releases however the process ends. Its holder may take it again."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose a folder for --out.")
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder.resolve() / LOCK, is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"Another process is writing to {folder}. Wait for it, or choose another --out.") from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # Windows cannot delete it while it is held, and filelock does so afterwards
                Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def report_folder(
    out: str | PathLike[str] | None,
    main: str,
    terms: Terms,
    stored_terms: Callable[[dict[str, Any]], Terms],
    overwrite: bool,
) -> Iterator[Stage | None]:
    """Lock `out`, and write the report whose JSON file is `main` there: all its files, or none.

    Args:
        out: The folder, if any.
        main: A key of `REPORT_FILES`.
        terms: What this command was asked for. An earlier report with the same terms is replaced without a word.
        stored_terms: Returns the same from the contents of an earlier `main`.
        overwrite: Replace other results too.

    Yields:
        `stage(name)`, which returns where to write each file, or None if there is no `out`.
    """
    if out is None:
        yield None
        return
    folder, own = user_path(out).absolute(), REPORT_FILES[main]
    for name, kind in (RUN_FACTS, "training run"), (SWEEP_SUMMARY, "sweep"):
        if (folder / name).exists():
            raise InputError(f"{out} is a {kind}, which has results of its own. Choose another --out.")
    with locked(folder):
        displaced = [other for other, files in REPORT_FILES.items() if files & own and (folder / other).exists()]
        if not overwrite:
            _check_nothing_is_lost(user_path(out), main, displaced)
            if main in displaced:
                _check_is_a_repeat(user_path(out) / main, terms, stored_terms)
        with replacing_together(folder, main) as stage:
            for name in {name for other in displaced for name in (other, *REPORT_FILES[other])}:
                stage(name)  # so that no file of the old report stays beside the new one
            yield stage


def _check_nothing_is_lost(folder: Path, main: str, displaced: list[str]) -> None:
    if others := [other for other in displaced if other != main]:
        raise InputError(f"{folder} holds another report, {others[0]}, whose files would be replaced. {ADVICE}")
    if not displaced and (strangers := sorted(name for name in REPORT_FILES[main] if (folder / name).is_file())):
        raise InputError(f"{folder} already has a file {strangers[0]}. {ADVICE}")


def _check_is_a_repeat(path: Path, terms: Terms, stored_terms: Callable[[dict[str, Any]], Terms]) -> None:
    try:
        earlier = stored_terms(read_json(path, "report", MAX_REPORT_BYTES))
    except (InputError, LookupError, TypeError):
        raise InputError(f"{path} exists, and is not a report that this command can read. {ADVICE}") from None
    for key, value in terms.items():
        before, now = (json.dumps(one, sort_keys=True, ensure_ascii=False) for one in (earlier.get(key), value))
        if before != now:
            before = before if key in earlier else "unstated"
            raise InputError(f"{path} holds other results: it has {key} {before:.200}, not {now:.200}. {ADVICE}")
