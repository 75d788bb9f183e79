"""Clockworks' options and components file, and how they become the kit."""

import string
from collections.abc import Iterable
from enum import IntEnum
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from ..core import ComponentsFile, Entry, InputError, Name, Options, check_distinct
from ..support import UnknownName, canonical, choose_name, one_of, unknown
from .state import (
    BASE,
    BY_TEMPER,
    MAX_PERSONALITIES,
    MAX_STRIKES,
    NEW_CHARACTERS,
    NO_CHARACTER,
    SEATS,
    Card,
    Color,
    Kit,
    Personality,
    Special,
    Threat,
)


def _names(kind: type[IntEnum]) -> list[str]:
    return [canonical(member.name) for member in kind]


SYMBOLS = string.digits + string.ascii_uppercase
CHARACTERS = SYMBOLS.replace("O", "").replace("Y", "")
PERSONALITY_NAMES = _names(Personality)
COLOR_NAMES = _names(Color)
NEIGHBOURS = {"previous": -1, "next": 1}
SEAT_NAMES = ["bottom-left", "top-left", "top", "top-right", "bottom-right", "you"]

Ruleset = Annotated[str, one_of("ruleset", ("manual", "module"))]


RULESETS_DIFFER = "Where the manual and the module itself differ, follow this one"


class ModuleOptions(Options):
    ruleset: Ruleset = Field(default="manual", description=RULESETS_DIFFER)
    strikes: int = Field(default=1, ge=1, le=MAX_STRIKES, description="You lose at this many strikes")
    reveal: bool = Field(default=True, description="Show the serial and the characters")
    history: bool = Field(default=True, description="Show every past round, and not only the last")


class TableOptions(Options):
    ruleset: Ruleset = Field(default="manual", description=RULESETS_DIFFER)

    @property
    def seats(self) -> int:
        return SEATS


def check_characters(text: str) -> str:
    for symbol in text:
        if not symbol.isascii() or symbol.upper() not in CHARACTERS:
            advice = "Did you mean the digit 0?" if symbol in "Oo" else "Use digits, and letters other than O and Y."
            raise InputError(f"The character {symbol!r} has no personality. {advice}")
    return text.upper()


Characters = Annotated[str, Field(min_length=1, max_length=len(CHARACTERS)), AfterValidator(check_characters)]
SpinChange = Annotated[int, Field(ge=-12, le=12)]


class PersonalityEntry(Entry):
    """One of the manual's has only a name and characters. A new one says how it plays."""

    name: Name
    characters: Annotated[str, Field(max_length=len(CHARACTERS)), AfterValidator(check_characters)] = ""
    threatened: Annotated[str, one_of("threat", _names(Threat))] | None = None
    special: Annotated[str, one_of("time for the special", _names(Special))] = "threatened-and-out"
    card: Annotated[str, one_of("card", ("by-temper", "zero", "one"))] = "by-temper"
    mimics: Annotated[str, one_of("neighbour", NEIGHBOURS)] | None = None
    otherwise: Name = "paranoiac"

    @model_validator(mode="after")
    def _says_how_it_plays_if_new(self) -> Self:
        habits = self.model_fields_set - {"name", "source", "characters"}
        if self.name in PERSONALITY_NAMES:
            if habits:
                raise InputError(f"The manual fixes how it plays. To set {min(habits)}, give it a new name.")
            if not self.characters:
                raise InputError("characters: give it at least one.")
        elif not habits:
            advice = "For a new one, say when it is `threatened`, which `card` it plays, or whom it `mimics`."
            raise UnknownName(f"{unknown('personality', self.name, PERSONALITY_NAMES)} {advice}")
        elif unused := habits & ({"threatened", "special", "card"} if self.mimics else {"otherwise"}):
            raise InputError(f"{min(unused)} means nothing {'to' if self.mimics else 'but to'} a mimic. Take it out.")
        return self


class CharacterEntry(Entry):
    name: Annotated[Name, Field(min_length=2)]
    personality: Name
    number: int = Field(ge=0, lt=BASE)
    temper: Annotated[str, one_of("temper", ("active", "passive"))]


class Active(Entry):
    characters: Characters


class Spins(Entry):
    red: SpinChange
    blue: SpinChange


class Components(ComponentsFile):
    personalities: Annotated[tuple[PersonalityEntry, ...], Field(max_length=MAX_PERSONALITIES)]
    characters: Annotated[tuple[CharacterEntry, ...], Field(max_length=NEW_CHARACTERS)] = ()
    active: Active
    spins: Spins

    @model_validator(mode="after")
    def _gives_each_character_one_personality(self) -> Self:
        check_distinct("personality", names := [entry.name for entry in self.personalities])
        if missing := [name for name in PERSONALITY_NAMES if name not in names]:
            raise InputError(f"personalities: the list needs all of the manual's twelve. Add {', '.join(missing)}.")
        printed = [who for entry in self.personalities if entry.name in PERSONALITY_NAMES for who in entry.characters]
        taken = [who for entry in self.new_personalities for who in entry.characters]
        for listed in (printed, taken, [entry.name for entry in self.characters]):
            check_distinct("character", listed)
        if missing := set(CHARACTERS) - {*printed, *taken}:
            raise InputError(f"Give a personality to: {', '.join(sorted(missing))}.")
        for character in self.characters:
            choose_name(f"personality for {character.name}:", character.personality, names)
        mimics = ["copycat", "seer", *(entry.name for entry in self.personalities if entry.mimics)]
        for entry in self.new_personalities:
            choose_name(f"fallback for {entry.name}:", entry.otherwise, [name for name in names if name not in mimics])
            if not self.characters_of(entry.name):
                raise InputError(f"Nobody has the personality {entry.name}. Give it characters, or add a character.")
        return self

    @property
    def new_personalities(self) -> list[PersonalityEntry]:
        return [entry for entry in self.personalities if entry.name not in PERSONALITY_NAMES]

    @property
    def personality_names(self) -> list[str]:
        """By their numbers, as are `character_names`."""
        return [*PERSONALITY_NAMES, *(entry.name for entry in self.new_personalities)]

    @property
    def character_names(self) -> list[str]:
        return [*SYMBOLS, *(entry.name for entry in self.characters)]

    @property
    def cast(self) -> list[str]:
        """All who can sit at a table."""
        return [*CHARACTERS, *(entry.name for entry in self.characters)]

    @property
    def personality_numbers(self) -> list[int]:
        """That of each of `character_names`."""
        names, cast = self.personality_names, self.cast
        return [names.index(self.personality_of(who)) if who in cast else NO_CHARACTER for who in self.character_names]

    def numbers_of(self, characters: Iterable[str]) -> list[int]:
        return list(map(self.character_names.index, characters))

    def personality_of(self, character: str) -> str:
        """A new personality takes a character away from the manual's."""
        owners = (one.name for one in (*self.new_personalities, *self.personalities) if character in [*one.characters])
        return next(owners, None) or next(one.personality for one in self.characters if one.name == character)

    def characters_of(self, personality: str) -> list[str]:
        listed = next(entry.characters for entry in self.personalities if entry.name == personality)
        named = (*listed, *(entry.name for entry in self.characters))
        return [character for character in named if self.personality_of(character) == personality]

    def temper_of(self, character: str) -> str:
        usual = "active" if character in self.active.characters else "passive"
        return next((entry.temper for entry in self.characters if entry.name == character), usual)


def pack(kit: Kit, options: ModuleOptions | TableOptions, components: Components) -> None:
    kit.module_ruleset = options.ruleset == "module"
    kit.strikes, kit.reveal = (options.strikes, options.reveal) if isinstance(options, ModuleOptions) else (1, True)
    kit.hides_history = isinstance(options, ModuleOptions) and not options.history
    kit.red_spins, kit.blue_spins = components.spins.red, components.spins.blue
    kit.active = [symbol in components.active.characters for symbol in SYMBOLS]
    kit.personality, names = components.personality_numbers[:BASE], components.personality_names
    kit.new_personality_count, kit.new_character_count = len(components.new_personalities), len(components.characters)
    for packed, entry in zip(kit.new_personalities, components.new_personalities, strict=False):
        packed.threat, packed.special = _member(Threat, entry.threatened or "never"), _member(Special, entry.special)
        packed.card = BY_TEMPER if entry.card == "by-temper" else _member(Card, entry.card)
        packed.looks, packed.otherwise = NEIGHBOURS.get(entry.mimics or "", 0), names.index(entry.otherwise)
    for seated, character in zip(kit.new_characters, components.characters, strict=False):
        seated.number, seated.active = character.number, character.temper == "active"
        seated.personality = names.index(character.personality)


def _member(kind: type[IntEnum], name: str) -> int:
    return kind[name.upper().replace("-", "_")]
