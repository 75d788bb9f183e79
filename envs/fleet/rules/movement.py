"""Moving: hex by hex, or by naming a piece and letting the rules find the way (G7)."""

from typing import Annotated

from ...core import EVERYONE, Record, blank, report, rule
from ..components.kit import MAX_SPEED, Kit
from ..hexes import HEXES, STEPS, distance
from ..state import Battle
from ..vocabulary import FIRST_SITE, NONE, Revision, Terrain, Verb, is_site
from .agenda import push_for
from .board import FAR, apart, lift, occupant, set_down
from .factions import dracovirum, fjarlaegur, gnatus, plasmids
from .units import card_of, is_foe, listed, main_weapon, speed_of
from .wrecks import salvage

MOST_REACHED = 1 + 3 * MAX_SPEED * (MAX_SPEED + 1)
FLIGHT = 30  # the distance that a withdrawing unit wants: more than any map allows
WRECK, TOO_FAR, PERIL, TOO_NEAR = 500, 8, 6, 1  # the costs in `best_hex`; TOO_FAR and TOO_NEAR are for each hex


class Reach(Record):
    """The hexes that a unit can get to or through, nearest first."""

    count: int
    hexes: Annotated[list[int], MOST_REACHED]
    seen: Annotated[list[bool], HEXES]


@rule
def may_cross(b: Battle, slot: int, where: int) -> bool:
    """Enemies and sites block the way; allies and wrecks do not."""
    other = occupant(b, where)
    if other == NONE:
        return b.terrain[where] != Terrain.VOID
    return not is_site(other) and b.units[other].owner == b.units[slot].owner


@rule
def may_stop(b: Battle, kit: Kit, slot: int, where: int) -> bool:
    """Whether the unit may end its move there. Only a salvager stops on a wreck (R31)."""
    vacant = b.occupant[where] == NONE and b.terrain[where] != Terrain.VOID
    return vacant and (b.wreck_of[where] == NONE or card_of(b, kit, slot).tags.salvage != 0)


@rule
def may_step(b: Battle, kit: Kit, slot: int, where: int, moves: int) -> bool:
    """A unit enters a hex that it cannot stop on only if it can leave it again."""
    if moves == 0 or not may_cross(b, slot, where):
        return False
    way_out = may_stop(b, kit, slot, where)
    if moves > 1 and not way_out:
        for step in STEPS:
            way_out = way_out or may_stop(b, kit, slot, where + step)
    return way_out


@rule
def survey(b: Battle, slot: int, moves: int, reach: Reach) -> None:
    """Fill `reach` by a breadth-first search from the unit's hex. Hexes that are already `seen` are avoided."""
    reach.count, reach.hexes[0], reach.seen[b.units[slot].hex] = 1, b.units[slot].hex, True
    first = 0
    for _ in range(moves):
        first, frontier = reach.count, range(first, reach.count)
        for index in frontier:
            for step in STEPS:
                where = reach.hexes[index] + step
                if not reach.seen[where]:
                    reach.seen[where] = True
                    if may_cross(b, slot, where):
                        reach.hexes[reach.count] = where
                        reach.count += 1


@rule
def is_perilous(b: Battle, where: int) -> bool:
    return b.marked[where] > 0 or b.terrain[where] == Terrain.HAZARD


@rule
def best_hex(b: Battle, kit: Kit, slot: int, reach: Reach, anchor: int, wanted: int) -> int:
    """Return the reachable hex that is closest to being `wanted` hexes from `anchor`.

    Too near is better than in peril, and that is better than too far. A tie goes to the shortest move.
    A salvager ends on a wreck only if its own steps have left it nowhere else to stop.
    """
    best, least = b.units[slot].hex, FAR
    for index in range(reach.count):
        where = reach.hexes[index]
        gap = distance(where, anchor) - wanted
        cost = TOO_FAR * gap if gap > 0 else -TOO_NEAR * gap
        if cost < least and may_stop(b, kit, slot, where):
            cost += PERIL if is_perilous(b, where) else 0
            cost += WRECK if b.wreck_of[where] != NONE and kit.revision >= Revision.REBALANCED else 0
            if cost < least:
                best, least = where, cost
    return best


@rule
def distance_wanted(b: Battle, kit: Kit, slot: int, target: int) -> int:
    """Return how near the unit tries to get: its main weapon's range for an enemy, and otherwise one hex."""
    weapon = main_weapon(kit, b.units[slot])
    hostile = not is_site(target) and is_foe(b, kit, b.units[slot].owner, target)
    return kit.weapons[weapon].reach if hostile and weapon != NONE else 1


@rule
def nearest_foe(b: Battle, kit: Kit, slot: int) -> int:
    best, least = NONE, FAR
    for place in range(b.listed):
        other = listed(b, place)
        if is_foe(b, kit, b.units[slot].owner, other) and apart(b, slot, other) < least:
            best, least = other, apart(b, slot, other)
    return best


@rule
def travel(b: Battle, kit: Kit, slot: int, moves: int, anchor: int, wanted: int) -> None:
    reach = blank(Reach)
    survey(b, slot, moves, reach)
    start, b.units[slot].hex = b.units[slot].hex, best_hex(b, kit, slot, reach, anchor, wanted)
    report(EVERYONE, "#moved {0:piece} {3:travels}.", slot, start, b.units[slot].hex, (b, slot, start, anchor))


@rule
def begin_move(b: Battle, kit: Kit, slot: int) -> None:
    """Ask for the unit's move, unless it is in a Sequence (R82), attached (R128) or building a Nursery (R131)."""
    unit = b.units[slot]
    if unit.stage > 0 or unit.attached_to != NONE or is_site(slot) or plasmids.is_building_nursery(b, slot):
        return
    lift(b, slot)
    gnatus.drift(b, slot)
    push_for(b, Verb.ARRIVE, slot, NONE, 0)
    push_for(b, Verb.MOVE, slot, NONE, speed_of(b, kit, slot))


@rule
def arrive(b: Battle, kit: Kit, slot: int) -> None:
    where = b.units[slot].hex
    set_down(b, slot, where)
    if b.wreck_of[where] != NONE:
        salvage(b, kit, slot, where)
    gnatus.carry_along(b, slot)
    for index in range(b.site_count):
        if distance(where, b.sites[index].hex) == 1:
            dracovirum.claim_clue(b, kit, slot, FIRST_SITE + index)
            fjarlaegur.visit(b, kit, slot, b.sites[index])
