"""The Arena (R44): one battle. Work through the agenda until a player has a choice to make."""

from typing import Any

from ...core import crown, drop_tasks_of, knock_out, rule, top
from ..components.kit import Kit
from ..state import Arena, Battle
from ..vocabulary import NONE, Status, is_question
from .board import take_off
from .layout import draw_faction, lay_out, raise_fleet
from .questions import answer, offer, only_answer
from .refit import refit
from .rounds import perform
from .scoring import report_withdrawal, standing
from .units import listed


@rule
def setup(s: Arena, kit: Kit) -> None:
    lay_out(s.battle, kit, kit.scenario, s.seats)
    for seat in range(s.seats):
        raise_fleet(s.battle, kit, seat, draw_faction(s.battle, kit, seat))
    apply(s, kit, NONE)


@rule
def copy_choices(b: Battle, mask: Any) -> None:
    for action in range(len(mask)):
        mask[action] = b.choices.legal[action]


@rule
def legal(s: Arena, _kit: Kit, _seat: int, mask: Any) -> None:
    copy_choices(s.battle, mask)


@rule
def apply(s: Arena, kit: Kit, action: int) -> None:
    """Answer the open question, unless `action` is NONE, and play on until a player has a choice or the battle ends."""
    b = s.battle
    while not b.over:
        if action != NONE:
            answer(b, kit, action)
            action = NONE
        if b.stale:
            refit(b, kit)
        if not is_question(top(b).verb):
            perform(b, kit)
            continue
        offer(b, kit)
        action = only_answer(b)
        if action == NONE:
            s.to_act = top(b).seat
            return
    crown(s, (standing(b.fleets[0]), standing(b.fleets[1]), standing(b.fleets[2]), standing(b.fleets[3])))


@rule
def abandon(b: Battle, seat: int) -> None:
    """Take a forfeiting seat's units off the map, and drop whatever it was doing or being asked."""
    drop_tasks_of(b, seat)
    b.fleets[seat].contends, b.fleets[seat].withdrawn = False, True
    for place in range(b.listed):
        unit = b.units[listed(b, place)]
        if unit.owner == seat and (unit.status == Status.FIELDED or unit.status == Status.WAITING):
            take_off(b, listed(b, place), Status.LOST)


@rule
def forfeit(s: Arena, kit: Kit, seat: int) -> None:
    knock_out(s, seat)
    if not s.over:
        report_withdrawal(s.battle, seat)
        abandon(s.battle, seat)
        apply(s, kit, NONE)
