"""The game's terms. R and G numbers, here and in the other files, are the rows of docs/fleet-rules.md."""

from enum import IntEnum, auto

NONE = -1

MAX_PLAYERS = 4
STRANGERS = MAX_PLAYERS  # the side of every unit that no player owns
SIDES = MAX_PLAYERS + 1
BERTHS = 8  # each side's slots; one more run of them holds what is built at the sites
SITES = 8
FIRST_STRANGER, FIRST_SITE = STRANGERS * BERTHS, SIDES * BERTHS
SLOTS = FIRST_SITE + SITES


class Numbered(IntEnum):
    """`auto` counts from 0, so that a member can index an array."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return count

    @classmethod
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
    DEAD = auto()  # for good: a campaign does not replace it


class Terrain(Numbered):
    VOID = auto()
    SPACE = auto()
    HAZARD = auto()


class Landmark(Numbered):
    OBJECTIVE = auto()
    RHEXIS = auto()
    STAR = auto()
    FOUNDRY = auto()
    CLUE = auto()
    BODY = auto()


class Aspect(Numbered):
    PULSAR = auto()
    GIANT = auto()


class Remleit(Numbered):
    NOTHING = auto()
    DESTROY_A_UNIT = auto()
    REACH_A_RHEXIS = auto()
    REACH_A_STAR = auto()


class Service(Numbered):
    """How a mercenary came to serve."""

    HIRED = auto()
    CAPTIVE = auto()
    FACSIMILE = auto()


class Verb(Numbered):
    """What a task on the agenda is: a step that the rules take or, from UPKEEP on, a question."""

    BEGIN_ROUND = auto()
    FLEET_PHASE = auto()
    MUSTER = auto()
    SORT = auto()
    MOVEMENT = auto()
    ARRIVE = auto()
    ACTIONS = auto()
    STRIKE = auto()
    HIT = auto()
    WOUND = auto()
    SEIZE = auto()
    LATCH = auto()
    PERMUTE = auto()
    TIMERS = auto()
    BLAST = auto()
    SCORCH = auto()
    SETTLE = auto()
    END_ROUND = auto()
    # Only a campaign takes these three.
    INTERLUDE = auto()
    STRANGER_MOVES = auto()
    STRANGER_ACTS = auto()

    UPKEEP = auto()
    DEPLOY = auto()
    HIRE = auto()
    APPOINT = auto()
    LODGE = auto()
    ORDERS = auto()
    ORDER = auto()
    ASSIGN = auto()
    MOVE = auto()
    CLOSE_IN = auto()
    ACT = auto()
    DEED = auto()
    AIM = auto()
    DEFEND = auto()
    SHRUG = auto()
    SCUTTLE = auto()
    REROLL = auto()
    MARK = auto()
    # Only a campaign asks these three.
    ESCORT = auto()
    RUN_STRANGER = auto()
    RESTART = auto()


FIRST_QUESTION, FIRST_CAMPAIGN_QUESTION = Verb.UPKEEP.value, Verb.ESCORT.value


class Feat(Numbered):
    """The factions' mechanisms. Each is counted, for results/."""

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
