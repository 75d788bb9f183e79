"""Air Pirates' vocabulary, its kit, and the state of one game."""

from enum import IntEnum
from typing import Annotated

from ..core import Byte, Record, State, Stream

MAX_PLAYERS = 4
THROWS = 10
DICE = 3
D6, D12 = 6, 12
MAX_STOCK = 6
NOT_HIDDEN = 0


class Action(IntEnum):
    KEEP = 0
    REROLL_1 = 1
    REROLL_2 = 2
    REROLL_3 = 3
    REROLL_12 = 4
    REROLL_13 = 5
    REROLL_23 = 6
    REROLL_123 = 7
    CLAIM_FORE_GUNS = 8
    CLAIM_BROADSIDE = 9
    CLAIM_CREW_QUARTERS = 10
    CLAIM_BOARDING_DECK = 11
    CLAIM_ENGINE_ROOM = 12
    CLAIM_BOILERS = 13
    CLAIM_BRIDGE = 14
    PASS = 15
    ATTACK_1 = 16
    ATTACK_2 = 17
    ATTACK_3 = 18
    HIDE_LOW = 19
    HIDE_MIDDLE = 20
    HIDE_HIGH = 21
    SPEND_AMMUNITION = 22
    SPEND_CREW = 23
    SPEND_ENGINE = 24
    SPEND_ORDERS = 25


# For each of the first eight actions, which dice it rolls again.
REROLLED = ((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 0, 1), (0, 1, 1), (1, 1, 1))


class Phase(IntEnum):
    REROLL = 0
    CLAIM = 1
    TARGET = 2
    HIDE = 3
    SPEND = 4


class Color(IntEnum):
    RED = 0
    GREEN = 1
    BLUE = 2
    BLACK = 3


class Resource(IntEnum):
    AMMUNITION = 0
    CREW = 1
    ENGINE = 2
    ORDERS = 3


SECTIONS = 7
COLORS = len(Color)
RESOURCES = len(Resource)

Dice = Annotated[list[Byte], DICE]


class Section(Record):
    resource: Resource
    stocks: int
    dice_needed: int
    made_by: Annotated[list[list[list[bool]]], COLORS, COLORS, COLORS]  # whether three build dice can claim it


class Kit(Record):
    build_die: Annotated[list[Byte], D6]
    sections: Annotated[list[Section], SECTIONS]


class Hand(Record):
    """A fighter's battle dice."""

    rolled: Dice  # ascending
    hidden: Byte  # a value, or NOT_HIDDEN
    low: Byte  # the showing dice
    high: Byte
    first_low: Byte  # as they were first shown
    first_high: Byte
    spent: Annotated[list[Byte], RESOURCES]


class Log(Record):
    """What a captain has done so far, for its profile. `hidden` and the `spent_` counts are no rival's to read."""

    sections: int
    stocked: Annotated[list[int], RESOURCES]
    spent: Annotated[list[int], RESOURCES]
    hidden: Annotated[list[int], DICE]
    spent_behind: int
    spent_close: int
    spent_ahead: int
    skirmishes_won: int


class Ship(Record):
    damage_rating: int
    throws: int
    active: Annotated[list[bool], SECTIONS]
    stock: Annotated[list[Byte], SECTIONS]
    hand: Hand
    build_luck: Stream
    initiative_luck: Stream
    battle_luck: Stream
    crew_luck: Stream
    log: Log


class Skirmish(Record):
    fought: bool
    attacker: Byte
    defender: Byte
    loser: Byte
    attacker_dice: Dice
    defender_dice: Dice


class AirPirates(State):
    phase: Phase
    attacker: int
    defender: int
    passes: int
    build_dice: Dice
    last: Skirmish
    guesses: Stream  # for redraws
    ships: Annotated[list[Ship], MAX_PLAYERS]
