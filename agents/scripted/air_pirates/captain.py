"""The scripted captain: it weighs each resource's price against the chance that spending it buys."""

from typing import Annotated, Any

from ....envs.air_pirates.battle import foe_of, lead
from ....envs.air_pirates.build import held, units_that_fit
from ....envs.air_pirates.rules import is_building
from ....envs.air_pirates.state import D6, RESOURCES, SECTIONS, THROWS, Action, AirPirates, Kit, Phase, Resource, Ship
from ....envs.core import Record, Stream, blank, chance, rule
from .shipwright import Worths, build

LONGEST_VOLLEY = 6


class Judgement(Record):
    """Build worths count a point of damage rating as 1. Battle prices count winning a skirmish as 1."""

    unit_worth: Annotated[list[float], RESOURCES]
    prospect: float  # of a new section's stock, with all ten throws to come
    glut: float  # how fast a resource's worth falls as more is held
    price: Annotated[list[float], RESOURCES]
    plenty: float  # how fast prices fall with the stock held for each skirmish left
    last_stand: float  # the share of the price that counts when one more hit is fatal
    hides_high: float  # the belief that a foe hid its highest die
    answers: float  # the belief that a foe with resources will spend them in reply
    patience: float  # what waiting for the foe's move is worth
    bluff: float  # the chance of hiding the middle die
    fear: float  # of a target's resources, against its damage rating


class Belief(Record):
    hidden: Annotated[list[float], D6 + 1]
    reply: int  # what the foe could add
    reply_chance: float
    price: Annotated[list[float], RESOURCES]


@rule
def play_captain(s: AirPirates, kit: Kit, style: Judgement, mask: Any, agent_rng: Stream) -> int:
    if is_building(s):
        worths = blank(Worths)
        value_sections(s.ships[s.to_act], kit, style, worths)
        return build(s, kit, worths, mask)
    if s.phase == Phase.TARGET:
        return pick_target(s, style, mask)
    if s.phase == Phase.HIDE:
        return Action.HIDE_MIDDLE if chance(agent_rng, style.bluff) else Action.HIDE_HIGH
    return pick_resource(s, style, mask)


@rule
def value_sections(ship: Ship, kit: Kit, style: Judgement, worths: Worths) -> None:
    for index in range(SECTIONS):
        section = kit.sections[index]
        unit = style.unit_worth[section.resource]
        stocking = units_that_fit(ship, kit, index) * unit / (1 + style.glut * unit * held(ship, section.resource))
        activating = 1 + style.prospect * stocking * (1 - (ship.throws + 1) / THROWS)
        worths.sections[index] = int(1000 * (stocking if ship.active[index] else activating))


@rule
def pick_target(s: AirPirates, style: Judgement, mask: Any) -> int:
    action, least = -1, 0.0
    for distance in range(1, s.seats):
        ship = s.ships[(s.to_act + distance) % s.seats]
        threat = float(ship.damage_rating)
        for resource in range(RESOURCES):
            threat += style.fear * style.unit_worth[resource] * held(ship, resource)
        if mask[Action.ATTACK_1 + distance - 1] and (action < 0 or threat < least):
            action, least = Action.ATTACK_1 + distance - 1, threat
    return action


@rule
def pick_resource(s: AirPirates, style: Judgement, mask: Any) -> int:
    ship, margin, belief = s.ships[s.to_act], lead(s, s.to_act), blank(Belief)
    size_up(s, style, belief)
    low, high, ammunition = ship.hand.low, ship.hand.high, held(ship, Resource.AMMUNITION.value)
    action = Action.PASS.value
    best = winning_chance(belief, margin) if s.passes else contested_chance(belief, margin) + style.patience
    for resource in range(RESOURCES):
        if not mask[Action.SPEND_AMMUNITION + resource]:
            continue
        if resource == Resource.CREW:
            value = 0.0
            for die in range(1, D6 + 1):
                value += with_volley(belief, margin + die - low, die + high, ammunition) / D6
        else:
            die = low + 1 if resource == Resource.AMMUNITION else 7 - low if resource == Resource.ENGINE else D6
            shots_left = ammunition - 1 if resource == Resource.AMMUNITION else ammunition
            value = with_volley(belief, margin + die - low, die + high, shots_left)
        if value - belief.price[resource] > best:
            action, best = Action.SPEND_AMMUNITION + resource, value - belief.price[resource]
    return action


@rule
def size_up(s: AirPirates, style: Judgement, belief: Belief) -> None:
    ship, foe = s.ships[s.to_act], s.ships[foe_of(s, s.to_act)]
    # Three different dice come up in twice as many ways as a pair does, and a pair in three times as many as a triple.
    tie_weight = 1 / 3 if foe.hand.first_low == foe.hand.first_high else 1 / 2
    total = tie_weight + D6 - foe.hand.first_high
    for die in range(1, D6 + 1):
        weight = 1.0 if die > foe.hand.first_high else tie_weight if die == foe.hand.first_high else 0.0
        belief.hidden[die] = style.hides_high * weight / total + (1 - style.hides_high) / D6
    low = foe.hand.low
    belief.reply = max(
        min(held(foe, Resource.AMMUNITION.value), 2 * D6 - low - foe.hand.high, 3),
        4 - low if held(foe, Resource.CREW.value) > 0 else 0,
        7 - 2 * low if held(foe, Resource.ENGINE.value) > 0 else 0,
        D6 - low if held(foe, Resource.ORDERS.value) > 0 else 0,
    )
    belief.reply_chance = style.answers
    hits_left = -1
    for seat in range(s.seats):
        hits_left += s.ships[seat].damage_rating
    for resource in range(RESOURCES):
        supply = held(ship, resource) * style.unit_worth[resource] / max(hits_left - 1, 0.01)
        urgency = style.last_stand if ship.damage_rating == 1 else 1.0
        belief.price[resource] = urgency * style.price[resource] / (1 + style.plenty * supply)


@rule
def winning_chance(belief: Belief, margin: int) -> float:
    """The chance that a lead of `margin` beats the foe's hidden die. A tie counts half."""
    total = 0.0
    for die in range(1, D6 + 1):
        total += belief.hidden[die] * (1.0 if die < margin else 0.5 if die == margin else 0.0)
    return total


@rule
def contested_chance(belief: Belief, margin: int) -> float:
    answered = winning_chance(belief, margin - belief.reply)
    return belief.reply_chance * answered + (1 - belief.reply_chance) * winning_chance(belief, margin)


@rule
def with_volley(belief: Belief, margin: int, showing: int, ammunition: int) -> float:
    """The chance of winning less the cost, after following up with the best amount of ammunition."""
    best = 0.0
    for shots in range(min(ammunition, 2 * D6 - showing, LONGEST_VOLLEY) + 1):
        best = max(best, contested_chance(belief, margin + shots) - shots * belief.price[Resource.AMMUNITION])
    return best
