"""The state of one game. Piles are counts of each card, so no order exists to leak.

Stored games hold the fields by name, so renaming one needs a migration.
"""

from typing import Annotated

from ..core import Byte, Record, State, Stream
from .actions import ACTIONS, QUESTS, RANKS, ROOMS
from .components.kit import CLASSES, DEPTHS, GEAR, MARKET, MAX_PLAYERS, ByKind, Values
from .vocabulary import PLAYER_VALUES

MAX_IN_PLAY = 32  # the most cards that come into play in one turn
MAX_TOPS = 12  # the most cards in a known order on a deck
MAX_TASKS = 64
MAX_BOOSTS = 32  # the most that cards in play have given at once
WILDERNESS = 0

# The source of an ability: a card's index in the play area, or one of these.
QUEST, GUILD, MONSTER, ROOM, FIRST_RANK = range(MAX_IN_PLAY, MAX_IN_PLAY + 5)
NOWHERE = FIRST_RANK + RANKS


class Pile(Record):
    count: int
    of: ByKind  # a Monster deck counts Monsters and Keys here


class Player(Record):
    xp: int
    wounds: int
    rank: int
    room: int  # WILDERNESS in the Village too
    guild: int
    quest: int
    quest_revealed: bool
    had_last_turn: bool
    gear: Annotated[list[int], GEAR]
    turns: int
    top_count: int
    owned: Pile
    deck: Pile
    hand: Pile
    kept: Pile  # Static cards
    discards: Pile
    known: Pile  # the part of the hand that the others can work out
    shuffle: Stream
    dice: Stream
    kills: int
    keys: int
    guardian_xp: int
    tops: Annotated[list[int], MAX_TOPS]  # cards put on the deck; the last is drawn first
    top_is_secret: Annotated[list[bool], MAX_TOPS]
    dealt_quests: Annotated[list[bool], QUESTS]
    classes: Annotated[list[bool], 1]  # whether it has taken each Prestige Class: the Savant


class Played(Record):
    """A card in play. It keeps its index for the whole turn, even once it is no longer `present`."""

    kind: int
    tags: int
    holder: int
    spare_skill: int
    present: bool
    borrowed: bool
    stripped: bool
    has_risen: bool
    weapons: Byte
    bonus: Values
    values: Values  # printed, bonus and traits together


class Boost(Record):
    """What one card in play has added to a value of another. An `amount` of 0 marks a free entry."""

    giver: Byte
    hero: Byte
    verb: Byte
    amount: Byte


class PlayArea(Record):
    """The cards in play, and all else that lasts for one turn."""

    seat: int
    revealed: bool
    raiding: bool  # a Dungeon Phase after the Village, confined to the Wilderness
    moving: bool
    bought: bool
    bought_extra: bool
    fresh_potion: bool
    delayed: bool
    fought: bool
    found_key: bool
    reshuffled: bool
    overloaded: bool
    place: int  # the action that chose it
    count: int
    spent: int
    light_left: int
    foe: int
    battle_room: int
    roll: int
    previous: int  # picks made in the last question
    chosen: int  # the index of the card picked last
    gained: int  # the kind of the card gained last
    wounds_taken: int
    caches_won: int
    ranks_earned: int
    abilities_fired: int
    starter_physical: int
    starter_magic: int
    totals: Annotated[list[int], PLAYER_VALUES]
    extra: Values  # from tokens, boards and dice
    visited: Annotated[list[bool], ROOMS]
    keys_aside: Annotated[list[Byte], DEPTHS]
    used: Annotated[list[Byte], NOWHERE]  # a bit for each of a source's abilities
    cards: Annotated[list[Played], MAX_IN_PLAY]
    risen: ByKind  # Heroes gained by levelling
    treasures: Pile  # turned up by the Luck Stone
    boosts: Annotated[list[Boost], MAX_BOOSTS]


class Task(Record):
    """One entry of the agenda: a step to perform, or a question to ask."""

    verb: int
    seat: int
    amount: int  # its size, the picks left, or its subject: a timing, a room or an ability
    step: int  # in the kit, where its filter is
    source: int
    done: Byte  # picks made so far
    optional: bool
    unsized: bool  # its amount is counted when its time comes


class Lair(Record):
    """What lies in one room."""

    monster: int
    deck: int  # that a face-down card came from
    face_down: bool
    from_setup: bool  # and so no Key


class Thunderstone(State):
    """A batch loads the start of each state ahead of time, so what every step reads comes first."""

    keys: int
    last_round: bool
    tasks: int
    heroes: Annotated[list[int], CLASSES]
    market: Annotated[list[int], MARKET]
    lairs: Annotated[list[Lair], ROOMS]
    supply: Pile  # the stacks, Legendaries, spare Daggers and Wound cards
    monsters: Annotated[list[Pile], DEPTHS]
    table: PlayArea
    treasures: Pile
    agenda: Annotated[list[Task], MAX_TASKS]  # the last is next
    # Streams are seeded in the order that they lie, the players' last, so a change of order changes every deal.
    setup_luck: Stream
    market_luck: Stream
    treasure_luck: Stream
    guesses: Stream
    monster_luck: Annotated[list[Stream], DEPTHS]
    players: Annotated[list[Player], MAX_PLAYERS]
    slain: Pile
    destroyed: Pile
    undealt: Pile  # Epic mode's three decks
    hero_piles: Annotated[list[Pile], CLASSES]  # in Epic mode, the Heroes under those on sale


class Sums(Record):
    """Scratch space for adding up values."""

    values: Values
    blocked: Annotated[list[int], 2]  # for a Monster: the physical and magic Attack that it is Immune to
    unbeatable: bool  # and whether something Required is missing


class Choices(Record):
    """The legal answers to a question."""

    count: int
    last: int
    automatic: int  # a source with an ability that is used without asking, or NONE
    legal: Annotated[list[bool], ACTIONS]
