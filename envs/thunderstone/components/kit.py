"""The components as the rules read them."""

from enum import IntEnum
from typing import Annotated

from ...core import Byte, Record
from ..actions import GUILDS, KINDS, QUESTS, RANKS, ROOMS
from ..vocabulary import VALUES

# Capacities
MAX_PLAYERS = 4
MONSTERS = 97  # the number of KEY is left empty
GROUPS = 16
CONDITIONS = 2
LARGEST_VALUE = 60  # of one card or Monster; twice this fits a Byte

NONE = -1
CLASSES = 4
MARKET = 8
DEPTHS = 3
GROUP_SIZE = 10
GEAR = 3  # Iron Rations, Lanterns and Potions, in the order of their verbs
RATIONS, LANTERNS, POTIONS = range(GEAR)
RATION_SKILL = 2
GIANT_RAT, GUARDIAN = 0, 1  # the first two Monsters
KEY = 64  # in a Monster deck
ANY_CARD, RATION_BOOST = 0, 1  # the first two steps, which the rules use themselves

Values = Annotated[list[Byte], VALUES]
ByKind = Annotated[list[Byte], KINDS]


class Setup(IntEnum):
    LISTED = 0
    RANDOM = 1
    EPIC = 2
    EPIC_WITH_PILES = 3  # of Heroes


class Automation(IntEnum):
    NEVER = 0
    AT_ONCE = 1  # a fixed gain with no cost
    AT_THE_END = 2  # one that counts something: offered, and used when the step ends if it has not been


class Filter(Record):
    """A card with all of `first`'s tags or all of `second`'s, and none of `without`."""

    first: int
    second: int
    without: int
    kind: int  # or NONE for any


class Measure(Record):
    count: int  # a Count
    of: Filter


class Condition(Record):
    measure: Measure
    at_least: int
    below: int


class Step(Record):
    verb: int
    amount: int
    optional: bool
    is_cost: bool
    is_needed: bool  # with nothing for it to act on, its ability would do nothing and is not offered
    cards: Filter
    per: Measure
    limit: Measure


class Ability(Record):
    timings: int
    automation: int
    one_copy: bool  # of several copies, only one may use it
    first_step: int
    steps: int
    conditions: int
    needs: Annotated[list[Condition], CONDITIONS]


class Text(Record):
    """The abilities of one card or board: `count` of the kit's, from `first`."""

    timings: int  # of all its abilities together
    first: int
    count: int


class Card(Record):
    tags: int
    text: Text
    level: int
    cost: int  # NONE if it is never for sale
    weapon_limit: int  # 0 for none
    is_wielded: bool  # and does nothing but give gold until it is
    is_boost: bool  # its Skill is handed to a Hero
    is_cache: bool
    copies: int
    starter_copies: int  # for each player
    values: Values


class Clause(Record):
    """What a Monster is Immune to, or what is Required against it: a kind of Attack, or else cards."""

    applies: bool
    attack: int  # Verb.PHYSICAL, Verb.MAGIC or NONE
    cards: Filter


class Monster(Record):
    tags: int
    text: Text
    level: int
    group: int
    copies: int
    xp: int
    dice: int  # of Health, for showing; its text rolls them
    values: Values
    immunity: Clause
    requirement: Clause


class Room(Record):
    text: Text
    light: int
    xp: int
    face_down: bool
    values: Values  # added to its Monster's


class Quest(Record):
    goal: Text
    powers: Text
    vp: int


class Rank(Record):
    price: int
    text: Text
    vp: int  # of the board, at this Rank
    card_vp: ByKind  # of every card, at this Rank


class Strength(Record):
    of: ByKind


class Kit(Record):
    revision: int  # of the rules. Only stored games have an earlier one
    setup: int
    turns: int
    keys_needed: int
    prestige: bool
    deal_guilds: bool
    heroes: Annotated[list[int], CLASSES]  # of a listed adventure, by their level 1 cards
    market: Annotated[list[int], MARKET]
    groups: Annotated[list[int], DEPTHS]
    group_levels: Annotated[list[int], GROUPS]
    gear_prices: Annotated[list[int], GEAR]
    treasure_price: int
    most_wounds: int
    wounds_a_card: int
    goal_timings: int  # at which some Side Quest can be revealed
    has_quest: Annotated[list[bool], QUESTS]
    has_guild: Annotated[list[bool], GUILDS]
    blank: Text
    cards: Annotated[list[Card], KINDS]
    monsters: Annotated[list[Monster], MONSTERS]
    rooms: Annotated[list[Room], ROOMS]
    quests: Annotated[list[Quest], QUESTS]
    guilds: Annotated[list[Text], GUILDS]
    ranks: Annotated[list[Rank], RANKS + 1]
    abilities: Annotated[list[Ability], 768]
    steps: Annotated[list[Step], 1024]
    strengths: Annotated[list[Strength], 3]  # each card's Attack, gold and Light, laid out to be summed quickly
