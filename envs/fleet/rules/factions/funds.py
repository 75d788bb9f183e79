"""The Syndicate's local funds, from which each unit hires its generic mercenaries."""

from ....core import rule
from ...components.kit import Kit
from ...state import Battle
from ...vocabulary import NONE, Feat
from ..agenda import note
from ..units import card_of, fielded

REFILL_DELAY = 2  # R118


@rule
def may_refill_fund(b: Battle, kit: Kit, slot: int) -> bool:
    unit = b.units[slot]
    return 0 < card_of(b, kit, slot).fund - unit.fund <= b.fleets[unit.owner].omnium


@rule
def refill_fund(b: Battle, kit: Kit, slot: int) -> None:
    """Refill the unit's fund from the treasury, which costs it the next two rounds (R118)."""
    unit = b.units[slot]
    b.fleets[unit.owner].omnium -= card_of(b, kit, slot).fund - unit.fund
    unit.fund, unit.delayed = card_of(b, kit, slot).fund, REFILL_DELAY + 1
    note(b, Feat.FUND_REFILLED)


@rule
def fill_fund(b: Battle, kit: Kit, slot: int, omnium: int) -> int:
    """Put as much of `omnium` as fits into the unit's fund, and return the rest."""
    taken = min(omnium, card_of(b, kit, slot).fund - b.units[slot].fund) if slot != NONE and fielded(b, slot) else 0
    if taken > 0:
        b.units[slot].fund += taken
    return omnium - max(taken, 0)


@rule
def bank_salvage(b: Battle, kit: Kit, side: int, finder: int, omnium: int) -> None:
    """Pay salvage into the finder's own fund, then the Command unit's, then the treasury (R119)."""
    fleet = b.fleets[side]
    fleet.omnium += fill_fund(b, kit, fleet.command, fill_fund(b, kit, finder, omnium))
