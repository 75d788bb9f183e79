"""Units and mercenaries as plain data."""

from ....core import View, top
from ...actions import Act
from ...components.cards import UnitEntry
from ...components.kit import ARMS, DAEDALUST, Kit
from ...components.schema import family_of
from ...hexes import DIRECTION_NAMES
from ...rules.combat import dice_for, resistance, share_felt
from ...rules.factions import glimmelschlager, sein
from ...rules.units import full_vitae, is_ready, speed_of, vitae
from ...state import BORROWED, Battle, Mercenary, Unit
from ...vocabulary import NONE, Damage, Faction, Service, Stat, Status, Verb
from ..naming import action_for, optional_id, piece_id, place_of

Cards = list[tuple[str, UnitEntry]]

# By stat. G19: SYS has none.
PERKS = (
    "impenetrable-shell", "preternatural-dodge", "interposing-rhexis", "infiniums-horizon", "sight-beyond",
    "by-appointment", None, "indomitable-oburance",
)  # fmt: skip
ORIGINS = {Faction.DRACOVIRUM: "empyr", Faction.MEMS: "collective", Faction.GLIMMELSCHLAGER: "syndicate"}  # R113
STAT_NAMES, DAMAGE_NAMES, ACT_NAMES = Stat.names(), Damage.names(), Act.names()


def weapon_name(cards: Cards, weapon: int) -> str:
    return cards[weapon // ARMS][1].weapons[weapon % ARMS].name


def sequence_name(cards: Cards, sequence: int) -> str:
    return [entry.name for _, card in cards for entry in card.sequences][sequence]


def units_view(b: Battle, kit: Kit, cards: Cards, seat: int) -> list[View]:
    statuses = [unit.status for unit in b.units]
    in_use = [int(slot) for slot in b.order[: b.listed] if statuses[slot]]
    order = [slot for slot in in_use if statuses[slot] == Status.FIELDED]
    if b.phase == Verb.FLEET_PHASE:  # the rules sort newcomers in only once it ends
        order.sort(key=lambda slot: -b.units[slot].initiative)
    turns = {slot: place for place, slot in enumerate(order, 1)}
    return [_unit(b, kit, cards, seat, slot, turns.get(slot)) for slot in sorted(in_use)]


def _unit(b: Battle, kit: Kit, cards: Cards, seat: int, slot: int, turn: int | None) -> View:
    unit = b.units[slot]
    entry, status = cards[unit.card][1], Status(unit.status)
    return {
        "id": piece_id(slot),
        "action": action_for(slot, seat, b.seats),
        "owner": int(unit.owner),
        "card": entry.name,
        "hull": entry.hull,
        "tags": list(entry.tags),
        "status": status.label,
        "hex": place_of(unit.hex) if status in (Status.FIELDED, Status.WRECKED) else None,
        "turn": turn,
        "vitae": int(vitae(unit)),
        "full_vitae": int(full_vitae(kit, unit)),
        "shields": int(unit.shields),
        "armor": int(unit.armor + unit.bulwark),
        "hp": int(unit.hp),
        "pips": int(unit.pips),
        "speed": int(speed_of(b, kit, slot)),
        "stats": dict(zip(STAT_NAMES, map(int, unit.stats), strict=True)),
        "dr": {name: int(dr) for kind, name in enumerate(DAMAGE_NAMES) if (dr := resistance(kit, unit, kind))},
        "hits_felt_percent": round(100 * float(share_felt(kit, unit))),
        "perks": [name for name, held in zip(PERKS, unit.perks, strict=True) if held],
        "weapons": [_weapon(kit, cards, unit, arm) for arm in range(ARMS + 1) if unit.weapons[arm] != NONE],
        "conditions": _conditions(kit, unit) if status == Status.FIELDED else {},
        "timer": _timer(unit),
        "sequence": _sequence(b, kit, cards, slot) if unit.stage else None,
        "passenger": optional_id(unit.passenger) if status in (Status.FIELDED, Status.WAITING) else None,
        "attached_to": optional_id(unit.attached_to),
        "drift": {"heading": DIRECTION_NAMES[unit.heading], "hexes": int(unit.drift)} if unit.drift else None,
        "grudges": [side for side, count in enumerate(unit.grudges) for _ in range(count)],
        "captor": int(glimmelschlager.holder_of(b, slot)) if status == Status.CAPTIVE else None,
        "capture_charges": int(unit.capture_charges) if "capture" in entry.tags else None,
        "fund": int(unit.fund) if entry.fund else None,
    }


def _weapon(kit: Kit, cards: Cards, unit: Unit, arm: int) -> View:
    """Return a weapon, with its damage as this unit would roll it now."""
    weapon = kit.weapons[unit.weapons[arm]]
    bonus = int(weapon.dice.bonus + unit.damage_bonus)
    return {
        "action": ACT_NAMES[Act.FIRE_1 + arm],
        "name": weapon_name(cards, unit.weapons[arm]),
        "damage": f"{dice_for(unit, weapon)}d{weapon.dice.sides}" + (f"{bonus:+}" if bonus else ""),
        "type": DAMAGE_NAMES[weapon.kind],
        "attacks": int(weapon.attacks),
        "range": int(weapon.reach),
        "ready": bool(is_ready(kit, unit, arm)),
        "cooldown": int(unit.cooldowns[arm]),
        "ammunition": int(unit.ammunition[arm]) if weapon.ammunition and arm != BORROWED else None,
    }


def _conditions(kit: Kit, unit: Unit) -> dict[str, int]:
    """Return the conditions that the unit has. Each is an amount, a number of rounds, or 1."""
    amounts = {
        "shut-down": unit.shut_down,
        "delayed": unit.delayed,
        "burning": unit.burning,
        "jammed": unit.jammed,
        "upkeep": unit.condition,
        "made-ammunition": unit.made_ammunition,
        "misses": unit.misses,
        "hardened": unit.hardened if kit.cards[unit.card].faction == Faction.SEIN else 0,
        "fury": sein.fury(kit, unit),
        "scars": unit.scars,
        "boon": unit.has_boon,
        "capture-cooldown": unit.capture_cooldown,
        "upgrading": unit.upgrading,
        "upgrades": unit.upgrades,
    }
    return {name: int(amount) for name, amount in amounts.items() if amount}


def _timer(unit: Unit) -> View | None:
    if unit.status == Status.BANISHED:
        return {"until": "recall", "rounds": int(unit.timer)}
    if unit.status == Status.FIELDED and unit.card == DAEDALUST:
        return {"until": "shell" if unit.at_foundry else "death", "rounds": int(unit.timer)}
    return None


def _sequence(b: Battle, kit: Kit, cards: Cards, slot: int) -> View:
    """Return the Sequence in progress. Stages not yet rolled are left out, since the state may hold old rolls there."""
    unit, task = b.units[slot], top(b)
    has_just_rolled = task.unit == slot and task.verb in (Verb.REROLL, Verb.MARK)
    rolled = unit.stage if has_just_rolled else unit.stage - 1
    tables = kit.sequences[unit.sequence].tables
    return {
        "name": sequence_name(cards, unit.sequence),
        "stage": int(unit.stage),
        "rolls": [int(unit.rolls[stage]) if tables[stage].count else None for stage in range(rolled)],
        "rerolled": bool(unit.rerolled),
    }


def mercenary_view(mercenary: Mercenary, cards: Cards) -> View:
    faction, entry = cards[mercenary.card]
    return {
        "card": entry.name,
        "origin": ORIGINS.get(family_of(faction), "unaffiliated"),
        "service": Service(mercenary.service).label,
        "was": optional_id(mercenary.slot),
        "host": optional_id(mercenary.host),
        "post": optional_id(mercenary.post),
        "arrives_in": int(mercenary.travel),
        "busy_for": int(mercenary.busy),
        "rounds_held": int(mercenary.held),
    }
