"""The options and components of Barricades, and packing them."""

from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import Field, model_validator

from ...core import Entry, InputError, Name, Options
from ...support import choose_name, one_of
from ..components import packing
from ..components.entries import Value
from ..components.kit import MAX_PLAYERS, NONE
from ..components.schema import DRAWN, LISTED, Components
from .state import DEFEATS, FACE_NAMES, LOCATION_NAMES, SIDES, THREATS, SiegeKit


class BarricadesOptions(Options):
    side_quests: ClassVar = False
    keys: ClassVar = 6  # all that there are

    players: int = Field(default=2, ge=1, le=MAX_PLAYERS, description="Champions in the team")
    threat: int = Field(default=DEFEATS, ge=DEFEATS, le=THREATS, description="The Threat Level of the finale")
    adventure: Name = Field(
        default=LISTED[0], description="Which cards are in the Village and the Dungeon", examples=[*LISTED, *DRAWN]
    )
    parties: bool = Field(default=True, description="Champions who fight the same Monster add up their Attack")
    prestige: bool = Field(default=True, description="Champions may train as Savants")
    guilds: bool = Field(default=True, description="Each Champion joins a Guild")
    turns: int = Field(default=80, ge=1, le=120, description="Rounds before the game is cut short")

    @property
    def seats(self) -> int:
        return self.players


class Siege(Entry):
    faces: Annotated[tuple[Annotated[str, one_of("face", FACE_NAMES)], ...], Field(min_length=SIDES, max_length=SIDES)]
    walls: int = Field(ge=1, le=30)
    barricades: Value
    barricade_price: Annotated[Value, Field(ge=1)]
    key_weakens: Value
    not_solo: tuple[Name, ...] = ()


class ThreatEntry(Entry):
    health: Value = 0
    finale_health: Value = 0
    dice: int = Field(default=0, ge=0, le=3)
    xp: Value = 0


class BarricadesComponents(Components):
    ablations: ClassVar = {key: blank for key, blank in Components.ablations.items() if key != "quests"}

    siege: Siege
    threats: Annotated[tuple[ThreatEntry, ...], Field(min_length=THREATS, max_length=THREATS)]

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if not set(self.siege.faces) & set(LOCATION_NAMES):
            raise InputError("siege.faces: at least one must attack a location, or no game could be lost.")
        if "dagger" not in self.index.kinds:
            raise InputError("cards: the Guardian forges the card 'dagger', which is missing.")
        for name in self.siege.not_solo:
            choose_name("group in siege.not_solo", name, [group.name for group in self.groups])
        if {group.level for group in self.groups} - {
            one.level for one in self.groups if one.name not in self.siege.not_solo
        }:
            raise InputError("siege.not_solo: leave a group of each level.")
        return self


def pack(kit: SiegeKit, options: BarricadesOptions, components: BarricadesComponents) -> None:
    packing.pack(kit, cast(Any, options), components)
    siege = components.siege
    kit.first_threat, kit.parties, kit.dagger = (
        options.threat - DEFEATS,
        options.parties,
        components.index.kinds["dagger"],
    )
    kit.walls, kit.barricades = siege.walls * options.players, siege.barricades * options.players
    kit.barricade_price, kit.key_weakens = siege.barricade_price, siege.key_weakens
    kit.faces = [FACE_NAMES.index(face) for face in siege.faces]
    for threat, entry in zip(kit.threats, components.threats, strict=True):
        threat.health, threat.finale_health, threat.dice, threat.xp = (
            entry.health,
            entry.finale_health,
            entry.dice,
            entry.xp,
        )
    if options.players == 1:
        _leave_out_groups(kit, components)


def _leave_out_groups(kit: SiegeKit, components: BarricadesComponents) -> None:
    """An adventure that lists such a group takes the first other one of its level."""
    left_out = [number for number, group in enumerate(components.groups) if group.name in components.siege.not_solo]
    for number in left_out:
        kit.group_levels[number] = 0
    for monster in kit.monsters:
        monster.group = NONE if monster.group in left_out else monster.group
    levels = list(kit.group_levels)
    kit.groups = [levels.index(deck + 1) if group in left_out else group for deck, group in enumerate(kit.groups)]
