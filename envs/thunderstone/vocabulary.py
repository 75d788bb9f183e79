"""The words that cards are written in: keywords, timings, things to count, and effects."""

from enum import IntEnum, auto

from ..core import rule


class _Bits(IntEnum):
    """Each member is one bit, so that a set of them is one integer."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return 1 << count


class Tag(_Bits):
    """A keyword of a card or a Monster."""

    HERO = auto()
    ITEM = auto()
    SPELL = auto()
    WEAPON = auto()
    WOUND = auto()
    STARTER = auto()
    TREASURE = auto()
    LEGENDARY = auto()
    THUNDERSTONE = auto()  # in the title
    LEVEL_0 = auto()
    VETERAN = auto()  # level 2 or more
    STATIC = auto()
    CLERIC = auto()
    FIGHTER = auto()
    ROGUE = auto()
    WIZARD = auto()
    AVIAN = auto()
    BEAST = auto()
    CELESTIAL = auto()
    DWARF = auto()
    ELF = auto()
    GNOME = auto()
    HALFLING = auto()
    HUMAN = auto()
    ORC = auto()
    URQUEAN = auto()
    ARCANE = auto()
    CHAOS = auto()
    DIVINE = auto()
    ELEMENTAL = auto()
    MAGIC = auto()
    BLUNT = auto()
    BOW = auto()
    EDGED = auto()
    DEMON = auto()
    FEY = auto()
    GIANT = auto()
    GOLEM = auto()
    HUMANOID = auto()
    KOBOLD = auto()
    SWARM = auto()
    UNDEAD = auto()
    # These depend on the table, and on which card asks.
    WIELDED = auto()
    ARMED = auto()
    THIS = auto()
    OTHER = auto()
    CHOSEN = auto()
    HOLDER = auto()
    HELD = auto()


class Timing(_Bits):
    """When an ability applies."""

    # The player chooses whether to use these.
    VILLAGE = auto()
    DUNGEON = auto()
    SPOILS = auto()
    ON_BUY = auto()
    AFTER_VILLAGE = auto()
    # Traits.
    ALWAYS = auto()
    AURA = auto()
    # These must resolve.
    ON_GAIN = auto()
    ON_WOUND = auto()
    DISCARDED = auto()
    GAINED = auto()
    ENTER = auto()
    LEAVE = auto()
    THROUGH = auto()
    BATTLE = auto()
    ON_ROLL = auto()
    BEFORE = auto()
    AFTER = auto()
    REWARD = auto()


OPTIONAL = Timing.VILLAGE | Timing.DUNGEON | Timing.SPOILS | Timing.ON_BUY | Timing.AFTER_VILLAGE
TRAITS = Timing.ALWAYS | Timing.AURA
ALERTS = Timing.ENTER | Timing.LEAVE | Timing.THROUGH


class Count(IntEnum):
    """What a condition or an amount can count."""

    NOTHING = 0
    CARDS = auto()
    PAIR = auto()
    WOUNDS = auto()
    LIGHT = auto()
    KEYS = auto()
    ROLL = auto()
    PREVIOUS = auto()
    MONSTER = auto()
    MONSTER_LEVEL = auto()
    WOUNDS_TAKEN = auto()
    CACHES_WON = auto()
    LEVELS = auto()


class Verb(IntEnum):
    """What a step of an ability does. The rules put their own steps on the same agenda.

    Observations depend on this order, and so do the predicates below. Other code asks those.
    """

    # Each of these adds to a value of the same name: first a player's, then a Monster's.
    PHYSICAL = 0
    MAGIC = auto()
    GOLD = auto()
    LIGHT = auto()
    SKILL = auto()
    SKILL_NEEDED = auto()
    HP = auto()
    WARD = auto()
    IMMUNITY = auto()
    DELAY = auto()
    LUCK = auto()
    HEALTH = auto()
    ARMOR = auto()
    MAGIC_RESISTANCE = auto()
    DAMAGE = auto()
    STARTER_PROOF = auto()
    # These need no choice.
    RATIONS = auto()
    LANTERN = auto()
    POTION = auto()
    XP = auto()
    PAY = auto()
    KEYWORDS = auto()
    DRAW = auto()
    MILL = auto()
    WOUND = auto()
    LOSE_GEAR = auto()
    TREASURE = auto()
    ROLL_HEALTH = auto()
    ROLL_ARMOR = auto()
    RAID = auto()
    RETREAT = auto()
    # The rules' own steps that need no choice.
    ABILITY = auto()
    DEAL = auto()
    REVEAL = auto()
    GO = auto()
    BATTLE = auto()
    JUDGE = auto()
    REWARD = auto()
    END_TURN = auto()
    NEXT_TURN = auto()
    # From here on, each is a question. These six take a card out of play.
    DISCARD = auto()
    DESTROY = auto()
    DISCARD_LEFT = auto()
    DISCARD_RIGHT = auto()
    TOP_DECK = auto()
    SHUFFLE_IN = auto()
    BOOST_SKILL = auto()
    BOOST_ATTACK = auto()
    HEAL = auto()
    LEVEL = auto()
    LEVEL_FREE = auto()
    BUY = auto()
    TRADE = auto()
    GAIN = auto()
    BORROW = auto()
    RECOVER = auto()
    TOP_DECK_GAINED = auto()
    # The rules' own questions.
    KEEP_QUEST = auto()
    JOIN_GUILD = auto()
    PREPARE = auto()
    TEMPLE = auto()
    MAKE_ROOM = auto()
    RESTOCK = auto()
    ABILITIES = auto()
    SHOP = auto()
    PROMOTE = auto()
    EXPLORE = auto()
    HAND_TO = auto()
    STRIP = auto()
    ORDER = auto()
    PICK_TREASURE = auto()
    TRAIN = auto()
    LAST_DISCARD = auto()
    TAKE_CLASS = auto()
    PICK_ABILITY = auto()
    ROLL = auto()  # no question, but an effect that needs no choice


PLAYER_VALUES, VALUES = int(Verb.HEALTH), int(Verb.RATIONS)
FIRST_QUESTION = int(Verb.DISCARD)
QUESTIONS = Verb.ROLL - FIRST_QUESTION
FIRST_EXTRA_VERB = len(Verb)  # a mode that builds on these rules numbers its own steps and questions from here


@rule
def changes_value(verb: int) -> bool:
    return verb <= Verb.STARTER_PROOF


@rule
def changes_player_value(verb: int) -> bool:
    return verb <= Verb.LUCK


@rule
def is_attack(verb: int) -> bool:
    return verb == Verb.PHYSICAL or verb == Verb.MAGIC


@rule
def is_gear(verb: int) -> bool:
    return Verb.RATIONS <= verb <= Verb.POTION


@rule
def is_gear_or_xp(verb: int) -> bool:
    return Verb.RATIONS <= verb <= Verb.XP


@rule
def is_plain_effect(verb: int) -> bool:
    """Whether it is a card's effect that needs no choice."""
    return verb <= Verb.RETREAT or verb == Verb.ROLL


@rule
def is_question(verb: int) -> bool:
    return Verb.DISCARD <= verb <= Verb.PICK_ABILITY


@rule
def picks_target(verb: int) -> bool:
    """Whether it is a card's effect that picks a card, in play or from a pile."""
    return Verb.DISCARD <= verb <= Verb.TOP_DECK_GAINED


@rule
def picks_in_play(verb: int) -> bool:
    return Verb.DISCARD <= verb <= Verb.LEVEL_FREE


@rule
def removes_from_play(verb: int) -> bool:
    return Verb.DISCARD <= verb <= Verb.SHUFFLE_IN


@rule
def is_boost(verb: int) -> bool:
    return verb == Verb.BOOST_SKILL or verb == Verb.BOOST_ATTACK


@rule
def is_levelling(verb: int) -> bool:
    return verb == Verb.LEVEL or verb == Verb.LEVEL_FREE


@rule
def is_asked_before_reveal(verb: int) -> bool:
    """Whether it is asked while the hand is still secret."""
    return Verb.KEEP_QUEST <= verb <= Verb.RESTOCK or verb == Verb.LAST_DISCARD or verb == Verb.TAKE_CLASS


@rule
def is_hook(verb: int) -> bool:
    """Whether a mode that builds on these rules takes this task itself."""
    return verb == Verb.JUDGE or verb == Verb.END_TURN or verb >= FIRST_EXTRA_VERB


CARD_VERBS = [verb for verb in Verb if is_plain_effect(verb) or picks_target(verb)]  # those a components file may use
