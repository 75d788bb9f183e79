"""Cabal's options and components file, and how they become the kit."""

from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from ..core import ComponentsFile, Entry, InputError, Name, Options, check_distinct
from ..support import Schema, canonical, one_of
from . import state
from .state import D12, MAX_HOURS, NOTHING, PARTS, Action, Icon, Kit, Place, Prize, Skill

COMPASS = "NESW"
MAX_TRACK = 99
PLACE_NAMES = [canonical(place.name) for place in Place]
PRIZE_NAMES = [canonical(prize.name) for prize in Prize]

# The rulebook fixes who offers what; the components set the prices.
SELLERS = {Prize(part): (Place(part), Action.USE) for part in range(PARTS)} | {
    Prize.MAP: (Place.HIVE, Action.USE),
    Prize.LENS: (Place.AMBER_MARKET, Action.BUY_LENS),
    Prize.KEY: (Place.AMBER_MARKET, Action.BUY_KEY),
    Prize.KNOWLEDGE: (Place.AMBER_MARKET, Action.TRADE),
}


class CabalOptions(Options):
    hours: int = Field(default=60, ge=1, le=MAX_HOURS, description="Hours on the clock at the start")


def _check_exits(exits: str) -> str:
    letters = exits.strip().upper()
    if not letters or not set(letters) <= set(COMPASS) or len(set(letters)) < len(letters):
        raise InputError(f"Exits are one or more of the letters N, E, S and W, each once, not {exits!r:.40}.")
    return letters


Exits = Annotated[str, AfterValidator(_check_exits)]
Cost = Annotated[int, Field(ge=0, le=MAX_TRACK)]
Change = Annotated[int, Field(ge=-MAX_TRACK, le=MAX_TRACK)]
Limit = Annotated[int, Field(ge=1, le=MAX_TRACK)]


class Price(Schema):
    health: Cost = 0
    strength: Cost = 0
    knowledge: Cost = 0
    hours: Cost = 0


class Effect(Schema):
    health: Change = 0
    strength: Change = 0
    knowledge: Change = 0
    hours: Change = 0


class Limits(Entry):
    health: Limit
    strength: Limit
    knowledge: Limit


class Hall(Entry):
    exits: Exits


class Sector(Entry):
    exits: Exits
    icon: Annotated[str, one_of("icon", ("gear", "key", "none"))] = "none"


class Offer(Entry):
    prize: Annotated[str, one_of("prize", PRIZE_NAMES)]
    price: Price = Price()
    rolls: Annotated[tuple[Annotated[int, Field(ge=1, le=D12)], ...], Field(min_length=1, max_length=D12)] | None = None


class PlaceCard(Entry):
    name: Annotated[str, one_of("place", PLACE_NAMES)]
    exits: Exits
    offers: Annotated[tuple[Offer, ...], Field(max_length=len(Prize))] = ()

    @model_validator(mode="after")
    def _offers_what_the_rulebook_says(self) -> Self:
        due = sorted(PRIZE_NAMES[prize] for prize, (place, _) in SELLERS.items() if PLACE_NAMES[place] == self.name)
        if sorted(offer.prize for offer in self.offers) != due:
            raise InputError(f"Its offers must be: {', '.join(due) or 'none'}.")
        return self


class EventCard(Entry):
    name: Name
    copies: int = Field(default=1, ge=0, le=state.MAX_EVENT_CARDS)
    pay: Price | None = None
    test: Annotated[str, one_of("test", ("strength", "knowledge", "none"))] = "none"
    effect: Effect = Effect()
    replaces_sector: bool = False

    @model_validator(mode="after")
    def _cannot_stall_the_clock(self) -> Self:
        if self.effect.hours > 0:
            raise InputError("An event cannot give hours back: the game might never end.")
        return self


class Components(ComponentsFile):
    ablations: ClassVar = {"events": {"copies": 0}, "sectors": None, "places": None}

    hall: Hall
    limits: Limits
    sectors: Annotated[tuple[Sector, ...], Field(max_length=state.MAX_SECTORS)]
    places: Annotated[tuple[PlaceCard, ...], Field(max_length=len(Place))]
    events: Annotated[tuple[EventCard, ...], Field(max_length=state.MAX_EVENT_KINDS)] = ()

    @model_validator(mode="after")
    def _makes_a_playable_game(self) -> Self:
        check_distinct("card", [card.name for card in (*self.places, *self.events)])
        if missing := set(PLACE_NAMES) - {place.name for place in self.places}:
            raise InputError(f"Add the missing places: {', '.join(sorted(missing))}.")
        icons = [sector.icon for sector in self.sectors]
        if icons.count("gear") < len(Place):
            raise InputError(
                f"The {len(Place)} places need {len(Place)} gear sectors, but there are {icons.count('gear')}."
            )
        if icons.count("key") > state.MAX_SEWERS:
            raise InputError(f"At most {state.MAX_SEWERS} sectors may show a key, not {icons.count('key')}.")
        if (cards := sum(event.copies for event in self.events)) > state.MAX_EVENT_CARDS:
            raise InputError(f"The events may have {state.MAX_EVENT_CARDS} copies in all, not {cards}.")
        for offer in (offer for place in self.places for offer in place.offers):
            price, limits = offer.price, self.limits
            if price.health >= limits.health or price.strength > limits.strength or price.knowledge > limits.knowledge:
                raise InputError(f"The price of {offer.prize} can never be paid. Lower it, or raise the limits.")
        return self

    def location_name(self, card: int) -> str:
        return PLACE_NAMES[card] if card < len(Place) else self.events[card - len(Place)].name


def pack(kit: Kit, options: CabalOptions, components: Components) -> None:
    kit.hours = options.hours
    _pack_tracks(kit.limits, components.limits, MAX_HOURS)
    kit.sector_count = 1 + len(components.sectors)
    _pack_face(kit.sectors[state.HALL], components.hall.exits)
    for number, sector in enumerate(components.sectors, 1):
        _pack_face(kit.sectors[number], sector.exits, sector.icon)
    keyed = [number for number, sector in enumerate(components.sectors, 1) if sector.icon == "key"]
    kit.sewers = keyed + [NOTHING] * (state.MAX_SEWERS - len(keyed))
    for place in components.places:
        _pack_face(kit.places[PLACE_NAMES.index(place.name)], place.exits)
        for offer in place.offers:
            _pack_offer(kit, offer)
    for packed, event in zip(kit.events, components.events, strict=False):
        packed.copies, packed.replaces_sector = event.copies, event.replaces_sector
        packed.is_choice, packed.test = event.pay is not None, Skill[event.test.upper()]
        price = event.pay or Price()
        _pack_tracks(packed.price, price, price.hours)
        _pack_tracks(packed.effect, event.effect, event.effect.hours)


def _pack_offer(kit: Kit, offer: Offer) -> None:
    prize = Prize(PRIZE_NAMES.index(offer.prize))
    packed = kit.offers[prize]
    packed.place, packed.action = SELLERS[prize]
    packed.needs_roll = offer.rolls is not None
    packed.good_rolls = [face in (offer.rolls or ()) for face in range(D12 + 1)]
    _pack_tracks(packed.price, offer.price, offer.price.hours)


def _pack_face(face: state.Face, exits: str, icon: str = "none") -> None:
    face.exits = [letter in exits for letter in COMPASS]
    face.icon = Icon[icon.upper()]


def _pack_tracks(tracks: state.Tracks, values: Price | Effect | Limits, hours: int) -> None:
    tracks.health, tracks.strength, tracks.knowledge = values.health, values.strength, values.knowledge
    tracks.hours = hours
