"""Events: what a rule says has happened. Compiled, a report is nothing. A move that is shown is run again as Python."""

import re
import string
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np

EVERYONE = -1
_KIND = re.compile(r"#([a-z][a-z-]*)(?: |$)")  # a report's text may begin with one, by which a picture finds it


class Event(NamedTuple):
    seat: int  # who may know it
    text: str  # empty if it is only for pictures
    begins_round: bool = False
    state: bytes | None = None  # of a position within the move that is worth a look
    kind: str = ""
    values: tuple[Any, ...] = ()  # of an event that has a kind, as they were then
    points: tuple[int, float] | None = None  # a seat, and what it has gained or lost

    def is_known_to(self, seat: int) -> bool:
        return self.seat in (EVERYONE, seat)


class Listener(string.Formatter):
    """`words(kind, value)` puts a value into words, for a field such as `{:card}`."""

    def __init__(self, words: Callable[[str, Any], str] | None) -> None:
        self.events: list[Event] = []
        self._words = words

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "seat":
            return f"player_{value}"
        if self._words and len(format_spec) > 1 and format_spec.isidentifier():
            return self._words(format_spec, value)
        return format(value, format_spec)

    def hear(self, seat: int, text: str, values: tuple[Any, ...], **more: Any) -> None:
        if kind := _KIND.match(text):
            text, more = text[kind.end() :], more | {"kind": kind[1], "values": _plain(values)}
        if (sentence := self.format(text, *values).strip()) or kind or more.get("points"):
            self.events.append(Event(int(seat), sentence, **more))


def _plain(value: Any) -> Any:
    """A copy as numbers, tuples and lists. A record may hold secrets that its sentence leaves out, and becomes None."""
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    array = np.asarray(value)
    return array.tolist() if array.dtype.kind in "biufU" else None


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(words: Callable[[str, Any], str] | None) -> Iterator[list[Event]]:
    token = _listener.set(listener := Listener(words))
    try:
        yield listener.events
    finally:
        _listener.reset(token)


def report(seat: int, text: str, *values: Any) -> None:
    """Say, from within a rule, what has just happened. It costs a compiled game nothing.

    Args:
        seat: The only seat that may know it, or `EVERYONE`.
        text: A sentence, with fields as for `str.format`. `{:seat}` names a seat, and the game's `words` may add
            other kinds. A sentence that comes out empty is dropped.
        *values: One for each field, and at most eight: numbers, enums, records, or tuples of those.

    Example:
        >>> from clockwork_rl.envs.core import EVERYONE, report, rule
        >>> @rule
        ... def score(seat: int, points: int) -> None:
        ...     report(EVERYONE, "{:seat} scores {}.", seat, points)
    """
    if listener := _listener.get():
        listener.hear(seat, text, values)


def report_round(text: str, *values: Any) -> None:
    """Like `report` to everyone, where a round, a turn or a battle begins. The browser can jump to these."""
    if listener := _listener.get():
        listener.hear(EVERYONE, text, values, begins_round=True)


def report_position(s: Any, text: str, *values: Any) -> None:
    """Like `report` to everyone, about a position that the move goes on from. The browser stops on it."""
    if listener := _listener.get():
        listener.hear(EVERYONE, text, values, state=s.tobytes())


def report_points(seat: int, points: float, text: str, *values: Any) -> None:
    """Like `report` to everyone, where `seat` gains or loses points. They must add up to the score sheet's total."""
    if listener := _listener.get():
        listener.hear(EVERYONE, text, values, points=(int(seat), _plain(points)))


REPORTS = (report, report_round, report_position, report_points)
