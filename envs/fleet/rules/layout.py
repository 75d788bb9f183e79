"""Laying out a battle."""

from ...core import below, blank, clear, copy_into, rule
from ..components.kit import Kit, SitePlan
from ..hexes import CENTRE, HEXES, distance
from ..state import Battle, Fortune
from ..vocabulary import BERTHS, FACTIONS, FIRST_SITE, NONE, SIDES, Faction, Status, Terrain, Verb
from .agenda import push_step
from .board import commission
from .scoring import CAP


@rule
def add_site(b: Battle, plan: SitePlan) -> None:
    site, place = b.sites[b.site_count], FIRST_SITE + b.site_count
    b.site_count += 1
    site.kind, site.hex, site.extent, site.value = plan.kind, plan.hex, plan.extent, plan.value
    site.aspect, site.suitable, site.settled_by, site.builder = plan.aspect, plan.suitable, NONE, NONE
    b.units[place].hex, b.units[place].owner, b.occupant[plan.hex] = plan.hex, NONE, place


@rule
def lay_out(b: Battle, kit: Kit, number: int, seats: int) -> None:
    """Reset the battle to a scenario's map, with no fleets yet. The random streams go on from where they were."""
    scenario, fortune = kit.scenarios[number], blank(Fortune)
    copy_into(fortune, b.fortune)
    clear(b)
    copy_into(b.fortune, fortune)
    b.scenario, b.seats, b.round_limit = number, seats, kit.round_limit or scenario.rounds
    for where in range(HEXES):
        b.terrain[where] = Terrain.SPACE if distance(where, CENTRE) <= scenario.radius else Terrain.VOID
        b.occupant[where] = b.wreck_of[where] = NONE
    for index in range(scenario.site_count):
        add_site(b, scenario.sites[index])
    first_home = below(b.fortune.deal, seats)
    for side in range(SIDES):
        fleet = b.fleets[side]
        fleet.faction = fleet.family = Faction.UNALIGNED
        fleet.command, fleet.cap, fleet.omnium = NONE, CAP, scenario.treasury
        fleet.home = scenario.homes[seats].hexes[(first_home + side) % seats]
    push_step(b, Verb.BEGIN_ROUND, 0)


@rule
def draw_faction(b: Battle, kit: Kit, seat: int) -> int:
    drawn = below(b.fortune.deal, FACTIONS)
    return drawn if kit.factions[seat] == NONE else kit.factions[seat]


@rule
def raise_fleet(b: Battle, kit: Kit, seat: int, faction: int) -> None:
    """Create a seat's units: the Command unit first, with the first Maven aboard. A scenario may bar some (R95)."""
    fleet, roster = b.fleets[seat], kit.rosters[faction]
    fleet.faction, fleet.family, fleet.command, fleet.contends = faction, roster.family, seat * BERTHS, True
    for berth in range(roster.count):
        slot, tags = seat * BERTHS + berth, kit.cards[roster.cards[berth]].tags
        commission(b, kit, slot, roster.cards[berth], seat)
        if berth == 0:
            continue
        if tags.maven and b.units[fleet.command].passenger == NONE:
            b.units[fleet.command].passenger, b.units[slot].status = slot, Status.ABOARD
        elif tags.vip:
            b.units[slot].status = Status.RESERVED
        elif tags.ambush and kit.scenarios[b.scenario].bars_ambushers:
            b.units[slot].status = Status.RETREATED
