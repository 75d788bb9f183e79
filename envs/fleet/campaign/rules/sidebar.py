"""Sidebar battles (R34): Boarders fight on a small map of their own, by the same rules."""

from ....core import rule
from ...components.kit import BOARDER, STATION, Kit
from ...rules.agenda import push
from ...rules.board import commission
from ...rules.factions import mercenaries
from ...rules.layout import lay_out
from ...rules.perks import push_harm
from ...rules.scoring import complete, score
from ...rules.units import card_of, fielded, is_foe, vitae
from ...state import Battle
from ...vocabulary import BERTHS, FIRST_SITE, FIRST_STRANGER, NONE, STRANGERS, Hull, Landmark, Verb
from ..components.kit import CampaignKit
from ..state import Campaign, reach
from ..vocabulary import MAIN, SIDEBAR, Milestone


@rule
def can_board(s: Campaign, b: Battle, kit: Kit, slot: int) -> bool:
    """Once a battle."""
    has_party = card_of(b, kit, slot).tags.boarder != 0 or b.units[slot].boarders > 0
    return has_party and s.depth == MAIN and slot < FIRST_STRANGER and not s.has_boarded[slot]


@rule
def is_boardable(b: Battle, kit: Kit, side: int, target: int) -> bool:
    """A Dreadnought or station whose Shields are down, or a body that nobody has taken."""
    if target >= FIRST_SITE and b.sites[target - FIRST_SITE].kind == Landmark.BODY:
        return b.sites[target - FIRST_SITE].settled_by == NONE
    card = card_of(b, kit, target)
    fit = b.units[target].card == STATION if card.tags.structure else card.hull == Hull.DREADNOUGHT
    return fit and is_foe(b, kit, side, target) and b.units[target].shields == 0


@rule
def muster_party(s: Campaign, kit: CampaignKit, side: int, ship: int, home: int) -> None:
    """A Troop Carrier has one more marine, and so has a party with no ship. Boarder mercenaries come on top."""
    b, sidebar, hired = s.battles[MAIN], s.battles[SIDEBAR], 0
    marines = kit.boarding_party + int(ship == NONE and side != STRANGERS)
    if ship != NONE and fielded(b, ship):
        marines += card_of(b, kit.battle, ship).tags.troop_carrier != 0
        hired += b.units[ship].boarders
    sidebar.fleets[side].contends, sidebar.fleets[side].home = True, home
    for berth in range(min(marines + hired, BERTHS)):
        card = BOARDER if berth >= marines else kit.guard if side == STRANGERS else kit.marine
        commission(sidebar, kit.battle, side * BERTHS + berth, card, side)


@rule
def open_sidebar(s: Campaign, kit: CampaignKit, side: int, slot: int, target: int) -> None:
    """With no `slot` it is the trial of the VIP in `target` (R41)."""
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
        return
    s.has_boarded[slot] = True
    station = Milestone.STATION_BOARDED if manned else Milestone.LANDING
    reach(s, station if target >= FIRST_SITE else Milestone.SHIP_BOARDED, 1)


@rule
def bury_boarders(s: Campaign, kit: Kit, side: int, ship: int) -> None:
    """The mercenaries who fell do not go back to their host."""
    b, sidebar, fallen = s.battles[MAIN], s.battles[SIDEBAR], 0
    for slot in range(side * BERTHS, (side + 1) * BERTHS):
        fallen += sidebar.units[slot].card == BOARDER and not fielded(sidebar, slot)
    for index in range(b.fleets[side].mercenary_count - 1, -1, -1):
        mercenary = mercenaries.member(b, side, index)
        if fallen > 0 and mercenary.card == BOARDER and mercenary.host == ship:
            mercenaries.discharge(b, kit, side, index)
            fallen -= 1


@rule
def close_sidebar(s: Campaign, kit: CampaignKit) -> None:
    """The boarders need the higher Percentage. They then wreck a ship, and take a station or a body."""
    b, fleets, boarding = s.battles[MAIN], s.battles[SIDEBAR].fleets, s.boarding
    side, slot, target = boarding.attacker, boarding.unit, boarding.target
    s.depth = MAIN
    for party, ship in ((side, slot), (boarding.defender, target)):
        bury_boarders(s, kit.battle, party, ship)
    if score(fleets[side]) <= score(fleets[boarding.defender]):
        return
    if slot == NONE:
        s.legacies[side].total += kit.vip_percent
        s.legacies[side].recruit = b.units[target].card
    elif target < FIRST_SITE:
        push_harm(b, Verb.WOUND, slot, target, vitae(b.units[target]))
    elif b.sites[target - FIRST_SITE].kind == Landmark.BODY:
        complete(b, b.sites[target - FIRST_SITE], side)
    else:
        push(b, Verb.SEIZE, side, slot, target, 0)
