"""Results go to stdout, and everything else to stderr. Users' text is never read as markup."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..training.reports import Summary

WIDTH_WHEN_PIPED = 200


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Escape control characters, which in a stranger's record could steer the terminal."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def print_position(text: str) -> None:
    print("", *map(printable, text.splitlines()), "", sep="\n")


def warn_of_forfeits(agent: str, forfeits: int, error: str | None) -> None:
    from ..training.reports import forfeit_notice

    if forfeits:
        tell(f"Warning: {forfeit_notice(agent, forfeits, error)}")


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def print_summary(summary: "Summary") -> None:
    print(summary.headline)
    for table in summary.tables:
        print_table(table.header, table.rows, table.text_columns)
    if summary.findings:
        print("", *summary.findings, sep="\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, title in enumerate(header):
        table.add_column(Text(title), justify="left" if index < text_columns else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    print()
    Console(width=None if sys.stdout.isatty() else WIDTH_WHEN_PIPED).print(table)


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
