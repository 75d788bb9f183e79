"""The build: ten throws each, for sections and the resources they hold."""

from ..core import EVERYONE, below, report, rule
from .dice import sort
from .state import D6, DICE, MAX_STOCK, REROLLED, SECTIONS, Action, AirPirates, Kit, Phase, Ship


@rule
def start_throw(s: AirPirates, kit: Kit, seat: int) -> None:
    s.phase, s.to_act = Phase.REROLL, seat
    reroll(s, kit, Action.REROLL_123.value)
    report(EVERYONE, "{:seat} throws {:colors}.", seat, s.build_dice)


@rule
def reroll(s: AirPirates, kit: Kit, action: int) -> None:
    """All three dice are drawn, used or not, so that the choice shifts no later throw."""
    for die in range(DICE):
        face = kit.build_die[below(s.ships[s.to_act].build_luck, D6)]
        if REROLLED[action][die]:
            s.build_dice[die] = face
    sort(s.build_dice)


@rule
def can_claim(s: AirPirates, kit: Kit, section: int) -> bool:
    made = kit.sections[section].made_by[s.build_dice[0]][s.build_dice[1]][s.build_dice[2]]
    return made != 0 and s.ships[s.to_act].stock[section] < MAX_STOCK


@rule
def units_that_fit(ship: Ship, kit: Kit, section: int) -> int:
    return min(kit.sections[section].stocks, MAX_STOCK - ship.stock[section])


@rule
def claim(ship: Ship, kit: Kit, section: int) -> None:
    """The first claim activates a section, and later ones stock it."""
    if ship.active[section]:
        units = units_that_fit(ship, kit, section)
        ship.stock[section] += units
        ship.log.stocked[kit.sections[section].resource] += units
        report(EVERYONE, "Stocked {} {:resource}.", units, kit.sections[section].resource)
    else:
        ship.active[section] = True
        ship.damage_rating += 1
        ship.log.sections += 1
        report(EVERYONE, "With the {:section}, the damage rating is {}.", section, ship.damage_rating)


@rule
def held(ship: Ship, resource: int) -> int:
    return ship.log.stocked[resource] - ship.log.spent[resource]


@rule
def use_up(ship: Ship, kit: Kit, resource: int) -> None:
    """A resource comes from the first section in the chart that holds its kind."""
    ship.log.spent[resource] += 1
    for section in range(SECTIONS):
        if kit.sections[section].resource == resource and ship.stock[section] > 0:
            ship.stock[section] -= 1
            return
