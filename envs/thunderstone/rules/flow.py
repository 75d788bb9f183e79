"""The course of a game: work through the agenda until a player has a choice to make."""

from typing import Any

from ...core import blank, clear, copy_into, drop_tasks_of, knock_out, pop_task, prefetch, rule, top
from ..actions import ACTIONS, Act
from ..components.kit import NONE, Kit
from ..state import Choices, Task, Thunderstone
from ..vocabulary import Verb, is_boost, is_hook, is_question
from .agenda import push
from .answers import answer, use_ability
from .conditions import amount_of, holder_of
from .effects import perform
from .questions import offer, ready_ability, timing_of
from .tally import tally


@rule
def legal(s: Thunderstone, kit: Kit, _seat: int, mask: Any) -> None:
    choices = blank(Choices)
    offer(s, kit, top(s), choices)
    choices.legal[Act.DONE] = top(s).optional
    for action in range(min(len(mask), ACTIONS)):  # a stored game's mask may be shorter
        mask[action] = choices.legal[action]


@rule
def apply(s: Thunderstone, kit: Kit, action: int) -> None:
    advance(s, kit, action, False)


@rule
def advance(s: Thunderstone, kit: Kit, action: int, stops_at_hooks: bool) -> None:
    """Answer the question on top, unless `action` is NONE. Then do tasks until one needs a player's choice."""
    prefetch(top(s))
    prefetch(s.players[s.table.seat])
    choices, finished, changed = blank(Choices), blank(Task), True
    while not s.over:
        if action != NONE:
            answer(s, kit, action)
            action, changed = NONE, True
        if changed and s.table.revealed:
            _update_totals(s, kit)
        task, changed = top(s), False
        if stops_at_hooks and is_hook(task.verb):
            return
        if task.unsized:
            _settle_amount(s, kit, task)
        if not is_question(task.verb):
            copy_into(finished, pop_task(s))
            perform(s, kit, finished)
            changed = True
            continue
        clear(choices)
        if task.amount > 0:
            offer(s, kit, task, choices)
        if choices.count == 0 and not _guards_a_secret(s, kit, task):
            s.table.previous = pop_task(s).done
        elif choices.automatic != NONE:
            use_ability(s, kit, choices.automatic, ready_ability(s, kit, choices.automatic, timing_of(task)))
        elif choices.count == 1 and not task.optional and s.table.revealed:  # a secret choice is always asked
            action = choices.last
        else:
            s.to_act = task.seat
            return


@rule
def _guards_a_secret(s: Thunderstone, kit: Kit, task: Task) -> bool:
    """Whether to ask even with nothing to offer. Asking only when a Side Quest can be claimed would give that away."""
    if task.verb != Verb.ABILITIES or s.players[task.seat].quest == NONE or s.players[task.seat].quest_revealed:
        return False
    return kit.goal_timings & task.amount != 0


@rule
def _update_totals(s: Thunderstone, kit: Kit) -> None:
    """Add up the cards in play. If a Hero now lacks the Skill for what it holds, ask what to strip."""
    tally(s, kit, s.table)
    if s.table.overloaded and (top(s).verb != Verb.STRIP or top(s).amount == 0):
        if top(s).verb == Verb.STRIP:
            pop_task(s)
        push(s, Verb.STRIP, 1)


@rule
def _settle_amount(s: Thunderstone, kit: Kit, task: Task) -> None:
    """Work out an effect's amount as it comes up. A boost or a trade picks one card, whatever its step's amount."""
    once = is_boost(task.verb) or task.verb == Verb.TRADE
    amount = amount_of(s, kit, s.table, kit.steps[task.step], task.source, holder_of(s.table, task.source))
    task.amount, task.unsized = 1 if once else amount, False


@rule
def forfeit(s: Thunderstone, kit: Kit, seat: int) -> None:
    """Put `seat` out. Its turn ends at once, and its cards stay its own."""
    drop_tasks_of(s, seat)
    knock_out(s, seat)
    apply(s, kit, NONE)
