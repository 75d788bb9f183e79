"""What happens between two rounds of a campaign's battle."""

from ....core import EVERYONE, is_in, next_in, report, rule
from ...rules.board import apart, commission
from ...rules.combat import inflict
from ...rules.dice import check
from ...rules.scoring import is_present
from ...rules.units import card_of, fielded, is_foe, listed
from ...state import Battle, Task
from ...vocabulary import (
    FIRST_SITE,
    NONE,
    STRANGERS,
    Damage,
    Landmark,
    Stat,
    Status,
    Terrain,
    berths_of,
    is_fleet_slot,
)
from ..components.kit import CampaignKit
from ..state import Campaign, reach
from ..vocabulary import Deck, Milestone, Step
from . import strangers
from .decks import draw_card, push_interlude_step, take_effect

ROUNDS_AN_EVENT = 3  # R45
FLARE_REACH = 2


@rule
def reinforce(s: Campaign, b: Battle, kit: CampaignKit, seat: int) -> None:
    """Replace lost ships with a Nursery's young (R133). They only fill gaps, so the deployment limits hold (G74)."""
    spare = s.legacies[seat].reinforcements
    for slot in berths_of(seat):
        unit, card = b.units[slot], card_of(b, kit.battle, slot)
        lost = unit.status == Status.WRECKED or unit.status == Status.LOST
        if lost and spare[card.hull] > 0 and card.faction == b.fleets[seat].faction and not card.tags.maven:
            spare[card.hull] -= 1
            commission(b, kit.battle, slot, unit.card, seat)
            s.has_boarded[slot] = False
            reach(s, Milestone.NURSERY_REINFORCEMENT, 1)
            report(EVERYONE, "A Nursery's young replaces {:piece}.", slot)


@rule
def begin_interlude(s: Campaign, b: Battle, kit: CampaignKit) -> None:
    """Push the interlude's steps: hazards, strangers, exploration, Terrible Days, and an Event if one is due."""
    if b.rounds % ROUNDS_AN_EVENT == 0:
        s.drawer = next_in(s, s.drawer)
        push_interlude_step(b, Step.DRAW, s.drawer, NONE, Deck.EVENTS.value)
    for seat in range(s.seats - 1, -1, -1):
        if not is_in(s, seat):
            continue
        legacy = s.legacies[seat]
        if b.fleets[seat].stranded and is_present(b, seat):
            deck = Deck.ENCOUNTERS if legacy.terrible_days % 2 == 0 else Deck.EVENTS
            push_interlude_step(b, Step.DRAW_TERRIBLE, seat, NONE, deck.value)
            legacy.terrible_days += 1
        reinforce(s, b, kit, seat)
    for step in (Step.EXPLORE, Step.STRANGERS, Step.HAZARDS):
        push_interlude_step(b, step, NONE, 0, 0)


@rule
def is_exposed(b: Battle, slot: int, flare: bool) -> bool:
    """Whether the unit is on a hazard or, in a flare, near a star."""
    if not flare:
        return b.terrain[b.units[slot].hex] == Terrain.HAZARD
    for index in range(b.site_count):
        if b.sites[index].kind == Landmark.STAR and apart(b, slot, FIRST_SITE + index) <= FLARE_REACH:
            return True
    return False


@rule
def weather(b: Battle, kit: CampaignKit, flare: bool, first: int, damage: int) -> None:
    """Harm the next exposed unit from place `first` in the turn order, unless it makes a YAR save (R3)."""
    for place in range(first, b.listed):
        slot = listed(b, place)
        if is_foe(b, kit.battle, NONE, slot) and is_exposed(b, slot, flare):
            push_interlude_step(b, Step.FLARE if flare else Step.HAZARDS, NONE, place + 1, damage)
            report(EVERYONE, "{:piece} is caught in a {:weather}.", slot, flare)
            if not check(b, kit.battle, slot, Stat.YAR.value, kit.hazard_dc):
                inflict(b, kit.battle, NONE, slot, damage if flare else kit.hazard_damage, Damage.UNIVERSAL, 0)
            return


@rule
def explore(b: Battle) -> None:
    """Draw for the first unit in turn order that is beside an unexplored Rhexis, foundry or body (G12)."""
    for index in range(b.site_count):
        site = b.sites[index]
        explorable = site.kind == Landmark.RHEXIS or site.kind == Landmark.FOUNDRY or site.kind == Landmark.BODY
        if site.explored or not explorable:
            continue
        for place in range(b.listed):
            slot = listed(b, place)
            if is_fleet_slot(slot) and fielded(b, slot) and apart(b, slot, FIRST_SITE + index) == 1:
                site.explored = True
                push_interlude_step(b, Step.EXPLORE, NONE, 0, 0)
                push_interlude_step(b, Step.DRAW, b.units[slot].owner, slot, Deck.EXPLORATIONS.value)
                return


@rule
def take_interlude_step(s: Campaign, b: Battle, kit: CampaignKit, task: Task) -> None:
    """Take the step of the interlude that has just been popped."""
    step, seat, slot, amount = task.target, task.seat, task.unit, task.amount  # the next push overwrites `task`
    if step == NONE:  # the hook, as the battle pushed it
        begin_interlude(s, b, kit)
    elif step == Step.HAZARDS or step == Step.FLARE:
        weather(b, kit, step == Step.FLARE, slot, amount)
    elif step == Step.STRANGERS:
        for berth in berths_of(STRANGERS):
            strangers.tend(s, b, berth)
    elif step == Step.EXPLORE:
        explore(b)
    elif step == Step.EFFECT:
        take_effect(s, b, kit, seat, slot, amount)
    else:
        draw_card(s, b, kit, amount, seat, slot, step == Step.DRAW_TERRIBLE)
