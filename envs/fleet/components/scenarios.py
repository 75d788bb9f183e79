"""A scenario in a components file: its map, its sites and its terms."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ...core import Entry, InputError, Name
from ...support import Schema, one_of
from ..hexes import CENTRE, MAX_RADIUS, distance, hex_at
from ..rules.factions.plasmids import STARS_APART
from ..vocabulary import MAX_PLAYERS, SITES, Aspect, Landmark
from .cards import Amount, Few

MOST_ROUNDS = 60
Coordinate = Annotated[int, Field(ge=-MAX_RADIUS, le=MAX_RADIUS)]
Place = tuple[Coordinate, Coordinate]


class SiteEntry(Schema):
    kind: Annotated[str, one_of("kind of site", Landmark.names())]
    at: Place
    value: Few = 0
    hexes: int = Field(default=1, ge=1, le=3)
    aspect: Annotated[str, one_of("aspect", Aspect.names())] = "giant"
    suitable: bool = False

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.suitable and self.kind != "star":
            raise InputError("suitable: only a star can take a Nursery.")
        if self.value and self.kind in ("rhexis", "star", "foundry"):
            raise InputError(f"value: a {self.kind} has none of its own. A Rhexis scores by its hexes.")
        if not self.value and self.kind == "objective":
            raise InputError("value: an objective must be worth at least 1.")
        return self


class ScenarioEntry(Entry):
    name: Name
    radius: int = Field(ge=2, le=MAX_RADIUS)
    rounds: int = Field(ge=1, le=MOST_ROUNDS)
    treasury: Amount = 0
    income: Amount = 0
    rounds_to_hold: int = Field(default=3, ge=1, le=10)
    station_value: Few = 2
    capture_value: Few = 0
    bars_ambushers: bool = False
    homes: Annotated[tuple[tuple[Place, ...], ...], Field(min_length=MAX_PLAYERS - 1, max_length=MAX_PLAYERS - 1)]
    sites: Annotated[tuple[SiteEntry, ...], Field(max_length=SITES)] = ()

    @model_validator(mode="after")
    def _fits_the_map(self) -> Self:
        if [len(homes) for homes in self.homes] != list(range(2, MAX_PLAYERS + 1)):
            raise InputError("homes: give three lists, of the homes of two, three and four fleets.")
        sites = [site.at for site in self.sites]
        for field, places in (("sites", sites), *(("homes", [*homes, *sites]) for homes in self.homes)):
            for index, place in enumerate(places):
                if distance(hex_at(*place), CENTRE) > self.radius or place in places[:index]:
                    raise InputError(f"{field}: {list(place)} is off the map, or is taken twice.")
        stars = [hex_at(*site.at) for site in self.sites if site.suitable]
        if any(sum(distance(star, other) <= STARS_APART for other in stars) < 2 for star in stars):
            raise InputError(f"sites: a suitable star needs another within {STARS_APART} hexes.")
        return self
