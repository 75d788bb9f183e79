"""Victory Percentage, objectives and the end of a battle."""

from ...core import EVERYONE, report, report_points, rule
from ..components.kit import NURSERY, Kit
from ..hexes import STEPS
from ..state import Battle, Fleet, Site, Unit
from ..vocabulary import FIRST_SITE, NONE, SIDES, Cause, Feat, Landmark, Revision, Status, berths_of, is_site
from .agenda import note
from .board import occupant
from .units import card_of, fielded, is_ejected

CAP = 25  # R40
NURSERY_PERCENT = 2  # R133


@rule
def score(fleet: Fleet) -> int:
    """Return the fleet's Victory Percentage. One that withdraws forfeits it all (R65)."""
    return 0 if fleet.withdrawn else fleet.percent + fleet.extra


@rule
def report_score(b: Battle, side: int, cause: Cause, worth: int, change: int, slot: int) -> None:
    """Report something `worth` that much, which made this `change` to the score. `slot` is the piece concerned."""
    if b.fleets[side].command == NONE:  # the strangers, or a boarding party, whose score is no player's
        report(EVERYONE, "{:scores}", (b, side, cause, worth, change, slot))
    else:
        report_points(side, change, "#points {2:scores}", cause, worth, (b, side, cause, worth, change, slot))


@rule
def earn(b: Battle, side: int, percent: int, cause: Cause, slot: int) -> None:
    """Change a score. Only a Nursery and a raid can take it over the cap (G31)."""
    fleet = b.fleets[side]
    before = score(fleet)
    if cause == Cause.NURSERY or cause == Cause.RAID:
        fleet.extra += percent
    else:
        fleet.percent = min(max(fleet.percent + percent, 0), fleet.cap)
    if percent != 0 and not fleet.withdrawn:
        report_score(b, side, cause, percent, score(fleet) - before, slot)


@rule
def report_withdrawal(b: Battle, side: int) -> None:
    """Report the loss of the score of a fleet that is about to withdraw."""
    lost = score(b.fleets[side])
    if lost > 0:
        report_score(b, side, Cause.WITHDRAWAL, -lost, -lost, NONE)


@rule
def best_rival_score(b: Battle, seat: int) -> int:
    best = 0
    for side in range(SIDES):
        if side != seat and b.fleets[side].contends:
            best = max(best, score(b.fleets[side]))
    return best


@rule
def standing(fleet: Fleet) -> int:
    """Return a rank: the highest score wins, and a tie goes to a fleet that kept its Command unit (G30)."""
    return -1 if fleet.withdrawn else 2 * score(fleet) + (0 if fleet.story_lost else 1)


@rule
def is_open_objective(site: Site) -> bool:
    return site.value > 0 and site.settled_by == NONE and site.kind != Landmark.CLUE and site.kind != Landmark.BODY


@rule
def can_hold(b: Battle, kit: Kit, slot: int) -> bool:
    is_ship = slot != NONE and not is_site(slot)
    return is_ship and not b.units[slot].shut_down and not card_of(b, kit, slot).tags.non_combatant


@rule
def holder(b: Battle, kit: Kit, site: Site) -> int:
    """Return the side that holds the site, by being the only contender with fighting units beside it, or NONE."""
    found = NONE
    for step in STEPS:
        slot = occupant(b, site.hex + step)
        if can_hold(b, kit, slot) and b.fleets[b.units[slot].owner].contends:
            if found != NONE and found != b.units[slot].owner:
                return NONE
            found = b.units[slot].owner
    return found


@rule
def is_leaderless(kit: Kit, fleet: Fleet, leader: Unit, by_a_rival: bool) -> bool:
    """Whether the fleet's Command unit is destroyed, captured, or banished by another side (R38)."""
    if leader.status == Status.RETREATED and not is_ejected(leader) and kit.revision >= Revision.CORRECTED:
        return False  # even if it was lost once, and restored
    banished = leader.status == Status.BANISHED and (by_a_rival or kit.revision < Revision.REBALANCED)
    return fleet.stranded != 0 and (fleet.story_lost != 0 or banished)


@rule
def complete(b: Battle, kit: Kit, site: Site, side: int) -> None:
    """Score a site for `side` and close it to all others (R39).

    It counts double for a leaderless fleet, and the side that defeated its Command unit gains the extra too (G30).
    """
    fleet, site.settled_by = b.fleets[side], side
    leader = b.units[fleet.command]
    beaten = leader.captor != NONE and leader.captor != side
    leaderless = is_leaderless(kit, fleet, leader, beaten)
    place = occupant(b, site.hex)
    earn(b, side, 2 * site.value if leaderless else site.value, Cause.SITE_DOUBLED if leaderless else Cause.SITE, place)
    if leaderless and beaten and kit.revision >= Revision.REBALANCED:
        earn(b, leader.captor, site.value, Cause.RIVAL_DOUBLED, place)


@rule
def hold_objective(b: Battle, kit: Kit, site: Site) -> None:
    side = holder(b, kit, site) if is_open_objective(site) else NONE
    if side != NONE:
        site.progress[side] += 1
        held, needed = site.progress[side], kit.scenarios[b.scenario].rounds_to_hold
        report(EVERYONE, "{:side} holds {:site}: {} of {:rounds}.", side, (b, site.hex), held, needed)
        if held >= needed:
            complete(b, kit, site, side)
            if site.kind == Landmark.RHEXIS:
                note(b, Feat.RHEXIS_HELD)


@rule
def is_present(b: Battle, side: int) -> bool:
    """Whether the side is still in the fight. Units that are held back count (G75)."""
    for slot in berths_of(side):
        if fielded(b, slot) or b.units[slot].status == Status.WAITING:
            return b.fleets[side].contends != 0
    return False


@rule
def is_decided(b: Battle, kit: Kit) -> bool:
    """Whether the battle ends with this round (G30). A last fleet on the map first takes the open objectives."""
    present, last, any_objective, any_open = 0, NONE, False, False
    for side in range(SIDES):
        if is_present(b, side):
            present, last = present + 1, side
    for index in range(b.site_count):
        site = b.sites[index]
        if present == 1 and is_open_objective(site):
            report(EVERYONE, "{:side} has no rival left for {:site}.", last, (b, site.hex))
            complete(b, kit, site, last)
        if site.kind == Landmark.OBJECTIVE or (site.kind == Landmark.RHEXIS and site.value > 0):
            any_objective = True
        if is_open_objective(site):
            any_open = True
    return present <= 1 or (any_objective and not any_open) or b.rounds >= b.round_limit


@rule
def end_battle(b: Battle) -> None:
    b.over = True
    for slot in range(FIRST_SITE, FIRST_SITE + b.site_count):
        if fielded(b, slot) and b.units[slot].card == NURSERY:
            earn(b, b.units[slot].owner, NURSERY_PERCENT, Cause.NURSERY, slot)
