"""Sidebar battles (R34): Boarders fight on a small map of their own, by the same rules."""

from ....core import EVERYONE, report, report_points, report_position, report_round, rule
from ...components.kit import BOARDER, STATION, Kit
from ...rules.agenda import push
from ...rules.board import commission
from ...rules.factions import mercenaries
from ...rules.layout import lay_out
from ...rules.perks import push_harm
from ...rules.scoring import complete, score
from ...rules.units import card_of, fielded, is_foe, vitae
from ...state import Battle
from ...vocabulary import (
    BERTHS,
    FIRST_SITE,
    NONE,
    STRANGERS,
    Hull,
    Landmark,
    Verb,
    berths_of,
    is_fleet_slot,
    is_site,
)
from ..components.kit import CampaignKit
from ..state import Campaign, reach
from ..vocabulary import MAIN, SIDEBAR, Milestone


@rule
def can_board(s: Campaign, b: Battle, kit: Kit, slot: int) -> bool:
    """Whether the unit has a boarding party, and has not yet used it in this battle."""
    has_party = card_of(b, kit, slot).tags.boarder != 0 or b.units[slot].boarders > 0
    return has_party and s.depth == MAIN and is_fleet_slot(slot) and not s.has_boarded[slot]


@rule
def is_boardable(b: Battle, kit: Kit, side: int, target: int) -> bool:
    """Whether the piece is an enemy Dreadnought or station with no Shields, or a body that nobody has taken."""
    if is_site(target) and b.sites[target - FIRST_SITE].kind == Landmark.BODY:
        return b.sites[target - FIRST_SITE].settled_by == NONE
    card = card_of(b, kit, target)
    fit = b.units[target].card == STATION if card.tags.structure else card.hull == Hull.DREADNOUGHT
    return fit and is_foe(b, kit, side, target) and b.units[target].shields == 0


@rule
def muster_party(s: Campaign, kit: CampaignKit, side: int, ship: int, home: int) -> None:
    """Create one side's party: its marines, and then the ship's Boarder mercenaries.

    A Troop Carrier has one more marine, and so has a player's party that comes from no ship.
    """
    b, sidebar, hired = s.battles[MAIN], s.battles[SIDEBAR], 0
    marines = kit.boarding_party
    if ship == NONE and side != STRANGERS:
        marines += 1
    elif ship != NONE and fielded(b, ship):
        hired += b.units[ship].boarders
        if card_of(b, kit.battle, ship).tags.troop_carrier:
            marines += 1
    marine = kit.guard if side == STRANGERS else kit.marine
    sidebar.fleets[side].contends, sidebar.fleets[side].home = True, home
    for berth in range(min(marines + hired, BERTHS)):
        commission(sidebar, kit.battle, side * BERTHS + berth, marine if berth < marines else BOARDER, side)


@rule
def open_sidebar(s: Campaign, kit: CampaignKit, side: int, slot: int, target: int) -> None:
    """Start a sidebar in which the unit boards `target`. With NONE for `slot`, it is that VIP's trial (R41)."""
    b, scenario, boarding = s.battles[MAIN], kit.battle.scenarios[kit.sidebar], s.boarding
    manned = slot != NONE and fielded(b, target)
    boarding.attacker, boarding.unit, boarding.target = side, slot, target
    boarding.defender = b.units[target].owner if manned else STRANGERS
    lay_out(s.battles[SIDEBAR], kit.battle, kit.sidebar, s.seats)
    s.battles[SIDEBAR].round_limit, s.depth = scenario.rounds, SIDEBAR
    muster_party(s, kit, side, slot, scenario.homes[2].hexes[0])
    muster_party(s, kit, boarding.defender, target if manned else NONE, scenario.homes[2].hexes[1])
    if slot == NONE:
        reach(s, Milestone.VIP_TRIAL, 1)
        report_round("#scene Sidebar: the trial of {:unit}.", (b, target))
        return
    report_round("#scene Sidebar: {:unit} boards {:unit}.", (b, slot), (b, target))
    s.has_boarded[slot] = True
    station = Milestone.STATION_BOARDED if manned else Milestone.LANDING
    reach(s, station if is_site(target) else Milestone.SHIP_BOARDED, 1)


@rule
def bury_boarders(s: Campaign, kit: Kit, side: int, ship: int) -> None:
    """Discharge as many of the ship's Boarder mercenaries as fell in the sidebar."""
    b, sidebar, fallen = s.battles[MAIN], s.battles[SIDEBAR], 0
    for slot in berths_of(side):
        if sidebar.units[slot].card == BOARDER and not fielded(sidebar, slot):
            fallen += 1
    for index in range(b.fleets[side].mercenary_count - 1, -1, -1):
        mercenary = mercenaries.member(b, side, index)
        if fallen > 0 and mercenary.card == BOARDER and mercenary.host == ship:
            mercenaries.discharge(b, kit, side, index)
            fallen -= 1


@rule
def close_sidebar(s: Campaign, kit: CampaignKit) -> None:
    """Return to the main battle. Boarders who scored higher wreck a ship, take a station or body, or win a VIP."""
    b, fleets, boarding = s.battles[MAIN], s.battles[SIDEBAR].fleets, s.boarding
    side, slot, target = boarding.attacker, boarding.unit, boarding.target
    scores = score(fleets[side]), score(fleets[boarding.defender])
    report_position(s, "The sidebar ends. {:boarding}", scores)
    report(EVERYONE, "#scene")
    s.depth = MAIN
    for party, ship in ((side, slot), (boarding.defender, target)):
        bury_boarders(s, kit.battle, party, ship)
    if scores[0] <= scores[1]:
        return
    if slot == NONE:
        s.legacies[side].total += kit.vip_percent
        s.legacies[side].recruit = b.units[target].card
        report_points(
            side, kit.vip_percent, "{:side} earns {}% for winning over {:unit}.", side, kit.vip_percent, (b, target)
        )
    elif not is_site(target):
        push_harm(b, Verb.WOUND, slot, target, vitae(b.units[target]))
    elif b.sites[target - FIRST_SITE].kind == Landmark.BODY:
        complete(b, kit.battle, b.sites[target - FIRST_SITE], side)
    else:
        push(b, Verb.SEIZE, side, slot, target, 0)
