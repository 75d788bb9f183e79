"""The campaign (R44): the Arena's agenda, with the steps and questions that only a campaign has."""

from typing import Any

from ....core import clear, knock_out, rule, top
from ...actions import Act
from ...rules import questions
from ...rules.agenda import allow, allow_number, allow_piece
from ...rules.arena import abandon, copy_choices
from ...rules.board import apart
from ...rules.prefetch import warm_up
from ...rules.refit import refit
from ...rules.rounds import perform
from ...rules.unit_actions import is_declared
from ...rules.units import fielded, piece_at, piece_count
from ...state import Battle
from ...vocabulary import FIRST_CAMPAIGN_QUESTION, FIRST_QUESTION, FIRST_STRANGER, NONE, STRANGERS, Verb
from ..components.kit import CampaignKit
from ..state import Campaign
from ..vocabulary import FIRST_CAMPAIGN_ACT, MAIN, SIDEBAR, CampaignAct, Step
from . import sidebar, story, strangers
from .interlude import take_part


@rule
def setup(s: Campaign, kit: CampaignKit) -> None:
    s.battles[MAIN].over, s.latest.deck = True, NONE
    s.runner = s.drawer = s.seats - 1
    apply(s, kit, NONE)


@rule
def legal(s: Campaign, _kit: CampaignKit, _seat: int, mask: Any) -> None:
    copy_choices(s.battles[s.depth], mask)


@rule
def campaign_deed(s: Campaign, b: Battle, kit: CampaignKit, slot: int, target: int) -> int:
    """What a campaign lets the unit do to that piece, or NONE."""
    if apart(b, slot, target) != 1 or slot >= FIRST_STRANGER:
        return NONE
    if strangers.may_reactivate(s, b, slot, target):
        return CampaignAct.REACTIVATE.value
    boards = sidebar.can_board(s, b, kit.battle, slot) and sidebar.is_boardable(
        b, kit.battle, b.units[slot].owner, target
    )
    return CampaignAct.BOARD.value if boards else NONE


@rule
def offer(s: Campaign, b: Battle, kit: CampaignKit) -> None:
    verb, slot = top(b).verb, top(b).unit
    if verb < FIRST_CAMPAIGN_QUESTION:
        questions.offer(b, kit.battle)
    else:
        clear(b.choices)
        allow(b.choices, Act.DONE, verb != Verb.RUN_STRANGER)
    if verb == Verb.ACT:
        for place in range(piece_count(b)):
            target = piece_at(b, place)
            if campaign_deed(s, b, kit, slot, target) != NONE:
                allow_piece(b, target)
    elif verb == Verb.DEED and not is_declared(b) and campaign_deed(s, b, kit, slot, top(b).target) != NONE:
        allow_number(b.choices, campaign_deed(s, b, kit, slot, top(b).target))
    elif verb == Verb.RUN_STRANGER:
        strangers.offer_prey(s, b, kit.battle, slot)
    elif verb == Verb.ESCORT and fielded(b, slot) and b.units[slot].owner == STRANGERS:
        allow_number(b.choices, CampaignAct.ACCEPT_ESCORT.value)
    elif verb == Verb.RESTART:
        allow_number(b.choices, CampaignAct.RESTART.value)


@rule
def answer(s: Campaign, b: Battle, kit: CampaignKit, action: int) -> None:
    task = top(b)
    if task.verb < FIRST_CAMPAIGN_QUESTION and action < FIRST_CAMPAIGN_ACT:
        questions.answer(b, kit.battle, action)
        return
    piece = questions.piece_named(b, action)
    b.tasks -= 1
    if action == CampaignAct.BOARD:
        sidebar.open_sidebar(s, kit, task.seat, task.unit, task.target)
    elif action == CampaignAct.REACTIVATE:
        strangers.reactivate(s, b, kit.battle, task.seat, task.target)
    elif action == CampaignAct.ACCEPT_ESCORT:
        b.units[task.unit].owner, b.stale = task.seat, True
    elif action == CampaignAct.RESTART:
        story.restart(s, b)
    elif piece != NONE:
        strangers.attack(b, kit.battle, task.unit, piece)


@rule
def take_step(s: Campaign, b: Battle, kit: CampaignKit) -> None:
    task = top(b)
    b.tasks -= 1
    if task.verb == Verb.STRANGER_MOVES:
        strangers.move(s, b, kit.battle, task.unit)
    elif task.verb == Verb.STRANGER_ACTS:
        strangers.act(s, b, kit.battle, task.unit)
    elif task.target == Step.GAME_OVER:
        b.over = True
        story.end_campaign(s)
    elif s.depth == MAIN:
        take_part(s, b, kit, task)


@rule
def apply(s: Campaign, kit: CampaignKit, action: int) -> None:
    """With NONE, only work through the agenda."""
    warm_up(s.battles[s.depth])
    while not s.over:
        b = s.battles[s.depth]
        if action != NONE:
            answer(s, b, kit, action)
            action = NONE
        elif b.over and s.depth == SIDEBAR:
            sidebar.close_sidebar(s, kit)
        elif b.over:
            story.turn_the_page(s, kit)
        elif b.stale:
            refit(b, kit.battle)
        elif top(b).verb < Verb.INTERLUDE:
            perform(b, kit.battle)
        elif top(b).verb < FIRST_QUESTION:
            take_step(s, b, kit)
        else:
            offer(s, b, kit)
            action = questions.only_answer(b)
            if action == NONE:
                s.to_act = top(b).seat
                return


@rule
def forfeit(s: Campaign, kit: CampaignKit, seat: int) -> None:
    knock_out(s, seat)
    if not s.over:
        for depth in range(s.depth + 1):
            abandon(s.battles[depth], seat)
        apply(s, kit, NONE)
