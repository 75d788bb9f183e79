"""The error for a user's mistake, and the wording that such errors share."""

import difflib
from collections.abc import Iterable
from numbers import Integral


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the fix."""


class RuleFault(InputError):
    """A game's rule cannot be compiled, or raised. No agent is to blame."""


def canonical(name: str) -> str:
    """The spelling that names are matched in: `Air_Pirates` is `air-pirates`."""
    return name.strip().lower().replace("_", "-")


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """An error that suggests the nearest known name, or lists them all."""
    choices = list(known)
    # A dotted key also answers to its last part, so `gamma` finds `ppo.gamma`.
    spellings = {canonical(part): choice for choice in reversed(choices) for part in (choice.split(".")[-1], choice)}
    nearest = difflib.get_close_matches(canonical(str(name)), spellings, n=1)
    if nearest:
        advice = f"Did you mean {spellings[nearest[0]]!r}?"
    else:
        advice = f"Choose from: {', '.join(choices)}." if choices else "There are none."
    return InputError(f"Unknown {kind} {name!r}. {advice}")


def choose_name(kind: str, name: object, known: Iterable[str]) -> str:
    """The known name that `name` spells."""
    choices = list(known)
    for choice in choices:
        if canonical(choice) == canonical(str(name)):
            return choice
    raise unknown(kind, name, choices)


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or not low <= int(value) <= high:  # pyright: ignore[reportArgumentType]
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    return int(value)  # pyright: ignore[reportArgumentType]
