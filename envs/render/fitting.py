"""Fitting text into a width, as `Canvas.text` would draw it."""

import bisect
import functools

from .font import width_of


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
        lines[most_lines - 1 :] = [shortened(f"{lines[most_lines - 1]}…", width, size)]
    return tuple(lines)


def _start_of(words: str, width: float, size: float) -> str:
    """The longest start of `words` that fits `width`, and at least one letter."""
    while len(words) > 1 and width_of(words, size) > width:
        words = words[:-1]
    return words
