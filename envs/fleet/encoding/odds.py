"""What a player could work out about an attack before making it."""

from ...core import rule
from ..components.kit import Kit, Weapon
from ..rules.combat import average_hit, hit_chance, share_felt, share_of_a_hit
from ..rules.factions import sein
from ..rules.units import vitae
from ..state import Battle, Unit
from ..vocabulary import Faction


@rule
def firepower(kit: Kit, unit: Unit, weapon: Weapon) -> int:
    """Return the average damage of an attack action if every attack hits, before DR."""
    return max(weapon.attacks * average_hit(unit, weapon) + sein.fury(kit, unit), 0)


@rule
def toughness(kit: Kit, unit: Unit) -> float:
    """Return the damage needed to bring the unit down, not counting DR."""
    halves = kit.cards[unit.card].family == Faction.TRACTATORES
    return vitae(unit) * (2 if halves else 1) / share_felt(kit, unit)


@rule
def blow(b: Battle, kit: Kit, slot: int, target: int, weapon: Weapon) -> float:
    """Estimate the share of the target's Vitae that one attack action takes, on average."""
    unit, prey = b.units[slot], b.units[target]
    hits = weapon.attacks * hit_chance(b, kit, slot, target) * share_felt(kit, prey)
    return min(hits * share_of_a_hit(kit, unit, prey, weapon), 1.0)
