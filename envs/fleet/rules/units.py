"""Reading a unit's state, and changing its Vitae and ammunition."""

from ...core import rule
from ...core.jit import int64
from ..components.kit import ARMS, DAEDALUST, SHELL, Card, Kit
from ..state import BORROWED, Battle, Unit
from ..vocabulary import FIRST_SITE, NONE, STRANGERS, Revision, Status, is_site


@rule
def listed(b: Battle, place: int) -> int:
    """Return the slot at a place in the turn order."""
    return int64(b.order[place])


@rule
def card_of(b: Battle, kit: Kit, slot: int) -> Card:
    return kit.cards[b.units[slot].card]


@rule
def fielded(b: Battle, slot: int) -> bool:
    return b.units[slot].status == Status.FIELDED


@rule
def is_ejected(unit: Unit) -> bool:
    """Whether the slot now holds a destroyed MEMS's Daedalust, in a shell or not (R69, R72)."""
    return unit.card == DAEDALUST or unit.card == SHELL


@rule
def is_command_unit(b: Battle, kit: Kit, slot: int) -> bool:
    """Whether it is its fleet's Command unit. The Daedalust that one ejects is not, and nor is its shell (R72)."""
    is_pilot = is_ejected(b.units[slot]) and kit.revision >= Revision.CORRECTED
    return slot == b.fleets[b.units[slot].owner].command and not is_pilot


@rule
def is_on_the_map(b: Battle, slot: int) -> bool:
    """Whether an action may name it: a site, a fielded unit, or a wreck that could be restored."""
    return is_site(slot) or fielded(b, slot) or b.units[slot].status == Status.WRECKED


@rule
def piece_count(b: Battle) -> int:
    return b.listed + b.site_count


@rule
def piece_at(b: Battle, index: int) -> int:
    """Return the slot of one piece of `piece_count`. The units come first, in turn order, and then the sites."""
    return listed(b, index) if index < b.listed else FIRST_SITE + index - b.listed


@rule
def is_able(unit: Unit) -> bool:
    """Whether it takes its turns."""
    return unit.status == Status.FIELDED and not unit.shut_down and unit.delayed == 0


@rule
def is_foe(b: Battle, kit: Kit, side: int, slot: int) -> bool:
    """Whether `side` may harm the unit. Nobody may harm an untouchable one (R61)."""
    return fielded(b, slot) and b.units[slot].owner != side and not card_of(b, kit, slot).tags.untouchable


@rule
def is_player(side: int) -> bool:
    return 0 <= side < STRANGERS


@rule
def vitae(unit: Unit) -> int:
    return unit.hp + unit.armor + unit.shields + unit.bulwark


@rule
def full_vitae(kit: Kit, unit: Unit) -> int:
    card = kit.cards[unit.card]
    return card.hp + card.armor + card.shields + unit.lent_vitae


@rule
def stat_bonus(value: int) -> int:
    """Return a stat's bonus: the stat less 10 (R9), with every fifth point past 20 counting twice (R10)."""
    return value - 10 + max(value - 20, 0) // 5


@rule
def speed_of(b: Battle, kit: Kit, slot: int) -> int:
    """Return the unit's speed, which is halved while its fleet has no Command unit (R36)."""
    speed = card_of(b, kit, slot).speed
    return speed // 2 if b.fleets[b.units[slot].owner].stranded else speed


@rule
def is_ready(kit: Kit, unit: Unit, arm: int) -> bool:
    """Whether the weapon is off cooldown and can be paid for (R26). A borrowed one costs nothing (R112)."""
    if unit.weapons[arm] == NONE or unit.cooldowns[arm] > 0:
        return False
    weapon = kit.weapons[unit.weapons[arm]]
    return arm == BORROWED or (unit.pips >= weapon.pips and (weapon.ammunition == 0 or unit.ammunition[arm] > 0))


@rule
def main_weapon(kit: Kit, unit: Unit) -> int:
    """Return the strongest weapon that is ready, or NONE."""
    best, most = NONE, 0
    for arm in range(ARMS + 1):
        if is_ready(kit, unit, arm):
            weapon = kit.weapons[unit.weapons[arm]]
            if weapon.average * weapon.attacks > most:
                best, most = unit.weapons[arm], weapon.average * weapon.attacks
    return best


@rule
def rounds_missing(kit: Kit, unit: Unit) -> int:
    """Return how much ammunition a Reload would bring, capture charges included."""
    card = kit.cards[unit.card]
    missing = kit.house.capture_charges - unit.capture_charges if card.tags.capture else 0
    for arm in range(ARMS):
        if card.weapons[arm] != NONE:
            missing += kit.weapons[card.weapons[arm]].ammunition - int(unit.ammunition[arm])
    return missing


@rule
def reload(kit: Kit, unit: Unit) -> None:
    unit.capture_charges = kit.house.capture_charges
    for arm in range(ARMS):
        weapon = kit.cards[unit.card].weapons[arm]
        unit.ammunition[arm] = 0 if weapon == NONE else kit.weapons[weapon].ammunition


@rule
def make_whole(kit: Kit, unit: Unit) -> None:
    card = kit.cards[unit.card]
    unit.hp, unit.armor, unit.shields, unit.pips = card.hp, card.armor, card.shields, card.pips
    unit.bulwark = unit.burning = unit.misses = 0
    reload(kit, unit)


@rule
def needs_repair(kit: Kit, unit: Unit) -> bool:
    return unit.hp < kit.cards[unit.card].hp or unit.armor < kit.cards[unit.card].armor


@rule
def topped_up(now: int, gain: int, most: int) -> int:
    """Add `gain` up to a limit of `most`. A value that is already above the limit stays as it is."""
    return max(now, min(now + gain, most))


@rule
def repair(kit: Kit, unit: Unit) -> None:
    card, percent = kit.cards[unit.card], kit.house.repair_percent
    unit.hp = topped_up(unit.hp, card.hp * percent // 100, card.hp)
    unit.armor = topped_up(unit.armor, card.armor * percent // 100, card.armor)


@rule
def absorb(unit: Unit, damage: int) -> None:
    """Take damage off Shields, then Armor, then HP (G6)."""
    unit.shields, damage = max(unit.shields - damage, 0), max(damage - unit.shields, 0)
    unit.bulwark, damage = max(unit.bulwark - damage, 0), max(damage - unit.bulwark, 0)
    unit.armor, damage = max(unit.armor - damage, 0), max(damage - unit.armor, 0)
    unit.hp = max(unit.hp - damage, 0)
