"""The components and options, as the rules read them."""

from typing import Annotated

from ...core import Record
from ..vocabulary import BERTHS, DAMAGE_TYPES, FACTIONS, MAX_PLAYERS, SITES, STATS

# More cards and scenarios than the Arena's file may hold, so that an extension can add its own.
CARDS, SEQUENCES, SCENARIOS = 104, 2 * BERTHS, 12
ARMS = 2  # weapons, and Sequences, on one card
STAGES, TABLE_ROWS = 3, 5
MAX_SPEED = 6

# The cards that the rules themselves call for come first.
STANDARD_CARDS = ("daedalust", "shell", "station", "nursery", "assault", "boarder", "support")
DAEDALUST, SHELL, STATION, NURSERY, ASSAULT, BOARDER, SUPPORT = range(len(STANDARD_CARDS))


class Tags(Record):
    command: bool
    # R21's designations
    cargo: bool
    science: bool
    engineer: bool
    non_combatant: bool
    troop_carrier: bool
    venam_research: bool
    structure: bool
    autonomous: bool
    # Those that other rules name
    salvage: bool
    repair: bool
    boarder: bool
    ambush: bool
    capture: bool
    narghile: bool
    maven: bool
    vip: bool
    untouchable: bool


class Dice(Record):
    count: int
    sides: int
    bonus: int


class Weapon(Record):
    average: int  # of one hit
    attacks: int
    reach: int
    pips: int
    ammunition: int  # 0 if it needs none
    cooldown: int
    kind: int
    dice: Dice
    needed_stat: int
    needed_value: int
    sochair: bool
    special: bool
    jams: bool


class Row(Record):
    """What a Sequence gains from a roll of at least `lowest`."""

    lowest: int
    damage: int
    area: int
    countdown: int
    dc: int


class RollTable(Record):
    """The outcomes of one stage of a Sequence."""

    count: int
    rows: Annotated[list[Row], TABLE_ROWS]


class Sequence(Record):
    dice: Dice
    pips: int
    area: int
    countdown: int
    save: int
    dc: int
    tables: Annotated[list[RollTable], STAGES]


class Boon(Record):
    goal: int
    stat: int
    amount: int
    damage: int


class Card(Record):
    faction: int
    family: int  # the faction, or the one that a sub-faction belongs to
    hull: int
    hp: int
    armor: int
    shields: int
    speed: int
    pips: int
    prize: int  # the Percentage for destroying it
    tags: Tags
    resistance: Annotated[list[int], DAMAGE_TYPES]
    stats: Annotated[list[int], STATS]
    weapons: Annotated[list[int], ARMS]
    sequences: Annotated[list[int], ARMS]
    price: int
    loot: int
    deployment_cost: int
    mercenary_slots: int
    fund: int
    throw: int
    attach_dc: int
    aspect: int
    boon: Boon


class Roster(Record):
    family: int
    count: int
    cards: Annotated[list[int], BERTHS]


class SitePlan(Record):
    kind: int
    hex: int
    extent: int
    value: int
    aspect: int
    suitable: bool


class Homes(Record):
    hexes: Annotated[list[int], MAX_PLAYERS]


class Scenario(Record):
    radius: int
    rounds: int
    treasury: int
    income: int
    rounds_to_hold: int
    station_value: int
    capture_value: int
    bars_ambushers: bool
    homes: Annotated[list[Homes], MAX_PLAYERS + 1]  # by the number of fleets
    site_count: int
    sites: Annotated[list[SitePlan], SITES]


class HouseRules(Record):
    repair_price: int
    repair_percent: int
    repair_pips: int
    wreck_percent: int
    fleet_salvage_reach: int
    station_income: int
    rhexis_value: int
    vip_strike: int
    capture_cooldown: int
    capture_charges: int
    jam_rounds: int
    salvager_income: int
    upgrade_price: int
    upgrade_mercenaries: int
    upgrade_rounds: int
    upgrade_damage: int
    most_upgrades: int


class Kit(Record):
    scenario: int
    round_limit: int  # 0 for the scenario's own
    factions: Annotated[list[int], MAX_PLAYERS]  # NONE for one drawn at random
    hanakane_percent: int
    sein_cap: int  # 0 for none
    house: HouseRules
    rosters: Annotated[list[Roster], FACTIONS]
    cards: Annotated[list[Card], CARDS]
    weapons: Annotated[list[Weapon], CARDS * ARMS]
    sequences: Annotated[list[Sequence], SEQUENCES]
    scenarios: Annotated[list[Scenario], SCENARIOS]
    revision: int  # of the rules: a `Revision`
