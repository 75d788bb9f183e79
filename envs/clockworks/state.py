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


class Threat(IntEnum):
    """When a personality feels threatened. From HALF_WAY to ALWAYS, each has the number of the one that does so."""

    NEVER = 0
    HALF_WAY = 2
    BESIDE_ARROW = 3
    AHEAD = 4
    BEHIND = 5
    UNDER_ARROW = 6
    EVEN_OUT = 7
    ODD_OUT = 8
    ALWAYS = 9


class Special(IntEnum):
    """When it plays its special card."""

    THREATENED_AND_OUT = 0
    PLAYERS_LEFT = 1
    FIRST_THREAT = 2
    NEVER = 3


BY_TEMPER = -1  # in place of a card that is always played
CARDS = len(Card)
PERSONALITIES = len(Personality)
OWN_MINDS = int(Personality.COPYCAT)  # the personalities that mimic nobody
NEW_PERSONALITIES, NEW_CHARACTERS = 12, 24  # room for a components file's own, numbered after the manual's
MAX_PERSONALITIES, MAX_CHARACTERS = PERSONALITIES + NEW_PERSONALITIES, BASE + NEW_CHARACTERS

BySeat = Annotated[list[Byte], SEATS]


class NewPersonality(Record):
    threat: Byte
    special: Byte
    card: Byte
    looks: Byte  # to the seat that it mimics: -1, 1, or 0 for none
    otherwise: Byte


class NewCharacter(Record):
    number: Byte
    personality: Byte
    active: bool


class Kit(Record):
    RELEASED_BYTES = 112  # stored digests cover these. What follows them counts only once it is used

    module_ruleset: bool
    strikes: int
    reveal: bool
    hides_history: bool  # in what was padding, and 0 by default, so digests stay as they were
    red_spins: int
    blue_spins: int
    personality: Annotated[list[Byte], BASE]  # NO_CHARACTER for O and Y
    active: Annotated[list[bool], BASE]
    new_personality_count: int
    new_character_count: int
    new_personalities: Annotated[list[NewPersonality], NEW_PERSONALITIES]
    new_characters: Annotated[list[NewCharacter], NEW_CHARACTERS]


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
    is_redrawn: bool  # at the table: this is `redrawn_for`'s guess, in which the others keep to their characters
    redrawn_for: Byte
    strikes: int
    rounds_played: int
    color_order: Stream
    arrow_start: Stream
    serial_draw: Stream
    guesses: Stream  # for redraws
    rounds: Annotated[list[Round], MAX_ROUNDS]
