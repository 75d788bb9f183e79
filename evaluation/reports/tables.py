"""Tables that fit the terminal without splitting a number."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

WIDTH_WHEN_PIPED = 200
GAP = 3  # between columns
LONGEST_UNWRAPPED = 24  # a cell up to this long, such as an interval, stays on one line if it can
LEAST_LABEL_WIDTH = 8


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these come first and are aligned left; the rest hold numbers


def printable(text: str) -> str:
    """Escape control characters, which in a stranger's record could steer the terminal."""
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)


def table_text(content: TextTable, styled: bool = False) -> str:
    """Lay out a table for stdout. If it is too wide, it comes in parts that each repeat the first column."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    width, colours = None if sys.stdout.isatty() else WIDTH_WHEN_PIPED, "auto" if styled else None
    console, parts = Console(width=width, color_system=colours, force_jupyter=False), []
    header, *rows = [list(map(printable, row)) for row in (content.header, *content.rows)]
    for widths in _parts(list(zip(header, *rows, strict=True)), console.width):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for index, width in widths.items():
            side = "left" if index < content.text_columns else "right"
            table.add_column(Text(header[index]), justify=side, overflow="fold", width=width)
        for row in rows:
            table.add_row(*(Text(row[index]) for index in widths))
        with console.capture() as captured:
            console.print(table)
        parts.append(captured.get().removesuffix("\n"))
    return "\n\n".join(parts)


def _parts(columns: Sequence[Sequence[str]], room: int) -> Iterator[dict[int, int]]:
    """Yield each part of the table, as the width of each of its columns. A column starts with its title."""
    from rich.cells import cell_len

    whole = [max(map(cell_len, column)) for column in columns]
    words = [max((cell_len(word) for cell in column for word in cell.split()), default=1) for column in columns]
    label = min(words[0], max(room // 3, LEAST_LABEL_WIDTH))

    def least(index: int) -> int:
        unwrapped = min(max(map(cell_len, columns[index][1:]), default=0), LONGEST_UNWRAPPED)
        return max(min(max(words[index], unwrapped), room - label - GAP), 1)

    def spare(widths: dict[int, int]) -> int:
        return room - sum(widths.values()) - GAP * (len(widths) - 1)

    parts = [{0: label}]
    for index in range(1, len(columns)):
        if len(parts[-1]) > 1 and spare(parts[-1]) < GAP + least(index):
            parts.append({0: label})
        parts[-1][index] = least(index)
    for widths in parts:
        for index in widths:
            widths[index] += max(min(whole[index] - widths[index], spare(widths)), 0)
        yield widths
