"""Thunderstone's options and components file."""

import difflib
import functools
import warnings
from collections.abc import Iterator
from typing import ClassVar, Self

from pydantic import Field, model_validator

from ...core import InputError, Name, Options, check_distinct
from ...support import unknown
from ..actions import LEVELS
from ..rules.setup import CLASS_TAGS
from ..rules.village import MARKET_TYPES
from ..vocabulary import Tag, changes_value, is_boost
from .abilities import PRINTED_TAGS, Power, bits, words_in
from .entries import ATTACKS, Contents
from .index import Index
from .kit import DEPTHS, LARGEST_VALUE, MAX_PLAYERS

LISTED = ("severed-bloodlines", "new-discoveries", "the-future-is-now")
DRAWN = ("random", "epic")


class ThunderstoneOptions(Options):
    players: int = Field(default=2, ge=2, le=MAX_PLAYERS, description="Seats at the table")
    adventure: Name = Field(
        default=LISTED[0], description="Which cards are in the Village and the Dungeon", examples=[*LISTED, *DRAWN]
    )
    prestige: bool = Field(default=True, description="Champions may train as Savants")
    side_quests: bool = Field(default=True, description="Each Champion has a secret goal")
    guilds: bool = Field(default=True, description="Each Champion joins a Guild")
    keys: int = Field(default=4, ge=1, le=6, description="Keys that bring out the Guardian")
    turns: int = Field(default=80, ge=1, le=120, description="Turns each, before the game is cut short")
    hero_piles: bool = Field(default=False, description="In Epic mode, one of each Hero in four piles")
    deal_guilds: bool = Field(default=False, description="Each Champion's Guild is drawn at random, not chosen")

    @property
    def seats(self) -> int:
        return self.players

    @model_validator(mode="after")
    def _has_piles_only_in_epic_mode(self) -> Self:
        if self.hero_piles and self.adventure != "epic":
            raise InputError("hero_piles is part of Epic mode. Set adventure=epic too.")
        return self

    @model_validator(mode="after")
    def _has_guilds_to_deal(self) -> Self:
        if self.deal_guilds and not self.guilds:
            raise InputError("deal_guilds needs the Guilds. Leave out guilds=false.")
        return self


NO_TEXT = {"abilities": []}
BLANK = dict.fromkeys(("vp", "physical", "magic", "gold", "light", "skill"), 0) | NO_TEXT


class Components(Contents):
    ablations: ClassVar = {
        "cards": BLANK,
        "heroes": {"levels": dict.fromkeys(range(1, LEVELS + 1), BLANK)},
        **dict.fromkeys(("groups.monsters", "rooms", "guilds"), NO_TEXT),
        "quests": None,
    }

    @functools.cached_property
    def index(self) -> Index:
        return Index(self)

    def _powers(self) -> Iterator[tuple[str, Power]]:
        yield from ((name, power) for name, owner in self.owners() for power in getattr(owner, "abilities", ()))
        yield from ((quest.name, power) for quest in self.quests for power in (quest.goal, *quest.powers))

    @model_validator(mode="after")
    def _filters_by_keywords_that_exist(self) -> Self:
        tags, filters = self.index.tags, [(name, text) for name, power in self._powers() for text in power.filters]
        for name, owner in self.owners():
            clauses = (getattr(owner, field, "") for field in ("immune_to", "requires"))
            filters += [(name, text) for text in (*clauses, getattr(owner, "cards", "")) if text not in ATTACKS]
            for word in set(getattr(owner, "keywords", "").split()) - PRINTED_TAGS.keys():
                for near in difflib.get_close_matches(word, PRINTED_TAGS, n=1, cutoff=0.8):
                    warnings.warn(f"{name}: {word!r} is taken as a new keyword. Did you mean {near!r}?", stacklevel=1)
        for name, text in filters:
            for word in set(words_in(text)) - tags.keys():
                raise InputError(f"{name}: {unknown('keyword', word, [*tags, *ATTACKS])}")
        return self

    @model_validator(mode="after")
    def _names_what_exists(self) -> Self:
        cards = dict.fromkeys(card.name for card in self.cards)
        for kind, listed in (("Monster", self.monsters), ("group", self.groups)):
            check_distinct(kind, [entry.name for entry in listed])
        check_distinct("adventure", [*DRAWN, *(adventure.name for adventure in self.adventures)])
        levels = [f"{hero.name}-{level}" for hero in self.heroes for level in range(1, LEVELS + 1)]
        for name in cards.keys() & levels:
            raise InputError(f"cards[{name}].name: that is the name of a Hero's level. Choose another.")
        for owner, power in self._powers():
            for name in {effect.card for effect in power.effects if effect.card} - cards.keys():
                raise InputError(f"{owner}: effects.card: {unknown('card', name, cards)}")
        known = {
            "heroes": self.heroes,
            "market": [card for card in self.cards if card.is_market],
            "groups": self.groups,
        }
        for adventure, (field, listed) in ((one, pair) for one in self.adventures for pair in known.items()):
            check_distinct(f"name in {adventure.name}.{field}", list(getattr(adventure, field)))
            for name in set(getattr(adventure, field)) - {entry.name for entry in listed}:
                raise InputError(f"{adventure.name}.{field}: {unknown('name', name, [one.name for one in listed])}")
        return self

    @model_validator(mode="after")
    def _allows_a_random_setup(self) -> Self:
        classes = [bits(hero.keywords) for hero in self.heroes]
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
