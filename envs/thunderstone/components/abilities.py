"""An ability as a components file writes it: when, on what conditions, and which effects."""

import functools
import operator
import re
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from ...core import InputError, Name
from ...support import Schema, canonical, choose_name, one_of, unknown
from ..vocabulary import (
    CARD_VERBS,
    OPTIONAL,
    TRAITS,
    Count,
    Tag,
    Timing,
    Verb,
    changes_value,
    is_boost,
    is_gear_or_xp,
    is_question,
)
from .kit import CONDITIONS

MOST_EFFECTS = 8
ALL = 99  # as an amount


def by_name(members: Iterable[IntEnum]) -> dict[str, int]:
    return {canonical(member.name): member.value for member in members}


TAGS, TIMINGS, VERBS = by_name(Tag), by_name(Timing), by_name(CARD_VERBS)
COUNTS = by_name(count for count in Count if count)
RELATIONS = (Tag.WIELDED, Tag.ARMED, Tag.THIS, Tag.OTHER, Tag.CHOSEN, Tag.HOLDER, Tag.HELD)
PRINTED_TAGS = {name: bit for name, bit in TAGS.items() if bit not in RELATIONS}


SPARE_TAGS = [1 << bit for bit in range(len(Tag), 63)]  # for the keywords that a user's file brings


def bits(words: str, known: Mapping[str, int] = TAGS) -> int:
    """A word that is not `known` counts for nothing here. The whole file's check names it."""
    return functools.reduce(operator.or_, (known.get(word, 0) for word in words.split()), 0)


def words_in(text: str) -> list[str]:
    """The keywords that a filter names."""
    return [word[1:] or word if word[0] == "-" else word for word in text.replace("|", " ").split()]


def _check_keywords(text: str) -> str:
    for word in (words := canonical(text).split()):
        if (word in TAGS and word not in PRINTED_TAGS) or not re.fullmatch(r"\w[\w-]{0,39}", word):
            raise unknown("keyword", word, PRINTED_TAGS)
    return " ".join(words)


def _words(kind: str, known: dict[str, int]) -> AfterValidator:
    return AfterValidator(lambda text: " ".join(choose_name(kind, word, known) for word in text.split()))


def read_filter(text: str, known: Mapping[str, int] = TAGS) -> tuple[int, int, int]:
    """Return the tags of a filter's first side, of its second side, and those that it rules out.

    `rogue wizard | cleric -starter` matches a card that is both a Rogue and a Wizard, or a Cleric, but no Starter.
    """
    sides = [side.split() for side in text.split("|")]
    if len(sides) > 2 or (len(sides) == 2 and not all(any(word[0] != "-" for word in side) for side in sides)):
        raise InputError("A filter is keywords, with at most one | between two sets of them.")
    wanted = [bits(" ".join(word for word in side if word[0] != "-"), known) for side in sides]
    without = bits(" ".join(word[1:] or word for side in sides for word in side if word[0] == "-"), known)
    return wanted[0], sum(wanted[1:]), without


def _check_filter(text: str) -> str:
    read_filter(text)
    return " ".join(canonical(text).replace("|", " | ").split())


Keywords = Annotated[str, AfterValidator(_check_keywords)]
CardFilter = Annotated[str, Field(max_length=200), AfterValidator(_check_filter)]


class Tally(Schema):
    count: Annotated[str, one_of("count", COUNTS)] = "cards"
    of: CardFilter = ""

    @model_validator(mode="after")
    def _pairs_have_two_sides(self) -> Self:
        if self.count == "pair" and "|" not in self.of:
            raise InputError('A pair is of two kinds, as in of = "fighter | rogue".')
        return self


class Need(Tally):
    at_least: int | None = Field(default=None, ge=0, le=ALL)  # 1, unless `below` is given
    below: int | None = Field(default=None, ge=1, le=ALL)

    @property
    def least(self) -> int:
        return int(self.below is None) if self.at_least is None else self.at_least


class Effect(Schema):
    do: Annotated[str, one_of("effect", VERBS)]
    amount: int = Field(default=1, ge=-30, le=ALL)
    cards: CardFilter = ""
    card: Name | None = None
    per: Tally | None = None
    limit: Tally | None = None
    optional: bool = False

    @property
    def verb(self) -> Verb:
        return Verb(VERBS[self.do])

    @model_validator(mode="after")
    def _suits_its_verb(self) -> Self:
        if self.amount < 0 and not (changes_value(self.verb) or is_gear_or_xp(self.verb)):
            raise InputError(f"The amount of {self.do} cannot be negative.")
        if self.optional and not is_question(self.verb):
            raise InputError(f"{self.do} picks nothing, so it cannot be optional.")
        if (self.per or self.limit) and (is_boost(self.verb) or self.verb in (Verb.TRADE, Verb.PAY)):
            raise InputError(f"The amount of {self.do} is fixed. Leave out per and limit.")
        return self


class Power(Schema):
    when: Annotated[str, _words("timing", TIMINGS)]
    needs: Annotated[tuple[Need, ...], Field(max_length=CONDITIONS)] = ()
    effects: Annotated[tuple[Effect, ...], Field(max_length=MOST_EFFECTS)] = ()
    one_copy: bool = False

    @property
    def timings(self) -> int:
        return bits(self.when, TIMINGS)

    @property
    def tallies(self) -> Iterator[Tally]:
        yield from self.needs
        yield from (tally for effect in self.effects for tally in (effect.per, effect.limit) if tally)

    @property
    def filters(self) -> list[str]:
        return [*(tally.of for tally in self.tallies), *(effect.cards for effect in self.effects)]

    @model_validator(mode="after")
    def _suits_its_timing(self) -> Self:
        is_chosen, is_trait = bool(self.timings & OPTIONAL), bool(self.timings & TRAITS)
        is_compulsory = bool(self.timings & ~(OPTIONAL | TRAITS))
        if [is_chosen, is_trait, is_compulsory].count(True) != 1:
            raise InputError("when: give timings of one kind: chosen by the player, traits, or compulsory.")
        for effect in self.effects:
            gains_keywords = effect.verb == Verb.KEYWORDS and not self.timings & Timing.AURA
            if is_trait and not changes_value(effect.verb) and not gains_keywords:
                raise InputError(f"effects: a trait only changes values, so it cannot {effect.do}.")
            if effect.verb == Verb.KEYWORDS and not is_trait:
                raise InputError('effects: keywords are gained only with when = "always".')
        return self
