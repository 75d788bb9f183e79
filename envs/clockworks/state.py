"""Clockworks' vocabulary, its kit, and the state of one game."""

from enum import IntEnum
from typing import Annotated

from ..core import Byte, Record, State, Stream

SEATS = 6
YOU = 5  # in the module game, whose one core seat is 0
BASE = 36  # characters are base-36 digits
NO_CHARACTER = -1
NO_CARD = -1
MAX_STRIKES = 10
MAX_ROUNDS = SEATS + MAX_STRIKES  # five removals, one cyan escape, and the strikes


class Card(IntEnum):
    ZERO = 0
    ONE = 1
    SPECIAL = 2


class Color(IntEnum):
    RED = 0
    ORANGE = 1
    YELLOW = 2
    GREEN = 3
    CYAN = 4
    BLUE = 5


class Personality(IntEnum):
    TOXIC = 0
    HALF_DEAD = 1
    CALCULATING = 2
    EMPATHETIC = 3
    APPREHENSIVE = 4
    TIME_TRAVELLER = 5
    TRAUMATISED = 6
    STRANGE = 7
    OCCULTIST = 8
    PARANOIAC = 9
    COPYCAT = 10  # the two mimics come last
    SEER = 11


CARDS = len(Card)
PERSONALITIES = len(Personality)
OWN_MINDS = int(Personality.COPYCAT)  # the personalities that mimic nobody

BySeat = Annotated[list[Byte], SEATS]


class Kit(Record):
    module_ruleset: bool
    strikes: int
    reveal: bool
    red_spins: int
    blue_spins: int
    personality: Annotated[list[Byte], BASE]  # NO_CHARACTER for O and Y
    active: Annotated[list[bool], BASE]


class Board(Record):
    """All that a round's outcome depends on, but for the cards."""

    arrow: Byte
    players_left: Byte
    colors: BySeat
    standing: Annotated[list[bool], SEATS]
    specials: Annotated[list[bool], SEATS]


class Round(Record):
    before: Board
    cards: BySeat
    removed: Byte
    strike: bool
    arrow: Byte


class Clockworks(State):
    board: Board
    characters: BySeat
    serial: BySeat
    chosen: BySeat  # this round's cards, hidden until all are in
    strikes: int
    rounds_played: int
    color_order: Stream
    arrow_start: Stream
    serial_draw: Stream
    guesses: Stream  # for redraws
    rounds: Annotated[list[Round], MAX_ROUNDS]
