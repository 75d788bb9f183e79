"""Numba's account of a rule that it cannot compile, cut down to the line at fault and its cause."""

import linecache
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from numba.core.compiler import Compiler

from ...support import RuleFault, is_users_file

_ADVICE = {
    r"Untyped global name '(\w+)'.*<class 'function'>": r"Mark \1 with @rule.",
    r"Untyped global name '(\w+)'": r"Rules cannot use \1. They take numbers, tuples, enums, records and other rules.",
    r"NRT required|reflected": "Rules cannot make lists, dicts, arrays or text. Use a tuple, or blank(SomeRecord).",
    r"yield in a closure": "Rules cannot use generator expressions. Write the loop out.",
    r"^'(\w+)'$|Field '(\w+)' was not found": r"The record has no field \1\2.",
    r"(missing a required argument: '\w+'|too many positional arguments)": r"The call does not fit: \1.",
}

_failures: ContextVar[list[tuple[Exception, Any]]] = ContextVar("failures")


class WatchedCompiler(Compiler):
    """Notes each rule's own error, before Numba wraps it in one for every caller."""

    def compile_extra(self, func: Any) -> Any:
        try:
            return super().compile_extra(func)
        except Exception as error:
            _failures.get([]).append((error, func.__code__))
            raise


@contextmanager
def explained(title: str) -> Iterator[None]:
    token = _failures.set([])
    try:
        yield
    except Exception as outermost:
        failures = _failures.get()
        places = (place for failure in failures for place in _places(*failure) if is_users_file(place[0]))
        file, line = next(places, ("", 0))
        where = f" at {Path(file).name}, line {line}: `{linecache.getline(file, line).strip()}`" if file else ""
        cause = _cause(failures[0][0] if failures else outermost)
        raise RuleFault(f"{title} cannot be compiled{where}. {cause}") from outermost
    finally:
        _failures.reset(token)


def _places(error: Exception, code: Any) -> Iterator[tuple[str, int]]:
    """The error's own place, then whatever Numba was working on, then the rule's first line."""
    in_hand = [value for frame, _ in traceback.walk_tb(error.__traceback__) for value in frame.f_locals.values()]
    for value in [error, *reversed(in_hand)]:
        if (place := getattr(value, "loc", None)) and getattr(place, "filename", None) == code.co_filename:
            yield place.filename, place.line
    yield code.co_filename, code.co_firstlineno


def _cause(error: Exception) -> str:
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = report.splitlines()
    first = next((line for line in lines if line.strip() and not line.startswith("Failed in nopython")), "")
    advice = (match.expand(text) for sign, text in _ADVICE.items() if (match := re.search(sign, report)))
    return next(advice, re.sub(r"Record\(.*;\d+;True\)", "record", first).rstrip(".:") + ".")
