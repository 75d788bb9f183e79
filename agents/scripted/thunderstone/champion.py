"""The scripted Champion: it puts a price in VP on every legal answer, and gives the one worth most."""

from typing import Any

from ....envs.core import Stream, blank, rule, top
from ....envs.thunderstone.actions import (
    ACTIONS,
    NAMED,
    Act,
    buys_gear,
    is_join,
    is_keep,
    is_training,
    is_village_place,
    names_card,
    uses_board,
)
from ....envs.thunderstone.components.kit import DEPTHS, GROUP_SIZE, KEY, NONE, RATIONS, Kit, Step
from ....envs.thunderstone.rules.conditions import fits, has_tag, has_timing, nth_source, source_count
from ....envs.thunderstone.rules.dungeon import unseen_monsters
from ....envs.thunderstone.rules.questions import action_for, is_target, ready_ability, timing_of
from ....envs.thunderstone.rules.tally import gold, preview
from ....envs.thunderstone.rules.village import level_price
from ....envs.thunderstone.state import QUEST, WILDERNESS, Pile, PlayArea, Thunderstone
from ....envs.thunderstone.vocabulary import (
    Count,
    Tag,
    Timing,
    Verb,
    is_boost,
    is_gear,
    is_levelling,
    removes_from_play,
)
from .appraisal import DeckAppraisal, Style, best_buy, paid_rise, rise, take_stock, usefulness, worth
from .delving import Handover, Target, arm, delve, expected_from_abilities, next_handover, pick_target, prospect

NEVER = -999.0


@rule
def play_champion(s: Thunderstone, kit: Kit, style: Style, mask: Any, _agent_rng: Stream) -> int:
    appraisal, verb = blank(DeckAppraisal), top(s).verb
    take_stock(s, kit, style, appraisal)
    if verb == Verb.PREPARE:
        return choose_place(s, kit, style, appraisal, mask)
    choice, best = NONE, 0.0 if verb == Verb.EXPLORE else 2 * NEVER
    for action in range(min(len(mask), ACTIONS)):
        if mask[action]:
            merit = 0.0 if action == Act.DONE else _merit(s, kit, style, appraisal, action)
            if merit > best:
                choice, best = action, merit
    return delve(s, kit, style, appraisal, mask) if choice == NONE else choice


@rule
def choose_place(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, mask: Any) -> int:
    t, target, player = blank(PlayArea), blank(Target), s.players[s.to_act]
    preview(s, kit, t, s.to_act)
    purse, first, second, second_price, first_price, has_lantern = gold(t), 0.0, 0.0, 0, 0, False
    for index in range(t.count):
        kind = t.cards[index].kind
        has_lantern = has_lantern or has_timing(kit.cards[kind].text, Timing.AFTER_VILLAGE)
        if has_tag(t.cards[index], Tag.HERO) and level_price(kit, kind) <= player.xp:
            gain = paid_rise(s, kit, style, appraisal, kind)
            if gain > first:
                first, second, first_price, second_price = gain, first, level_price(kit, kind), first_price
            elif gain > second:
                second, second_price = gain, level_price(kit, kind)
    arm(s, kit, t)
    hoped = expected_from_abilities(s, kit, t, style)
    pick_target(s, kit, t, style, appraisal, hoped, target)
    wilderness, heal = prospect(s, kit, t, style, appraisal, WILDERNESS, hoped), 0.0 if s.last_round else style.wound
    shopping = best_buy(s, kit, style, appraisal, purse + player.gear[RATIONS])
    usual = (
        shopping
        + heal * min(player.wounds, 1)
        + style.village_late
        + (style.village_early - style.village_late) * appraisal.future
    )
    raid = max(wilderness, 0.0) * 0.7 if has_lantern else 0.0
    if first_price + second_price > player.xp:
        second = 0.0
    with_treasure = best_buy(s, kit, style, appraisal, purse - kit.treasure_price) + style.treasure - shopping
    place, best = Act.DUNGEON.value, target.worth
    for other, merit in (
        (Act.GUARDIAN.value, wilderness + 0.01),
        (Act.BAZAAR.value, usual + raid + first + 0.2),
        (Act.GUILDS_QUARTER.value, usual + raid + first + second),
        (Act.SHOP.value, usual + raid + first + with_treasure if purse >= kit.treasure_price else NEVER),
        (Act.TEMPLE.value, usual + (heal if player.wounds > 1 else 0.0) + 0.3 * appraisal.future),
        (Act.MARKETPLACE.value, usual + raid + first + (0.3 if shopping < 2 else 0.0)),
    ):
        if mask[other] and merit > best:
            place, best = other, merit
    return place


@rule
def _use_now(s: Thunderstone, kit: Kit, kind: int) -> float:
    """What a card would be missed for in the rest of this turn."""
    t, values = s.table, kit.cards[kind].values
    if is_village_place(t.place) and not t.raiding:
        return 1.0 * values[Verb.GOLD]
    if t.fought:
        return 0.0
    light = 0.0 if t.moving else 0.5 * values[Verb.LIGHT]
    return values[Verb.PHYSICAL] + values[Verb.MAGIC] + light + 0.1 * values[Verb.SKILL]


@rule
def _pick_merit(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, verb: int, kind: int) -> float:
    if verb == Verb.DESTROY or verb == Verb.DISCARD_LEFT or verb == Verb.DISCARD_RIGHT or verb == Verb.MAKE_ROOM:
        return -worth(s, kit, style, appraisal, kind)
    if verb == Verb.DISCARD or verb == Verb.SHUFFLE_IN or verb == Verb.STRIP:
        return -0.05 - 0.6 * _use_now(s, kit, kind)
    if verb == Verb.TOP_DECK or verb == Verb.TEMPLE or verb == Verb.TOP_DECK_GAINED:
        missed = 0.0 if verb == Verb.TOP_DECK_GAINED else _use_now(s, kit, kind)
        return 0.2 * usefulness(kit, style, appraisal, kind) - missed
    if verb == Verb.LAST_DISCARD:
        card = kit.cards[kind]
        attack = 0 if has_tag(card, Tag.STARTER) else card.values[Verb.PHYSICAL] + card.values[Verb.MAGIC]
        return -0.1 * usefulness(kit, style, appraisal, kind) - attack
    if verb == Verb.LEVEL:
        return paid_rise(s, kit, style, appraisal, kind)
    if verb == Verb.LEVEL_FREE:
        return rise(s, kit, style, appraisal, kind)
    if verb == Verb.BORROW or verb == Verb.RECOVER:
        return 0.1 + _use_now(s, kit, kind)
    if is_boost(verb) or verb == Verb.HAND_TO:
        return _hero_merit(s, kit, verb, kind)
    return 2 * style.wound if verb == Verb.HEAL else worth(s, kit, style, appraisal, kind)


@rule
def _hero_merit(s: Thunderstone, kit: Kit, verb: int, kind: int) -> float:
    handover = blank(Handover)
    planned = next_handover(s, kit, s.table, 1, handover) and s.table.cards[handover.hero].kind == kind
    merit = 11.0 if planned else 1.0
    return merit if verb == Verb.HAND_TO else merit + 0.1 * kit.cards[kind].values[Verb.SKILL]


@rule
def _step_merit(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, step: Step, source: int) -> float:
    verb, best = step.verb, NEVER
    if verb == Verb.PAY:
        return -style.gold_spent * step.amount * appraisal.future - 0.01
    if verb == Verb.GOLD:
        return -0.01
    if is_gear(verb):
        return style.gear * step.amount
    if verb == Verb.GAIN and step.cards.kind != NONE:
        return worth(s, kit, style, appraisal, step.cards.kind) if s.supply.of[step.cards.kind] > 0 else 0.0
    if removes_from_play(verb) or is_levelling(verb):
        for index in range(s.table.count):
            if is_target(s, kit, verb, step, source, index):
                best = max(best, _pick_merit(s, kit, style, appraisal, verb, s.table.cards[index].kind))
        return 0.0 if best == NEVER else best
    return style.treasure if verb == Verb.TREASURE or verb == Verb.TRADE else 0.7 * min(step.amount, 3)


@rule
def _ability_merit(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, action: int) -> float:
    t, timing = s.table, timing_of(top(s))
    for number in range(source_count(s, t)):
        source = nth_source(t, number)
        ability = ready_ability(s, kit, source, timing) if action_for(s, source) == action else NONE
        if ability != NONE:
            merit = 1.0 * kit.quests[s.players[t.seat].quest].vp if source == QUEST else 0.0
            first = kit.abilities[ability].first_step
            for index in range(first, first + kit.abilities[ability].steps):
                merit += _step_merit(s, kit, style, appraisal, kit.steps[index], source)
            return -1.0 if kit.abilities[ability].automation else merit  # it is used at the end anyway, on more cards
    return NEVER


@rule
def _training_merit(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, ranks: int) -> float:
    player = s.players[s.to_act]
    now, then = kit.ranks[player.rank], kit.ranks[player.rank + ranks]
    merit = 1.0 * then.vp - now.vp
    for kind in range(len(kit.cards)):
        merit += 1.0 * (then.card_vp[kind] - now.card_vp[kind]) * player.owned.of[kind]
    for rank in range(player.rank, player.rank + ranks):
        merit += style.ranks[rank] * appraisal.future - kit.ranks[rank + 1].price
    return merit


@rule
def _guild_fit(s: Thunderstone, kit: Kit, guild: int) -> float:
    """How many Monster decks hold the Guild's quarry."""
    text, unseen, fit = kit.guilds[guild], blank(Pile), 0.0
    for number in range(text.first, text.first + text.count):
        quarry = kit.abilities[number].needs[0].measure
        for deck in range(DEPTHS):
            unseen_monsters(s, deck, unseen)
            for monster in range(len(kit.monsters)):
                if (
                    quarry.count == Count.MONSTER
                    and monster != KEY
                    and fits(quarry.of, NONE, kit.monsters[monster].tags)
                ):
                    fit += unseen.of[monster] / GROUP_SIZE
    return fit


@rule
def _merit(s: Thunderstone, kit: Kit, style: Style, appraisal: DeckAppraisal, action: int) -> float:
    t, verb, player = s.table, top(s).verb, s.players[s.to_act]
    if (names_card(action) or uses_board(action)) and (verb == Verb.ABILITIES or verb == Verb.EXPLORE):
        return _ability_merit(s, kit, style, appraisal, action)
    if names_card(action):
        return _pick_merit(s, kit, style, appraisal, verb, NAMED[action])
    if is_keep(action):
        goal = kit.abilities[kit.quests[NAMED[action]].goal.first]
        return kit.quests[NAMED[action]].vp + (style.loyalty - 0.5) * goal.steps - goal.conditions
    if is_join(action):
        fit = _guild_fit(s, kit, NAMED[action]) if kit.revision >= 1 else 0.0  # before, it did not look
        return style.guilds[NAMED[action]] + fit
    if is_training(action):
        return _training_merit(s, kit, style, appraisal, action - Act.TRAIN_1 + 1)
    if action == Act.RATIONS_FOR_GOLD and verb != Verb.ABILITIES and not t.bought:
        now = best_buy(s, kit, style, appraisal, gold(t))
        later = best_buy(s, kit, style, appraisal, gold(t) + player.gear[RATIONS])
        return 99.0 if later - now > style.gear else NEVER
    if action == Act.HEAL or action == Act.DRINK_POTION:
        idle = action == Act.DRINK_POTION and player.wounds < 2
        return -1.0 if s.last_round or idle else style.wound
    if action == Act.BUY_TREASURE:
        return 99.0
    if action == Act.BUY_POTION and player.wounds > 0:
        return 0.03
    if buys_gear(action):
        return 0.02 if action == Act.BUY_LANTERN_TOKEN else 0.01
    # Wielding, moving and fighting are left to `delve`.
    return NEVER if verb == Verb.EXPLORE or action == Act.RATIONS_FOR_GOLD else 0.5
