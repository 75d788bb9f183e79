"""The campaign's options and components file."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from ....core import Entry, InputError, Name, check_distinct, read_default
from ....support import Schema, one_of, unknown, with_plain_keys
from ...components.cards import Amount, Few, StatName, StatValue, UnitEntry
from ...components.kit import SCENARIOS
from ...components.scenarios import ScenarioEntry
from ...components.schema import SCENARIO_NAMES, BattleOptions, Components
from ...hexes import QUADRANT_NAMES
from ...vocabulary import Landmark
from ..vocabulary import CHAPTERS, Conduct, Deck, Do, When
from .kit import DECK_SIZE, EFFECTS, OWN_UNITS

SPAWN_KEYS = {"unit", "conduct", "quadrant", "goal", "rounds", "omnium", "percent", "risk"}
MOST = {
    "omnium": 20_000,
    "damage": 20_000,
    "flare": 20_000,
    "spawn": 4,
    "percent": 10,
    "raise-cap": 10,
    "passing-body": 10,
}
MOST_HEXES = 30


class CampaignOptions(BattleOptions):
    battles: int = Field(default=CHAPTERS, ge=1, le=CHAPTERS, description="End after this many")
    scenario: Annotated[str, one_of("scenario", ("story", *SCENARIO_NAMES))] = Field(
        default="story", description="The story's maps, or one for every battle"
    )


class EffectEntry(Schema):
    do: Annotated[str, one_of("effect", Do.names())]
    when: Annotated[str, one_of("part of a card", When.names()[:-1])] = "always"
    amount: int = 1
    unit: Name | None = None
    conduct: Annotated[str, one_of("conduct", Conduct.names()[:-1])] = "neutral"
    quadrant: Annotated[str, one_of("quadrant", QUADRANT_NAMES)] | None = None
    goal: Annotated[str, one_of("kind of site", Landmark.names())] | None = None
    rounds: Annotated[Few, Field(ge=1)] = 4
    omnium: Amount = 0
    percent: Few = 0
    risk: int = Field(default=0, ge=0, le=100)

    @model_validator(mode="after")
    def _fits_what_it_does(self) -> Self:
        most = MOST.get(self.do, MOST_HEXES)
        least = -most if self.do in ("omnium", "percent") else 1
        if not least <= self.amount <= most:
            raise InputError(f"amount: for {self.do} it is from {least:,} to {most:,}, not {self.amount}.")
        if self.do == "spawn" and not self.unit:
            raise InputError("unit: a spawn names one.")
        if self.do != "spawn" and (extra := sorted(SPAWN_KEYS & self.model_fields_set)):
            raise InputError(f"{extra[0]}: only a spawn has one.")
        if self.conduct in ("escort", "derelict") and self.amount != 1:
            raise InputError(f"amount: one {self.conduct} appears at a time.")
        return self


class CardEntry(Entry):
    name: Name
    task: Annotated[dict[StatName, StatValue], Field(max_length=1)] = Field(default_factory=dict)
    effects: Annotated[tuple[EffectEntry, ...], Field(min_length=1)]
    terrible_day: tuple[EffectEntry, ...] = ()

    @property
    def all_effects(self) -> tuple[EffectEntry, ...]:
        return (*self.effects, *self.terrible_day)

    @model_validator(mode="after")
    def _fits_a_card(self) -> Self:
        if len(self.all_effects) > EFFECTS or sum(effect.do in ("spawn", "encounter") for effect in self.effects) > 2:
            raise InputError(
                f"effects: a card has at most {EFFECTS} with its Terrible Day, and two that bring strangers."
            )
        if any(effect.when != "always" for effect in (self.terrible_day if self.task else self.all_effects)):
            raise InputError("when: results below or above need a `task`, and a Terrible Day has none.")
        return self


class TermsEntry(Schema):
    omnium: Amount = 0
    cap: Few = 0


class ChapterEntry(Entry):
    name: Name
    scenario: Name
    after_story_loss: Name | None = None
    threshold: int = Field(ge=0, le=100)
    victory: TermsEntry = TermsEntry()
    defeat: TermsEntry = TermsEntry()


class CampaignRules(Entry):
    boarding_party: int = Field(ge=1, le=6)
    better_by: Annotated[Few, Field(ge=1)]
    hazard_damage: Amount
    hazard_dc: int = Field(ge=1, le=60)
    vip_percent: Few


Cards = Annotated[tuple[CardEntry, ...], Field(min_length=1, max_length=DECK_SIZE)]


_read_once = functools.cache(read_default)


class CampaignComponents(Components):
    """A table of the Arena's that the file leaves out is the Arena's default."""

    ablations: ClassVar = dict.fromkeys(("events", "encounters", "explorations", "fleets.units"))
    arena_file: ClassVar[Path] = Path(__file__).parents[2] / "components.toml"

    campaign: CampaignRules
    strangers: Annotated[tuple[UnitEntry, ...], Field(max_length=OWN_UNITS)]
    story_scenarios: Annotated[tuple[ScenarioEntry, ...], Field(max_length=SCENARIOS - len(SCENARIO_NAMES))]
    chapters: Annotated[tuple[ChapterEntry, ...], Field(min_length=CHAPTERS, max_length=CHAPTERS)]
    events: Cards
    encounters: Cards
    explorations: Cards

    def _list_cards(self) -> list[tuple[str, UnitEntry]]:
        return [*super()._list_cards(), *(("unaligned", unit) for unit in self.strangers)]

    @property
    def maps(self) -> tuple[ScenarioEntry, ...]:
        return (*self.scenarios, *self.story_scenarios)

    @property
    def decks(self) -> dict[str, tuple[CardEntry, ...]]:
        return {name: getattr(self, name) for name in Deck.names()}

    @model_validator(mode="before")
    @classmethod
    def _with_the_arena_s_tables(cls, data: Any) -> Any:
        return _read_once(cls.arena_file) | with_plain_keys(data) if isinstance(data, Mapping) else data

    @model_validator(mode="after")
    def _names_only_what_it_has(self) -> Self:
        units, maps = [unit.name for unit in self.strangers], [scenario.name for scenario in self.maps]
        prizes = [unit.name for unit in self.strangers if unit.prize]
        wanted = [("strangers", "unit", name, units) for name in ("marine", "guard")]
        wanted.append(("story_scenarios", "scenario", "sidebar", maps))
        for chapter in self.chapters:
            for field in ("scenario", "after_story_loss"):
                wanted.append((f"chapters[{chapter.name}].{field}", "scenario", getattr(chapter, field), maps))
        for deck, cards in self.decks.items():
            check_distinct("card", [card.name for card in cards])
            for card in cards:
                for field in ("effects", "terrible_day"):
                    for effect in getattr(card, field):
                        place = f"{deck}[{card.name}].{field}"
                        wanted.append((place, "unit", effect.unit, units))
                        if deck == "encounters" and effect.do == "encounter":
                            raise InputError(f"{place}: an Encounter cannot call for another.")
                        if effect.conduct == "neutral" and effect.unit in prizes:
                            raise InputError(f"{place}: {effect.unit!r} has a prize, and a neutral fleet earns none.")
                if bool(card.terrible_day) == (deck == "explorations"):
                    raise InputError(
                        f"{deck}[{card.name}].terrible_day: Events and Encounters have one, and no others."
                    )
        for place, kind, name, known in wanted:
            if name and name not in known:
                raise InputError(f"{place}: {unknown(kind, name, known)}")
        for unit in self.strangers:
            if unit.mercenary_slots or unit.fund or "structure" in unit.tags:
                raise InputError(f"strangers[{unit.name}]: it can have no mercenary_slots, fund or structure tag.")
        return self
