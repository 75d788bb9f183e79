"""The steps that need no choice."""

from ...core import EVERYONE, below, report, report_points, rule
from ..components.kit import GEAR, Kit
from ..state import MONSTER, NOWHERE, Task, Thunderstone
from ..vocabulary import Timing, Verb, changes_player_value, changes_value, is_gear, is_plain_effect
from .agenda import push, push_steps, push_text
from .conditions import holder_of, holds, is_card, text_of
from .dungeon import begin_battle, depth_of, go, judge, reward, roll_dice, roll_for, room_above
from .piles import add, take_any
from .setup import deal_hands
from .tally import raise_value
from .turns import end_turn, next_turn, reveal
from .village import can_raid
from .zones import draw_into_play, gain, mill, trigger


@rule
def perform(s: Thunderstone, kit: Kit, task: Task) -> None:
    """Carry out `task`, which must be a copy of one that has been popped."""
    verb, amount, source = task.verb, task.amount, task.source
    if is_plain_effect(verb):
        _perform_effect(s, kit, task)
    elif verb == Verb.ABILITY:
        still_there = not is_card(source) or s.table.cards[source].present
        if still_there and holds(s, kit, s.table, kit.abilities[amount], source, holder_of(s.table, source)):
            push_steps(s, kit, amount, source)
    elif verb == Verb.DEAL:
        deal_hands(s)
    elif verb == Verb.REVEAL:
        reveal(s, kit)
    elif verb == Verb.GO:
        go(s, kit, amount)
    elif verb == Verb.BATTLE:
        begin_battle(s, kit)
    elif verb == Verb.JUDGE:
        judge(s, kit)
    elif verb == Verb.REWARD:
        reward(s, kit, amount)
    elif verb == Verb.END_TURN:
        end_turn(s, kit)
    else:
        next_turn(s, kit)


@rule
def _perform_effect(s: Thunderstone, kit: Kit, task: Task) -> None:
    t, player, verb, amount = s.table, s.players[s.table.seat], task.verb, task.amount
    if changes_value(verb):
        # A card's own gain lasts only while it stays in play.
        on_card = is_card(task.source) and changes_player_value(verb)
        raise_value(t.cards[task.source].bonus if on_card else t.extra, verb, amount)
        if amount != 0:
            report(EVERYONE, "{:step}: {:change}.", task.step, (verb, amount))
    elif is_gear(verb):
        player.gear[verb - Verb.RATIONS] = max(player.gear[verb - Verb.RATIONS] + amount, 0)
        if amount != 0:
            report(EVERYONE, "{:step}: {:change}.", task.step, (verb, amount))
    elif verb == Verb.XP:
        gained = max(amount, -player.xp)
        player.xp += gained
        if gained != 0:
            report_points(t.seat, gained, "{:step}: {:+} XP, which makes {}.", task.step, gained, player.xp)
    elif verb == Verb.PAY:
        t.spent += amount
        report(EVERYONE, "{:seat} pays {} gold.", t.seat, amount)
    elif verb == Verb.DRAW:
        draw_into_play(s, kit, amount)
    elif verb == Verb.MILL:
        mill(s, kit, amount, kit.steps[task.step].cards)
    elif verb == Verb.WOUND:
        _wound(s, kit, 0 if task.source == MONSTER and t.totals[Verb.IMMUNITY] > 0 else amount)
    elif verb == Verb.LOSE_GEAR:
        _lose_gear(s, amount)
    elif verb == Verb.TREASURE:
        _find_treasure(s, kit, amount)
    elif verb == Verb.ROLL_HEALTH or verb == Verb.ROLL_ARMOR:
        roll_for(s, kit, Verb.HEALTH.value if verb == Verb.ROLL_HEALTH else Verb.ARMOR.value, amount)
    elif verb == Verb.ROLL:
        _roll(s, kit, task)
    elif verb == Verb.RAID and can_raid(t):
        t.raiding = True
        report(EVERYONE, "{:seat} goes on to the Wilderness.", t.seat)
        push(s, Verb.EXPLORE, 1)
    elif verb == Verb.RETREAT and amount < depth_of(player.room):
        goal = room_above(player.room, amount)
        report(EVERYONE, "#step {0:seat} is driven back to {2:room}.", t.seat, player.room, goal)
        player.room = goal


@rule
def _roll(s: Thunderstone, kit: Kit, task: Task) -> None:
    """Roll for the effects that follow, and for the `on-roll` abilities of the card that rolls."""
    roll_dice(s, task.amount)
    report(EVERYONE, "{:step} rolls {} on {}d6.", task.step, s.table.roll, task.amount)
    if task.source != NOWHERE:
        push_text(s, kit, text_of(s, kit, s.table, task.source), Timing.ON_ROLL.value, task.source)


@rule
def _wound(s: Thunderstone, kit: Kit, wounds: int) -> None:
    player = s.players[s.table.seat]
    taken = min(wounds, kit.most_wounds - player.wounds)
    if taken > 0:
        player.wounds += taken
        s.table.wounds_taken += taken
        report(EVERYONE, "{:seat} takes {:wounds}, and has {}.", s.table.seat, taken, player.wounds)
        trigger(s, kit, Timing.ON_WOUND)
    elif wounds > 0:
        report(EVERYONE, "{:seat} has the most Wounds that anyone can, and takes no more.", s.table.seat)


@rule
def _lose_gear(s: Thunderstone, tokens: int) -> None:
    """Take away Gear tokens, each picked at random."""
    player = s.players[s.table.seat]
    for _ in range(min(tokens, player.gear[0] + player.gear[1] + player.gear[2])):
        token = below(player.dice, player.gear[0] + player.gear[1] + player.gear[2])
        for gear in range(GEAR):
            token -= player.gear[gear]
            if token < 0:
                player.gear[gear] -= 1
                report(EVERYONE, "{:seat} loses {:gear}.", s.table.seat, gear)
                break


@rule
def _find_treasure(s: Thunderstone, kit: Kit, cards: int) -> None:
    if cards <= 0 or s.treasures.count == 0:
        return
    push(s, Verb.TREASURE, cards - 1)
    if s.table.totals[Verb.LUCK] > 0:
        for _ in range(min(2, s.treasures.count)):
            add(s.table.treasures, take_any(s.treasures, s.treasure_luck), 1)
        report(EVERYONE, "The top Treasures are turned up: {:cards}.", s.table.treasures)
        push(s, Verb.PICK_TREASURE, 1)
    else:
        gain(s, kit, take_any(s.treasures, s.treasure_luck))
