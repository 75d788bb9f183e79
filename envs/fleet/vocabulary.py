"""The game's terms. R and G numbers, here and in the other files, are explained in docs/games/fleet-rules.md."""

import functools
from enum import IntEnum, auto

from ..core import rule

NONE = -1

MAX_PLAYERS = 4
STRANGERS = MAX_PLAYERS  # the side of the units that no player owns; it also rolls for structures (R22)
SIDES = MAX_PLAYERS + 1

# A slot is an index into a battle's `units`. Each side has BERTHS slots, and then each site has one for its structure.
BERTHS = 8
SITES = 8
FIRST_STRANGER, FIRST_SITE = STRANGERS * BERTHS, SIDES * BERTHS
SLOTS = FIRST_SITE + SITES


@rule
def berths_of(side: int) -> range:
    """Return the side's slots."""
    return range(side * BERTHS, (side + 1) * BERTHS)


@rule
def is_fleet_slot(slot: int) -> bool:
    """Whether it is one of a player's own berths."""
    return slot < FIRST_STRANGER


@rule
def is_stranger_slot(slot: int) -> bool:
    """Whether it is one of the strangers' berths. The unit keeps it even if a player comes to own the unit."""
    return FIRST_STRANGER <= slot < FIRST_SITE


@rule
def is_site(slot: int) -> bool:
    return slot >= FIRST_SITE


class Numbered(IntEnum):
    """`auto` counts from 0, so that a member can index an array."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count

    @classmethod
    @functools.cache
    def names(cls) -> tuple[str, ...]:
        return tuple(member.label for member in cls)

    @classmethod
    def number(cls, name: str) -> int:
        return cls.names().index(name)

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")


class Stat(Numbered):
    ANT = auto()
    YAR = auto()
    INT = auto()
    MIG = auto()
    PER = auto()
    REP = auto()
    SYS = auto()
    VET = auto()


class Damage(Numbered):
    VIA = auto()
    VENAM = auto()
    MODICUS = auto()
    ANTICUUS = auto()
    UNIVERSAL = auto()
    REDACTED = auto()


class Hull(Numbered):
    SKEIN = auto()
    DREADNOUGHT = auto()
    COLOSSUS = auto()


class Faction(Numbered):
    DRACOVIRUM = auto()
    FJARLAEGUR = auto()
    MEMS = auto()
    HANAKANE = auto()
    SEIN = auto()
    TRACTATORES = auto()
    GLIMMELSCHLAGER = auto()
    GNATUS = auto()
    PLASMIDS = auto()
    UNALIGNED = auto()


STATS, DAMAGE_TYPES, HULLS, FACTIONS = len(Stat), len(Damage), len(Hull), len(Faction) - 1
PARENTS = {
    Faction.FJARLAEGUR: Faction.DRACOVIRUM,
    Faction.HANAKANE: Faction.MEMS,
    Faction.SEIN: Faction.MEMS,
    Faction.GNATUS: Faction.GLIMMELSCHLAGER,
    Faction.PLASMIDS: Faction.GLIMMELSCHLAGER,
}


class Status(Numbered):
    ABSENT = auto()
    FIELDED = auto()
    WAITING = auto()  # to be deployed
    RESERVED = auto()  # a VIP in the deployment area
    ABOARD = auto()
    WRECKED = auto()
    BANISHED = auto()
    CAPTIVE = auto()
    RETREATED = auto()
    LOST = auto()
    DEAD = auto()  # lost, and never to be rebuilt (R71)


class Terrain(Numbered):
    VOID = auto()
    SPACE = auto()
    HAZARD = auto()


class Landmark(Numbered):
    """The kinds of site."""

    OBJECTIVE = auto()
    RHEXIS = auto()
    STAR = auto()
    FOUNDRY = auto()
    CLUE = auto()
    BODY = auto()


class Aspect(Numbered):
    """The kinds of star (R74)."""

    PULSAR = auto()
    GIANT = auto()


class Remleit(Numbered):
    """The personal goal of a Fjarlaegur unit (R62)."""

    NOTHING = auto()
    DESTROY_A_UNIT = auto()
    REACH_A_RHEXIS = auto()
    REACH_A_STAR = auto()


class Service(Numbered):
    """How a mercenary came to serve."""

    HIRED = auto()
    CAPTIVE = auto()
    FACSIMILE = auto()


class Cause(Numbered):
    """Why a fleet's Victory Percentage changes. No state holds it: it is for the log and the score sheet."""

    KILL = auto()
    COMMAND_KILL = auto()
    CAPTURE = auto()
    SITE = auto()
    SITE_DOUBLED = auto()  # by a fleet that has lost its Command unit
    RIVAL_DOUBLED = auto()  # the share of the side that defeated that unit
    CLUE = auto()
    STATION_GAINED = auto()
    STATION_LOST = auto()
    SCIENTIST = auto()
    RAID = auto()
    NURSERY = auto()
    WITHDRAWAL = auto()
    # An extension's
    CARD = auto()
    DELIVERY = auto()


class Revision(Numbered):
    """The rules have changed twice. A test of `kit.revision` marks each old rule, which only stored games play by."""

    ORIGINAL = auto()
    REBALANCED = auto()
    CORRECTED = auto()


class Verb(Numbered):
    """What a task on the agenda is: a step that the rules take, or a question to a player.

    Stored states hold these numbers, and views hold the questions' names, so neither may change.
    """

    # Steps
    BEGIN_ROUND = auto()
    FLEET_PHASE = auto()
    MUSTER = auto()  # go through a fleet's mercenaries, asking ASSIGN of each
    SORT = auto()  # the turn order
    MOVEMENT = auto()
    ARRIVE = auto()  # a unit ends its move
    ACTIONS = auto()
    STRIKE = auto()  # roll an attack
    HIT = auto()  # a weapon's side effects, and then WOUND
    WOUND = auto()  # take damage off a unit's Vitae
    SEIZE = auto()  # a capture succeeds
    LATCH = auto()  # a Skein attaches
    PERMUTE = auto()  # a Sequence goes to its next stage
    TIMERS = auto()
    BLAST = auto()  # a Sequence goes off, and SCORCH follows for each unit under it
    SCORCH = auto()
    SETTLE = auto()  # income, building work and objectives
    END_ROUND = auto()
    # Hooks: steps that are left to an extension (see `extension`)
    INTERLUDE = auto()
    STRANGER_MOVES = auto()
    STRANGER_ACTS = auto()

    # Questions, as listed in docs/games/fleet.md
    UPKEEP = auto()
    DEPLOY = auto()
    HIRE = auto()
    APPOINT = auto()
    LODGE = auto()
    ORDERS = auto()  # which unit gets an order?
    ORDER = auto()  # which order?
    ASSIGN = auto()
    MOVE = auto()
    CLOSE_IN = auto()
    ACT = auto()  # which piece does the unit act on?
    DEED = auto()  # which unit action does it take on that piece?
    AIM = auto()
    DEFEND = auto()
    SHRUG = auto()
    SCUTTLE = auto()
    REROLL = auto()
    MARK = auto()
    # More questions, which are numbered after an extension's
    PICK_WRECK = 48
    SUPPORT = 49  # whom does a Support mercenary help? Then, with that ally as the target, how?
    RETRY = 50


FIRST_QUESTION = Verb.UPKEEP.value
QUESTIONS, LATER_QUESTIONS = Verb.MARK + 1 - FIRST_QUESTION, Verb.RETRY + 1 - Verb.PICK_WRECK
VERB_NAMES = {verb.value: verb.label for verb in Verb}


@rule
def is_question(verb: int) -> bool:
    return verb >= FIRST_QUESTION


@rule
def is_move_question(verb: int) -> bool:
    return verb == Verb.MOVE or verb == Verb.CLOSE_IN


@rule
def is_interrupt(verb: int) -> bool:
    """Whether it asks a unit's owner to react to the harm that is next on the agenda."""
    return verb == Verb.DEFEND or verb == Verb.SHRUG or verb == Verb.SCUTTLE


@rule
def is_unit_phase(verb: int) -> bool:
    """Whether it is a phase that goes through the units in turn order."""
    return verb == Verb.MOVEMENT or verb == Verb.ACTIONS or verb == Verb.TIMERS


class Feat(Numbered):
    """The factions' mechanisms. A battle counts how often each occurs, for the census in results/."""

    STATION_BUILT = auto()
    STATION_LOST = auto()
    RHEXIS_HELD = auto()
    CLUE_CLAIMED = auto()
    REMLEIT_MET = auto()
    UPKEEP_PAID = auto()
    UPKEEP_MISSED = auto()
    UPKEEP_BONUS = auto()
    SHUT_DOWN = auto()
    WITHDRAWAL = auto()
    AMMUNITION_MADE = auto()
    AMMUNITION_SHARED = auto()
    DAEDALUST_EJECTED = auto()
    DAEDALUST_RETREATED = auto()
    DAEDALUST_KILLED = auto()
    SHELL_BUILT = auto()
    SCUTTLED = auto()
    HIT_PHASED = auto()
    STAR_RECHARGE = auto()
    FORM_CHAIN = auto()
    SEIN_HARDENED = auto()
    SEIN_FURY = auto()
    SCAR = auto()
    GRUDGE = auto()
    SEQUENCE_SET = auto()
    SEQUENCE_REROLLED = auto()
    SOCHAIR = auto()
    BANISHED = auto()
    RECALLED = auto()
    HELD_BACK = auto()
    OPPORTUNITY_STRIKE = auto()
    CAPTURE = auto()
    RAID_CYCLE = auto()
    GENERIC_HIRED = auto()
    MERCENARY_HOSTED = auto()
    RAGOUT_TRANSFER = auto()
    RANSOM = auto()
    SCIENTIST_POSTED = auto()
    SALVAGER_INCOME = auto()
    CAPTIVE_DESTROYED = auto()
    UPGRADE = auto()
    FUND_REFILLED = auto()
    NARGHILE_JAMMED = auto()
    ESCAPE_TRIED = auto()
    ESCAPED = auto()
    THROW = auto()
    ATTACHED = auto()
    BROKE_FREE = auto()
    NURSERY_BUILT = auto()
    NURSERY_ASSISTED = auto()
