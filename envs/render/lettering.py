"""Laying out words: capitalising a name, counting, and fitting text by its measured width."""

import bisect
import functools
from collections.abc import Iterable

from .font import width_of

ELLIPSIS = "..."
SMALL_WORDS = ("a", "by", "of", "the")


@functools.lru_cache(maxsize=2048)
def capitalised(name: str) -> str:
    first, *rest = name.split("-")
    return " ".join((first.capitalize(), *(word if word in SMALL_WORDS else word.capitalize() for word in rest)))


def listed(words: Iterable[str], last_word: str = "and") -> str:
    """Such as "a, b and c"."""
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {last_word} {last}" if first else last


def ordinal(place: int) -> str:
    """Of a place among the seats."""
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(place, f"{place}th")


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


@functools.lru_cache(maxsize=2048)
def shortened(text: str, width: float, size: float) -> str:
    """`text` if it fits `width`, and otherwise as much as does, with an ellipsis."""
    if width_of(text, size) <= width:
        return text
    cuts = [f"{text[:end].rstrip()}…" for end in range(len(text))]
    fitting = bisect.bisect(cuts, width, key=lambda cut: width_of(cut, size))
    return cuts[fitting - 1] if fitting else ""


@functools.lru_cache(maxsize=2048)
def wrapped(words: str, width: float, size: float, most_lines: int) -> tuple[str, ...]:
    """Lines no wider than `width`. A word is split only if it cannot fit a line of its own."""
    lines: list[str] = []
    for word in words.split():
        if lines and width_of(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
            continue
        while word:
            lines.append(_start_of(word, width, size))
            word = word[len(lines[-1]) :]
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [_start_of(lines[most_lines - 1], width - width_of(ELLIPSIS, size), size) + ELLIPSIS]
    return tuple(lines)


def _start_of(words: str, width: float, size: float) -> str:
    """The longest start of `words` that fits `width`, and at least one letter."""
    while len(words) > 1 and width_of(words, size) > width:
        words = words[:-1]
    return words
