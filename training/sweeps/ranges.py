"""The values that a search may give one key of a recipe."""

import json
import math
from typing import TYPE_CHECKING, Any, Self

from pydantic import model_validator

from ...envs.core import InputError
from ...envs.support import Schema

if TYPE_CHECKING:
    import optuna

DIGITS = 3  # so that a person can read and retype the winner
FEWEST_VALUES = 20  # a range that is narrower than this many steps of the last digit gets more digits


class Range(Schema):
    """Whole numbers if both ends are written as such."""

    low: int | float
    """The lowest value to try."""
    high: int | float
    """The highest value to try."""
    log: bool = False
    """Whether to sample on a logarithmic scale. `low` must then be above 0."""

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if not self.low < self.high:
            raise InputError(f"low must be below high, and {self.low} is not below {self.high}.")
        if self.log and self.low <= 0:
            raise InputError("With log = true, low must be above 0.")
        return self


Domain = Range | list[Any]  # a list gives the choices


def domain_of(key: str, given: Any) -> Domain:
    if isinstance(given, dict):
        return Range.parse(given, f"ranges.{key}")
    if not isinstance(given, list) or not given:
        raise InputError(f"ranges.{key} must be {{low = 1, high = 4}} or a list of choices, not {given!r:.60}.")
    return given


def extremes(domain: Domain) -> list[Any]:
    return [domain.low, domain.high] if isinstance(domain, Range) else domain


def suggest(trial: "optuna.Trial", key: str, domain: Domain) -> Any:
    if isinstance(domain, list):  # Optuna's choices must be plain values, and ours may be lists
        choices = {json.dumps(choice, default=str): choice for choice in domain}
        return choices[trial.suggest_categorical(key, list(choices))]
    if isinstance(domain.low, int) and isinstance(domain.high, int):
        return trial.suggest_int(key, domain.low, domain.high, log=domain.log)
    value = trial.suggest_float(key, domain.low, domain.high, log=domain.log)
    return min(max(_rounded(value, (domain.high - domain.low) / FEWEST_VALUES), domain.low), domain.high)


def _rounded(value: float, widest_step: float) -> float:
    """Round to `DIGITS` significant digits, or to as many more as a step of `widest_step` needs."""
    needed = math.floor(math.log10(abs(value) or widest_step)) - math.floor(math.log10(widest_step)) + 1
    return float(f"{value:.{max(DIGITS, needed)}g}")
