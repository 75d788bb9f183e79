"""The Fleet admiral in a campaign: it also boards, wakes derelicts and runs escorts."""

from typing import Any

from ...envs.core import Stream, blank, rule, top
from ...envs.fleet.actions import FIRST_PIECE, Act, row_of, slot_in
from ...envs.fleet.campaign.components.kit import CampaignKit
from ...envs.fleet.campaign.rules import sidebar, strangers
from ...envs.fleet.campaign.rules.flow import campaign_action_on
from ...envs.fleet.campaign.state import Campaign
from ...envs.fleet.campaign.vocabulary import MAIN, Conduct
from ...envs.fleet.extension import is_extra_question
from ...envs.fleet.rules.units import card_of, piece_at, piece_count
from ...envs.fleet.state import Battle
from ...envs.fleet.vocabulary import (
    FIRST_SITE,
    NONE,
    SLOTS,
    Hull,
    Verb,
    is_fleet_slot,
    is_move_question,
    is_site,
    is_stranger_slot,
)
from ..loading import shipped
from .fleet import ADMIRAL, helm
from .fleet.admiral import command
from .fleet.appraisal import Pick, Style, consider, rounds_left, worth
from .script import Script

BOARDING_ODDS, DERELICT_WORTH, STATION_WORTH = 0.5, 1.2, 4


@rule
def campaign_action_value(s: Campaign, b: Battle, kit: CampaignKit, style: Style, slot: int, target: int) -> float:
    """Return the value of boarding or reactivating a piece, once the unit is beside it."""
    side = b.units[slot].owner
    if not is_fleet_slot(slot):
        return 0.0
    if strangers.may_reactivate(s, b, slot, target):
        return DERELICT_WORTH if rounds_left(b) > 1 or card_of(b, kit.battle, target).tags.vip else 0.0
    if not sidebar.can_board(s, b, kit.battle, slot) or not sidebar.is_boardable(b, kit.battle, side, target):
        return 0.0
    if is_site(target):
        station = 0 if b.units[target].owner == NONE else STATION_WORTH
        return BOARDING_ODDS * max(b.sites[target - FIRST_SITE].value, station)
    return BOARDING_ODDS * worth(b, kit.battle, style, target)


@rule
def answer_own_question(b: Battle, kit: CampaignKit, style: Style, seat: int) -> int:
    """Accept every escort and restart, and turn a hostile stranger on the most valuable unit of a rival's."""
    pick = blank(Pick)
    pick.action, pick.value = b.choices.last, -100.0
    for row in range(SLOTS):
        if b.choices.legal[FIRST_PIECE + row]:
            prey = slot_in(row, seat, b.seats)
            value = worth(b, kit.battle, style, prey)
            consider(pick, FIRST_PIECE + row, -value if b.units[prey].owner == seat else value)
    return pick.action


@rule
def play_campaign(s: Campaign, kit: CampaignKit, style: Style, _mask: Any, _agent_rng: Stream) -> int:
    b, pick, errand = s.battles[s.depth], blank(Pick), blank(helm.Errand)
    verb, slot, legal = top(b).verb, top(b).unit, b.choices.legal
    if is_extra_question(verb):
        return answer_own_question(b, kit, style, s.to_act)
    if verb == Verb.HIRE and card_of(b, kit.battle, slot).hull == Hull.DREADNOUGHT and b.units[slot].boarders == 0:
        return Act.HIRE_BOARDER.value if legal[Act.HIRE_BOARDER] else Act.DONE.value
    if s.depth == MAIN and (is_move_question(verb) or verb == Verb.ACT or verb == Verb.DEED):
        for place in range(piece_count(b)):
            target = piece_at(b, place)
            value = campaign_action_value(s, b, kit, style, slot, target)
            if is_stranger_slot(slot) and is_site(target) and strangers.stranger(s, slot).conduct == Conduct.ESCORT:
                value = 10.0 if strangers.stranger(s, slot).goal == b.units[target].hex else 0.0
            if value > errand.value:
                errand.piece, errand.value = target, value
            action = campaign_action_on(s, b, kit, slot, target)
            if action != NONE and verb == Verb.ACT:
                consider(pick, FIRST_PIECE + row_of(target, s.to_act, s.seats), value)
            elif action != NONE and verb == Verb.DEED and legal[action] and target == top(b).target:
                consider(pick, action, value)
    return command(b, kit.battle, style, errand, pick)


AGENTS = {
    "scripted": lambda _variant: Script(play_campaign, Style, **ADMIRAL),
}
PRETRAINED = [shipped("fleet-campaign-v1"), shipped("fleet-campaign-gen2")]
