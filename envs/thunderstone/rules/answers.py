"""What each answer does. Among copies of the card named, the rules take the one that suits the player best."""

from ...core import EVERYONE, clear, pop_task, report, report_points, rule, top
from ..actions import MOVE, NAMED, Act, is_move, is_training, is_wield, names_card, spends_gear
from ..components.kit import LANTERNS, NONE, POTIONS, RATION_BOOST, RATIONS, Automation, Kit
from ..state import FIRST_RANK, MAX_IN_PLAY, QUEST, PlayArea, Task, Thunderstone
from ..vocabulary import Timing, Verb, is_boost, is_levelling, picks_in_play, picks_target
from .agenda import push, push_optional, push_steps, push_text
from .conditions import is_card, nth_source, source_count, text_of
from .dungeon import open_window
from .piles import add, take, take_any
from .questions import action_for, is_ready, is_target, is_too_heavy, mark_used, ready_ability, timing_of
from .scoring import score
from .tally import boost, can_hold, is_loose, lay, raise_value
from .turns import prepare
from .village import MARKET_TYPES, TYPED_SLOTS, buy, gain_from_supply, level_up, rise_to, turn_up
from .zones import bring_into_play, destroy, gain, leave_play, put_on_deck


@rule
def answer(s: Thunderstone, kit: Kit, action: int) -> None:
    """A question stays on the agenda until its amount is used up, so that whatever it sets off happens first."""
    task = top(s)
    verb = task.verb
    if action == Act.DONE:
        if verb == Verb.ABILITIES:
            _use_leftovers(s, kit, pop_task(s).amount)
        else:
            task.amount = 0
    elif spends_gear(action):
        _spend_gear(s, action)
    elif verb == Verb.ABILITIES and is_training(action):
        _train(s, kit, s.table.ranks_earned)
    elif verb == Verb.ABILITIES or verb == Verb.EXPLORE:
        _act_freely(s, kit, task, action)
    elif verb == Verb.SHOP:
        _shop(s, kit, action)
    elif verb == Verb.PICK_ABILITY:
        source = pop_task(s).source
        use_ability(s, kit, source, text_of(s, kit, s.table, source).first + action - Act.ABILITY_1.value)
    elif verb == Verb.ORDER:
        open_window(s, kit, pop_task(s).amount, action == Act.ROOM_FIRST)
    else:
        task.amount, task.done = task.amount - 1, min(task.done + 1, MAX_IN_PLAY)
        if picks_in_play(verb):
            _pick_in_play(s, kit, task, action)
        elif picks_target(verb):
            _pick_from_pile(s, kit, verb, NAMED[action])
        else:
            _answer_the_rest(s, kit, task, action)


@rule
def _spend_gear(s: Thunderstone, action: int) -> None:
    t, gear = s.table, s.players[s.table.seat].gear
    if action == Act.DRINK_POTION:
        gear[POTIONS], t.fresh_potion = gear[POTIONS] - 1, False
        push(s, Verb.HEAL, 1)
    elif action == Act.SPEND_LANTERN_TOKEN:
        gear[LANTERNS] -= 1
        raise_value(t.extra, Verb.LIGHT.value, 1)
    else:
        gear[RATIONS] -= 1
        if action == Act.RATIONS_FOR_GOLD:
            raise_value(t.extra, Verb.GOLD.value, 1)
        else:
            push(s, Verb.BOOST_SKILL, 1).step = RATION_BOOST


@rule
def use_ability(s: Thunderstone, kit: Kit, source: int, ability: int) -> None:
    t = s.table
    offset, t.chosen = ability - text_of(s, kit, t, source).first, NONE
    mark_used(t, source, offset)
    if is_card(source) and kit.abilities[ability].one_copy:
        for other in range(t.count):
            if t.cards[other].kind == t.cards[source].kind:
                mark_used(t, other, offset)
    if source == QUEST and not s.players[t.seat].quest_revealed:
        s.players[t.seat].quest_revealed, t.used[source] = True, 0
        quest = s.players[t.seat].quest
        vp = kit.quests[quest].vp
        report_points(t.seat, vp, "{:seat} reveals {:quest} as its Side Quest{:vp}.", t.seat, quest, vp)
    push_steps(s, kit, ability, source)


@rule
def _use_leftovers(s: Thunderstone, kit: Kit, timing: int) -> None:
    """As a step ends, use the harmless abilities that the player has left unused."""
    for number in range(source_count(s, s.table)):
        source = nth_source(s.table, number)
        text = text_of(s, kit, s.table, source)
        for ability in range(text.first, text.first + text.count):
            if kit.abilities[ability].timings & timing and is_ready(s, kit, source, timing, ability):
                if kit.abilities[ability].automation == Automation.AT_THE_END:
                    use_ability(s, kit, source, ability)
                if kit.revision < 1:  # only a source's first ability was used
                    break


@rule
def _act_freely(s: Thunderstone, kit: Kit, task: Task, action: int) -> None:
    """Fight, move, hand out a card or use an ability: the answers that a player may give in any order."""
    t, timing = s.table, timing_of(task)
    if action == Act.FIGHT or is_move(action):
        if action == Act.FIGHT:
            task.verb = Verb.BATTLE.value
        else:
            push(s, Verb.GO, action - MOVE)
        if not t.moving:
            _use_leftovers(s, kit, timing)
        return
    for number in range(source_count(s, t)):
        source = nth_source(t, number)
        if is_wield(action):
            if is_card(source) and t.cards[source].kind == NAMED[action] and is_loose(kit, t, source):
                push(s, Verb.HAND_TO, 1).source = source
                return
        elif action_for(s, source) == action and ready_ability(s, kit, source, timing) != NONE:
            if kit.revision < 1:  # there was no choice among a source's abilities
                use_ability(s, kit, source, ready_ability(s, kit, source, timing))
            else:  # with only one ability ready, the question answers itself
                push(s, Verb.PICK_ABILITY, timing).source = source
            return


@rule
def _shop(s: Thunderstone, kit: Kit, action: int) -> None:
    t = s.table
    if names_card(action):
        t.bought = True
        buy(s, kit, NAMED[action])
    elif action == Act.BUY_TREASURE:
        t.bought_extra, t.spent = True, t.spent + kit.treasure_price
        report(EVERYONE, "{:seat} pays {} gold for a Treasure.", t.seat, kit.treasure_price)
        if kit.revision >= 1:  # before, a Treasure did not count as a purchase
            push_optional(s, Verb.ABILITIES, Timing.ON_BUY.value)
        push(s, Verb.TREASURE, 1)
    else:
        gear = action - Act.BUY_RATIONS
        t.bought_extra, t.fresh_potion, t.spent = True, gear == POTIONS, t.spent + kit.gear_prices[gear]
        s.players[t.seat].gear[gear] += 1
        report(EVERYONE, "{:seat} pays {} gold for {:gear}.", t.seat, kit.gear_prices[gear], gear)


@rule
def _pick_in_play(s: Thunderstone, kit: Kit, task: Task, action: int) -> None:
    t, verb, step = s.table, task.verb, kit.steps[task.step]
    if action == Act.HEAL:
        s.players[t.seat].wounds -= 1
        report(EVERYONE, "{:seat} heals a Wound, and has {} left.", t.seat, s.players[t.seat].wounds)
        return
    # A boost goes to the copy with most Skill to spare. A loss falls on the copy that is doing least.
    kind, chosen, best = NAMED[action], NONE, 0
    for index in range(t.count):
        card = t.cards[index]
        if card.kind == kind and is_target(s, kit, verb, step, task.source, index):
            merit = card.spare_skill if is_boost(verb) else _idleness(t, index)
            if chosen == NONE or merit > best:
                chosen, best = index, merit
    t.chosen = chosen
    if is_boost(verb):
        value = Verb.SKILL.value if verb == Verb.BOOST_SKILL else Verb.PHYSICAL.value
        boost(t, task.source, chosen, value, step.amount)
        report(EVERYONE, "{:card} gets {:change}.", kind, (value, step.amount))
    elif is_levelling(verb):
        level_up(s, kit, chosen, verb == Verb.LEVEL_FREE)
    else:
        leave_play(s, kit, chosen, Verb.DESTROY.value if verb == Verb.HEAL else verb)


@rule
def _idleness(t: PlayArea, index: int) -> int:
    """How little the card at `index` would be missed. Each reason outweighs those after it."""
    card, idleness = t.cards[index], 0
    if card.holder == NONE and card.weapons == 0:
        idleness += 400
    if card.borrowed:
        idleness += 200
    if t.used[index]:
        idleness += 100
    return idleness - card.spare_skill


@rule
def _pick_from_pile(s: Thunderstone, kit: Kit, verb: int, kind: int) -> None:
    player = s.players[s.table.seat]
    if verb == Verb.BUY:
        buy(s, kit, kind)
    elif verb == Verb.TRADE or verb == Verb.GAIN:
        gain_from_supply(s, kit, kind)
    elif verb == Verb.BORROW:
        take(s.destroyed, kind)
        s.table.cards[lay(kit, s.table, kind)].borrowed = True
        report(EVERYONE, "#draw {:card} is borrowed from the destroyed pile.", kind)
    else:
        take(player.discards, kind)
        if verb == Verb.RECOVER:
            bring_into_play(s, kit, kind)
        else:
            put_on_deck(player, kind, False)
            report(EVERYONE, "{:card} is put on the deck.", kind)


@rule
def _answer_the_rest(s: Thunderstone, kit: Kit, task: Task, action: int) -> None:
    t, player, verb, named = s.table, s.players[task.seat], task.verb, NAMED[action]
    if verb == Verb.TAKE_CLASS:
        player.classes[0] = True
    elif verb == Verb.KEEP_QUEST:
        player.quest = named
    elif verb == Verb.JOIN_GUILD:
        player.guild = named
    elif verb == Verb.PREPARE:
        prepare(s, action)
    elif verb == Verb.TEMPLE:
        take(player.hand, named)
        put_on_deck(player, named, True)
        clear(player.known)
        task.optional = True  # after the first
    elif verb == Verb.LAST_DISCARD:
        take(player.hand, named)
        add(player.discards, named, 1)
        if player.known.of[named] > 0:
            take(player.known, named)
    elif verb == Verb.MAKE_ROOM:
        s.market[_open_slot_with(s, named)] = NONE
        take(s.supply, named)
        destroy(s, kit, named)
    elif verb == Verb.RESTOCK:
        slot = _open_slot_with(s, NONE)
        s.market[slot] = turn_up(s, kit, MARKET_TYPES[action - Act.RESTOCK_ITEM])
    elif verb == Verb.PROMOTE:
        rise_to(s, kit, named)
    elif verb == Verb.PICK_TREASURE:
        take(t.treasures, named)
        while t.treasures.count > 0:
            destroy(s, kit, take_any(t.treasures, s.guesses))
        gain(s, kit, named)
    elif verb == Verb.TRAIN:
        _train(s, kit, action - Act.TRAIN_1 + 1)
    else:
        _change_hands(s, kit, task, named)


@rule
def _open_slot_with(s: Thunderstone, kind: int) -> int:
    """Of the two Marketplace slots that take any type, the first that holds `kind`."""
    return TYPED_SLOTS if s.market[TYPED_SLOTS] == kind else TYPED_SLOTS + 1


@rule
def _train(s: Thunderstone, kit: Kit, ranks: int) -> None:
    player = s.players[s.table.seat]
    xp, other_vp = player.xp, score(kit, player) - player.xp
    for rank in range(player.rank + ranks, player.rank, -1):
        player.xp -= kit.ranks[rank].price
        push_text(s, kit, kit.ranks[rank].text, Timing.GAINED.value, FIRST_RANK + rank - 1)
    player.rank += ranks
    if kit.revision >= 1:  # before, they counted again in a turn's second battle
        s.table.ranks_earned = 0
    seat, paid, vp = s.table.seat, xp - player.xp, score(kit, player) - player.xp - other_vp
    report_points(seat, -paid, "{:seat} pays {} XP, and has {} left.", seat, paid, player.xp)
    report_points(seat, vp, "{:seat} reaches Rank {}{:vp}.", seat, player.rank, vp)


@rule
def _change_hands(s: Thunderstone, kit: Kit, task: Task, kind: int) -> None:
    """A Weapon goes to the copy of a Hero that can just hold it, and a boost to the one with most Skill to spare."""
    t, best = s.table, NONE
    for index in range(t.count):
        card = t.cards[index]
        if card.kind == kind and task.verb == Verb.STRIP and is_too_heavy(s, kit, index):
            card.holder, card.stripped = NONE, True
            report(EVERYONE, "{:card} is too heavy, and is put down.", kind)
            return
        if card.kind == kind and task.verb == Verb.HAND_TO and can_hold(s, kit, t, task.source, index):
            sign = 1 if kit.cards[t.cards[task.source].kind].is_wielded else -1
            if best == NONE or sign * card.spare_skill < sign * t.cards[best].spare_skill:
                best = index
    t.cards[task.source].holder = best
    report(EVERYONE, "{:card} takes {:card}.", kind, t.cards[task.source].kind)
