"""Thunderstone's options and components file."""

import functools
import warnings
from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from ...core import ComponentsFile, Entry, InputError, Name, Options, check_distinct
from ...support import Schema, one_of, unknown
from ..actions import FIRST_HERO, GUILD_NAMES, HERO_NAMES, LEVELS, PLAIN_NAMES, QUEST_NAMES, RANKS, ROOMS
from ..rules.setup import CLASS_TAGS, NOT_FOR_SALE
from ..rules.village import MARKET_TYPES
from ..vocabulary import OPTIONAL, Tag, changes_value, is_boost
from .abilities import PRINTED_TAGS, CardFilter, Keywords, Power, bits
from .kit import ABILITIES_A_CARD, CLASSES, DEPTHS, GROUP_SIZE, GROUPS, LARGEST_VALUE, MARKET, MAX_PLAYERS, MONSTERS

LISTED = ("severed-bloodlines", "new-discoveries", "the-future-is-now")
LARGEST_STACK = 24
MOST_STARTERS = 8

Value = Annotated[int, Field(ge=0, le=30)]
Copies = Annotated[int, Field(ge=0, le=LARGEST_STACK)]
Powers = Annotated[tuple[Power, ...], Field(max_length=ABILITIES_A_CARD)]


class ThunderstoneOptions(Options):
    learned_apart = ("adventure", "keys")

    players: int = Field(default=2, ge=2, le=MAX_PLAYERS, description="Seats at the table")
    adventure: Annotated[str, one_of("adventure", (*LISTED, "random", "epic"))] = Field(
        default=LISTED[0], description="Which cards are in the Village and the Dungeon"
    )
    prestige: bool = Field(default=True, description="Champions may train as Savants")
    side_quests: bool = Field(default=True, description="Each Champion has a secret goal")
    guilds: bool = Field(default=True, description="Each Champion joins a Guild")
    keys: int = Field(default=4, ge=1, le=6, description="Keys that bring out the Guardian")
    turns: int = Field(default=80, ge=1, le=120, description="Turns each, before the game is cut short")

    @property
    def seats(self) -> int:
        return self.players


class HasAbilities(Schema):
    abilities: Powers = ()

    @model_validator(mode="after")
    def _one_choice_a_timing(self) -> Self:
        """An action names only the card, so the timing must tell which of its abilities is meant."""
        seen = 0
        for power in self.abilities:
            if seen & power.timings & OPTIONAL:
                raise InputError(f"abilities: two are used at the timing {power.when!r}. Join their effects in one.")
            seen |= power.timings
        return self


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
        return bits(self.keywords, "keyword", PRINTED_TAGS)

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


class MonsterEntry(Defences):
    copies: int = Field(ge=1, le=LARGEST_STACK)


class LoneMonster(Defences, Entry):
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


class Adventure(Entry):
    name: Annotated[str, one_of("adventure", LISTED)]
    heroes: Annotated[tuple[Name, ...], Field(min_length=CLASSES, max_length=CLASSES)]
    market: Annotated[tuple[Name, ...], Field(min_length=MARKET, max_length=MARKET)]
    groups: Annotated[tuple[Name, ...], Field(min_length=DEPTHS, max_length=DEPTHS)]


class Rules(Entry):
    wounds_a_card: int = Field(ge=1, le=30)
    most_wounds: Value
    rations: Value
    lantern: Value
    potion: Value
    treasure: Value


def numbered(kind: str, names: Sequence[str], slots: Sequence[str]) -> dict[str, int]:
    """A name that has an action of its own keeps that number. Others take the spare ones, in order."""
    check_distinct(kind, list(names))
    spare = [number for number, slot in enumerate(slots) if slot.startswith("new-") and slot not in names]
    if len(new := [name for name in names if name not in slots]) > len(spare):
        raise InputError(f"The {kind} {new[len(spare)]!r} does not fit: there is room for {len(spare)} new name(s).")
    return {name: slots.index(name) if name in slots else spare[new.index(name)] for name in names}


NO_TEXT = {"abilities": []}
BLANK = dict.fromkeys(("vp", "physical", "magic", "gold", "light", "skill"), 0) | NO_TEXT


class Components(ComponentsFile):
    ablations: ClassVar = {
        "cards": BLANK,
        "heroes": {"levels": dict.fromkeys(range(1, LEVELS + 1), BLANK)},
        **dict.fromkeys(("groups.monsters", "rooms", "guilds"), NO_TEXT),
        "quests": None,
    }

    rules: Rules
    cards: tuple[CardEntry, ...]
    heroes: tuple[HeroEntry, ...]
    groups: Annotated[tuple[Group, ...], Field(max_length=GROUPS)]
    rat: LoneMonster
    guardian: LoneMonster
    rooms: Annotated[tuple[RoomEntry, ...], Field(min_length=ROOMS - 1, max_length=ROOMS - 1)]
    quests: tuple[QuestEntry, ...] = ()
    guilds: tuple[GuildEntry, ...] = ()
    ranks: Annotated[tuple[RankEntry, ...], Field(min_length=RANKS, max_length=RANKS)]
    adventures: Annotated[tuple[Adventure, ...], Field(min_length=len(LISTED), max_length=len(LISTED))]

    @property
    def monsters(self) -> list[Defences]:
        """In the order of their numbers."""
        return [self.rat, self.guardian, *(monster for group in self.groups for monster in group.monsters)]

    @functools.cached_property
    def index(self) -> "Index":
        return Index(self)

    def _powers(self) -> Iterator[tuple[str, Power]]:
        owners = [*self.cards, *self.monsters, *self.rooms, *self.guilds]
        yield from ((owner.name, power) for owner in owners for power in owner.abilities)
        yield from ((hero.name, power) for hero in self.heroes for level in hero.levels for power in level.abilities)
        yield from ((quest.name, power) for quest in self.quests for power in (quest.goal, *quest.powers))
        yield from ((f"Rank {n}", power) for n, rank in enumerate(self.ranks, 1) for power in rank.abilities)

    @model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        cards = numbered("card", [card.name for card in self.cards], PLAIN_NAMES)
        numbered("Hero", [hero.name for hero in self.heroes], HERO_NAMES)
        numbered("Side Quest", [quest.name for quest in self.quests], QUEST_NAMES)
        numbered("Guild", [guild.name for guild in self.guilds], GUILD_NAMES)
        for kind, entries in (("Monster", self.monsters), ("group", self.groups), ("adventure", self.adventures)):
            check_distinct(kind, [entry.name for entry in entries])
        levels = [f"{hero.name}-{level}" for hero in self.heroes for level in range(1, LEVELS + 1)]
        for name in cards.keys() & levels:
            raise InputError(f"cards[{name}].name: that is the name of a Hero's level. Choose another.")
        if len(self.monsters) > MONSTERS:
            raise InputError(
                f"The Monster {self.monsters[MONSTERS].name!r} does not fit: there is room for {MONSTERS}."
            )
        for owner, power in self._powers():
            for name in {effect.card for effect in power.effects if effect.card} - cards.keys():
                raise InputError(f"{owner}: effects.card: {unknown('card', name, cards)}")
        known = {
            "heroes": self.heroes,
            "market": [card for card in self.cards if card.is_market],
            "groups": self.groups,
        }
        for adventure, (field, entries) in ((one, pair) for one in self.adventures for pair in known.items()):
            check_distinct(f"name in {adventure.name}.{field}", list(getattr(adventure, field)))
            for name in set(getattr(adventure, field)) - {entry.name for entry in entries}:
                raise InputError(f"{adventure.name}.{field}: {unknown('name', name, [one.name for one in entries])}")
        return self

    @model_validator(mode="after")
    def _allows_a_random_setup(self) -> Self:
        classes = [bits(hero.keywords, "keyword", PRINTED_TAGS) for hero in self.heroes]
        for slot, tag in enumerate(CLASS_TAGS):
            fitting = [tags for tags in classes if tags & tag]
            if len(fitting) <= min(sum(bool(tags & sum(CLASS_TAGS[:slot])) for tags in fitting), slot):
                raise InputError(f"heroes: add a {Tag(tag).name.title()}, or a random setup might find none.")
        for tag in MARKET_TYPES:
            if sum(card.is_market and bool(card.tags & tag) for card in self.cards) < 3:
                raise InputError(f"cards: the Marketplace needs three or more of the type {Tag(tag).name.lower()}.")
        if missing := set(range(1, DEPTHS + 1)) - {group.level for group in self.groups}:
            raise InputError(f"groups: there is none of level {min(missing)}.")
        return self

    @model_validator(mode="after")
    def _warn_of_capped_values(self) -> Self:
        for owner, power in self._powers():
            for effect in power.effects:
                is_value = changes_value(effect.verb) or is_boost(effect.verb)
                if is_value and effect.amount > LARGEST_VALUE and not effect.limit:
                    warnings.warn(
                        f"{owner}: the effect {effect.do} has the amount {effect.amount}, but a value stops at "
                        f"{LARGEST_VALUE}. Give {LARGEST_VALUE} or less.",
                        stacklevel=1,
                    )
        return self


class Index:
    """The number of each named thing, and back."""

    def __init__(self, components: Components) -> None:
        self.kinds = numbered("card", [card.name for card in components.cards], PLAIN_NAMES)
        self.faces: dict[int, Face] = {self.kinds[card.name]: card for card in components.cards}
        self.sources = {self.kinds[card.name]: card.source for card in components.cards}
        self.keywords = {self.kinds[card.name]: card.keywords for card in components.cards}
        lines = numbered("Hero", [hero.name for hero in components.heroes], HERO_NAMES)
        self.heroes = {name: FIRST_HERO + LEVELS * line for name, line in lines.items()}
        self.names = {kind: name for name, kind in self.kinds.items()}
        for hero in components.heroes:
            for level, face in enumerate(hero.levels):
                kind = self.heroes[hero.name] + level
                self.faces[kind], self.names[kind], self.sources[kind] = face, f"{hero.name}-{level + 1}", hero.source
                legendary = " legendary" if level == LEVELS - 1 else ""
                self.keywords[kind] = f"hero {hero.keywords} {face.keywords}{legendary}"
        self.kinds |= {name: kind for kind, name in self.names.items() if kind >= FIRST_HERO}
        quests = numbered("Side Quest", [quest.name for quest in components.quests], QUEST_NAMES)
        guilds = numbered("Guild", [guild.name for guild in components.guilds], GUILD_NAMES)
        self.quests = {quests[quest.name]: quest for quest in components.quests}
        self.guilds = {guilds[guild.name]: guild for guild in components.guilds}
        self.monsters = components.monsters
