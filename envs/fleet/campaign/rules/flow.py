"""The campaign (R44), as an extension of a battle: it takes the hooks, and adds its own questions and actions."""

from typing import Any

from ....core import clear, knock_out, pop_task, rule, top
from ...actions import Act
from ...extension import is_extra_action, is_extra_question, is_hook
from ...rules import questions
from ...rules.agenda import allow, allow_number, allow_piece
from ...rules.arena import abandon, copy_choices
from ...rules.board import apart
from ...rules.refit import refit
from ...rules.rounds import perform
from ...rules.scoring import report_withdrawal
from ...rules.unit_actions import is_declared
from ...rules.units import fielded, piece_at, piece_count
from ...state import Battle
from ...vocabulary import NONE, STRANGERS, Verb, is_fleet_slot, is_question
from ..components.kit import CampaignKit
from ..state import Campaign
from ..vocabulary import MAIN, SIDEBAR, CampaignAct, CampaignVerb, Step
from . import sidebar, story, strangers
from .interlude import take_interlude_step


@rule
def setup(s: Campaign, kit: CampaignKit) -> None:
    s.battles[MAIN].over, s.latest.deck = True, NONE
    s.runner = s.drawer = s.seats - 1
    apply(s, kit, NONE)


@rule
def legal(s: Campaign, _kit: CampaignKit, _seat: int, mask: Any) -> None:
    copy_choices(s.battles[s.depth], mask)


@rule
def campaign_action_on(s: Campaign, b: Battle, kit: CampaignKit, slot: int, target: int) -> int:
    """Return the campaign's own action that the unit may take on a piece, to reactivate or to board it, or NONE."""
    if apart(b, slot, target) != 1 or not is_fleet_slot(slot):
        return NONE
    if strangers.may_reactivate(s, b, slot, target):
        return CampaignAct.REACTIVATE.value
    if sidebar.can_board(s, b, kit.battle, slot) and sidebar.is_boardable(b, kit.battle, b.units[slot].owner, target):
        return CampaignAct.BOARD.value
    return NONE


@rule
def offer_own_question(s: Campaign, b: Battle, kit: CampaignKit) -> None:
    """Offer the answers to a question that only a campaign asks. A stranger's attack cannot be declined."""
    verb, slot = top(b).verb, top(b).unit
    clear(b.choices)
    if verb == CampaignVerb.RUN_STRANGER:
        strangers.offer_prey(s, b, kit.battle, slot)
        return
    allow(b.choices, Act.DONE, True)
    if verb == CampaignVerb.RESTART:
        allow_number(b.choices, CampaignAct.RESTART.value)
    elif fielded(b, slot) and b.units[slot].owner == STRANGERS:  # no other seat has taken the escort
        allow_number(b.choices, CampaignAct.ACCEPT_ESCORT.value)


@rule
def offer_own_actions(s: Campaign, b: Battle, kit: CampaignKit) -> None:
    """Add boarding and reactivating to what the battle offers as a unit's action."""
    task = top(b)
    if task.verb == Verb.ACT:
        for place in range(piece_count(b)):
            target = piece_at(b, place)
            if campaign_action_on(s, b, kit, task.unit, target) != NONE:
                allow_piece(b, target)
    elif task.verb == Verb.DEED and not is_declared(b):
        action = campaign_action_on(s, b, kit, task.unit, task.target)
        if action != NONE:
            allow_number(b.choices, action)


@rule
def answer_own(s: Campaign, b: Battle, kit: CampaignKit, action: int) -> None:
    """Carry out one of the campaign's own actions, or the answer to one of its own questions."""
    piece = questions.piece_named(b, action)
    task = pop_task(b)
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
def run_hook(s: Campaign, b: Battle, kit: CampaignKit) -> None:
    """Take the hook on top of the agenda: a stranger's turn, or a step of the interlude. A sidebar has no interlude."""
    task = pop_task(b)
    if task.verb == Verb.STRANGER_MOVES:
        strangers.move(s, b, kit.battle, task.unit)
    elif task.verb == Verb.STRANGER_ACTS:
        strangers.act(s, b, kit.battle, task.unit)
    elif task.target == Step.GAME_OVER:
        b.over = True
        story.end_campaign(s)
    elif s.depth == MAIN:
        take_interlude_step(s, b, kit, task)


@rule
def apply(s: Campaign, kit: CampaignKit, action: int) -> None:
    """Answer the open question, unless `action` is NONE, and play on until a player has a choice or the game ends."""
    while not s.over:
        b = s.battles[s.depth]
        if action != NONE:
            if is_extra_question(top(b).verb) or is_extra_action(action):
                answer_own(s, b, kit, action)
            else:
                questions.answer(b, kit.battle, action)
            action = NONE
        elif b.over and s.depth == SIDEBAR:
            sidebar.close_sidebar(s, kit)
        elif b.over:
            story.between_battles(s, kit)
        elif b.stale:
            refit(b, kit.battle)
        elif is_hook(top(b).verb):
            run_hook(s, b, kit)
        elif not is_question(top(b).verb):
            perform(b, kit.battle)
        else:
            if is_extra_question(top(b).verb):
                offer_own_question(s, b, kit)
            else:
                questions.offer(b, kit.battle)
                offer_own_actions(s, b, kit)
            action = questions.only_answer(b)
            if action == NONE:
                s.to_act = top(b).seat
                return


@rule
def forfeit(s: Campaign, kit: CampaignKit, seat: int) -> None:
    knock_out(s, seat)
    if not s.over:
        if not s.scored:
            report_withdrawal(s.battles[MAIN], seat)
        for depth in range(s.depth + 1):
            abandon(s.battles[depth], seat)
        apply(s, kit, NONE)
