"""Version 1's observation of a campaign: the Arena's, with all else that is on the table."""

from typing import Annotated

from ...core import ByteFeatures, rule
from ..actions import STRANGER_ROW
from ..encoding import observation_v1 as arena
from ..encoding.encoder_v1 import capped, observe_more, row_from, see_hex, side_from
from ..encoding.observation import OFFSET
from ..encoding.observation_v1 import COUNT
from ..rules.scoring import score
from ..vocabulary import BERTHS, FIRST_STRANGER, HULLS, MAX_PLAYERS, NONE
from . import encoding
from .components.kit import CampaignKit
from .rules.strangers import stranger
from .state import Campaign
from .vocabulary import MAIN, SIDEBAR, Deck

ROWS = STRANGER_ROW + BERTHS


class Piece(arena.MoreOfAPiece, encoding.Piece):
    pass


class Standing(ByteFeatures):
    faction: Annotated[int, COUNT, "A seat's faction's number"]
    percent: Annotated[int, COUNT, "Its Percentage in the main battle"]
    branch: Annotated[int, COUNT, "Its branch's number"]
    story_losses: Annotated[list[int], 2, COUNT, "Its Story Losses before this battle, and in it"]
    reinforcements: Annotated[list[int], HULLS, COUNT, "Its Nurseries' young"]
    recruit: Annotated[int, COUNT, "The card from 1 of its VIP"]


class Errand(ByteFeatures):
    goal: Annotated[list[int], 2, OFFSET, "The q and r of where a stranger is bound"]
    terms: Annotated[list[int], 6, COUNT, "Its quadrant, countdown, whether that runs, Omnium in 25s, percent and risk"]


class Details(arena.TableDetails):
    units: Annotated[list[arena.UnitDetails], ROWS]
    standings: Annotated[list[Standing], MAX_PLAYERS]
    strangers: Annotated[list[Errand], BERTHS]
    notes: Annotated[list[bool], 2, "The battle is scored; the restart is spent"]
    latest_card: Annotated[list[int], 5, COUNT, "Its deck from 1, its number, side, round and outcome"]
    cards_left: Annotated[list[int], len(Deck), COUNT, "In each deck"]
    sidebar: Annotated[
        list[int], 7, COUNT, "Its two sides, two rows and the strangers' Percentage; the main scenario and round"
    ]


class Observation(arena.Situation, encoding.Observation):
    pieces: Annotated[list[Piece], ROWS]  # pyright: ignore[reportIncompatibleVariableOverride]
    details: Details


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
def observe(s: Campaign, kit: CampaignKit, seat: int, seen: Observation) -> None:
    encoding.observe(s, kit, seat, seen)
    observe_more(s, s.battles[s.depth], kit.battle, seat, seen)
    see_story(s, kit, seat, seen.details)
    for offset in range(s.seats):
        see_standing(s, (seat + offset) % s.seats, seen.details.standings[offset])
    for berth in range(BERTHS):
        if s.depth == MAIN and seen.details.units[STRANGER_ROW + berth].card > 0:
            see_errand(s, FIRST_STRANGER + berth, seen.details.strangers[berth])
