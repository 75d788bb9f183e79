"""The course of a game of Air Pirates."""

from typing import Any

from ..core import EVERYONE, NOBODY, below, is_in, knock_out, next_in, report, roll, rule
from .battle import (
    can_spend,
    hide,
    hold_fire,
    is_fighting,
    put_aside,
    spend,
    start_attack,
    start_battle,
    start_skirmish,
)
from .build import can_claim, claim, reroll, start_throw
from .dice import roll_three, sort
from .state import D6, DICE, NOT_HIDDEN, REROLLED, RESOURCES, SECTIONS, THROWS, Action, AirPirates, Kit, Phase


@rule
def setup(s: AirPirates, kit: Kit) -> None:
    s.attacker = s.defender = NOBODY
    start_throw(s, kit, 0)


@rule
def legal(s: AirPirates, kit: Kit, seat: int, mask: Any) -> None:
    mask[Action.PASS] = s.phase == Phase.CLAIM or s.phase == Phase.SPEND
    if s.phase == Phase.REROLL:
        for choice in range(len(REROLLED)):
            mask[Action.KEEP + choice] = True
    elif s.phase == Phase.CLAIM:
        for section in range(SECTIONS):
            mask[Action.CLAIM_FORE_GUNS + section] = can_claim(s, kit, section)
    elif s.phase == Phase.TARGET:
        for distance in range(1, s.seats):
            mask[Action.ATTACK_1 + distance - 1] = is_in(s, (seat + distance) % s.seats)
    elif s.phase == Phase.HIDE:
        for die in range(DICE):
            mask[Action.HIDE_LOW + die] = True
    else:
        for resource in range(RESOURCES):
            mask[Action.SPEND_AMMUNITION + resource] = can_spend(s, seat, resource)


@rule
def apply(s: AirPirates, kit: Kit, action: int) -> None:
    if s.phase == Phase.REROLL:
        reroll(s, kit, action - Action.KEEP)
        s.phase = Phase.CLAIM
        if action != Action.KEEP:
            report(EVERYONE, "The dice are now {:colors}.", s.build_dice)
    elif s.phase == Phase.CLAIM:
        if action != Action.PASS:
            claim(s.ships[s.to_act], kit, action - Action.CLAIM_FORE_GUNS)
        s.ships[s.to_act].throws += 1
        pass_the_dice(s, kit)
    elif s.phase == Phase.TARGET:
        start_skirmish(s, (s.attacker + 1 + action - Action.ATTACK_1) % s.seats)
    elif s.phase == Phase.HIDE:
        hide(s, action - Action.HIDE_LOW)
    elif action == Action.PASS:
        hold_fire(s)
    else:
        spend(s, kit, action - Action.SPEND_AMMUNITION)


@rule
def pass_the_dice(s: AirPirates, kit: Kit) -> None:
    thrower = next_in(s, s.to_act)
    if s.ships[thrower].throws < THROWS:
        start_throw(s, kit, thrower)
    else:
        start_battle(s)


@rule
def is_building(s: AirPirates) -> bool:
    return s.phase == Phase.REROLL or s.phase == Phase.CLAIM


@rule
def forfeit(s: AirPirates, kit: Kit, seat: int) -> None:
    """The ship is out, as if shot down. Its throw or skirmish is abandoned."""
    s.ships[seat].damage_rating = 0
    knock_out(s, seat)
    if s.over:
        return
    if is_building(s):
        pass_the_dice(s, kit)
    else:
        start_attack(s, next_in(s, seat))


@rule
def redraw(s: AirPirates, _kit: Kit, seat: int) -> None:
    """Roll again the dice that `seat` has not seen. Any die may be hidden, so those showing rule nothing out."""
    for other in range(s.seats):
        hand = s.ships[other].hand
        if other == seat or not is_fighting(s, other):
            continue
        if s.phase == Phase.SPEND:
            hand.hidden = roll(s.guesses, D6)
            hand.rolled[0], hand.rolled[1], hand.rolled[2] = hand.first_low, hand.first_high, hand.hidden
            sort(hand.rolled)
        else:
            roll_three(hand.rolled, s.guesses)
            if hand.hidden != NOT_HIDDEN:
                put_aside(hand, below(s.guesses, DICE))
