"""Packing the components and options into the kit."""

from ...core import InputError
from ..hexes import hex_at
from ..rules.factions import gnatus
from ..vocabulary import NONE, Aspect, Damage, Faction, Hull, Landmark, Remleit, Stat
from .cards import SequenceEntry, UnitEntry, WeaponEntry, read_dice
from .kit import ARMS, Card, Dice, Kit, Scenario, Sequence, Weapon
from .scenarios import ScenarioEntry
from .schema import ArenaOptions, BattleOptions, Components, family_of


def copy_fields(record: object, entry: object, names: str) -> None:
    for name in names.split():
        setattr(record, name, getattr(entry, name))


def _pack_dice(dice: Dice, expression: str) -> None:
    dice.count, dice.sides, dice.bonus = read_dice(expression)


def _pack_weapon(weapon: Weapon, entry: WeaponEntry) -> None:
    copy_fields(weapon, entry, "attacks pips ammunition cooldown sochair special jams")
    _pack_dice(weapon.dice, entry.damage)
    weapon.average = max(weapon.dice.count * (weapon.dice.sides + 1) // 2 + weapon.dice.bonus, 1)
    weapon.reach, weapon.kind = entry.range, Damage.number(entry.type)
    for stat, value in entry.needs.items():
        weapon.needed_stat, weapon.needed_value = Stat.number(stat), value


def _pack_sequence(sequence: Sequence, entry: SequenceEntry) -> None:
    copy_fields(sequence, entry, "pips area countdown dc")
    _pack_dice(sequence.dice, entry.damage)
    sequence.save = Stat.number(entry.save)
    for roll_table, rows in zip(sequence.tables, entry.tables, strict=True):
        roll_table.count = len(rows)
        for row, given in zip(roll_table.rows, rows, strict=False):
            copy_fields(row, given, "lowest damage area countdown dc")


def _pack_card(card: Card, faction: str, entry: UnitEntry) -> None:
    copy_fields(card, entry, "hp armor shields speed pips prize price loot deployment_cost mercenary_slots fund")
    card.faction, card.family, card.hull = Faction.number(faction), family_of(faction), Hull.number(entry.hull)
    card.stats[:] = [entry.stat(name) for name in Stat.names()]
    card.resistance[:] = [entry.dr.get("all", 0) + entry.dr.get(name, 0) for name in Damage.names()]
    for tag in entry.tags:
        setattr(card.tags, tag.replace("-", "_"), True)
    if faction == "gnatus":
        card.throw = gnatus.THROW_SPEED[card.hull] if entry.throw is None else entry.throw
    card.attach_dc = entry.attach_dc or gnatus.ATTACH_DC
    card.aspect = Aspect.number(entry.aspect) if entry.aspect else NONE
    if boon := entry.remleit:
        copy_fields(card.boon, boon, "amount damage")
        card.boon.goal, card.boon.stat = Remleit.number(boon.goal), Stat.number(boon.stat)


def _pack_cards(kit: Kit, components: Components) -> None:
    sequences = 0
    for number, (faction, entry) in enumerate(components.cards):
        card = kit.cards[number]
        _pack_card(card, faction, entry)
        card.weapons[:] = card.sequences[:] = [NONE] * ARMS
        for arm, weapon in enumerate(entry.weapons):
            card.weapons[arm] = ARMS * number + arm
            _pack_weapon(kit.weapons[card.weapons[arm]], weapon)
        for arm, sequence in enumerate(entry.sequences):
            card.sequences[arm], sequences = sequences, sequences + 1
            _pack_sequence(kit.sequences[card.sequences[arm]], sequence)


def _pack_scenario(scenario: Scenario, entry: ScenarioEntry, rhexis_value: int) -> None:
    copy_fields(
        scenario, entry, "radius rounds treasury income rounds_to_hold station_value capture_value bars_ambushers"
    )
    for homes in entry.homes:
        scenario.homes[len(homes)].hexes[: len(homes)] = [hex_at(*home) for home in homes]
    scenario.site_count = len(entry.sites)
    for plan, site in zip(scenario.sites, entry.sites, strict=False):
        plan.kind, plan.hex, plan.extent = Landmark.number(site.kind), hex_at(*site.at), site.hexes
        plan.value = rhexis_value * site.hexes if site.kind == "rhexis" else site.value  # R59
        plan.aspect, plan.suitable = Aspect.number(site.aspect), site.suitable


def card_numbers(components: Components) -> dict[str, int]:
    return {entry.name: number for number, (_, entry) in enumerate(components.cards)}


def pack_battle(kit: Kit, options: BattleOptions, components: Components) -> None:
    kit.round_limit, kit.sein_cap, kit.hanakane_percent = (
        options.rounds or 0,
        options.sein_cap or 0,
        options.hanakane_percent,
    )
    for seat, name in enumerate(options.faction_names):
        kit.factions[seat] = NONE if name == "random" else Faction.number(name)
    copy_fields(kit.house, components.rules, " ".join(components.rules.model_dump(exclude={"source"})))
    _pack_cards(kit, components)
    numbers = card_numbers(components)
    for fleet in components.fleets:
        roster, cards = kit.rosters[Faction.number(fleet.name)], [numbers[unit.name] for unit in fleet.roster]
        roster.family, roster.count, roster.cards[: len(cards)] = family_of(fleet.name), len(cards), cards
    for scenario, entry in zip(kit.scenarios, components.maps, strict=False):
        _pack_scenario(scenario, entry, components.rules.rhexis_value)


def scenario_number(components: Components, name: str) -> int:
    names = [scenario.name for scenario in components.maps]
    if name not in names:
        raise InputError(f"The components have no scenario {name!r}. Add one of that name to your file.")
    return names.index(name)


def pack(kit: Kit, options: ArenaOptions, components: Components) -> None:
    kit.scenario = scenario_number(components, options.scenario)
    pack_battle(kit, options, components)
