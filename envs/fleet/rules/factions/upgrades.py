"""The Syndicate's upgrades, which tie up mercenaries (R115)."""

from ....core import rule
from ...components.kit import Kit
from ...state import Battle, Mercenary
from ...vocabulary import NONE
from ..units import fielded
from .mercenaries import discharge, member


@rule
def is_at_hand(mercenary: Mercenary, slot: int) -> bool:
    free = mercenary.busy == 0 and mercenary.travel == 0 and mercenary.post == NONE
    return free and (mercenary.host == slot or mercenary.host == NONE)


@rule
def spare_hands(b: Battle, kit: Kit, slot: int) -> int:
    """Return how many more mercenaries are free than an upgrade needs (R115); negative if it cannot have one."""
    unit, hands = b.units[slot], -kit.house.upgrade_mercenaries
    if not fielded(b, slot) or unit.upgrading > 0 or unit.upgrades >= kit.house.most_upgrades:
        return NONE
    for index in range(b.fleets[unit.owner].mercenary_count):
        if is_at_hand(member(b, unit.owner, index), slot):
            hands += 1
    return hands


@rule
def begin_upgrade(b: Battle, kit: Kit, slot: int, sacrifice: bool) -> None:
    """Start an upgrade. The earliest to enlist do the work, and the first of them is any sacrifice."""
    side, needed, victim = b.units[slot].owner, kit.house.upgrade_mercenaries, NONE
    b.units[slot].upgrading, b.stale = kit.house.upgrade_rounds, True
    for index in range(b.fleets[side].mercenary_count):
        if is_at_hand(member(b, side, index), slot):
            if sacrifice and victim == NONE:
                victim = index
            elif needed > 0:
                member(b, side, index).busy, needed = kit.house.upgrade_rounds, needed - 1
    if sacrifice:
        discharge(b, kit, side, victim)
    else:
        b.fleets[side].omnium -= kit.house.upgrade_price
