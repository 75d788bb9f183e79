"""What a change to a game's options or components does to its results."""

from .report import Balance
from .study import balance
