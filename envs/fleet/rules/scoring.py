"""Victory Percentage, objectives and the end of a battle."""

from ...core import rule
from ..components.kit import NURSERY, Kit
from ..hexes import STEPS
from ..state import Battle, Fleet, Site
from ..vocabulary import BERTHS, FIRST_SITE, NONE, SIDES, Feat, Landmark, Status
from .agenda import note
from .board import occupant
from .units import card_of, fielded

CAP = 25  # R40
NURSERY_PERCENT = 2  # R133


@rule
def earn(fleet: Fleet, percent: int) -> None:
    fleet.percent = min(max(fleet.percent + percent, 0), fleet.cap)


@rule
def score(fleet: Fleet) -> int:
    """R65: a fleet that withdraws forfeits it all."""
    return 0 if fleet.withdrawn else fleet.percent + fleet.extra


@rule
def best_rival_score(b: Battle, seat: int) -> int:
    best = 0
    for side in range(SIDES):
        if side != seat and b.fleets[side].contends:
            best = max(best, score(b.fleets[side]))
    return best


@rule
def standing(fleet: Fleet) -> int:
    """G30: the highest wins, and a tie goes to a fleet that kept its Command unit."""
    return -1 if fleet.withdrawn else 2 * score(fleet) + (0 if fleet.story_lost else 1)


@rule
def is_open_objective(site: Site) -> bool:
    return site.value > 0 and site.settled_by == NONE and site.kind != Landmark.CLUE and site.kind != Landmark.BODY


@rule
def can_hold(b: Battle, kit: Kit, slot: int) -> bool:
    return 0 <= slot < FIRST_SITE and not b.units[slot].shut_down and not card_of(b, kit, slot).tags.non_combatant


@rule
def holder(b: Battle, kit: Kit, site: Site) -> int:
    """The one contending side with fighting units next to it, or NONE."""
    found = NONE
    for step in STEPS:
        slot = occupant(b, site.hex + step)
        if can_hold(b, kit, slot) and b.fleets[b.units[slot].owner].contends:
            if found != NONE and found != b.units[slot].owner:
                return NONE
            found = b.units[slot].owner
    return found


@rule
def complete(b: Battle, site: Site, side: int) -> None:
    """R38: double once the Command unit is lost, which a retreat is not. R39: it is then closed to all others."""
    fleet, site.settled_by = b.fleets[side], side
    bereft = fleet.stranded and (fleet.story_lost or b.units[fleet.command].status == Status.BANISHED)
    earn(fleet, 2 * site.value if bereft else site.value)


@rule
def hold_objective(b: Battle, kit: Kit, site: Site) -> None:
    side = holder(b, kit, site) if is_open_objective(site) else NONE
    if side != NONE:
        site.progress[side] += 1
        if site.progress[side] >= kit.scenarios[b.scenario].rounds_to_hold:
            complete(b, site, side)
            if site.kind == Landmark.RHEXIS:
                note(b, Feat.RHEXIS_HELD)


@rule
def is_present(b: Battle, side: int) -> bool:
    """G75: units that are held back count."""
    for slot in range(side * BERTHS, (side + 1) * BERTHS):
        if fielded(b, slot) or b.units[slot].status == Status.WAITING:
            return b.fleets[side].contends != 0
    return False


@rule
def is_decided(b: Battle) -> bool:
    """G30. The last fleet on the map takes the objectives that are still open."""
    present, last, objectives, unsettled = 0, NONE, 0, 0
    for side in range(SIDES):
        if is_present(b, side):
            present, last = present + 1, side
    for index in range(b.site_count):
        site = b.sites[index]
        if present == 1 and is_open_objective(site):
            complete(b, site, last)
        objectives += site.kind == Landmark.OBJECTIVE or (site.kind == Landmark.RHEXIS and site.value > 0)
        unsettled += is_open_objective(site)
    return present <= 1 or (objectives > 0 and unsettled == 0) or b.rounds >= b.round_limit


@rule
def end_battle(b: Battle) -> None:
    b.over = True
    for slot in range(FIRST_SITE, FIRST_SITE + b.site_count):
        if fielded(b, slot) and b.units[slot].card == NURSERY:
            b.fleets[b.units[slot].owner].extra += NURSERY_PERCENT
