"""What the admiral thinks things are worth, in Victory Percentage."""

from ....envs.core import Record, rule
from ....envs.fleet.components.kit import Kit, Weapon
from ....envs.fleet.encoding.odds import blow, firepower
from ....envs.fleet.rules.combat import share_felt
from ....envs.fleet.rules.factions import mems, tractatores
from ....envs.fleet.rules.units import card_of, full_vitae, main_weapon, vitae
from ....envs.fleet.state import Battle
from ....envs.fleet.vocabulary import NONE, Faction


class Style(Record):
    """The admiral's tuned weights."""

    guns: float  # a unit's worth for each 100 damage that it deals
    leader: float  # and for being the Command unit
    finish: float  # how much more a blow that is likely to destroy counts
    caution: float
    leader_caution: float
    pursuit: float  # the share of an attack's worth that draws a unit on from out of range
    slippery: float  # the share left when the target has yet to move
    hold: float  # of an objective's value
    streak: float  # for each round that we have held it
    crowd: float  # the share left when an ally is there already
    deny: float  # for each round that a rival has held it
    pull: float  # the share of a site's worth that draws a unit on from afar
    peril: float
    sequence: float
    captive: float
    attach: float
    throw: float
    break_free: float
    station: float
    nursery: float
    star: float
    remleit: float
    repair: float
    ammunition: float
    savings: float  # thousands of Omnium below which the Syndicate pays for no upgrade


class Pick(Record):
    """The best action so far."""

    action: int
    value: float


@rule
def consider(pick: Pick, action: int, value: float) -> None:
    if value > pick.value:
        pick.action, pick.value = action, value


@rule
def rounds_left(b: Battle) -> int:
    return b.round_limit - b.rounds


@rule
def health(b: Battle, kit: Kit, slot: int) -> float:
    return vitae(b.units[slot]) / full_vitae(kit, b.units[slot])


@rule
def worth(b: Battle, kit: Kit, style: Style, slot: int) -> float:
    """Return the value of having the unit on the map. Its guns matter less as the battle runs out."""
    unit, card = b.units[slot], card_of(b, kit, slot)
    weapon, time = main_weapon(kit, unit), min(rounds_left(b) + 1, 4) / 4
    guns = min(firepower(kit, unit, kit.weapons[weapon]), 600) / 100 if weapon != NONE else 0.0
    guns += 1.0 if unit.stage > 0 else 0.0
    leader = style.leader if slot == b.fleets[unit.owner].command and card.prize > 0 else 0.0
    structure = 2.0 if card.tags.structure else 0.0
    return card.prize + card.loot / 500 + structure + time * (style.guns * guns + leader)


@rule
def attack_value(b: Battle, kit: Kit, style: Style, slot: int, target: int, weapon: Weapon) -> float:
    share = blow(b, kit, slot, target, weapon)
    jam = 0.1 if weapon.jams and card_of(b, kit, target).tags.narghile else 0.0
    return share * (1 + style.finish * share) * worth(b, kit, style, target) + jam


@rule
def share_taken(b: Battle, kit: Kit, target: int, damage: int) -> float:
    """Return the share of the target's Vitae that one blast takes."""
    unit = b.units[target]
    felt = damage // 2 if card_of(b, kit, target).family == Faction.TRACTATORES else damage
    return min(felt / max(vitae(unit), 1), 1.0) * share_felt(kit, unit)


@rule
def spare_omnium(b: Battle, kit: Kit, side: int) -> int:
    """Return the Omnium left after setting aside the upkeep to come, or the fee to recall a banished unit."""
    fleet = b.fleets[side]
    if fleet.family == Faction.MEMS:
        shortfall = max(mems.upkeep(b, kit, side) - kit.scenarios[b.scenario].income, 0)
        return fleet.omnium - shortfall * min(rounds_left(b), 4)
    saving = fleet.family == Faction.TRACTATORES and rounds_left(b) > 4
    return fleet.omnium - (tractatores.RECALL_FEE[0] if saving else 0)
