"""The admiral's fleet phase: orders, deployment and mercenaries."""

from ....envs.core import blank, clear, rule
from ....envs.fleet.actions import FIRST_PIECE, Act, slot_in
from ....envs.fleet.components.kit import Kit
from ....envs.fleet.rules.board import apart
from ....envs.fleet.rules.factions import mercenaries
from ....envs.fleet.rules.movement import nearest_foe
from ....envs.fleet.rules.orders import may_be_mustered, offer_order
from ....envs.fleet.rules.units import rounds_missing
from ....envs.fleet.state import Battle, Choices, Mercenary
from ....envs.fleet.vocabulary import BERTHS, NONE, SLOTS, Faction, Service, berths_of, is_site
from .appraisal import Pick, Style, consider, health, rounds_left, spare_omnium, worth

FAILING = 0.3  # the health at which a host's mercenaries are taken off


@rule
def order_value(b: Battle, kit: Kit, style: Style, slot: int, order: int) -> float:
    unit = b.units[slot]
    if order == Act.RELOAD:
        dry = unit.ammunition[0] == 0 and kit.weapons[max(unit.weapons[0], 0)].ammunition > 0
        return style.ammunition * worth(b, kit, style, slot) * (0.5 if dry else 0.02 * rounds_missing(kit, unit))
    if order == Act.REPAIR:
        gain = min(1 / max(health(b, kit, slot), 0.2) - 1, 0.5)
        affordable = spare_omnium(b, kit, unit.owner) >= kit.house.repair_price
        return style.repair * worth(b, kit, style, slot) * gain if affordable and gain > 0.25 else 0.0
    if order == Act.UPGRADE or order == Act.UPGRADE_BY_SACRIFICE:
        foe, rich = nearest_foe(b, kit, slot), b.fleets[unit.owner].omnium >= 1000 * style.savings
        quiet = rounds_left(b) > 6 and (foe == NONE or apart(b, slot, foe) > 5)
        worthwhile = rich if order == Act.UPGRADE else not rich and rounds_left(b) > 12
        return 0.1 if quiet and worthwhile else 0.0
    if order == Act.RECALL:
        return 1.0 + kit.cards[unit.card].prize if rounds_left(b) > 0 else 0.0
    return 0.15 if order == Act.SALVAGE else 1.0


@rule
def weigh_orders(b: Battle, kit: Kit, style: Style, slot: int, orders: Choices, pick: Pick) -> None:
    for order in range(FIRST_PIECE):
        if orders.legal[order]:
            consider(pick, order, order_value(b, kit, style, slot, order))


@rule
def is_misplaced(b: Battle, kit: Kit, mercenary: Mercenary) -> bool:
    return mercenary.travel == 0 and (mercenary.host == NONE or health(b, kit, mercenary.host) < FAILING)


@rule
def choose_orders(b: Battle, kit: Kit, style: Style, side: int, pick: Pick) -> None:
    orders, best = blank(Choices), blank(Pick)
    for berth in range(BERTHS):
        if b.choices.legal[FIRST_PIECE + berth]:
            clear(orders)
            clear(best)
            offer_order(b, kit, side * BERTHS + berth, orders)
            weigh_orders(b, kit, style, side * BERTHS + berth, orders, best)
            consider(pick, FIRST_PIECE + berth, best.value)
    if not b.choices.legal[Act.MUSTER]:
        return
    for index in range(b.fleets[side].mercenary_count):
        mercenary = mercenaries.member(b, side, index)
        movable = mercenary.service == Service.CAPTIVE or mercenary.host != NONE
        for slot in berths_of(side):
            movable = movable or (health(b, kit, slot) > FAILING and mercenaries.has_room(b, kit, slot, mercenary.card))
        if movable and may_be_mustered(b, side, index) and is_misplaced(b, kit, mercenary):
            consider(pick, Act.MUSTER.value, 10.0)


@rule
def choose_assignment(b: Battle, kit: Kit, style: Style, side: int, index: int, pick: Pick) -> None:
    mercenary, legal = mercenaries.member(b, side, index), b.choices.legal
    if not is_misplaced(b, kit, mercenary):
        return
    for row in range(SLOTS):
        if legal[FIRST_PIECE + row]:
            piece = slot_in(row, side, b.seats)
            value = 50.0 if is_site(piece) else worth(b, kit, style, piece) * (health(b, kit, piece) - FAILING)
            consider(pick, FIRST_PIECE + row, value)
    for action, value in ((Act.RANSOM, 40.0), (Act.TO_RAGOUT_GRAS, 1e-3), (Act.DESTROY_CAPTIVE, 1e-4)):
        if legal[action]:
            consider(pick, action.value, value)


@rule
def should_wait(b: Battle, kit: Kit, side: int) -> bool:
    """Whether to hold the Syndicate back: without income a MEMS rival runs out of upkeep, and no objective is near."""
    scenario, hungry = kit.scenarios[b.scenario], False
    for rival in range(b.seats):
        hungry = hungry or (rival != side and b.fleets[rival].family == Faction.MEMS)
    return hungry and scenario.income == 0 and b.rounds + 6 < scenario.rounds_to_hold
