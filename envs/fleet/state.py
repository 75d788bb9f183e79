"""The state of a battle. The fields that every step reads come first, so that they share cache lines.

Stored games hold this layout and these field names. That is why a few fields are here that only an extension
(see `extension`) reads or writes.
"""

from typing import Annotated, ClassVar

import numpy as np

from ..core import Byte, Record, State, Stream
from .components.kit import ARMS, STAGES
from .extension import FIRST_EXTRA_ACTION, MOST_EXTRA_ACTIONS
from .hexes import HEXES
from .vocabulary import MAX_PLAYERS, SIDES, SITES, SLOTS, STATS, Feat

MAX_TASKS, MERCENARIES = 40, 24
BORROWED = ARMS  # the weapon that a mercenary lends


class Marker(Record):
    """A Sequence that has been set. It is stored with its caster, who cannot set another before it goes off."""

    live: bool
    hex: int
    area: int
    countdown: int
    sequence: int
    damage: int
    dc: int


class Compact(Record):
    """A record of 32-bit integers, which keeps small the states that search copies and checkpoints store."""

    scalar_types: ClassVar[dict[type, type]] = Record.scalar_types | {int: np.int32}


class Unit(Compact):
    status: int
    card: int
    owner: int
    hex: int
    hp: int
    armor: int
    shields: int
    bulwark: int  # R12's Armor
    pips: int
    timer: int  # rounds until a banished unit may return, or a Daedalust's time is up or its shell is done
    stage: int  # of its Sequence; 0 outside one
    attached_to: int
    suffered: int  # a Sein unit's damage taken so far
    cooldowns: Annotated[list[Byte], ARMS + 1]
    ammunition: Annotated[list[Byte], ARMS + 1]
    delayed: Byte
    jammed: Byte

    # Derived from the other fields by `update_stats`.
    perks: Annotated[list[bool], STATS]
    shut_down: bool
    assault: Byte
    boarders: Byte
    support: Byte
    hosting: Byte
    weapons: Annotated[list[int], ARMS + 1]
    condition: int  # the upkeep bonus or penalty (R64, R66)
    damage_bonus: int
    lent_vitae: int
    stats: Annotated[list[int], STATS]

    hardened: int  # R76's DR
    misses: int
    scars: int
    passenger: int
    capture_charges: int
    drift: int
    upgrades: int
    grudges: Annotated[list[Byte], SIDES]  # Strike Chance bonuses against each side (R79)
    capture_tried: Annotated[list[Byte], SIDES]  # the latest round
    perks_spent: Annotated[list[bool], STATS]
    has_boon: bool
    made_ammunition: bool
    at_foundry: bool
    rerolled: bool
    initiative: int
    burning: int  # rounds of R14's Venam damage
    burn_die: int
    burned_by: int
    sequence: int
    rolls: Annotated[list[int], STAGES]
    marker: Marker
    captor: int  # in the Command unit's slot, the side that last defeated that unit
    capture_cooldown: int
    fund: int
    upgrading: int
    heading: int
    hardened_by: Annotated[list[int], SIDES]
    attacked_by: Annotated[list[Byte], SLOTS]  # the latest round


class Mercenary(Compact):
    card: int
    service: int
    slot: int  # a captive's berth in its own fleet
    host: int
    last_host: int
    travel: int  # rounds until it arrives
    busy: int  # rounds that an upgrade still needs it
    held: int
    post: int
    hp: int
    armor: int
    shields: int
    copied: bool  # its facsimiles have been made (R121)


class Fleet(Record):
    faction: int
    family: int
    omnium: int
    percent: int
    extra: int  # Percentage that the cap does not hold down
    paid: int
    unpaid: int
    command: int
    contends: bool  # it fights for the result
    stranded: bool  # its Command unit is out of action (R36)
    story_lost: bool  # it has lost its Command unit at some time (R35)
    slew_command: bool  # it has destroyed or captured another's
    withdrawn: bool
    acted: bool  # this round's Fleet Action
    mustered: bool
    appointment: bool
    narghile_works: bool
    cap: int
    home: int
    kills: int
    luck: float  # for the figure of that name
    raided: Annotated[list[bool], SIDES]  # by victim: it has taken or salvaged that Command unit (R96)
    maven_taken: Annotated[list[bool], SIDES]
    cycle_done: bool
    mercenary_count: int


class Pool(Record):
    """A fleet's mercenaries. Those with no host are in the Ragoût Gras."""

    members: Annotated[list[Mercenary], MERCENARIES]


class Site(Compact):
    kind: int
    hex: int
    value: int  # the Percentage for completing it
    settled_by: int
    builder: int
    work: int
    progress: Annotated[list[Byte], SIDES]
    suitable: bool
    assisted: bool
    made: bool  # an extension added it during the battle
    explored: bool  # set only by an extension
    extent: int
    aspect: int


class Task(Record):
    verb: int
    seat: int
    unit: int
    target: int
    amount: int


class Choices(Record):
    """The legal answers to a question: how many, the one allowed last, and the mask."""

    count: int
    last: int
    legal: Annotated[list[bool], FIRST_EXTRA_ACTION + MOST_EXTRA_ACTIONS]


class Attack(Record):
    """The attack in progress, and the perks declared for it."""

    weapon: int
    rhexis_die: int
    extra_die: bool
    critical: bool


class Luck(Record):
    """One side's random streams, one for each purpose."""

    initiative: Stream
    strikes: Stream
    damage: Stream
    checks: Stream
    tables: Stream


class Fortune(Record):
    sides: Annotated[list[Luck], SIDES]
    deal: Stream


class Battle(Record):
    over: bool
    stale: bool  # the derived stats are out of date
    seats: int
    scenario: int
    rounds: int  # begun so far
    round_limit: int
    phase: int  # FLEET_PHASE, MOVEMENT, ACTIONS or TIMERS
    turn: int  # a place in `order`
    tasks: int
    listed: int  # the length of `order`
    site_count: int
    order: Annotated[list[Byte], SLOTS]  # every slot in use, in turn order
    choices: Choices
    attack: Attack
    sites: Annotated[list[Site], SITES]
    fleets: Annotated[list[Fleet], SIDES]
    agenda: Annotated[list[Task], MAX_TASKS]
    fortune: Fortune
    feats: Annotated[list[int], len(Feat)]
    terrain: Annotated[list[Byte], HEXES]
    occupant: Annotated[list[Byte], HEXES]  # a slot, or NONE; a unit is off it while it moves
    wreck_of: Annotated[list[Byte], HEXES]
    marked: Annotated[list[Byte], HEXES]  # how many Sequences' markers cover it
    units: Annotated[list[Unit], SLOTS]
    wrecker: Annotated[list[Byte], HEXES]
    salvage: Annotated[list[int], HEXES]
    pools: Annotated[list[Pool], MAX_PLAYERS]


class Arena(State):
    battle: Battle
