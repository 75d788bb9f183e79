"""Air Pirates' options and components file, and how they become the kit."""

import itertools
from collections import Counter
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from ..core import ComponentsFile, Entry, InputError, Options, check_distinct
from ..support import canonical, one_of
from .state import D6, DICE, MAX_PLAYERS, MAX_STOCK, SECTIONS, Action, Color, Kit, Resource

COLOR_NAMES = [color.name.lower() for color in Color]
RESOURCE_NAMES = [resource.name.lower() for resource in Resource]
SECTION_NAMES = [canonical(action.name).removeprefix("claim-") for action in Action if "CLAIM" in action.name]


class AirPiratesOptions(Options):
    players: int = Field(default=2, ge=2, le=MAX_PLAYERS, description="Seats at the table")

    @property
    def seats(self) -> int:
        return self.players


class BuildDie(Entry):
    faces: Annotated[tuple[Annotated[str, one_of("colour", COLOR_NAMES)], ...], Field(min_length=D6, max_length=D6)]


class SectionEntry(Entry):
    name: Annotated[str, one_of("section", SECTION_NAMES)]
    needs: Annotated[
        tuple[Annotated[str, one_of("colour", COLOR_NAMES[:-1])], ...], Field(min_length=1, max_length=DICE)
    ]
    resource: Annotated[str, one_of("resource", RESOURCE_NAMES)]
    stocks: int = Field(ge=1, le=MAX_STOCK)
    blank: bool = False

    def is_made_by(self, dice: tuple[str, ...]) -> bool:
        return (Counter(self.needs) - Counter(dice)).total() <= dice.count("black")


class Components(ComponentsFile):
    ablations: ClassVar = {"sections": {"blank": True}}

    build_die: BuildDie
    sections: Annotated[tuple[SectionEntry, ...], Field(min_length=SECTIONS, max_length=SECTIONS)]

    @model_validator(mode="after")
    def _every_section_can_be_built(self) -> Self:
        check_distinct("section", [section.name for section in self.sections])
        for section in self.sections:
            if not any(map(section.is_made_by, itertools.product(self.build_die.faces, repeat=DICE))):
                raise InputError(f"No roll can claim {section.name}. Change its needs or the die's faces.")
        return self

    def section(self, name: str) -> SectionEntry:
        return next(section for section in self.sections if section.name == name)


def pack(kit: Kit, _options: AirPiratesOptions, components: Components) -> None:
    kit.build_die = [COLOR_NAMES.index(face) for face in components.build_die.faces]
    for packed, name in zip(kit.sections, SECTION_NAMES, strict=True):
        section = components.section(name)
        packed.resource = Resource[section.resource.upper()]
        packed.stocks, packed.dice_needed = 0 if section.blank else section.stocks, len(section.needs)
        packed.made_by = [
            [[section.is_made_by((a, b, c)) for c in COLOR_NAMES] for b in COLOR_NAMES] for a in COLOR_NAMES
        ]
