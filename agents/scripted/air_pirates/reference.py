"""The three reference captains. They are fixed yardsticks, alike in all but their spending."""

from enum import IntEnum
from typing import Any

from ....envs.air_pirates.battle import lead
from ....envs.air_pirates.build import held
from ....envs.air_pirates.rules import is_building
from ....envs.air_pirates.state import RESOURCES, Action, AirPirates, Kit, Phase
from ....envs.core import Stream, blank, rule
from .shipwright import Prices, Worths, build, price_sections

PRICES = {"activation": (0, 100, 100, 105), "unit": (10, 16, 33, 40)}  # in tenths


class Habit(IntEnum):
    HOARDER = 0
    SPENDER = 1
    THRIFTY = 2


class Reference(Prices):
    habit: Habit


@rule
def play_reference(s: AirPirates, kit: Kit, style: Reference, mask: Any, _agent_rng: Stream) -> int:
    if is_building(s):
        worths = blank(Worths)
        price_sections(s.ships[s.to_act], kit, style, worths)
        return build(s, kit, worths, mask)
    if s.phase == Phase.TARGET:
        return attack_the_poorest(s, mask)
    if s.phase == Phase.HIDE:
        return Action.HIDE_HIGH
    if style.habit == Habit.THRIFTY:
        margin = lead(s, s.to_act)
        if margin > 6 or (margin < 0 and s.ships[s.to_act].damage_rating > 1):
            return Action.PASS
        if margin >= 5 and mask[Action.SPEND_AMMUNITION]:
            return Action.SPEND_AMMUNITION
    return Action.PASS if style.habit == Habit.HOARDER else first_that_applies(s, mask)


@rule
def attack_the_poorest(s: AirPirates, mask: Any) -> int:
    action, fewest = -1, 0
    for distance in range(1, s.seats):
        resources = 0
        for resource in range(RESOURCES):
            resources += held(s.ships[(s.to_act + distance) % s.seats], resource)
        if mask[Action.ATTACK_1 + distance - 1] and (action < 0 or resources < fewest):
            action, fewest = Action.ATTACK_1 + distance - 1, resources
    return action


@rule
def first_that_applies(s: AirPirates, mask: Any) -> Action:
    low = s.ships[s.to_act].hand.low
    if mask[Action.SPEND_ENGINE] and low <= 2:
        return Action.SPEND_ENGINE
    if mask[Action.SPEND_ORDERS] and low <= 3:
        return Action.SPEND_ORDERS
    if mask[Action.SPEND_CREW] and low <= 3:
        return Action.SPEND_CREW
    return Action.SPEND_AMMUNITION if mask[Action.SPEND_AMMUNITION] else Action.PASS
