"""The Arena's options and components file."""

import functools
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from ...core import ComponentsFile, Entry, InputError, Options, check_distinct
from ...support import choose_name, one_of
from ..vocabulary import BERTHS, FACTIONS, MAX_PLAYERS, PARENTS, Faction
from .cards import Amount, Few, UnitEntry
from .kit import STANDARD_CARDS
from .scenarios import MOST_ROUNDS, ScenarioEntry

FACTION_NAMES = Faction.names()[:FACTIONS]
FIRST_SEAT_CHOICES = ["random", *(f"{name},random" for name in FACTION_NAMES)]
SCENARIO_NAMES = ("skirmish", "long-watch", "four-fleets", "custom")
MOST_COPIES = {"skein": 4, "dreadnought": 2, "colossus": 1}  # R23
MERCENARY_SLOTS = {"skein": (2, 3), "dreadnought": (4, 7), "colossus": (0, 10)}  # R114


def family_of(faction: str) -> Faction:
    member = Faction(Faction.number(faction))
    return PARENTS.get(member, member)


def _names_in(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else str(given).split(",")


def _faction_list(given: Any) -> str:
    return ",".join(choose_name("faction", name, ("random", *FACTION_NAMES)) for name in _names_in(given))


def _seated(factions: str, players: int) -> list[str]:
    names = factions.split(",")
    repeats = len(names) == 1 or names[-1] == "random"
    return names + names[-1:] * (players - len(names)) if repeats else names


class BattleOptions(Options):
    """The options of any game that is made of Fleet battles."""

    players: int = Field(default=2, ge=2, le=MAX_PLAYERS, description="Seats at the table")
    factions: Annotated[str, BeforeValidator(_faction_list)] = Field(
        default="random",
        description="The fleet of each seat",
        json_schema_extra={"for_each_seat": ["random", *FACTION_NAMES]},
        examples=FIRST_SEAT_CHOICES,
    )
    rounds: int | None = Field(default=None, ge=1, le=MOST_ROUNDS, description="The round limit, if not the scenario's")
    hanakane_percent: int = Field(default=10, ge=1, le=100, description="The share of hits that a Hanakane feels")
    sein_cap: int | None = Field(
        default=None, ge=1, le=100_000, description="The most that wounds add to a Sein's damage"
    )

    @model_validator(mode="before")
    @classmethod
    def _a_player_for_each_faction(cls, data: Any) -> Any:
        if isinstance(data, dict) and "factions" in data and "players" not in data:
            return data | {"players": min(max(len(_names_in(data["factions"])), 2), MAX_PLAYERS)}
        return data

    @model_validator(mode="after")
    def _a_faction_for_each_player(self) -> Self:
        if len(self.faction_names) != self.players or not self.factions:
            raise InputError(f"factions: name one for all seats, or one for each of the {self.players}.")
        return self

    @property
    def faction_names(self) -> list[str]:
        return _seated(self.factions, self.players)

    def _comes_up_with(self, name: str, other: Any) -> bool:
        if name != "factions" or len(theirs := _seated(str(other), self.players)) != self.players:
            return False
        return all(one in ("random", own) for one, own in zip(theirs, self.faction_names, strict=True))

    @property
    def seats(self) -> int:
        return self.players


class ArenaOptions(BattleOptions):
    scenario: Annotated[str, one_of("scenario", SCENARIO_NAMES)] = Field(
        default="skirmish", description="The map and its objectives"
    )


class HouseEntry(Entry):
    """The fields of `kit.HouseRules`."""

    repair_price: Amount
    repair_percent: int = Field(ge=1, le=100)
    repair_pips: Annotated[Few, Field(ge=1)]
    wreck_percent: int = Field(ge=0, le=100)
    fleet_salvage_reach: Few
    station_income: Amount
    rhexis_value: int = Field(ge=0, le=3)
    vip_strike: Few
    capture_cooldown: Few
    capture_charges: Few
    jam_rounds: Few
    salvager_income: Amount
    upgrade_price: Amount
    upgrade_mercenaries: Annotated[Few, Field(ge=1)]
    upgrade_rounds: Annotated[Few, Field(ge=1)]
    upgrade_damage: Amount
    most_upgrades: Few


class FleetEntry(Entry):
    name: Annotated[str, one_of("faction", FACTION_NAMES)]
    units: Annotated[tuple[UnitEntry, ...], Field(min_length=1, max_length=BERTHS)]

    @property
    def roster(self) -> list[UnitEntry]:
        """The Command unit first, and each unit as often as it has copies."""
        return [
            unit for unit in sorted(self.units, key=lambda unit: "command" not in unit.tags) for _ in range(unit.copies)
        ]

    @model_validator(mode="after")
    def _keeps_the_deployment_limits(self) -> Self:
        for unit in self.units:
            for problem in _problems_of(unit, family_of(self.name)):
                raise InputError(f"units[{unit.name}].{problem}")
        leaders = [unit.name for unit in self.units if "command" in unit.tags]
        if len(leaders) != 1:
            raise InputError(f"units[{(leaders or [self.units[0].name])[-1]}].tags: a fleet has one Command unit.")
        leader, last, deployed = self.roster[0], self.roster[-1], sum(not unit.is_vip for unit in self.roster)
        if len(self.roster) > BERTHS:
            raise InputError(f"units[{last.name}].copies: a fleet has at most {BERTHS} units, not {len(self.roster)}.")
        if deployed > leader.stat("rep"):
            raise InputError(f"units[{leader.name}].stats.rep: {leader.stat('rep')} cannot lead {deployed} units.")
        return self


def _problems_of(unit: UnitEntry, family: Faction) -> Iterator[str]:
    grade = "colossus" if "command" in unit.tags else unit.hull
    if family in (Faction.MEMS, Faction.TRACTATORES) and unit.copies > 1:
        yield "copies: every unit of this faction is unique."
    if unit.copies > MOST_COPIES[grade]:
        kind = "Command unit" if "command" in unit.tags else unit.hull.title()
        yield f"copies: at most {MOST_COPIES[grade]} of one {kind} may be deployed, not {unit.copies}."
    least, most = MERCENARY_SLOTS[grade] if family == Faction.GLIMMELSCHLAGER and not unit.is_vip else (0, 0)
    if not least <= unit.mercenary_slots <= most:
        yield f"mercenary_slots: this unit has {least} to {most}, not {unit.mercenary_slots}."
    if unit.sequences and family != Faction.TRACTATORES:
        yield "sequences: only Tractatores run them."
    if family != Faction.GLIMMELSCHLAGER and (unit.fund or {"capture", "narghile", "ambush"} & set(unit.tags)):
        yield f"{'fund' if unit.fund else 'tags'}: only the Syndicate has funds, captures, ambushes and Narghiles."
    if {"structure", "untouchable"} & set(unit.tags):
        yield "tags: a fleet holds no structure, and nothing untouchable."


class Components(ComponentsFile):
    ablations: ClassVar = {"fleets.units": None}

    rules: HouseEntry
    standard_units: Annotated[tuple[UnitEntry, ...], Field(max_length=len(STANDARD_CARDS))]
    fleets: Annotated[tuple[FleetEntry, ...], Field(max_length=FACTIONS)]
    scenarios: Annotated[tuple[ScenarioEntry, ...], Field(min_length=1, max_length=len(SCENARIO_NAMES))]

    @functools.cached_property
    def cards(self) -> list[tuple[str, UnitEntry]]:
        """Each card's faction and entry, by its number."""
        return self._list_cards()

    def _list_cards(self) -> list[tuple[str, UnitEntry]]:
        standard = sorted(self.standard_units, key=lambda unit: STANDARD_CARDS.index(unit.name))
        fleets = sorted(self.fleets, key=lambda fleet: Faction.number(fleet.name))
        own = [(fleet.name, unit) for fleet in fleets for unit in fleet.units]
        return [*(("unaligned", unit) for unit in standard), *own]

    @property
    def maps(self) -> tuple[ScenarioEntry, ...]:
        """Each scenario, by its number."""
        return self.scenarios

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for field, needed in (("standard_units", STANDARD_CARDS), ("fleets", FACTION_NAMES)):
            if missing := [name for name in needed if name not in [entry.name for entry in getattr(self, field)]]:
                raise InputError(f"{field}: {missing[0]!r} is missing.")
        for scenario in self.scenarios:
            choose_name("scenario", scenario.name, SCENARIO_NAMES)
        for unit in self.standard_units:
            if unit.name in ("assault", "boarder", "support") and not unit.weapons:
                raise InputError(f"standard_units[{unit.name}].weapons: it needs one.")
        for faction, unit in self.cards:
            if unit.sequences and faction != "tractatores":
                raise InputError(f"{unit.name}.sequences: only Tractatores run them.")
        if "skirmish" not in [scenario.name for scenario in self.scenarios]:
            raise InputError("scenarios: 'skirmish' is missing.")
        check_distinct("unit", [unit.name for _, unit in self.cards])
        check_distinct("scenario", [scenario.name for scenario in self.maps])
        return self
