"""The Dracovirum Empyr: Research Stations, which any fleet may build, and the search for the Apudrimus."""

from ....core import EVERYONE, report, rule
from ...components.kit import STATION, Kit
from ...state import Battle
from ...vocabulary import (
    FIRST_SITE,
    NONE,
    Cause,
    Faction,
    Feat,
    Hull,
    Landmark,
    Status,
    berths_of,
    is_fleet_slot,
)
from ..agenda import note
from ..board import apart, commission, take_off
from ..scoring import earn
from ..units import card_of, fielded, is_able

STATION_PRICE, STATION_ROUNDS = 1000, 2  # R57


@rule
def station_value(b: Battle, kit: Kit, side: int) -> int:
    """Return the Percentage that a station is worth to `side`: double for the Empyr (R58)."""
    value = kit.scenarios[b.scenario].station_value
    return 2 * value if b.fleets[side].family == Faction.DRACOVIRUM else value


@rule
def may_build_station(b: Battle, kit: Kit, slot: int, place: int) -> bool:
    site = b.sites[place - FIRST_SITE]
    vacant = site.kind == Landmark.RHEXIS and site.builder == NONE and not fielded(b, place)
    rich = b.fleets[b.units[slot].owner].omnium >= STATION_PRICE
    return vacant and rich and card_of(b, kit, slot).hull != Hull.SKEIN and is_fleet_slot(slot)


@rule
def begin_station(b: Battle, slot: int, place: int) -> None:
    b.fleets[b.units[slot].owner].omnium -= STATION_PRICE
    b.sites[place - FIRST_SITE].builder, b.sites[place - FIRST_SITE].work = slot, 0


@rule
def erect(b: Battle, kit: Kit, place: int, card: int) -> None:
    site = b.sites[place - FIRST_SITE]
    commission(b, kit, place, card, b.units[site.builder].owner)
    b.units[place].status, site.builder, site.work = Status.FIELDED, NONE, 0
    report(EVERYONE, "{:side} completes the {:card} at {:piece}.", b.units[place].owner, card, place)


@rule
def work_on_station(b: Battle, kit: Kit, place: int) -> None:
    site = b.sites[place - FIRST_SITE]
    site.work += 1
    if site.work == STATION_ROUNDS:
        erect(b, kit, place, STATION)
        earn(b, b.units[place].owner, station_value(b, kit, b.units[place].owner), Cause.STATION_GAINED, place)
        note(b, Feat.STATION_BUILT)


@rule
def lose_structure(b: Battle, kit: Kit, place: int, taker: int) -> None:
    """Destroy a structure or, with a `taker`, hand it over. A station's Percentage goes with it."""
    unit = b.units[place]
    if unit.card == STATION:
        earn(b, unit.owner, -station_value(b, kit, unit.owner), Cause.STATION_LOST, place)
        note(b, Feat.STATION_LOST)
    if taker == NONE:
        take_off(b, place, Status.ABSENT)
    else:
        unit.owner, b.stale = taker, True
        report(EVERYONE, "{:side} takes over the station at {:piece}.", taker, place)
        earn(b, taker, station_value(b, kit, taker), Cause.STATION_GAINED, place)


@rule
def clue_that_calls(b: Battle, kit: Kit, slot: int) -> int:
    """Return the unclaimed clue that this unit must move toward, as its fleet's nearest (R60), or NONE."""
    side = b.units[slot].owner
    if card_of(b, kit, slot).family != Faction.DRACOVIRUM:
        return NONE
    for place in range(FIRST_SITE, FIRST_SITE + b.site_count):
        site, nearest = b.sites[place - FIRST_SITE], slot
        if site.kind == Landmark.CLUE and site.settled_by == NONE:
            for other in berths_of(side):
                if is_able(b.units[other]) and (apart(b, other, place), other) < (apart(b, nearest, place), nearest):
                    nearest = other
            if nearest == slot:
                return place
    return NONE


@rule
def claim_clue(b: Battle, kit: Kit, slot: int, place: int) -> None:
    site = b.sites[place - FIRST_SITE]
    if site.kind == Landmark.CLUE and site.settled_by == NONE and card_of(b, kit, slot).family == Faction.DRACOVIRUM:
        site.settled_by = b.units[slot].owner
        earn(b, site.settled_by, site.value, Cause.CLUE, place)
        note(b, Feat.CLUE_CLAIMED)
