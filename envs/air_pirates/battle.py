"""The battle: skirmishes of three dice, one of them hidden, until one ship is left."""

from typing import Annotated

from ..core import (
    EVERYONE,
    NOBODY,
    Byte,
    Record,
    blank,
    clear,
    finish,
    is_in,
    knock_out,
    next_in,
    report,
    report_round,
    roll,
    rule,
)
from .build import held, use_up
from .dice import roll_three, sort
from .state import D6, D12, MAX_PLAYERS, AirPirates, Dice, Hand, Kit, Phase, Resource

SURE_LEAD = 7  # a lead that no hidden die overturns


@rule
def start_battle(s: AirPirates) -> None:
    flying = 0
    for seat in range(s.seats):
        if s.ships[seat].damage_rating > 0:
            flying += 1
    if flying == 0:
        finish(s)
        return
    for seat in range(s.seats):
        if is_in(s, seat) and s.ships[seat].damage_rating == 0:
            report(EVERYONE, "{:seat} has built nothing, and is out.", seat)
            knock_out(s, seat)
            s.lost_in_place[seat] = flying + 1  # they go out together
    if not s.over:
        start_attack(s, win_initiative(s))


class Initiative(Record):
    rolls: Annotated[list[Byte], MAX_PLAYERS]


@rule
def win_initiative(s: AirPirates) -> int:
    """The flying ships roll a d12, and those tied for highest roll again."""
    rolls, best, tied, winner = blank(Initiative).rolls, 0, s.seats_in, NOBODY
    while tied > 1:
        to_beat, best, tied = best, 0, 0
        for seat in range(s.seats):
            rolls[seat] = roll(s.ships[seat].initiative_luck, D12) if is_in(s, seat) and rolls[seat] == to_beat else -1
            if rolls[seat] > 0:
                report(EVERYONE, "{:seat} rolls {} for initiative.", seat, rolls[seat])
            if rolls[seat] > best:
                best, tied, winner = rolls[seat], 1, seat
            elif rolls[seat] == best:
                tied += 1
    return winner


@rule
def start_attack(s: AirPirates, attacker: int) -> None:
    s.phase, s.to_act, s.attacker, s.defender, s.passes = Phase.TARGET, attacker, attacker, NOBODY, 0
    if s.seats_in == 2:
        start_skirmish(s, next_in(s, attacker))


@rule
def start_skirmish(s: AirPirates, defender: int) -> None:
    s.phase, s.defender = Phase.HIDE, defender
    report_round("{:seat} attacks {:seat}.", s.attacker, defender)
    for seat in (s.attacker, defender):
        clear(s.ships[seat].hand)
        roll_three(s.ships[seat].hand.rolled, s.ships[seat].battle_luck)
        report(seat, "{:seat} rolls {:dice} in secret.", seat, s.ships[seat].hand.rolled)


@rule
def is_fighting(s: AirPirates, seat: int) -> bool:
    return not s.over and s.defender != NOBODY and (seat == s.attacker or seat == s.defender)


@rule
def foe_of(s: AirPirates, seat: int) -> int:
    return s.defender if seat == s.attacker else s.attacker


@rule
def put_aside(hand: Hand, die: int) -> None:
    hand.hidden = hand.rolled[die]
    hand.low = hand.first_low = hand.rolled[1 if die == 0 else 0]
    hand.high = hand.first_high = hand.rolled[1 if die == 2 else 2]


@rule
def hide(s: AirPirates, die: int) -> None:
    put_aside(s.ships[s.to_act].hand, die)
    if s.to_act == s.defender:
        s.phase = Phase.SPEND
        for seat in (s.attacker, s.defender):
            report(EVERYONE, "{:seat} shows {} and {}.", seat, s.ships[seat].hand.low, s.ships[seat].hand.high)
    s.ships[s.to_act].log.hidden[die] += 1
    s.to_act = foe_of(s, s.to_act)


@rule
def lead(s: AirPirates, seat: int) -> int:
    """A fighter's three dice less the other's two that show."""
    mine, theirs = s.ships[seat].hand, s.ships[foe_of(s, seat)].hand
    return mine.hidden + mine.low + mine.high - theirs.low - theirs.high


@rule
def can_spend(s: AirPirates, seat: int, resource: int) -> bool:
    return s.ships[seat].hand.low < D6 and held(s.ships[seat], resource) > 0


@rule
def spend(s: AirPirates, kit: Kit, resource: int) -> None:
    """Spend one resource on the lower showing die: add 1, roll it again, turn it over, or make it a 6."""
    ship, margin = s.ships[s.to_act], lead(s, s.to_act)
    use_up(ship, kit, resource)
    hand = ship.hand
    if resource == Resource.AMMUNITION:
        die = hand.low + 1
    elif resource == Resource.CREW:
        die = roll(ship.crew_luck, D6)
    elif resource == Resource.ENGINE:
        die = 7 - hand.low
    else:
        die = D6
    seat, left = s.to_act, held(ship, resource)
    report(EVERYONE, "#spend {:seat}'s {} becomes {}, with {} {:resource} left.", seat, hand.low, die, left, resource)
    hand.low, hand.high = min(die, hand.high), max(die, hand.high)
    hand.spent[resource] += 1
    if margin < 1:
        ship.log.spent_behind += 1
    elif margin < SURE_LEAD:
        ship.log.spent_close += 1
    else:
        ship.log.spent_ahead += 1
    s.to_act, s.passes = foe_of(s, s.to_act), 0


@rule
def hold_fire(s: AirPirates) -> None:
    s.to_act, s.passes = foe_of(s, s.to_act), s.passes + 1
    if s.passes == 2:
        reveal(s)


@rule
def reveal(s: AirPirates) -> None:
    """Show the hidden dice. The loser takes a hit and attacks next; after a tie, the defender attacks."""
    margin = lead(s, s.attacker) - s.ships[s.defender].hand.hidden
    loser = s.defender if margin > 0 else s.attacker if margin < 0 else NOBODY
    s.last.fought, s.last.attacker, s.last.defender, s.last.loser = True, s.attacker, s.defender, loser
    list_dice(s.ships[s.attacker].hand, s.last.attacker_dice)
    list_dice(s.ships[s.defender].hand, s.last.defender_dice)
    for seat, dice in ((s.attacker, s.last.attacker_dice), (s.defender, s.last.defender_dice)):
        report(EVERYONE, "#reveal {:seat} hid a {}: {:total}.", seat, s.ships[seat].hand.hidden, dice)
    if loser == NOBODY:
        report(EVERYONE, "A tie hurts nobody.")
        start_attack(s, s.defender)
        return
    s.ships[foe_of(s, loser)].log.skirmishes_won += 1
    s.ships[loser].damage_rating -= 1
    report(EVERYONE, "{:seat} takes a hit, down to a damage rating of {}.", loser, s.ships[loser].damage_rating)
    if s.ships[loser].damage_rating == 0:
        report(EVERYONE, "{:seat} is shot down.", loser)
        knock_out(s, loser)
    if not s.over:
        start_attack(s, loser if is_in(s, loser) else next_in(s, loser))


@rule
def list_dice(hand: Hand, dice: Dice) -> None:
    dice[0], dice[1], dice[2] = hand.low, hand.high, hand.hidden
    sort(dice)
