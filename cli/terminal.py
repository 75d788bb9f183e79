"""Results go to stdout, and everything else to stderr. Users' text is never read as markup."""

import json
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from ..evaluation.reports import Summary, TextTable

_json_stream: TextIO | None = None  # the real stdout, while `stdout_for_json_only` holds it


def tell(message: str) -> None:
    """Print one line on stderr. It may hold a stranger's text, so its control characters are escaped."""
    print(printable(message), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """A copy of `evaluation.reports.printable`, whose import would slow --help and may be what has failed."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def print_events(events: Iterable[str]) -> None:
    for event in events:
        print(f"    {printable(event)}")


def print_position(text: str) -> None:
    print("", *map(printable, text.splitlines()), "", sep="\n")


def warn_of_forfeits(agent: str, forfeits: int, error: str | None, illegal_move: str | None) -> None:
    from ..evaluation.reports import forfeit_notice

    if forfeits:
        tell(f"Warning: {forfeit_notice(agent, forfeits, error, illegal_move)}")


@contextmanager
def stdout_for_json_only() -> Iterator[None]:
    """Keep stdout for `print_json`, and send all else to stderr: even what C code and child processes write."""
    global _json_stream
    with ExitStack() as stack:
        _json_stream = sys.stdout
        if sys.stdout and sys.stderr and sys.stdout is sys.__stdout__:
            sys.stdout.flush()
            _json_stream = stack.enter_context(os.fdopen(os.dup(1), "w"))
            os.dup2(2, 1)  # for good, since buffers and exit handlers write later still
        try:
            with redirect_stdout(sys.stderr):
                yield
        finally:
            _json_stream = None


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2), file=_json_stream)


def print_prose(*paragraphs: str) -> None:
    """Wrap at spaces on a terminal, which would otherwise break a line in the middle of a number."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    for text in paragraphs:
        print(textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False) if len(text) > width else text)


def print_table(table: "TextTable") -> None:
    from ..evaluation.reports import table_text

    print("", table_text(table, styled=True), sep="\n")


def print_score_sheet(sheet: dict[str, Any]) -> None:
    """Print what `render.score_sheet_of` returns. A game that keeps no score has none."""
    from ..evaluation.reports import TextTable

    if rows := [*sheet["rows"], *filter(None, [sheet["total"]])]:
        print_table(TextTable("Score sheet", ["", *sheet["seats"]], rows))
        print_prose(*filter(None, [printable(sheet["tie"])]), "")


def print_summary(summary: "Summary") -> None:
    print_prose(printable(summary.headline))
    for table in summary.tables:
        print_table(table)
    if summary.findings:
        print_prose("", *map(printable, summary.findings))


def print_result(result: Any, as_json: bool, *last_lines: str) -> None:
    """Print its JSON, or else its tables and `last_lines`."""
    if as_json:
        return print_json(result.to_dict())
    print_summary(result.summarise())
    for line in last_lines:
        print(printable(line))


def report_line(folder: Path | None, ending: str = "") -> list[str]:
    return [f"The report is {folder / 'report.html'}{ending}"] if folder else []


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Yields `show(done, total, note)`. Meanwhile, whatever a user's agent prints goes to stderr."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (TextColumn(label), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    bar = Progress(
        *columns,
        TextColumn("{task.description}"),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=2,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("", total=None)
    with bar, redirect_stdout(sys.stderr):
        yield lambda done, total, note="": bar.update(task, completed=done, total=total, description=note)


@contextmanager
def job_progress(label: str) -> Iterator[Callable[[int, int, str], None]]:
    """Yields `report(ended, total, news)`, for jobs that resume when their command is given again."""
    try:
        with progress_bar(label) as show:

            def report(ended: int, total: int, news: str) -> None:
                tell(f"[{ended}/{total}] {news}")
                show(ended, total)

            yield report
    except KeyboardInterrupt as stop:
        stop.add_note("Repeat the command to run what is missing.")
        raise
