"""Units that no player brought: neutral, hostile and escort fleets, and derelicts (R48 to R55)."""

from ....core import EVERYONE, below, blank, is_in, next_in, report, rule
from ...components.kit import Kit
from ...hexes import CENTRE, HEXES, QUADRANT_NAMES, distance, quadrant
from ...rules.agenda import allow_piece, push
from ...rules.board import FAR, apart, commission, deploy, lift, take_off
from ...rules.combat import fire
from ...rules.movement import Reach, arrive, best_hex, survey
from ...rules.scoring import earn
from ...rules.units import card_of, fielded, is_foe, is_player, is_ready, listed, make_whole
from ...rules.wrecks import leave_wreck
from ...state import Battle
from ...vocabulary import FIRST_STRANGER, NONE, STRANGERS, Cause, Status, berths_of, is_stranger_slot
from ..components.kit import Effect
from ..state import Campaign, Stranger, reach
from ..vocabulary import MAIN, CampaignVerb, Conduct, Milestone
from .terrain import random_hex

QUADRANTS = len(QUADRANT_NAMES)
PREY = 100  # R36: a stranded fleet's units count as this much nearer
WAKINGS = (Conduct.NEUTRAL.value, Conduct.ALLIED.value, Conduct.ROAMER.value)  # how a derelict VIP may wake (G37)
WOKEN_ROUNDS = 4


@rule
def stranger(s: Campaign, slot: int) -> Stranger:
    return s.strangers[slot - FIRST_STRANGER]


@rule
def is_derelict(s: Campaign, b: Battle, slot: int) -> bool:
    is_wreck = is_stranger_slot(slot) and b.units[slot].status == Status.WRECKED
    return is_wreck and s.depth == MAIN and stranger(s, slot).conduct == Conduct.DERELICT


@rule
def free_berth(s: Campaign, b: Battle) -> int:
    for slot in berths_of(STRANGERS):
        if not fielded(b, slot) and not is_derelict(s, b, slot):
            return slot
    return NONE


@rule
def goal_of(b: Battle, effect: Effect, start: int) -> int:
    """Return the hex of the farthest site of the kind that the card names, or else the far side of the map (R48)."""
    goal, farthest = 2 * CENTRE - start, 0
    for index in range(b.site_count):
        site = b.sites[index]
        if site.kind == effect.goal and distance(site.hex, start) > farthest:
            goal, farthest = site.hex, distance(site.hex, start)
    return goal


@rule
def spawn(s: Campaign, b: Battle, kit: Kit, effect: Effect, seat: int) -> None:
    """Bring on the card's strangers, as many as there are berths and hexes for. An escort is offered to each seat."""
    within = below(s.happenings, QUADRANTS) if effect.quadrant == NONE else effect.quadrant
    for _ in range(effect.amount):
        slot, start = free_berth(s, b), random_hex(s, b, within, effect.conduct != Conduct.DERELICT)
        if slot == NONE or start == NONE:
            return
        commission(b, kit, slot, effect.card, STRANGERS)
        deploy(b, kit, slot, start)
        it = stranger(s, slot)
        it.conduct, it.countdown = effect.conduct, effect.rounds
        it.goal, it.quadrant = goal_of(b, effect, start), within
        it.omnium, it.percent, it.risk = effect.omnium, effect.percent, effect.risk
        it.counting = effect.conduct != Conduct.RAIDER and effect.conduct != Conduct.DERELICT
        if effect.conduct == Conduct.DERELICT:
            take_off(b, slot, Status.WRECKED)
            leave_wreck(b, kit, slot, NONE)
        elif effect.conduct == Conduct.ESCORT:
            for later in range(s.seats - 1, -1, -1):
                if is_in(s, (seat + later) % s.seats):
                    push(b, CampaignVerb.ESCORT, (seat + later) % s.seats, slot, NONE, 0)


@rule
def nearness(s: Campaign, b: Battle, kit: Kit, slot: int, other: int) -> int:
    """Return how a hostile unit ranks a target: the lowest is attacked first, and one at FAR never."""
    conduct, unit = stranger(s, slot).conduct if s.depth == MAIN else Conduct.RAIDER.value, b.units[other]
    if not is_foe(b, kit, STRANGERS, other) or conduct == Conduct.NEUTRAL or conduct == Conduct.ESCORT:
        return FAR
    if conduct == Conduct.ROAMER and quadrant(unit.hex) != stranger(s, slot).quadrant:
        return FAR
    return apart(b, slot, other) - (PREY if b.fleets[unit.owner].stranded else 0)


@rule
def nearest_prey(s: Campaign, b: Battle, kit: Kit, slot: int, within: int) -> int:
    best, least = NONE, FAR
    for place in range(b.listed):
        other = listed(b, place)
        if fielded(b, other) and apart(b, slot, other) <= within and nearness(s, b, kit, slot, other) < least:
            best, least = other, nearness(s, b, kit, slot, other)
    return best


@rule
def range_of(b: Battle, kit: Kit, slot: int) -> int:
    """Return the range of the stranger's first weapon, the only one that it uses, or 0 if that is not ready."""
    return kit.weapons[b.units[slot].weapons[0]].reach if is_ready(kit, b.units[slot], 0) else 0


@rule
def move(s: Campaign, b: Battle, kit: Kit, slot: int) -> None:
    """Move a stranger toward its goal, or about its quadrant (G36). A sidebar's guards go for the nearest boarder."""
    it, way = stranger(s, slot), blank(Reach)
    roams = s.depth == MAIN and it.conduct == Conduct.ROAMER
    goal, wanted = it.goal, 0
    prey = nearest_prey(s, b, kit, slot, FAR) if roams or s.depth != MAIN else NONE
    if prey != NONE:
        goal, wanted = b.units[prey].hex, max(range_of(b, kit, slot), 1)
    elif roams:
        goal = max(random_hex(s, b, it.quadrant, False), 0)
    if roams:
        for where in range(HEXES):
            way.seen[where] = quadrant(where) != it.quadrant  # so the search keeps out of the other quadrants
    lift(b, slot)
    survey(b, slot, card_of(b, kit, slot).speed, way)
    start, b.units[slot].hex = b.units[slot].hex, best_hex(b, kit, slot, way, goal, wanted)
    report(EVERYONE, "#moved {0:piece} {3:travels}.", slot, start, b.units[slot].hex, (b, slot, start, goal))
    arrive(b, kit, slot)


@rule
def offer_prey(s: Campaign, b: Battle, kit: Kit, slot: int) -> None:
    """Offer the targets that are tied for nearest. The player who runs the stranger picks one (R49)."""
    within = range_of(b, kit, slot)
    nearest = nearest_prey(s, b, kit, slot, within)
    if nearest == NONE:
        return
    for place in range(b.listed):
        other = listed(b, place)
        in_range = fielded(b, other) and apart(b, slot, other) <= within
        if in_range and nearness(s, b, kit, slot, other) == nearness(s, b, kit, slot, nearest):
            allow_piece(b, other)


@rule
def act(s: Campaign, b: Battle, kit: Kit, slot: int) -> None:
    """If the stranger has a target in range, ask the next seat to run it (R49)."""
    if nearest_prey(s, b, kit, slot, range_of(b, kit, slot)) != NONE:
        s.runner = next_in(s, s.runner)
        push(b, CampaignVerb.RUN_STRANGER, s.runner, slot, NONE, 0)


@rule
def attack(b: Battle, kit: Kit, slot: int, target: int) -> None:
    b.attack.rhexis_die, b.attack.extra_die, b.attack.critical = 0, False, False
    fire(b, kit, slot, target, 0)


@rule
def tend(s: Campaign, b: Battle, slot: int) -> None:
    """Between rounds, pay for an escort that has arrived, run the countdown, and take off a stranger that is done."""
    unit, it = b.units[slot], stranger(s, slot)
    if not fielded(b, slot) or it.conduct == Conduct.ALLIED:
        return
    arrived = it.conduct != Conduct.ROAMER and distance(unit.hex, it.goal) <= 1
    if arrived and it.conduct == Conduct.ESCORT and is_player(unit.owner):
        b.fleets[unit.owner].omnium += it.omnium
        report(EVERYONE, "{:unit} arrives, and pays {:side} {} Omnium.", (b, slot), unit.owner, it.omnium)
        earn(b, unit.owner, it.percent, Cause.DELIVERY, slot)
        reach(s, Milestone.ESCORT_PAID, 1)
    if it.counting:
        it.countdown -= 1
    elif arrived:
        it.counting = True
    if it.countdown <= 0 or (arrived and it.conduct != Conduct.RAIDER):
        take_off(b, slot, Status.RETREATED)


@rule
def may_reactivate(s: Campaign, b: Battle, slot: int, target: int) -> bool:
    return is_derelict(s, b, target) and b.fleets[b.units[slot].owner].omnium >= stranger(s, target).omnium


@rule
def reactivate(s: Campaign, b: Battle, kit: Kit, side: int, slot: int) -> None:
    """Pay to wake a derelict, which may fail (R54). It joins the fleet, unless it is a VIP that wakes otherwise."""
    unit, it = b.units[slot], stranger(s, slot)
    b.fleets[side].omnium -= it.omnium
    if below(s.happenings, 100) < it.risk:
        report(EVERYONE, "{:piece} does not wake.", slot)
        return
    it.conduct = WAKINGS[below(s.happenings, len(WAKINGS))] if card_of(b, kit, slot).tags.vip else Conduct.ALLIED.value
    it.quadrant, it.countdown, it.counting = quadrant(unit.hex), WOKEN_ROUNDS, True
    unit.owner, b.wreck_of[unit.hex] = side if it.conduct == Conduct.ALLIED else STRANGERS, NONE
    make_whole(kit, unit)
    deploy(b, kit, slot, unit.hex)
    reach(s, Milestone.DERELICT_REACTIVATED, 1)
    report(EVERYONE, "{:piece} wakes, and {:conduct}.", slot, it.conduct)
