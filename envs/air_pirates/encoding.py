"""What an agent observes in Air Pirates, and the figures that make a captain's profile."""

from typing import Annotated

from ..core import SIGNED, Bounds, Features, is_in, rule
from .battle import foe_of, is_fighting, lead
from .build import can_claim, held
from .rules import is_building
from .state import (
    COLORS,
    D6,
    DICE,
    MAX_PLAYERS,
    MAX_STOCK,
    NOT_HIDDEN,
    RESOURCES,
    SECTIONS,
    THROWS,
    AirPirates,
    Hand,
    Kit,
    Phase,
    Resource,
    Ship,
)

LOWEST_LEAD, LEADS = -3, 15
LEAD_UNIT = 16
STOCKS = Bounds(0, SECTIONS)
COUNT = Bounds(0, 1000)

Die = Annotated[list[bool], D6]


class Strength(Features):
    damage_rating: Annotated[float, "Damage rating ÷ 7"]
    last_hit: Annotated[bool, "The damage rating is 1"]
    resources: Annotated[list[float], RESOURCES, STOCKS, "Ammunition, crew, engine and orders ÷ 6"]
    has: Annotated[list[bool], RESOURCES, "At least one of each"]


class Hull(Features):
    flying: Annotated[bool, "It is still in the game"]
    attacks: Annotated[bool, "It is the attacker"]
    defends: Annotated[bool, "It is the defender"]
    throws: Annotated[float, "Throws finished ÷ 10"]
    active: Annotated[list[bool], SECTIONS, "Sections activated, in chart order"]
    stock: Annotated[list[float], SECTIONS, "Each section's stock ÷ 6"]
    strength: Strength


class Showing(Features):
    low: Annotated[Die, "The lower showing die"]
    high: Annotated[Die, "The higher showing die"]
    first_low: Annotated[Die, "The lower one before any spending"]
    first_high: Annotated[Die, "The higher one before any spending"]
    spent: Annotated[list[bool], RESOURCES, "Which resources were spent in this skirmish"]


class Observation(Features):
    phase: Annotated[list[bool], len(Phase), "One-hot: reroll, claim, target, hide, spend; all 0 once over"]
    to_act: Annotated[bool, "It is your move"]
    build_dice: Annotated[list[list[bool]], DICE, COLORS, "Each die: red, green, blue, black"]
    claimable: Annotated[list[bool], SECTIONS, "Sections that those dice could claim"]
    rolled: Annotated[list[list[bool]], DICE, D6, "Your battle dice, ascending, while you have yet to hide one"]
    hidden: Annotated[Die, "Your hidden die"]
    mine: Showing
    theirs: Showing
    lead: Annotated[float, SIGNED, "Your lead ÷ 16"]
    lead_is: Annotated[list[bool], LEADS, "Your lead, one-hot: -3 or less, -2, ..., 11 or more"]
    passed: Annotated[bool, "One more pass ends the skirmish"]
    foe: Strength
    ships: Annotated[list[Hull], MAX_PLAYERS]


class Figures(Features):
    sections: Annotated[int, COUNT, "Sections activated"]
    stocked_ammunition: Annotated[int, COUNT, "Ammunition stocked"]
    stocked_crew: Annotated[int, COUNT, "Crew stocked"]
    stocked_engine: Annotated[int, COUNT, "Engine stocked"]
    stocked_orders: Annotated[int, COUNT, "Orders stocked"]
    hid_low: Annotated[int, COUNT, "Hid the low die"]
    hid_middle: Annotated[int, COUNT, "Hid the middle die"]
    hid_high: Annotated[int, COUNT, "Hid the high die"]
    spent_behind: Annotated[int, COUNT, "Spent when sure to lose (lead under 1)"]
    spent_close: Annotated[int, COUNT, "Spent when in doubt (lead 1 to 6)"]
    spent_ahead: Annotated[int, COUNT, "Spent when sure to win (lead over 6)"]
    unspent: Annotated[int, COUNT, "Resources never spent"]
    skirmishes_won: Annotated[int, COUNT, "Skirmishes won"]


@rule
def measure(s: AirPirates, _kit: Kit, seat: int, f: Figures) -> None:
    log = s.ships[seat].log
    f.sections, f.skirmishes_won = log.sections, log.skirmishes_won
    f.stocked_ammunition, f.stocked_crew = log.stocked[Resource.AMMUNITION], log.stocked[Resource.CREW]
    f.stocked_engine, f.stocked_orders = log.stocked[Resource.ENGINE], log.stocked[Resource.ORDERS]
    f.hid_low, f.hid_middle, f.hid_high = log.hidden[0], log.hidden[1], log.hidden[2]
    f.spent_behind, f.spent_close, f.spent_ahead = log.spent_behind, log.spent_close, log.spent_ahead
    for resource in range(RESOURCES):
        f.unspent += held(s.ships[seat], resource)


@rule
def observe(s: AirPirates, kit: Kit, seat: int, o: Observation) -> None:
    o.phase[s.phase], o.to_act = not s.over, s.to_act == seat
    for offset in range(s.seats):
        _show_hull(s, (seat + offset) % s.seats, o.ships[offset])
    if is_building(s) and not s.over:
        for die in range(DICE):
            o.build_dice[die][s.build_dice[die]] = True
        for section in range(SECTIONS):
            o.claimable[section] = can_claim(s, kit, section)
    elif is_fighting(s, seat):
        _show_skirmish(s, seat, o)


@rule
def _show_hull(s: AirPirates, seat: int, shown: Hull) -> None:
    ship = s.ships[seat]
    shown.flying, shown.attacks, shown.defends = is_in(s, seat), s.attacker == seat, s.defender == seat
    shown.throws = ship.throws / THROWS
    for section in range(SECTIONS):
        shown.active[section], shown.stock[section] = ship.active[section], ship.stock[section] / MAX_STOCK
    _show_strength(ship, shown.strength)


@rule
def _show_strength(ship: Ship, shown: Strength) -> None:
    shown.damage_rating, shown.last_hit = ship.damage_rating / SECTIONS, ship.damage_rating == 1
    for resource in range(RESOURCES):
        shown.resources[resource], shown.has[resource] = held(ship, resource) / MAX_STOCK, held(ship, resource) > 0


@rule
def _show_skirmish(s: AirPirates, seat: int, o: Observation) -> None:
    hand, foe = s.ships[seat].hand, s.ships[foe_of(s, seat)]
    _show_strength(foe, o.foe)
    if hand.hidden == NOT_HIDDEN:
        for die in range(DICE):
            o.rolled[die][hand.rolled[die] - 1] = True
        return
    o.hidden[hand.hidden - 1] = True
    _show_dice(hand, o.mine)
    if s.phase == Phase.SPEND:
        _show_dice(foe.hand, o.theirs)
        o.lead, o.passed = lead(s, seat) / LEAD_UNIT, s.passes > 0
        o.lead_is[min(max(lead(s, seat) - LOWEST_LEAD, 0), LEADS - 1)] = True


@rule
def _show_dice(hand: Hand, shown: Showing) -> None:
    shown.low[hand.low - 1] = shown.high[hand.high - 1] = True
    shown.first_low[hand.first_low - 1] = shown.first_high[hand.first_high - 1] = True
    for resource in range(RESOURCES):
        shown.spent[resource] = hand.spent[resource] > 0
