"""Rolls and checks."""

from ...core import EVERYONE, Stream, report, roll, rule
from ..components.kit import Dice, Kit
from ..state import Battle, Luck
from ..vocabulary import STRANGERS, Stat
from .units import card_of, stat_bonus

DAMAGE_DICE = (3, 4, 6, 7, 8, 10, 12, 13)  # R5
RHEXIS_DICE = (3, 7, 13)


@rule
def roll_many(stream: Stream, count: int, sides: int) -> int:
    total = 0
    for _ in range(count):
        total += roll(stream, sides)
    return total


@rule
def roll_dice(stream: Stream, dice: Dice) -> int:
    return roll_many(stream, dice.count, dice.sides) + dice.bonus


@rule
def luck_of(b: Battle, kit: Kit, slot: int) -> Luck:
    """Return the random streams that the unit rolls with. A Permanent Structure's are not its owner's (R22)."""
    return b.fortune.sides[STRANGERS if card_of(b, kit, slot).tags.structure else b.units[slot].owner]


@rule
def check(b: Battle, kit: Kit, slot: int, stat: int, dc: int) -> bool:
    """Roll d20 plus a stat against a DC (R2), with the upkeep modifier (R64, R66) and scars (R78).

    An Autonomous unit's check is not rolled by its owner (R22).
    """
    unit = b.units[slot]
    luck = b.fortune.sides[STRANGERS] if card_of(b, kit, slot).tags.autonomous else luck_of(b, kit, slot)
    scars = unit.scars if stat == Stat.ANT else 0
    total, needed = roll(luck.checks, 20) + unit.stats[stat] + scars, dc - unit.condition
    report(EVERYONE, "{:piece} {:passes} its {:stat} check: {} against {}.", slot, total >= needed, stat, total, needed)
    return total >= needed


@rule
def dc_against(b: Battle, slot: int, stat: int, dc: int) -> int:
    """Return the DC that others face against this unit: `dc` plus its bonus in that stat (G16)."""
    return dc + stat_bonus(b.units[slot].stats[stat]) + b.units[slot].condition
