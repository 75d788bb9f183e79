"""Reporting a rule that raises."""

from typing import NoReturn

from ....support import RuleFault
from ...game import Game

FAULTS = (IndexError, ArithmeticError, AssertionError)


def blame_a_rule(game: Game, compiled: bool, error: Exception) -> NoReturn:
    """Raise `error`, with advice on finding its line if compiled code raised it."""
    if not compiled:
        raise error
    raise RuleFault(
        f"A rule of {game.title} raised {type(error).__name__}: {error}. "
        "Compiled code keeps no line numbers; run again with NUMBA_DISABLE_JIT=1 to see the line."
    ) from error
