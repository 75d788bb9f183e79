"""The entries of a components file: cards, Heroes, Monsters, rooms and boards."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ...core import ComponentsFile, Entry, InputError, Name
from ...support import Schema
from ..actions import ABILITIES_A_CARD, LEVELS, RANKS, ROOMS
from ..rules.setup import NOT_FOR_SALE
from ..rules.village import MARKET_TYPES
from ..vocabulary import OPTIONAL, Tag
from .abilities import CardFilter, Keywords, Power, bits
from .kit import CLASSES, DEPTHS, GROUP_SIZE, GROUPS, MARKET

LARGEST_STACK = 24
MOST_STARTERS = 8
MOST_ADVENTURES = 64
ATTACKS = ("physical-attack", "magic-attack")  # in the order of their verbs

Value = Annotated[int, Field(ge=0, le=30)]
Copies = Annotated[int, Field(ge=0, le=LARGEST_STACK)]
Powers = Annotated[tuple[Power, ...], Field(max_length=ABILITIES_A_CARD)]


class HasAbilities(Schema):
    abilities: Powers = ()


class Face(HasAbilities):
    keywords: Keywords = ""
    copies: Copies = 0
    cost: Value | None = None
    vp: int = Field(default=0, ge=-30, le=30)
    physical: Value = 0
    magic: Value = 0
    gold: Value = 0
    light: Value = 0
    skill: Value = 0
    skill_needed: Value | None = None
    weapon_limit: Value = 0


class CardEntry(Face, Entry):
    name: Name
    starts_with: int = Field(default=0, ge=0, le=MOST_STARTERS)
    one_use: bool = False

    @property
    def tags(self) -> int:
        return bits(self.keywords)

    @property
    def is_market(self) -> bool:
        return not self.tags & NOT_FOR_SALE

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if self.is_market and (sum(bool(self.tags & tag) for tag in MARKET_TYPES) != 1 or self.tags & Tag.HERO):
            raise InputError("keywords: a Marketplace card is one of item, spell and weapon.")
        if self.is_market and (self.cost is None or not self.copies):
            raise InputError("A Marketplace card needs a cost, and copies.")
        return self


class HeroEntry(Entry):
    name: Name
    keywords: Keywords
    levels: tuple[Face, ...]

    @model_validator(mode="after")
    def _has_every_level(self) -> Self:
        if len(self.levels) != LEVELS:
            raise InputError(f"levels: a Hero has levels 1 to {LEVELS}, in order, but {len(self.levels)} are given.")
        if not self.levels[0].copies:
            raise InputError("levels[1].copies: there must be at least one.")
        if any(level.skill_needed is not None for level in self.levels):
            raise InputError("levels: a Hero is not wielded. Give skill, not skill_needed.")
        return self


class Defences(HasAbilities):
    name: Name
    health: Value = 0
    armor: Value = 0
    magic_resistance: Value = 0
    damage: Value = 0
    xp: Value = 0


class Foe(Defences):
    immune_to: CardFilter = ""  # or one of ATTACKS
    requires: CardFilter = ""


class MonsterEntry(Foe):
    copies: int = Field(ge=1, le=LARGEST_STACK)


class LoneMonster(Foe, Entry):
    keywords: Keywords = ""


class Group(Entry):
    name: Name
    level: int = Field(ge=1, le=DEPTHS)
    keywords: Keywords = ""
    monsters: tuple[MonsterEntry, ...]

    @model_validator(mode="after")
    def _fills_its_rooms(self) -> Self:
        if not 3 <= (total := sum(monster.copies for monster in self.monsters)) <= LARGEST_STACK:
            raise InputError(f"monsters: a group has 3 to {LARGEST_STACK} copies, usually {GROUP_SIZE}, not {total}.")
        return self


class RoomEntry(Defences, Entry):
    light: Value = 0
    face_down: bool = False


class QuestEntry(Entry):
    name: Name
    vp: Value = 0
    goal: Power
    powers: Powers = ()

    @model_validator(mode="after")
    def _is_claimed_by_choice(self) -> Self:
        if not self.goal.timings & OPTIONAL:
            raise InputError("goal.when: a Side Quest is revealed by choice, so use a timing such as spoils.")
        return self


class GuildEntry(HasAbilities, Entry):
    name: Name


class RankEntry(HasAbilities, Entry):
    price: int = Field(ge=0, le=99)
    vp: Value = 0
    vp_per_rank: Value = 0
    cards: CardFilter = ""
    card_vp: Value | None = None


Rooms = Annotated[tuple[RoomEntry, ...], Field(min_length=ROOMS - 1, max_length=ROOMS - 1)]


class Adventure(Entry):
    name: Name
    heroes: Annotated[tuple[Name, ...], Field(min_length=CLASSES, max_length=CLASSES)]
    market: Annotated[tuple[Name, ...], Field(min_length=MARKET, max_length=MARKET)]
    groups: Annotated[tuple[Name, ...], Field(min_length=DEPTHS, max_length=DEPTHS)]
    rooms: Rooms | None = None  # in place of the file's
    guardian: LoneMonster | None = None


class Rules(Entry):
    wounds_a_card: int = Field(ge=1, le=30)
    most_wounds: Value
    rations: Value
    lantern: Value
    potion: Value
    treasure: Value


class Contents(ComponentsFile):
    """All the entries of a file. `Components` checks them against each other."""

    rules: Rules
    cards: tuple[CardEntry, ...]
    heroes: tuple[HeroEntry, ...]
    groups: Annotated[tuple[Group, ...], Field(max_length=GROUPS)]
    rat: LoneMonster
    guardian: LoneMonster
    rooms: Rooms
    quests: tuple[QuestEntry, ...] = ()
    guilds: tuple[GuildEntry, ...] = ()
    ranks: Annotated[tuple[RankEntry, ...], Field(min_length=RANKS, max_length=RANKS)]
    adventures: Annotated[tuple[Adventure, ...], Field(max_length=MOST_ADVENTURES)]

    @property
    def monsters(self) -> list[Foe]:
        """In the order of their numbers."""
        return [self.rat, self.guardian, *(monster for group in self.groups for monster in group.monsters)]

    def owners(self) -> Iterator[tuple[str, Any]]:
        """Yield everything that may have keywords or abilities, with the name that a message calls it by."""
        own = [one for adventure in self.adventures for one in (*(adventure.rooms or ()), adventure.guardian) if one]
        named = [*self.cards, *self.heroes, *self.groups, *self.monsters, *self.rooms, *self.guilds, *own]
        yield from ((owner.name, owner) for owner in named)
        yield from ((hero.name, level) for hero in self.heroes for level in hero.levels)
        yield from ((f"Rank {number}", rank) for number, rank in enumerate(self.ranks, 1))
