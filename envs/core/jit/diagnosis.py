"""Numba's account of a rule that it cannot compile, cut down to the line at fault and its cause."""

import linecache
import re
from pathlib import Path

from ...support import RuleFault, is_users_file
from .internals import Failure

_ADVICE = {
    r"Untyped global name '(\w+)'.*<class 'function'>": r"Mark \1 with @rule.",
    r"Untyped global name '(\w+)'": r"Rules cannot use \1. They take numbers, tuples, enums, records and other rules.",
    r"NRT required|reflected": "Rules cannot make lists, dicts, arrays or text. Use a tuple, or blank(SomeRecord).",
    r"yield in a closure": "Rules cannot use generator expressions. Write the loop out.",
    r"^'(\w+)'$|Field '(\w+)' was not found": r"The record has no field \1\2.",
    r"(missing a required argument: '\w+'|too many positional arguments)": r"The call does not fit: \1.",
}


class CompileError(RuleFault):
    """A rule uses something that Numba cannot compile."""


def explain(title: str, failures: list[Failure]) -> CompileError:
    """Return one message for `failures`, which run from the innermost rule out to the driver."""
    places = (place for failure in failures for place in failure.places if is_users_file(place[0]))
    file, line = next(places, ("", 0))
    where = f" at {Path(file).name}, line {line}: `{linecache.getline(file, line).strip()}`" if file else ""
    return CompileError(f"{title} cannot be compiled{where}. {_cause(failures[0].error)}")


def _cause(error: Exception) -> str:
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = report.splitlines()
    first = next((line for line in lines if line.strip() and not line.startswith("Failed in nopython")), "")
    advice = (match.expand(text) for sign, text in _ADVICE.items() if (match := re.search(sign, report)))
    return next(advice, re.sub(r"Record\(.*;\d+;True\)", "record", first).rstrip(".:") + ".")
