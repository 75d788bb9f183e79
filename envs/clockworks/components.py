"""Clockworks' options and components file, and how they become the kit."""

import string
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from ..core import ComponentsFile, Entry, InputError, Options, check_distinct
from ..support import canonical, one_of
from .state import MAX_STRIKES, NO_CHARACTER, PERSONALITIES, SEATS, Color, Kit, Personality

SYMBOLS = string.digits + string.ascii_uppercase
CHARACTERS = SYMBOLS.replace("O", "").replace("Y", "")
PERSONALITY_NAMES = [canonical(personality.name) for personality in Personality]
COLOR_NAMES = [color.name.lower() for color in Color]
SEAT_NAMES = ["bottom-left", "top-left", "top", "top-right", "bottom-right", "you"]

Ruleset = Annotated[str, one_of("ruleset", ("manual", "module"))]


class ModuleOptions(Options):
    learned_apart = ("reveal",)

    ruleset: Ruleset = "manual"
    strikes: int = Field(default=1, ge=1, le=MAX_STRIKES)
    reveal: bool = True


class TableOptions(Options):
    ruleset: Ruleset = "manual"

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
    name: Annotated[str, one_of("personality", PERSONALITY_NAMES)]
    characters: Characters


class Active(Entry):
    characters: Characters


class Spins(Entry):
    red: SpinChange
    blue: SpinChange


class Components(ComponentsFile):
    personalities: Annotated[tuple[PersonalityEntry, ...], Field(min_length=PERSONALITIES, max_length=PERSONALITIES)]
    active: Active
    spins: Spins

    @model_validator(mode="after")
    def _gives_each_character_one_personality(self) -> Self:
        check_distinct("personality", [entry.name for entry in self.personalities])
        listed = [character for entry in self.personalities for character in entry.characters]
        check_distinct("character", listed)
        if missing := set(CHARACTERS) - set(listed):
            raise InputError(f"Give a personality to: {', '.join(sorted(missing))}.")
        return self

    def personality_of(self, character: str) -> str:
        return next(entry.name for entry in self.personalities if character in entry.characters)

    def characters_of(self, personality: str) -> str:
        return next(entry.characters for entry in self.personalities if entry.name == personality)

    def temper_of(self, character: str) -> str:
        return "active" if character in self.active.characters else "passive"


def pack(kit: Kit, options: ModuleOptions | TableOptions, components: Components) -> None:
    kit.module_ruleset = options.ruleset == "module"
    kit.strikes, kit.reveal = (options.strikes, options.reveal) if isinstance(options, ModuleOptions) else (1, True)
    kit.red_spins, kit.blue_spins = components.spins.red, components.spins.blue
    kit.active = [symbol in components.active.characters for symbol in SYMBOLS]
    kit.personality = [
        PERSONALITY_NAMES.index(components.personality_of(symbol)) if symbol in CHARACTERS else NO_CHARACTER
        for symbol in SYMBOLS
    ]
