"""What is derived from the rest of a battle: each unit's current stats, perks and weapons."""

from ...core import rule
from ..components.kit import ARMS, Kit
from ..state import BORROWED, Battle, Unit
from ..vocabulary import NONE, STATS, Faction, Stat, Status
from .factions import fjarlaegur, glimmelschlager, mems, mercenaries
from .perks import PERK_STAT
from .units import is_ejected, listed


@rule
def commands(unit: Unit) -> bool:
    """Whether a Command unit still commands: only while it is in action, or still to be deployed (G32)."""
    in_action = unit.status == Status.FIELDED or unit.status == Status.WAITING
    return in_action and not is_ejected(unit)


@rule
def refit(b: Battle, kit: Kit) -> None:
    """Work out the derived fields of every unit and fleet again. Rules ask for this by setting `b.stale`."""
    b.stale = False
    for place in range(b.listed):
        unit = b.units[listed(b, place)]
        card, fleet = kit.cards[unit.card], b.fleets[unit.owner]
        unit.condition, unit.shut_down = mems.condition(fleet, card), mems.is_shut_down(fleet, card)
        unit.damage_bonus = (
            unit.condition + fjarlaegur.damage_boon(kit, unit) + unit.upgrades * kit.house.upgrade_damage
        )
        for stat in range(STATS):
            unit.stats[stat] = max(card.stats[stat] + unit.condition + fjarlaegur.stat_boon(kit, unit, stat), 0)
            # Points that mercenaries lend unlock no perk (G64), and the rulebook gives SYS's perk no effect (G19).
            unit.perks[stat] = unit.stats[stat] >= PERK_STAT and not unit.perks_spent[stat] and stat != Stat.SYS
        for arm in range(ARMS):
            unit.weapons[arm] = card.weapons[arm]
        unit.weapons[BORROWED], unit.lent_vitae = NONE, 0
        unit.assault = unit.boarders = unit.support = unit.hosting = 0
    for side in range(b.seats):
        fleet = b.fleets[side]
        fleet.stranded = fleet.command != NONE and not commands(b.units[fleet.command])
        if fleet.family == Faction.GLIMMELSCHLAGER:
            fleet.narghile_works = glimmelschlager.has_narghile(b, kit, side, NONE)
            mercenaries.lend(b, kit, side)
