"""Three dice at a time."""

from ..core import Stream, roll, rule
from .state import D6, DICE, Dice


@rule
def sort(dice: Dice) -> None:
    low, high = min(dice[0], dice[1], dice[2]), max(dice[0], dice[1], dice[2])
    dice[0], dice[1], dice[2] = low, dice[0] + dice[1] + dice[2] - low - high, high


@rule
def roll_three(dice: Dice, stream: Stream) -> None:
    for die in range(DICE):
        dice[die] = roll(stream, D6)
    sort(dice)
