"""The Arena's observation of the battle in hand, with rows for strangers and the state of the campaign."""

from typing import Annotated, Any

from ...core import Bounds, ByteFeatures, Features, is_in, rule, top
from ..actions import STRANGER_ROW, row_of
from ..encoding import encoder, observation
from ..encoding.details import capped, clamp, row_from, see_details, see_hex, side_from
from ..encoding.encoder import subject_of
from ..encoding.figures import prospects
from ..encoding.observation import COUNT, MANY, OFFSET, PERCENT, SOME
from ..extension import FIRST_EXTRA_ACTION, FIRST_EXTRA_QUESTION, is_extra_question
from ..hexes import distance
from ..rules.scoring import score
from ..rules.units import fielded, piece_at, piece_count
from ..vocabulary import BERTHS, FIRST_SITE, FIRST_STRANGER, HULLS, MAX_PLAYERS, NONE, is_site, is_stranger_slot
from .components.kit import CampaignKit
from .rules.sidebar import can_board, is_boardable
from .rules.strangers import is_derelict, stranger
from .state import Campaign
from .vocabulary import CHAPTERS, MAIN, SIDEBAR, Branch, CampaignAct, CampaignVerb, Conduct, Deck

CAMPAIGN_ACTS, ROWS = len(CampaignAct), STRANGER_ROW + BERTHS


class PieceBasics(observation.PieceBasics):
    conduct: Annotated[list[bool], len(Conduct), "Neutral, raider, roamer, escort, derelict, free or allied"]
    countdown: Annotated[int, SOME, "Rounds until a stranger leaves"]
    goal: Annotated[bool, "The goal of the subject, if that is an escort"]
    boardable: Annotated[bool, "The subject could board it from beside it"]
    unexplored: Annotated[bool, "A site that nobody has drawn a card for"]


class Piece(observation.PieceExtras, PieceBasics):
    pass


class SituationBasics(observation.SituationBasics):
    pieces: Annotated[list[Piece], ROWS]  # pyright: ignore[reportIncompatibleVariableOverride]
    campaign_question: Annotated[list[bool], len(CampaignVerb), "The question is `escort`, `run-stranger` or `restart`"]
    open_campaign_actions: Annotated[list[bool], CAMPAIGN_ACTS, "The action mask for the last four actions"]
    chapter: Annotated[list[bool], CHAPTERS, "Which of the four battles this is"]
    in_sidebar: Annotated[bool, "The pieces are those of a sidebar"]
    boarding: Annotated[bool, "You are the sidebar's attacker"]
    branch: Annotated[list[bool], len(Branch), "Your branch: none yet, victory or defeat"]
    totals: Annotated[list[int], MAX_PLAYERS, PERCENT, "Each fleet's Percentage over the campaign so far"]
    campaign_lead: Annotated[int, Bounds(-30, 30), "Your total minus the best rival's"]
    short_of_threshold: Annotated[int, MANY, "The Percentage that you still need for this battle's threshold"]
    reinforcements: Annotated[list[int], HULLS, SOME, "Your Nurseries' young, by hull"]


class Standing(ByteFeatures):
    faction: Annotated[int, COUNT, "The number of each seat's faction"]
    percent: Annotated[int, COUNT, "Its Percentage in the main battle"]
    branch: Annotated[int, COUNT, "Its branch: 0 none yet, 1 victory, 2 defeat"]
    story_losses: Annotated[list[int], 2, COUNT, "Its Story Losses before this battle, and in it"]
    reinforcements: Annotated[list[int], HULLS, COUNT, "Its Nurseries' young"]
    recruit: Annotated[int, COUNT, "The 1-based number of its VIP's card"]


class Errand(ByteFeatures):
    goal: Annotated[list[int], 2, OFFSET, "The q and r of a stranger's goal"]
    terms: Annotated[
        list[int],
        6,
        COUNT,
        "Its quadrant, its countdown, whether that is running, and its card's `omnium` ÷ 25, `percent` and `risk`",
    ]


class Details(observation.TableDetails):
    units: Annotated[list[observation.UnitDetails], ROWS]
    standings: Annotated[list[Standing], MAX_PLAYERS]
    strangers: Annotated[list[Errand], BERTHS]
    notes: Annotated[list[bool], 2, "The battle has been scored; the restart has been used"]
    latest_card: Annotated[
        list[int], 5, COUNT, "The last card drawn: its 1-based deck, its number, who drew it, the round and the result"
    ]
    cards_left: Annotated[list[int], len(Deck), COUNT, "Events, Encounters and Explorations left"]
    sidebar: Annotated[
        list[int],
        7,
        COUNT,
        "Attacker, defender, the boarder's and target's rows, the strangers' Percentage, the main scenario and round",
    ]


class Overview(observation.SituationExtras, SituationBasics):
    pass


class Observation(Overview):
    details: Details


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
def see_basics(s: Campaign, kit: CampaignKit, seat: int, seen: Any) -> None:
    b, legacy = s.battles[s.depth], s.legacies[seat]
    encoder.see_basics(b, kit.battle, seat, seen)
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
def see_standing(s: Campaign, side: int, seen: Standing) -> None:
    legacy, fleet = s.legacies[side], s.battles[MAIN].fleets[side]
    seen.faction, seen.percent, seen.branch = fleet.faction, capped(score(fleet)), legacy.branch
    seen.story_losses[0], seen.story_losses[1], seen.recruit = legacy.story_losses, fleet.story_lost, legacy.recruit + 1
    for hull in range(HULLS):
        seen.reinforcements[hull] = capped(legacy.reinforcements[hull])


@rule
def see_errand(s: Campaign, slot: int, seen: Errand) -> None:
    it = stranger(s, slot)
    see_hex(it.goal, seen.goal)
    seen.terms[0], seen.terms[1], seen.terms[2] = capped(it.quadrant), capped(it.countdown), it.counting
    seen.terms[3], seen.terms[4], seen.terms[5] = capped(it.omnium // 25), capped(it.percent), capped(it.risk)


@rule
def see_story(s: Campaign, kit: CampaignKit, seat: int, seen: Details) -> None:
    b, drawn, boarding = s.battles[MAIN], s.latest, s.boarding
    seen.notes[0], seen.notes[1] = s.scored, s.restarted
    for deck in range(len(seen.cards_left)):
        seen.cards_left[deck] = s.piles[deck].count or kit.decks[deck].count
    if drawn.deck != NONE:
        seen.latest_card[0], seen.latest_card[1] = drawn.deck + 1, drawn.card
        seen.latest_card[2], seen.latest_card[3] = side_from(b, seat, drawn.seat), drawn.in_round
        seen.latest_card[4] = drawn.outcome
    if s.depth == SIDEBAR:
        seen.sidebar[0], seen.sidebar[1] = side_from(b, seat, boarding.attacker), side_from(b, seat, boarding.defender)
        seen.sidebar[2], seen.sidebar[3] = row_from(b, seat, boarding.unit), row_from(b, seat, boarding.target)
        seen.sidebar[4] = capped(score(s.battles[SIDEBAR].fleets[MAX_PLAYERS]))
        seen.sidebar[5], seen.sidebar[6] = b.scenario, b.rounds


@rule
def observe_overview(s: Campaign, kit: CampaignKit, seat: int, seen: Overview) -> None:
    see_basics(s, kit, seat, seen)
    encoder.see_extras(s.battles[s.depth], kit.battle, seat, seen)


@rule
def observe(s: Campaign, kit: CampaignKit, seat: int, seen: Observation) -> None:
    observe_overview(s, kit, seat, seen)
    see_details(s, s.battles[s.depth], kit.battle, seat, seen.details)
    see_story(s, kit, seat, seen.details)
    for offset in range(s.seats):
        see_standing(s, (seat + offset) % s.seats, seen.details.standings[offset])
    for berth in range(BERTHS):
        if s.depth == MAIN and seen.details.units[STRANGER_ROW + berth].card > 0:
            see_errand(s, FIRST_STRANGER + berth, seen.details.strangers[berth])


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
