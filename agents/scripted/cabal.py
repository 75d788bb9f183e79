"""The scripted Cabal player: it prices every errand in hours and runs the cheapest."""

from typing import Any

from ...envs.cabal.city import EASTWARD, NORTHWARD, gears_in_deck, here
from ...envs.cabal.routes import explores, leads_toward
from ...envs.cabal.rules import drawn_event
from ...envs.cabal.state import (
    D12,
    DIRECTIONS,
    FAR,
    HALL,
    NOTHING,
    PARTS,
    PLACES,
    Action,
    Cabal,
    Icon,
    Kit,
    Phase,
    Place,
    Skill,
    Tracks,
    holds_part,
    is_event,
)
from ...envs.cabal.tracks import add_up_missing_parts, can_afford, knowledge_due
from ...envs.core import Record, Stream, blank, rule
from ..loading import shipped
from .script import Script


class Style(Record):
    """Prices are in hours. Reserves are points kept in hand for each location card still to be drawn."""

    strength_reserve: float
    knowledge_reserve: float
    fetch_bonus: float  # for a part that is on the table while others are still to be found
    errand_bonus: float  # for each point that a part needs and a trip to the Hall or library would supply
    explore_price: float  # for each gearless sector that exploring should expect
    stray_price: float  # for each step between an empty spot and the errands still open
    gears_on_the_way: float  # for each step away from the open errands when choosing a gear
    strength_floor: float  # kept in hand while any card is still to be drawn
    rest_price: float  # what resting at the Hall is worth, for each unit of the chance of death
    waiting_price: float  # for drawing again on the spot rather than moving on
    # What an event's losses cost: points that the parts need, points to spare, and the chance of death.
    needed_point: float
    needed_health: float
    spare_health: float
    last_health: float
    spare_strength: float
    spare_knowledge: float
    boldness: float  # the most chance of death that taking a part early may add
    death_price: float  # how far to walk to the Hall, for each unit of that chance
    home_price: float  # for each step between an empty spot and the Hall
    hurry_hours: float  # with fewer spare hours, stop building reserves


class Plan(Record):
    due: Tracks  # what the missing parts cost
    draws: float  # location cards expected before the last missing place appears
    price: float
    action: int


@rule
def play_cabal(s: Cabal, kit: Kit, style: Style, mask: Any, _agent_rng: Stream) -> int:
    if s.phase == Phase.SETUP:
        # Strength can be trained on the spot, while knowledge needs the library.
        return Action.ROLL_TO_KNOWLEDGE if 2 * s.roll >= D12 else Action.ROLL_TO_STRENGTH
    plan = blank(Plan)
    add_up_missing_parts(s, kit, plan.due)
    hidden = 0
    for part in range(PARTS):
        if s.place_at[part] == NOTHING:
            hidden += 1
    plan.draws = (s.locations.count + 1) * hidden / (hidden + 1)
    if s.phase == Phase.EVENT:
        return answer_event(s, kit, style, plan)
    if s.phase == Phase.PLACE:
        return answer_offer(s, kit, style, plan, mask)
    action = build_up(s, kit, style, plan, mask)
    if action != NOTHING:
        return action
    plan.price, plan.action = FAR, Action.WAIT
    weigh_errands(s, kit, style, plan)
    if plan.draws > 0:
        weigh_searching(s, kit, style, plan)
    if plan.price == FAR:
        weigh_exploring(s, style, plan, 0.0)
    return Action.STOP if s.phase == Phase.MAP and plan.action == Action.WAIT else plan.action


@rule
def answer_event(s: Cabal, kit: Kit, style: Style, plan: Plan) -> int:
    price, effect = drawn_event(s, kit).price, drawn_event(s, kit).effect
    paying = loss(s, kit, style, plan, price.health, price.strength, knowledge_due(s, price), price.hours)
    suffering = loss(s, kit, style, plan, -effect.health, -effect.strength, -effect.knowledge, -effect.hours)
    return Action.PAY if paying <= suffering else Action.SUFFER


@rule
def loss(s: Cabal, kit: Kit, style: Style, plan: Plan, health: int, strength: int, knowledge: int, hours: int) -> float:
    """What losing these points is worth in hours."""
    if health >= s.health or hours >= s.hours:
        return FAR
    risk = style.last_health * danger(s, kit, plan, s.health - health, s.strength - strength)
    return (
        hours
        + risk
        + worth(health, s.health - 1 - plan.due.health, style.spare_health, style.needed_health)
        + worth(strength, s.strength - plan.due.strength, style.spare_strength, style.needed_point)
        + worth(knowledge, s.knowledge - plan.due.knowledge, style.spare_knowledge, style.needed_point)
    )


@rule
def worth(points: int, spare: int, spare_price: float, needed_price: float) -> float:
    from_spare = min(points, max(spare, 0))
    return from_spare * spare_price + (points - from_spare) * needed_price


@rule
def answer_offer(s: Cabal, kit: Kit, style: Style, plan: Plan, mask: Any) -> int:
    spare_strength, spare_knowledge = s.strength - plan.due.strength, s.knowledge - plan.due.knowledge
    if holds_part(here(s).place):
        return Action.USE if safe_to_buy(s, kit, style, plan, here(s).place) else Action.PASS
    # No item repays its price: tuning switched even the Map off.
    return Action.TRADE if mask[Action.TRADE] and spare_knowledge < 0 < spare_strength else Action.PASS


@rule
def safe_to_buy(s: Cabal, kit: Kit, style: Style, plan: Plan, part: int) -> bool:
    """Whether paying for `part` adds little enough to the chance of dying in an event."""
    price = kit.offers[part].price
    after = danger(s, kit, plan, s.health - price.health, s.strength - price.strength)
    return after - danger(s, kit, plan, s.health, s.strength) <= style.boldness


@rule
def danger(s: Cabal, kit: Kit, plan: Plan, health: int, strength: int) -> float:
    """Roughly the chance that one or two failed strength tests end the game."""
    share_drawn = min(plan.draws / max(s.locations.count, 1), 1.0)
    unhurt, hit_once, damage = 1.0, 0.0, 0
    for index in range(s.locations.count):
        if is_event(s.locations.cards[index]):
            event = kit.events[s.locations.cards[index] - PLACES]
            if event.test == Skill.STRENGTH and event.effect.health < 0:
                hit = share_drawn * max(1.0 - strength / D12, 0.0)
                unhurt, hit_once = unhurt * (1 - hit), hit_once * (1 - hit) + unhurt * hit
                damage = max(damage, -event.effect.health)
    if health > 2 * damage:
        return 0.0
    return 1.0 - unhurt - (hit_once if health > damage else 0.0)


@rule
def build_up(s: Cabal, kit: Kit, style: Style, plan: Plan, mask: Any) -> int:
    """Train, rest or study on the spot, up to what the parts need and a reserve against events."""
    draws = plan.draws if s.hours - 1.5 * plan.draws > style.hurry_hours else 0.0
    strength_wanted = plan.due.strength + reserve(style.strength_floor, style.strength_reserve, draws)
    if mask[Action.TRAIN] and s.strength < strength_wanted:
        return Action.TRAIN
    if mask[Action.REST] and (
        s.health <= plan.due.health or style.rest_price * danger(s, kit, plan, s.health, s.strength) > 2
    ):
        return Action.REST
    if mask[Action.STUDY] and s.knowledge < plan.due.knowledge + reserve(0.0, style.knowledge_reserve, draws):
        return Action.STUDY
    return NOTHING


@rule
def reserve(floor: float, per_draw: float, draws: float) -> int:
    return max(int(floor + per_draw * draws), 0) if draws > 0 else 0


@rule
def weigh_errands(s: Cabal, kit: Kit, style: Style, plan: Plan) -> None:
    for part in range(PARTS):
        if not s.owned[part] and can_afford(s, kit.offers[part].price) and safe_to_buy(s, kit, style, plan, part):
            weigh_visit(s, plan, s.place_at[part], -style.fetch_bonus)
    short = max(plan.due.strength - s.strength, 0) + max(plan.due.health + 1 - s.health, 0)
    if short > 0 and not (s.phase == Phase.TURN and s.pawn == HALL):
        weigh_visit(s, plan, HALL, -style.errand_bonus)
    if s.pawn != HALL:
        weigh_visit(s, plan, HALL, 2.0 - style.death_price * danger(s, kit, plan, s.health, s.strength))
    if s.knowledge < plan.due.knowledge:
        weigh_visit(s, plan, s.place_at[Place.LIBRARIE_CILENIA], -style.errand_bonus)
        if s.strength > plan.due.strength:
            weigh_visit(s, plan, s.place_at[Place.AMBER_MARKET], -style.errand_bonus)
        elif s.place_at[Place.LIBRARIE_CILENIA] == NOTHING and plan.draws == 0:
            plan.draws = (s.locations.count + 1) / 2


@rule
def weigh_searching(s: Cabal, kit: Kit, style: Style, plan: Plan) -> None:
    for index in range(s.gears.count):
        card = s.city[s.gears.cards[index]]
        away = straying(s, style, plan, card.x, card.y) * style.gears_on_the_way
        waiting = style.waiting_price if s.gears.cards[index] == s.pawn else 0.0
        weigh_visit(s, plan, s.gears.cards[index], away - 1.0 + waiting)
    gears = gears_in_deck(s, kit)
    if gears > 0:
        weigh_exploring(s, style, plan, style.explore_price * (s.sectors.count - gears) / gears)


@rule
def weigh_exploring(s: Cabal, style: Style, plan: Plan, extra: float) -> None:
    for index in range(s.laid):
        for direction in range(DIRECTIONS):
            if explores(s, index, direction) and steps_to(s, index) < FAR:
                x, y = s.city[index].x + EASTWARD[direction], s.city[index].y + NORTHWARD[direction]
                price = steps_to(s, index) + 1 + extra + straying(s, style, plan, x, y)
                if price < plan.price:
                    plan.price = price
                    plan.action = direction if index == s.pawn else first_step(s, plan, index)


@rule
def straying(s: Cabal, style: Style, plan: Plan, x: int, y: int) -> float:
    """The price of a spot's distance from the Hall and the waiting parts. A compact city keeps later trips short."""
    price = style.home_price * (abs(x) + abs(y))
    for part in range(PARTS):
        if not s.owned[part] and s.place_at[part] != NOTHING:
            card = s.city[s.place_at[part]]
            price += style.stray_price * (abs(x - card.x) + abs(y - card.y))
    return price


@rule
def steps_to(s: Cabal, index: int) -> int:
    return s.routes_to[index].steps_from[s.pawn]


@rule
def weigh_visit(s: Cabal, plan: Plan, index: int, extra: float) -> None:
    if index == NOTHING or steps_to(s, index) == FAR:
        return
    price = steps_to(s, index) + extra
    if price < plan.price:
        plan.price, plan.action = price, first_step(s, plan, index)


@rule
def first_step(s: Cabal, plan: Plan, index: int) -> int:
    """Of the shortest ways, one that passes a gear if cards are still wanted, and avoids it if not."""
    choice = Action.WAIT
    for direction in range(DIRECTIONS):
        if leads_toward(s, s.routes_to[index], direction):
            passes_gear = s.city[here(s).beside[direction]].face.icon == Icon.GEAR
            if choice == Action.WAIT or passes_gear == (plan.draws > 0):
                choice = direction
    return choice


# Tuned by the cross-entropy method on training deals.
SETTINGS = {
    "strength_reserve": 0.45,
    "knowledge_reserve": 0.31,
    "fetch_bonus": 3.4,
    "errand_bonus": 5.34,
    "explore_price": 0.23,
    "stray_price": 0.14,
    "gears_on_the_way": 1.03,
    "rest_price": 23.92,
    "strength_floor": -0.29,
    "waiting_price": 0.77,
    "needed_point": 10.34,
    "needed_health": 8.74,
    "spare_health": 4.54,
    "last_health": 19.75,
    "spare_strength": -0.01,
    "spare_knowledge": 0.3,
    "boldness": 0.79,
    "death_price": 8.18,
    "home_price": 0.1,
    "hurry_hours": 13.56,
}

AGENTS = {"scripted": lambda _variant: Script(play_cabal, Style, **SETTINGS)}
PRETRAINED = [shipped("cabal"), shipped("cabal-gen2"), shipped("cabal-gen3")]
