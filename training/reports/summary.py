"""Results as text, for the terminal and for report pages alike."""

from collections.abc import Sequence
from typing import NamedTuple


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # these come first and are aligned left; the rest hold numbers


class Summary(NamedTuple):
    headline: str
    tables: Sequence[TextTable]
    findings: Sequence[str] = ()
