"""What a game's `score_sheet` returns."""

from collections.abc import Sequence
from typing import NamedTuple

Row = tuple[str, Sequence[float | str]]


class ScoreSheet(NamedTuple):
    """How a finished game was scored. A row is a label, and a number or a few words for each seat.

    Attributes:
        rows: Where the points came from, or how each seat fared.
        total: A last row, which the numbers above it add up to, if the game has one.
        tie: A sentence on how a tie was settled, if there was one.

    Example:
        >>> from clockwork_rl.envs.core import ScoreSheet
        >>> ScoreSheet([("Tricks", [4, 2]), ("Bonus", [0, 1])], total=("Points", [4, 3])).tie
        ''
    """

    rows: Sequence[Row]
    total: Row | None = None
    tie: str = ""
