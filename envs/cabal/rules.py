"""The rules of Clockwork Cabal."""

from typing import Any

from ..core import EVERYONE, draw, finish, put, report, roll, rule
from .city import can_walk, cover, find_sector, here, lay, replace_sector, walk
from .state import (
    D12,
    DIRECTIONS,
    HALL,
    MAX_EVENT_KINDS,
    MAX_SEWERS,
    NOTHING,
    PARTS,
    PLACES,
    PRIZES,
    Action,
    Cabal,
    Event,
    Icon,
    Kit,
    Offer,
    Phase,
    Place,
    Prize,
    Skill,
    is_event,
    is_step,
)
from .tracks import can_afford, change, parts_found, pay, tracks_of

TURN_HOURS = 1
REST_HOURS = 2
MAP_EXTRA_STEPS = 2


@rule
def setup(s: Cabal, kit: Kit) -> None:
    s.health, s.hours = kit.limits.health, kit.hours
    s.roll = roll(s.setup_die, D12)
    s.drawn = NOTHING
    for sector in range(1, kit.sector_count):
        put(s.sectors, sector)
    lay(s, kit, HALL, 0, 0)
    for place in range(PLACES):
        put(s.locations, place)
        s.place_at[place] = NOTHING
    for kind in range(MAX_EVENT_KINDS):
        for _ in range(kit.events[kind].copies):
            put(s.locations, PLACES + kind)


@rule
def legal(s: Cabal, kit: Kit, _seat: int, mask: Any) -> None:
    if s.phase in (Phase.TURN, Phase.MAP):
        for direction in range(DIRECTIONS):
            mask[direction] = can_walk(s, direction)
    if s.phase == Phase.SETUP:
        mask[Action.ROLL_TO_KNOWLEDGE] = mask[Action.ROLL_TO_STRENGTH] = True
    elif s.phase == Phase.TURN:
        mask[Action.WAIT] = True
        mask[Action.REST] = s.pawn == HALL and s.health < kit.limits.health
        mask[Action.TRAIN] = s.pawn == HALL and s.strength < kit.limits.strength
        mask[Action.STUDY] = here(s).place == Place.LIBRARIE_CILENIA and s.knowledge < kit.limits.knowledge
        if s.owned[Prize.KEY] and here(s).face.icon == Icon.KEY:
            for sewer in range(MAX_SEWERS):
                mask[Action.SEWER_1 + sewer] = find_sector(s, kit.sewers[sewer]) not in (NOTHING, s.pawn)
    elif s.phase == Phase.MAP:
        mask[Action.STOP] = True
    elif s.phase == Phase.PLACE:
        mask[Action.PASS] = True
        for prize in range(PRIZES):
            if can_take(s, kit, prize):
                mask[kit.offers[prize].action] = True
    else:
        mask[Action.PAY] = mask[Action.SUFFER] = True


@rule
def apply(s: Cabal, kit: Kit, action: int) -> None:
    phase = s.phase
    s.phase = Phase.TURN  # what comes next, unless the action leads to another decision
    if phase == Phase.SETUP:
        knowledge = s.roll if action == Action.ROLL_TO_KNOWLEDGE else D12 - s.roll
        change(s, kit, knowledge=knowledge, strength=D12 - knowledge)
    elif phase == Phase.TURN:
        take_turn(s, kit, action)
    elif phase == Phase.MAP:
        follow_map(s, kit, action)
    elif phase == Phase.PLACE:
        take_offer(s, kit, action)
    else:
        resolve_event(s, kit, action == Action.PAY)
    if phase in (Phase.TURN, Phase.MAP) and s.phase == Phase.TURN and not s.over:
        arrive(s, kit)


@rule
def take_turn(s: Cabal, kit: Kit, action: int) -> None:
    """The hours are paid first; if that loses the game, nothing else happens."""
    s.drawn = NOTHING
    change(s, kit, hours=-REST_HOURS if action == Action.REST else -TURN_HOURS)
    if s.over:
        return
    if is_step(action):
        walk(s, kit, action)
        if s.owned[Prize.MAP]:
            s.phase, s.steps_left = Phase.MAP, MAP_EXTRA_STEPS
    elif action == Action.REST:
        change(s, kit, health=1)
        report(EVERYONE, "Health is now {}, with {:hours} left.", s.health, s.hours)
    elif action == Action.TRAIN:
        change(s, kit, strength=1)
        report(EVERYONE, "Strength is now {}.", s.strength)
    elif action == Action.STUDY:
        change(s, kit, knowledge=1)
        report(EVERYONE, "Knowledge is now {}.", s.knowledge)
    elif action != Action.WAIT:
        s.pawn = find_sector(s, kit.sewers[action - Action.SEWER_1])


@rule
def follow_map(s: Cabal, kit: Kit, action: int) -> None:
    if action == Action.STOP:
        s.steps_left = 0
    else:
        walk(s, kit, action)
        s.steps_left -= 1
    if s.steps_left > 0:
        s.phase = Phase.MAP


@rule
def arrive(s: Cabal, kit: Kit) -> None:
    """A gear draws a location card. An event ends the turn; a place may make its offer."""
    if here(s).face.icon == Icon.GEAR:
        s.drawn = draw_location(s)
        if is_event(s.drawn):
            meet_event(s, kit)
            return
        if s.drawn != NOTHING:
            cover(s, kit, s.drawn)
            report(EVERYONE, "Drew the place {:location}.", s.drawn)
    if here(s).place == NOTHING:
        return
    report(EVERYONE, "{:withheld}", s)
    for prize in range(PRIZES):
        if can_take(s, kit, prize):
            s.phase = Phase.PLACE


@rule
def draw_location(s: Cabal) -> int:
    if s.locations.count == 0:
        for index in range(s.discards.count):
            put(s.locations, s.discards.cards[index])
        s.discards.count = 0
    return draw(s.locations, s.location_order) if s.locations.count > 0 else NOTHING


@rule
def drawn_event(s: Cabal, kit: Kit) -> Event:
    return kit.events[s.drawn - PLACES]


@rule
def meet_event(s: Cabal, kit: Kit) -> None:
    event = drawn_event(s, kit)
    if event.is_choice and can_afford(s, event.price):
        s.phase = Phase.EVENT
        report(EVERYONE, "Drew the event {:location}: pay, or suffer it.", s.drawn)
    else:
        report(EVERYONE, "#outcome {:unpaid}", s)
        resolve_event(s, kit, False)


@rule
def resolve_event(s: Cabal, kit: Kit, paid: bool) -> None:
    event = drawn_event(s, kit)
    if paid:
        pay(s, kit, event.price)
    else:
        suffer(s, kit, event)
    put(s.discards, s.drawn)


@rule
def suffer(s: Cabal, kit: Kit, event: Event) -> None:
    """An event takes effect, unless it has a test and a d12 is at most that track."""
    before, tested = tracks_of(s), event.test != Skill.NONE
    rolled, skill = roll(s.event_die, D12) if tested else 0, s.strength if event.test == Skill.STRENGTH else s.knowledge
    if tested and rolled <= skill:
        report(EVERYONE, "#outcome {:location}: {:test}, and escaped.", s.drawn, (rolled, event.test, skill))
        return
    change(s, kit, event.effect.health, event.effect.strength, event.effect.knowledge, event.effect.hours)
    changed = before, tracks_of(s)
    if tested:
        report(EVERYONE, "#outcome {:location}: {:test}, and {:change}.", s.drawn, (rolled, event.test, skill), changed)
    else:
        report(EVERYONE, "#outcome {:location}: {:change}.", s.drawn, changed)
    if event.replaces_sector and not s.over:
        replace_sector(s, kit)


@rule
def can_take(s: Cabal, kit: Kit, prize: int) -> bool:
    offer = kit.offers[prize]
    if offer.place != here(s).place:
        return False
    wanted = s.knowledge < kit.limits.knowledge if prize == Prize.KNOWLEDGE else not s.owned[prize]
    return wanted and can_afford(s, offer.price)


@rule
def take_offer(s: Cabal, kit: Kit, action: int) -> None:
    for prize in range(PRIZES):
        offer = kit.offers[prize]
        if offer.place == here(s).place and offer.action == action:
            pay(s, kit, offer.price)
            if not offer.needs_roll or rolls_well(s, offer):
                gain(s, kit, prize)


@rule
def rolls_well(s: Cabal, offer: Offer) -> bool:
    rolled = roll(s.offer_die, D12)
    if offer.good_rolls[rolled]:
        report(EVERYONE, "#outcome Rolled {}: a success.", rolled)
        return True
    report(EVERYONE, "#outcome Rolled {}: a failure.", rolled)
    return False


@rule
def gain(s: Cabal, kit: Kit, prize: int) -> None:
    if prize == Prize.KNOWLEDGE:
        change(s, kit, knowledge=1)
    else:
        s.owned[prize] = True
    report(EVERYONE, "#outcome Gained {:prize}.", prize)
    if parts_found(s) == PARTS:
        finish(s)
