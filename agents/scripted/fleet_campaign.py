"""The Fleet admiral in a campaign: it also boards, wakes derelicts and runs escorts."""

from typing import Any

from ...envs.core import Stream, blank, rule, top
from ...envs.fleet.actions import FIRST_PIECE, Act, row_of, slot_in
from ...envs.fleet.campaign.components.kit import CampaignKit
from ...envs.fleet.campaign.rules import sidebar, strangers
from ...envs.fleet.campaign.rules.flow import campaign_deed
from ...envs.fleet.campaign.state import Campaign
from ...envs.fleet.campaign.vocabulary import FIRST_CAMPAIGN_ACT, MAIN, Conduct
from ...envs.fleet.rules.units import card_of, piece_at, piece_count
from ...envs.fleet.state import Battle
from ...envs.fleet.vocabulary import FIRST_CAMPAIGN_QUESTION, FIRST_SITE, FIRST_STRANGER, NONE, SLOTS, Hull, Verb
from ..loading import shipped_for_two
from .fleet import ADMIRAL, helm
from .fleet.admiral import command
from .fleet.appraisal import Pick, Style, consider, rounds_left, worth
from .script import Script

BOARDING_ODDS, DERELICT_WORTH = 0.5, 1.2


@rule
def deed_value(s: Campaign, b: Battle, kit: CampaignKit, style: Style, slot: int, target: int) -> float:
    """Of boarding or reactivating it, from beside it."""
    side = b.units[slot].owner
    if slot >= FIRST_STRANGER:
        return 0.0
    if strangers.may_reactivate(s, b, slot, target):
        return DERELICT_WORTH if rounds_left(b) > 1 or card_of(b, kit.battle, target).tags.vip else 0.0
    if not sidebar.can_board(s, b, kit.battle, slot) or not sidebar.is_boardable(b, kit.battle, side, target):
        return 0.0
    if target >= FIRST_SITE:
        return BOARDING_ODDS * max(b.sites[target - FIRST_SITE].value, 4 * (b.units[target].owner != NONE))
    return BOARDING_ODDS * worth(b, kit.battle, style, target)


@rule
def choose_as_stranger(b: Battle, kit: CampaignKit, style: Style, seat: int) -> int:
    """An escort is always taken and a restart always asked for. A hostile unit is turned on the best of a rival's."""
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
    if verb >= FIRST_CAMPAIGN_QUESTION:
        return choose_as_stranger(b, kit, style, s.to_act)
    if verb == Verb.HIRE and card_of(b, kit.battle, slot).hull == Hull.DREADNOUGHT and b.units[slot].boarders == 0:
        return Act.HIRE_BOARDER.value if legal[Act.HIRE_BOARDER] else Act.DONE.value
    if s.depth == MAIN and Verb.MOVE <= verb <= Verb.DEED:
        for place in range(piece_count(b)):
            target = piece_at(b, place)
            value = deed_value(s, b, kit, style, slot, target)
            if FIRST_STRANGER <= slot < FIRST_SITE <= target and strangers.stranger(s, slot).conduct == Conduct.ESCORT:
                value = 10.0 * (strangers.stranger(s, slot).goal == b.units[target].hex)
            if value > errand.value:
                errand.piece, errand.value = target, value
            deed = campaign_deed(s, b, kit, slot, target)
            if deed != NONE and verb == Verb.ACT:
                consider(pick, FIRST_PIECE + row_of(target, s.to_act, s.seats), value)
            elif deed >= FIRST_CAMPAIGN_ACT and verb == Verb.DEED and legal[deed] and target == top(b).target:
                consider(pick, deed, value)
    return command(b, kit.battle, style, errand, pick)


AGENTS = {
    "scripted": lambda _variant: Script(play_campaign, Style, **ADMIRAL),
    "pretrained": shipped_for_two("fleet-campaign", "fleets", "totals"),
}
