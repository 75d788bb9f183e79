"""Small pieces of English: names, lists, plurals and sentences."""

import functools
from collections.abc import Iterable

SMALL_WORDS = ("a", "by", "of", "the")


@functools.lru_cache(maxsize=2048)
def capitalised(name: str) -> str:
    """Such as "Tome of Knowledge", for `tome-of-knowledge`."""
    first, *rest = name.split("-")
    return " ".join((first.capitalize(), *(word if word in SMALL_WORDS else word.capitalize() for word in rest)))


def upper_first(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return words[:1].upper() + words[1:]


def listed(parts: Iterable[object], last_word: str = "and") -> str:
    """Join the parts that are not empty, as in "a, b and c"."""
    *first, last = [str(part) for part in parts if part] or [""]
    return f"{', '.join(first)} {last_word} {last}" if first else last


def sentences(*parts: object) -> str:
    """Join the parts that are not empty, with a full stop after each that needs one."""
    return " ".join(part if part.endswith((".", "?")) else f"{part}." for part in map(str, filter(None, parts)))


def ordinal(place: int) -> str:
    """Such as "2nd", for a place among the seats."""
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(place, f"{place}th")


def plural(count: int, noun: str) -> str:
    """Such as "1 hex", "2 hexes" or "1,000 copies"."""
    if count == 1:
        return f"1 {noun}"
    if noun.endswith("y") and noun[-2] not in "aeiou":
        return f"{count:,} {noun[:-1]}ies"
    return f"{count:,} {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"
