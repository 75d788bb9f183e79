"""Building by a price list: claim what is worth most, and reroll for the best expected worth."""

from typing import Annotated, Any

from ....envs.air_pirates.build import units_that_fit
from ....envs.air_pirates.state import (
    COLORS,
    D6,
    DICE,
    REROLLED,
    RESOURCES,
    SECTIONS,
    Action,
    AirPirates,
    Kit,
    Phase,
    Ship,
)
from ....envs.core import Record, blank, rule


class Prices(Record):
    """What claims are worth. They are whole numbers, so that equal chances tie exactly."""

    activation: Annotated[list[int], DICE + 1]  # by the dice that the section needs
    unit: Annotated[list[int], RESOURCES]


class Worths(Record):
    sections: Annotated[list[int], SECTIONS]


class Odds(Record):
    best: Annotated[list[list[list[int]]], COLORS, COLORS, COLORS]  # the worth of the best claim with three dice
    ways: Annotated[list[list[int]], DICE, COLORS]  # faces out of six that leave each die each colour


@rule
def price_sections(ship: Ship, kit: Kit, prices: Prices, worths: Worths) -> None:
    for index in range(SECTIONS):
        section = kit.sections[index]
        stocking = units_that_fit(ship, kit, index) * prices.unit[section.resource]
        worths.sections[index] = stocking if ship.active[index] else prices.activation[section.dice_needed]


@rule
def build(s: AirPirates, kit: Kit, worths: Worths, mask: Any) -> int:
    """The best reroll or claim at these `worths`. Ties go to the earliest action."""
    if s.phase == Phase.REROLL:
        return best_reroll(s, kit, worths)
    action, best = Action.PASS.value, -1
    for section in range(SECTIONS):
        if mask[Action.CLAIM_FORE_GUNS + section] and worths.sections[section] > best:
            action, best = Action.CLAIM_FORE_GUNS + section, worths.sections[section]
    return action


@rule
def best_reroll(s: AirPirates, kit: Kit, worths: Worths) -> int:
    odds = blank(Odds)
    for section in range(SECTIONS):
        for a in range(COLORS):
            for b in range(COLORS):
                for c in range(COLORS):
                    worth = worths.sections[section] * kit.sections[section].made_by[a][b][c]
                    odds.best[a][b][c] = max(odds.best[a][b][c], worth)
    action, best = 0, -1
    for choice in range(len(REROLLED)):
        expected = expected_worth(s, kit, odds, choice)
        if expected > best:
            action, best = choice, expected
    return Action.KEEP + action


@rule
def expected_worth(s: AirPirates, kit: Kit, odds: Odds, choice: int) -> int:
    """The worth of the best claim after the reroll `choice`, summed over the 216 ways that the dice can fall."""
    for die in range(DICE):
        for color in range(COLORS):
            odds.ways[die][color] = 0
        for face in range(D6):
            odds.ways[die][kit.build_die[face] if REROLLED[choice][die] else s.build_dice[die]] += 1
    total = 0
    for a in range(COLORS):
        for b in range(COLORS):
            for c in range(COLORS):
                total += odds.ways[0][a] * odds.ways[1][b] * odds.ways[2][c] * odds.best[a][b][c]
    return total
