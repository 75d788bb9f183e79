"""A user's own reward function, which is paid on top of the game's."""

import inspect
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from ...envs.core import InputError
from ...envs.support import Picklable, absolute_reference, blamed_on, load_reference, place_of
from .fields import Fields

FLOAT32_MAX = np.finfo(np.float32).max


class Reward(Picklable):
    """Calls `function(before, after)`, or the one that `file.py:name` names, and checks what it returns."""

    uses_figures = True

    def __init__(self, function: str | Callable[..., Any]) -> None:
        self._source = absolute_reference(function) if isinstance(function, str) else function
        self._load()

    def _load(self) -> None:
        self._function: Any = load_reference(self._source) if isinstance(self._source, str) else self._source
        if not callable(self._function):
            raise InputError(f"A reward is a function (before, after), or file.py:name of one, not {self._source!r}.")
        try:
            inspect.signature(self._function).bind({}, {})
        except TypeError:
            self._refuse("must take two arguments, (before, after)")

    def __getstate__(self) -> dict[str, Any]:
        return {"_source": self._source}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._load()

    def rewards(self, before: Fields, after: Fields) -> np.ndarray:
        with blamed_on("The reward"):
            returned = self._function(before, after)
            rewards = np.asarray(returned)
        if rewards.dtype.kind not in "biuf":
            self._refuse(f"must return numbers, not {returned!r:.60}")
        if rewards.shape != (after.slots,):
            self._refuse(f"returned the shape {rewards.shape}, not ({after.slots},): one number for each game")
        if not (is_finite := np.abs(rewards.astype(np.float64)) <= FLOAT32_MAX).all():
            self._refuse(f"returned {rewards[~is_finite][0]} for {(~is_finite).sum()} of {after.slots} games")
        return rewards

    def _refuse(self, fault: str) -> NoReturn:
        name = getattr(self._function, "__name__", type(self._function).__name__)
        raise InputError(f"The reward {name} ({place_of(self._function)}) {fault}.")
