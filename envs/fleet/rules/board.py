"""Who stands where."""

from ...core import below, clear, roll, rule
from ...core.jit import int64
from ..components.kit import Kit
from ..hexes import CENTRE, HEXES, distance
from ..state import Battle
from ..vocabulary import FIRST_SITE, NONE, Stat, Status, Terrain
from .units import listed, make_whole

DEPLOYMENT_REACH = 2  # hexes from a fleet's home
FAR = 1000
TIE_BREAKS = 1000


@rule
def occupant(b: Battle, where: int) -> int:
    return int64(b.occupant[where])


@rule
def is_free(b: Battle, where: int) -> bool:
    return b.terrain[where] != Terrain.VOID and b.occupant[where] == NONE and b.wreck_of[where] == NONE


@rule
def nearest_free(b: Battle, near: int) -> int:
    """Of equals, the one nearest the centre."""
    best, least = NONE, FAR
    for where in range(HEXES):
        if is_free(b, where):
            cost = 16 * distance(where, near) + distance(where, CENTRE)
            if cost < least:
                best, least = where, cost
    return best


@rule
def apart(b: Battle, first: int, second: int) -> int:
    """A site's slot has the site's hex, built on or not."""
    return distance(b.units[first].hex, b.units[second].hex)


@rule
def in_deployment_area(b: Battle, slot: int) -> bool:
    return distance(b.units[slot].hex, b.fleets[b.units[slot].owner].home) <= DEPLOYMENT_REACH


@rule
def lift(b: Battle, slot: int) -> None:
    where = b.units[slot].hex
    if b.occupant[where] == slot and slot < FIRST_SITE:
        b.occupant[where] = NONE


@rule
def set_down(b: Battle, slot: int, where: int) -> None:
    b.units[slot].hex, b.occupant[where] = where, slot


@rule
def commission(b: Battle, kit: Kit, slot: int, card: int, owner: int) -> None:
    """A new unit, whole and waiting, with a place in the turn order."""
    unit = b.units[slot]
    where = unit.hex
    clear(unit)
    unit.status, unit.card, unit.owner, unit.hex, unit.fund = Status.WAITING, card, owner, where, kit.cards[card].fund
    unit.attached_to = unit.passenger = unit.captor = NONE
    make_whole(kit, unit)
    b.stale = True
    for place in range(b.listed):
        if listed(b, place) == slot:
            return
    b.order[b.listed] = slot
    b.listed += 1


@rule
def deploy(b: Battle, kit: Kit, slot: int, near: int) -> None:
    """G2: it rolls for its place in the turn order. On a map with no free hex it is lost."""
    unit, where = b.units[slot], nearest_free(b, near)
    luck = b.fortune.sides[unit.owner].initiative
    unit.initiative = (roll(luck, 20) + kit.cards[unit.card].stats[Stat.YAR]) * TIE_BREAKS + below(luck, TIE_BREAKS)
    unit.status, b.stale = Status.LOST, True
    if where != NONE:
        unit.status = Status.FIELDED
        set_down(b, slot, where)


@rule
def shake_off(b: Battle, slot: int) -> None:
    """Whatever is attached to it loses its grip."""
    for place in range(b.listed):
        if b.units[listed(b, place)].attached_to == slot:
            b.units[listed(b, place)].attached_to = NONE


@rule
def take_off(b: Battle, slot: int, status: Status) -> None:
    """It leaves the map, and whatever it was doing there ends. G58: so does an unfinished Sequence."""
    unit = b.units[slot]
    lift(b, slot)
    unit.status, unit.attached_to, b.stale = status, NONE, True
    unit.stage = unit.drift = unit.burning = 0
    shake_off(b, slot)


@rule
def sort_order(b: Battle) -> None:
    for end in range(1, b.listed):
        slot, place = listed(b, end), end
        while place > 0 and b.units[listed(b, place - 1)].initiative < b.units[slot].initiative:
            b.order[place] = b.order[place - 1]
            place -= 1
        b.order[place] = slot
