"""The Arena's observation of the battle in hand, with rows for strangers and the state of the campaign."""

from typing import Annotated, Any

from ...core import Bounds, Features, is_in, rule, top
from ..actions import STRANGER_ROW, row_of
from ..encoding import observation
from ..encoding.encoder import clamp, observe_battle, subject_of
from ..encoding.figures import prospects
from ..encoding.observation import MANY, PERCENT, SOME
from ..extension import FIRST_EXTRA_ACTION, FIRST_EXTRA_QUESTION, is_extra_question
from ..hexes import distance
from ..rules.scoring import score
from ..rules.units import fielded, piece_at, piece_count
from ..vocabulary import BERTHS, FIRST_SITE, HULLS, MAX_PLAYERS, is_site, is_stranger_slot
from .components.kit import CampaignKit
from .rules.sidebar import can_board, is_boardable
from .rules.strangers import is_derelict, stranger
from .state import Campaign
from .vocabulary import CHAPTERS, MAIN, Branch, CampaignAct, CampaignVerb, Conduct

CAMPAIGN_ACTS = len(CampaignAct)


class Piece(observation.Piece):
    conduct: Annotated[list[bool], len(Conduct), "Neutral, raider, roamer, escort, derelict, free or allied"]
    countdown: Annotated[int, SOME, "Rounds until a stranger leaves"]
    goal: Annotated[bool, "Where the subject, an escort, is bound"]
    boardable: Annotated[bool, "The subject could board it from beside it"]
    unexplored: Annotated[bool, "A site that nobody has drawn a card for"]


class Observation(observation.Observation):
    pieces: Annotated[list[Piece], STRANGER_ROW + BERTHS]  # pyright: ignore[reportIncompatibleVariableOverride]
    campaign_question: Annotated[list[bool], len(CampaignVerb), "Escort, run a stranger, or restart"]
    open_campaign_actions: Annotated[list[bool], CAMPAIGN_ACTS, "Those of the last four actions that are open"]
    chapter: Annotated[list[bool], CHAPTERS, "Which of the four battles this is"]
    in_sidebar: Annotated[bool, "The pieces are those of a sidebar"]
    boarding: Annotated[bool, "We are its attackers"]
    branch: Annotated[list[bool], len(Branch), "Ours: the opening, victory or defeat"]
    totals: Annotated[list[int], MAX_PLAYERS, PERCENT, "Each fleet's Percentage over the campaign so far"]
    campaign_lead: Annotated[int, Bounds(-30, 30), "Our total less the best rival's"]
    short_of_threshold: Annotated[int, MANY, "The Percentage that we still need for this battle's check"]
    reinforcements: Annotated[list[int], HULLS, SOME, "Our Nurseries' young, by hull"]


class Figures(Features):
    percent: Annotated[float, "Victory Percentage over the campaign"]
    lead: Annotated[float, "Lead over the best rival"]
    advantage: Annotated[float, "Lead, with wounds and objectives in progress"]
    luck: Annotated[float, "Lead that is owed to Strike Chance rolls"]
    story_losses: Annotated[float, "Battles in which it lost its Command unit"]
    battles: Annotated[float, "Battles begun, a restart apart"]


@rule
def total_of(s: Campaign, seat: int) -> int:
    """Return the seat's Percentage over the campaign, counting the battle in progress."""
    return s.legacies[seat].total + (0 if s.scored else score(s.battles[MAIN].fleets[seat]))


@rule
def lead_of(s: Campaign, seat: int) -> int:
    best = 0
    for rival in range(s.seats):
        if rival != seat and (is_in(s, rival) or s.over):
            best = max(best, total_of(s, rival))
    return total_of(s, seat) - best


@rule
def encode_campaign_map(s: Campaign, kit: CampaignKit, seat: int, seen: Observation) -> None:
    b, subject = s.battles[MAIN], subject_of(s.battles[MAIN], seat)
    boards = fielded(b, subject) and can_board(s, b, kit.battle, subject)
    for place in range(piece_count(b)):
        slot = piece_at(b, place)
        row = seen.pieces[row_of(slot, seat, s.seats)]
        row.boardable = boards and is_boardable(b, kit.battle, b.units[subject].owner, slot)
        if is_site(slot):
            row.unexplored = not b.sites[slot - FIRST_SITE].explored
            if is_stranger_slot(subject) and stranger(s, subject).conduct == Conduct.ESCORT:
                row.goal = distance(stranger(s, subject).goal, b.units[slot].hex) == 0
        elif is_stranger_slot(slot) and (fielded(b, slot) or is_derelict(s, b, slot)):
            row.conduct[stranger(s, slot).conduct], row.countdown = True, clamp(stranger(s, slot).countdown, 0, 10)


@rule
def observe(s: Campaign, kit: CampaignKit, seat: int, seen: Any) -> None:
    b, legacy = s.battles[s.depth], s.legacies[seat]
    observe_battle(b, kit.battle, seat, seen)
    if s.depth == MAIN:
        encode_campaign_map(s, kit, seat, seen)
    if not b.over:
        if is_extra_question(top(b).verb):
            seen.campaign_question[top(b).verb - FIRST_EXTRA_QUESTION] = True
        for act in range(CAMPAIGN_ACTS):
            seen.open_campaign_actions[act] = b.choices.legal[FIRST_EXTRA_ACTION + act]
    for offset in range(s.seats):
        seen.totals[offset] = min(total_of(s, (seat + offset) % s.seats), 100)
    for hull in range(HULLS):
        seen.reinforcements[hull] = min(legacy.reinforcements[hull], 10)
    seen.chapter[s.chapter] = seen.branch[legacy.branch] = True
    seen.in_sidebar, seen.boarding = s.depth != MAIN, s.depth != MAIN and s.boarding.attacker == seat
    seen.campaign_lead = clamp(lead_of(s, seat), -30, 30)
    seen.short_of_threshold = clamp(kit.chapters[s.chapter].threshold - total_of(s, seat), 0, 30)


@rule
def outlook(s: Campaign, kit: CampaignKit, seat: int) -> float:
    """Return the seat's total, with its `prospects` in the battle in progress."""
    return s.legacies[seat].total + (0.0 if s.scored else prospects(s.battles[MAIN], kit.battle, seat))


@rule
def measure(s: Campaign, kit: CampaignKit, seat: int, figures: Figures) -> None:
    best = -100.0
    for rival in range(s.seats):
        if rival != seat and (is_in(s, rival) or s.over):
            best = max(best, outlook(s, kit, rival))
    figures.percent, figures.lead, figures.advantage = total_of(s, seat), lead_of(s, seat), outlook(s, kit, seat) - best
    figures.luck = s.battles[MAIN].fleets[seat].luck
    figures.story_losses, figures.battles = s.legacies[seat].story_losses, s.chapter + 1
