"""Where units stand, and their turn order."""

from ...core import EVERYONE, below, clear, report, roll, rule
from ...core.jit import int64
from ..components.kit import Kit
from ..hexes import CENTRE, HEXES, distance
from ..state import Battle
from ..vocabulary import NONE, Stat, Status, Terrain, is_site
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
    """Return the free hex nearest to `near`, or NONE. A tie goes to the one nearest the centre."""
    best, least = NONE, FAR
    for where in range(HEXES):
        if is_free(b, where):
            cost = 16 * distance(where, near) + distance(where, CENTRE)
            if cost < least:
                best, least = where, cost
    return best


@rule
def apart(b: Battle, first: int, second: int) -> int:
    """Return the hexes between two pieces. A site's slot has the site's hex, whether or not it is built on."""
    return distance(b.units[first].hex, b.units[second].hex)


@rule
def in_deployment_area(b: Battle, slot: int) -> bool:
    return distance(b.units[slot].hex, b.fleets[b.units[slot].owner].home) <= DEPLOYMENT_REACH


@rule
def lift(b: Battle, slot: int) -> None:
    """Clear the unit's hex, as it starts to move or leaves the map. A site always keeps its hex."""
    where = b.units[slot].hex
    if b.occupant[where] == slot and not is_site(slot):
        b.occupant[where] = NONE


@rule
def set_down(b: Battle, slot: int, where: int) -> None:
    b.units[slot].hex, b.occupant[where] = where, slot


@rule
def commission(b: Battle, kit: Kit, slot: int, card: int, owner: int) -> None:
    """Create a unit in `slot`, undamaged and waiting to be deployed, with a place in the turn order."""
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
    """Place the unit near a hex, and roll for its turn order (G2). On a map with no free hex it is lost."""
    unit, where = b.units[slot], nearest_free(b, near)
    luck = b.fortune.sides[unit.owner].initiative
    unit.initiative = (roll(luck, 20) + kit.cards[unit.card].stats[Stat.YAR]) * TIE_BREAKS + below(luck, TIE_BREAKS)
    unit.status, b.stale = Status.LOST, True
    if where != NONE:
        unit.status = Status.FIELDED
        set_down(b, slot, where)
        report(EVERYONE, "{:unit} enters the map.", (b, slot))


@rule
def shake_off(b: Battle, slot: int) -> None:
    """Detach every Skein that is attached to the unit."""
    for place in range(b.listed):
        if b.units[listed(b, place)].attached_to == slot:
            b.units[listed(b, place)].attached_to = NONE


@rule
def take_off(b: Battle, slot: int, status: Status) -> None:
    """Take the unit off the map. Whatever it was doing there ends, an unfinished Sequence too (G58)."""
    unit = b.units[slot]
    lift(b, slot)
    unit.status, unit.attached_to, b.stale = status, NONE, True
    unit.stage = unit.drift = unit.burning = 0
    report(EVERYONE, "{:piece} {:fate}.", slot, status)
    shake_off(b, slot)


@rule
def sort_order(b: Battle) -> None:
    """Sort the turn order by initiative, highest first."""
    for end in range(1, b.listed):
        slot, place = listed(b, end), end
        while place > 0 and b.units[listed(b, place - 1)].initiative < b.units[slot].initiative:
            b.order[place] = b.order[place - 1]
            place -= 1
        b.order[place] = slot
