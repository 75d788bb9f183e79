"""Cabal's vocabulary, its kit of components, and the state of one game."""

from enum import IntEnum
from typing import Annotated

from ..core import Byte, Record, State, Stream, rule

# Capacities of Cabal-v0. The printed game has 50 sector and location cards in all.
MAX_SECTORS = 40
MAX_EVENT_KINDS = 16
MAX_EVENT_CARDS = 40
MAX_SEWERS = 5
MAX_HOURS = 999

D12 = 12
PARTS = 6
DIRECTIONS = 4
NOTHING = -1  # no card, place or way
HALL = 0  # Society Hall is sector 0, and the first card laid


class Action(IntEnum):
    NORTH = 0  # the first four are also the directions
    EAST = 1
    SOUTH = 2
    WEST = 3
    WAIT = 4
    REST = 5
    TRAIN = 6
    STUDY = 7
    SEWER_1 = 8
    SEWER_2 = 9
    SEWER_3 = 10
    SEWER_4 = 11
    SEWER_5 = 12
    STOP = 13
    USE = 14
    BUY_LENS = 15
    BUY_KEY = 16
    TRADE = 17
    PASS = 18
    PAY = 19
    SUFFER = 20
    ROLL_TO_KNOWLEDGE = 21
    ROLL_TO_STRENGTH = 22


class Phase(IntEnum):
    SETUP = 0
    TURN = 1
    MAP = 2
    PLACE = 3
    EVENT = 4


class Icon(IntEnum):
    NONE = 0
    GEAR = 1
    KEY = 2


class Skill(IntEnum):
    NONE = 0
    STRENGTH = 1
    KNOWLEDGE = 2


class Place(IntEnum):
    """Also the numbers of the first location cards; events follow. The first six hold the parts, in order."""

    MOBILE_CATACOMBS = 0
    SPRINGWIND_ALLEY = 1
    FLOATING_DOCKS = 2
    TIME_UNION = 3
    REVOLUTION_SQUARE = 4
    WATCHTOWER = 5
    LIBRARIE_CILENIA = 6
    HIVE = 7
    AMBER_MARKET = 8


class Prize(IntEnum):
    PART_1 = 0
    PART_2 = 1
    PART_3 = 2
    PART_4 = 3
    PART_5 = 4
    PART_6 = 5
    LENS = 6
    KEY = 7
    MAP = 8
    KNOWLEDGE = 9


PLACES = len(Place)
PRIZES = len(Prize)
MAX_CITY = 1 + MAX_SECTORS
ROUTE_COLUMNS = 48  # MAX_CITY, rounded up to whole vector registers
FAR = 60  # steps to a card that no street leads to; twice this fits a Byte
MAX_LOCATIONS = PLACES + MAX_EVENT_CARDS


@rule
def is_step(action: int) -> bool:
    return action < DIRECTIONS


@rule
def is_event(location: int) -> bool:
    return location >= PLACES


@rule
def holds_part(place: int) -> bool:
    return place < PARTS


class Tracks(Record):
    health: int
    strength: int
    knowledge: int
    hours: int


class Face(Record):
    exits: Annotated[list[bool], DIRECTIONS]
    icon: Byte  # an Icon


class Offer(Record):
    place: Place
    action: Action
    price: Tracks
    needs_roll: bool
    good_rolls: Annotated[list[bool], D12 + 1]


class Event(Record):
    copies: int
    replaces_sector: bool
    is_choice: bool
    price: Tracks
    test: Skill
    effect: Tracks


class Kit(Record):
    hours: int
    limits: Tracks
    sector_count: int  # with the Hall
    sectors: Annotated[list[Face], MAX_CITY]
    sewers: Annotated[list[int], MAX_SEWERS]  # the sector that each sewer action leads to
    places: Annotated[list[Face], PLACES]
    offers: Annotated[list[Offer], PRIZES]
    events: Annotated[list[Event], MAX_EVENT_KINDS]


class Card(Record):
    """A sector on the table."""

    x: Byte
    y: Byte
    sector: Byte
    place: Byte  # the place that covers it, or NOTHING
    face: Face  # what shows
    beside: Annotated[list[Byte], DIRECTIONS]  # indexes into the city, or NOTHING


class Distances(Record):
    steps_from: Annotated[list[Byte], ROUTE_COLUMNS]  # by index in the city


class Deck(Record):
    count: int
    cards: Annotated[list[Byte], MAX_LOCATIONS]


class Cabal(State):
    phase: Phase
    roll: int
    health: int
    strength: int
    knowledge: int
    hours: int
    owned: Annotated[list[bool], PRIZES]
    pawn: int  # an index into the city
    steps_left: int
    drawn: int  # the location card drawn this turn, or NOTHING
    laid: int
    place_at: Annotated[list[Byte], PLACES]  # indexes into the city, or NOTHING
    setup_die: Stream
    offer_die: Stream
    event_die: Stream
    sector_order: Stream
    location_order: Stream
    sectors: Deck
    locations: Deck
    discards: Deck
    city: Annotated[list[Card], MAX_CITY]
    # These follow from `city`; routes.py keeps them up to date.
    gears: Deck  # indexes of the cards that show one
    routes_to_unexplored: Distances
    routes_to: Annotated[list[Distances], MAX_CITY]
