"""The fleet phase: deployment, the Fleet Action, and the orders that factions add to it."""

from ...core import EVERYONE, blank, pop_task, report, rule
from ..actions import Act
from ..components.kit import Kit
from ..state import Battle, Choices
from ..vocabulary import FIRST_SITE, NONE, Faction, Feat, Service, Status, Verb, berths_of, is_site
from .agenda import allow, allow_piece, note, push, push_for
from .board import deploy
from .factions import glimmelschlager, mercenaries, tractatores, upgrades
from .units import card_of, fielded, needs_repair, reload, repair, rounds_missing
from .wrecks import begin_salvage, next_wreck


@rule
def deploy_at_home(b: Battle, kit: Kit, slot: int) -> None:
    """Deploy a unit near its fleet's home. A Syndicate unit may hire generic mercenaries as it comes (R120)."""
    deploy(b, kit, slot, b.fleets[b.units[slot].owner].home)
    if card_of(b, kit, slot).mercenary_slots > 0:
        push_for(b, Verb.HIRE, slot, NONE, 0)


@rule
def deploy_all(b: Battle, kit: Kit, side: int) -> None:
    for slot in berths_of(side):
        if b.units[slot].status == Status.WAITING:
            deploy_at_home(b, kit, slot)


@rule
def offer_deployment(b: Battle, side: int) -> None:
    """Offer the waiting units. The Syndicate may hold them back, but only for five rounds (R93)."""
    for slot in berths_of(side):
        if b.units[slot].status == Status.WAITING:
            allow(b.choices, Act.DEPLOY_ALL, True)
            if b.rounds >= glimmelschlager.LAST_DEPLOYMENT:
                return
            allow_piece(b, slot)
    allow(b.choices, Act.DONE, True)


@rule
def answer_deployment(b: Battle, kit: Kit, side: int, action: int, slot: int) -> None:
    if action == Act.DONE:
        if b.choices.count > 1:
            note(b, Feat.HELD_BACK)
        pop_task(b)
    elif action == Act.DEPLOY_ALL:
        deploy_all(b, kit, side)
    else:
        deploy_at_home(b, kit, slot)


@rule
def offer_order(b: Battle, kit: Kit, slot: int, choices: Choices) -> None:
    """Offer the orders that one unit could be given.

    A fleet has one Fleet Action a round (G9). A stranded fleet may only salvage (R36), and the Syndicate may only
    reload (R94).
    """
    unit, card = b.units[slot], card_of(b, kit, slot)
    fleet = b.fleets[unit.owner]
    syndicate = fleet.family == Faction.GLIMMELSCHLAGER
    if not fielded(b, slot):
        allow(choices, Act.RECALL, tractatores.may_recall(b, kit, unit))
        allow(choices, Act.ESCAPE, glimmelschlager.may_escape(b, kit, slot))
        return
    if not fleet.acted and not fleet.stranded:
        allow(choices, Act.RELOAD, rounds_missing(kit, unit) > 0)
        allow(choices, Act.REPAIR, not syndicate and fleet.omnium >= kit.house.repair_price and needs_repair(kit, unit))
    if not fleet.acted and not syndicate and card.tags.salvage:
        allow(choices, Act.SALVAGE, next_wreck(b, kit, slot, NONE) != NONE)
    if syndicate:
        spare = upgrades.spare_hands(b, kit, slot)
        allow(choices, Act.UPGRADE, spare >= 0 and fleet.omnium >= kit.house.upgrade_price)
        allow(choices, Act.UPGRADE_BY_SACRIFICE, spare > 0)


@rule
def may_be_mustered(b: Battle, side: int, index: int) -> bool:
    mercenary = mercenaries.member(b, side, index)
    return mercenary.service != Service.HIRED and mercenary.busy == 0 and mercenary.post == NONE


@rule
def offer_orders(b: Battle, kit: Kit, side: int) -> None:
    """Offer each unit that could be given an order, and a muster of the mercenaries."""
    orders = blank(Choices)
    for slot in berths_of(side):
        orders.last = NONE
        offer_order(b, kit, slot, orders)
        if orders.last != NONE:
            allow_piece(b, slot)
    for index in range(b.fleets[side].mercenary_count):
        allow(b.choices, Act.MUSTER, not b.fleets[side].mustered and may_be_mustered(b, side, index))
    allow(b.choices, Act.DONE, True)


@rule
def answer_orders(b: Battle, side: int, action: int, slot: int) -> None:
    if action == Act.DONE:
        pop_task(b)
    elif action == Act.MUSTER:
        b.fleets[side].mustered = True
        push(b, Verb.MUSTER, side, NONE, NONE, b.fleets[side].mercenary_count - 1)
    else:
        push_for(b, Verb.ORDER, slot, NONE, 0)


@rule
def give_order(b: Battle, kit: Kit, slot: int, action: int) -> None:
    unit = b.units[slot]
    fleet = b.fleets[unit.owner]
    if action == Act.RELOAD or action == Act.REPAIR or action == Act.SALVAGE:
        fleet.acted = True  # these are the Fleet Actions
    if action == Act.RELOAD:
        reload(kit, unit)
        report(EVERYONE, "{:piece} is reloaded.", slot)
    elif action == Act.REPAIR:
        fleet.omnium -= kit.house.repair_price
        repair(kit, unit)
        report(EVERYONE, "{:piece} is repaired to {:vitae}.", slot, unit)
    elif action == Act.SALVAGE:
        begin_salvage(b, kit, slot)
    elif action == Act.RECALL:
        tractatores.recall(b, kit, slot)
    elif action == Act.ESCAPE:
        glimmelschlager.try_escape(b, kit, slot)
    else:
        upgrades.begin_upgrade(b, kit, slot, action == Act.UPGRADE_BY_SACRIFICE)


@rule
def muster(b: Battle, side: int, index: int) -> None:
    """Ask where one mercenary goes, and queue the next. The last goes first, so a discharge renumbers none."""
    if index > 0:
        push(b, Verb.MUSTER, side, NONE, NONE, index - 1)
    if may_be_mustered(b, side, index):
        push(b, Verb.ASSIGN, side, NONE, NONE, index)


@rule
def offer_assignment(b: Battle, kit: Kit, side: int, index: int) -> None:
    mercenary = mercenaries.member(b, side, index)
    captive = mercenary.service == Service.CAPTIVE
    for slot in berths_of(side):
        if slot != mercenary.host and mercenaries.has_room(b, kit, slot, mercenary.card):
            allow_piece(b, slot)
    for site in range(b.site_count):
        if mercenaries.may_post(b, kit, side, mercenary, site):
            allow_piece(b, FIRST_SITE + site)
    allow(b.choices, Act.DONE, True)
    allow(b.choices, Act.TO_RAGOUT_GRAS, mercenary.host != NONE)
    allow(b.choices, Act.CALL_UP, mercenary.host == NONE and mercenary.travel == 0)
    allow(b.choices, Act.RANSOM, captive and kit.cards[mercenary.card].tags.cargo != 0)
    allow(b.choices, Act.DESTROY_CAPTIVE, captive and mercenary.held > 0)


@rule
def assign(b: Battle, kit: Kit, action: int, slot: int) -> None:
    """Send the mercenary where the player says. A fresh captive goes straight aboard; others go by shuttle."""
    task = pop_task(b)
    side, index = task.seat, task.amount
    mercenary = mercenaries.member(b, side, index)
    if action == Act.RANSOM or action == Act.DESTROY_CAPTIVE:
        mercenaries.sell(b, kit, side, index, action == Act.RANSOM)
    elif action == Act.TO_RAGOUT_GRAS:
        mercenaries.leave_host(b, kit, mercenary)
    elif is_site(slot):
        mercenaries.post(b, kit, side, mercenary, slot)
    elif slot != NONE and b.phase != Verb.FLEET_PHASE:
        mercenaries.board_host(b, mercenary, slot)
    elif action != Act.DONE:
        mercenaries.send(b, kit, mercenary, slot)
