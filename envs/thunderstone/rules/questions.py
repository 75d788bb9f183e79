"""The legal answers to each question."""

from ...core import blank, rule
from ..actions import JOIN, KEEP, MOVE, PICK, ROOMS, USE_RANK, WIELD, Act
from ..components.kit import (
    ANY_CARD,
    CLASSES,
    GEAR,
    LANTERNS,
    MARKET,
    NONE,
    POTIONS,
    RATIONS,
    Automation,
    Kit,
    Step,
)
from ..state import FIRST_RANK, MONSTER, QUEST, ROOM, Choices, Pile, PlayArea, Task, Thunderstone
from ..vocabulary import (
    Tag,
    Timing,
    Verb,
    is_asked_before_reveal,
    is_gear_or_xp,
    is_levelling,
    is_question,
    picks_in_play,
    picks_target,
    removes_from_play,
)
from .conditions import (
    board_text,
    fits,
    has_tag,
    has_timing,
    holder_of,
    holds,
    is_card,
    matches,
    nth_source,
    source_count,
    text_of,
    wound_cards,
)
from .dungeon import adjoins, light_in_hand, monster_timings, strikes
from .tally import can_hold, gold, has_room, is_loose
from .village import MARKET_TYPES, STACKS, TYPED_SLOTS, can_level, can_raid, is_epic, on_sale


@rule
def allow(choices: Choices, action: int) -> None:
    if not choices.legal[action]:
        choices.count += 1
    choices.legal[action], choices.last = True, action


@rule
def allow_if(choices: Choices, action: Act, legal: bool) -> None:
    if legal:
        allow(choices, action.value)


@rule
def offer(s: Thunderstone, kit: Kit, task: Task, choices: Choices) -> None:
    """Mark the legal answers to `task` in `choices`, all but `done`, which any optional question has as well."""
    verb = task.verb
    choices.automatic = NONE
    if picks_target(verb):
        _offer_targets(s, kit, verb, kit.steps[task.step], task.source, choices)
    elif verb == Verb.ABILITIES:
        _offer_abilities(s, kit, task.amount, choices)
    elif verb == Verb.EXPLORE:
        _offer_exploring(s, kit, choices)
    elif verb == Verb.SHOP:
        _offer_shopping(s, kit, choices)
    elif is_asked_before_reveal(verb):
        _offer_before_reveal(s, kit, task, choices)
    else:
        _offer_the_rest(s, kit, task, choices)


@rule
def is_target(s: Thunderstone, kit: Kit, verb: int, step: Step, source: int, index: int) -> bool:
    """Whether the card at `index` in play answers a question that picks one."""
    t = s.table
    if not matches(t, index, step.cards, source, holder_of(t, source)):
        return False
    if is_levelling(verb):
        return can_level(s, kit, index, verb == Verb.LEVEL_FREE)
    if verb == Verb.HEAL:
        return has_tag(t.cards[index], Tag.WOUND)
    return removes_from_play(verb) or has_tag(t.cards[index], Tag.HERO)


@rule
def _offer_targets(s: Thunderstone, kit: Kit, verb: int, step: Step, source: int, choices: Choices) -> None:
    t, player = s.table, s.players[s.table.seat]
    if picks_in_play(verb):
        for index in range(t.count):
            if is_target(s, kit, verb, step, source, index):
                allow(choices, PICK[t.cards[index].kind])
        allow_if(choices, Act.HEAL, verb == Verb.HEAL and player.wounds > 0)
    elif verb == Verb.BUY:
        _offer_stacks(s, kit, step, gold(t), player.gear[RATIONS], choices)
    elif verb == Verb.TRADE:
        worth = max(kit.cards[t.cards[t.chosen].kind].cost, 0) if t.chosen != NONE else 0
        _offer_stacks(s, kit, step, worth + step.amount, 0, choices)
    elif verb == Verb.TOP_DECK_GAINED:
        if t.previous > 0 and t.gained != NONE and player.discards.of[t.gained] > 0:
            allow(choices, PICK[t.gained])
    elif verb == Verb.GAIN and source == MONSTER and t.totals[Verb.IMMUNITY] > 0 and _gives_wound_cards(kit, step):
        return
    elif verb == Verb.GAIN or has_room(t):
        pile = s.supply if verb == Verb.GAIN else s.destroyed if verb == Verb.BORROW else player.discards
        _offer_pile(kit, pile, step, choices)


@rule
def _gives_wound_cards(kit: Kit, step: Step) -> bool:
    tags = step.cards.first if step.cards.kind == NONE else kit.cards[step.cards.kind].tags
    return tags & Tag.WOUND.value != 0


@rule
def _offer_pile(kit: Kit, pile: Pile, step: Step, choices: Choices) -> None:
    for kind in range(len(pile.of)):
        if pile.of[kind] > 0 and fits(step.cards, kind, kit.cards[kind].tags):
            allow(choices, PICK[kind])


@rule
def _offer_price(choices: Choices, action: int, price: int, purse: int, rations: int) -> None:
    """Offer `action` if it is affordable, or else Iron Rations if they could make up its price."""
    if price <= purse:
        allow(choices, action)
    elif price <= purse + rations:
        allow(choices, Act.RATIONS_FOR_GOLD.value)


@rule
def _offer_stacks(s: Thunderstone, kit: Kit, step: Step, purse: int, rations: int, choices: Choices) -> None:
    for stack in range(STACKS):
        kind = on_sale(s, kit, stack)
        if kind != NONE and fits(step.cards, kind, kit.cards[kind].tags):
            _offer_price(choices, PICK[kind], kit.cards[kind].cost, purse, rations)


@rule
def _offer_shopping(s: Thunderstone, kit: Kit, choices: Choices) -> None:
    t, player = s.table, s.players[s.table.seat]
    purse, rations = t.totals[Verb.GOLD] - t.spent, player.gear[RATIONS]
    if not t.bought:
        _offer_stacks(s, kit, kit.steps[ANY_CARD], purse, rations, choices)
    if t.place == Act.BAZAAR and not t.bought_extra:
        for gear in range(GEAR):
            _offer_price(choices, Act.BUY_RATIONS.value + gear, kit.gear_prices[gear], purse, rations)
    if t.place == Act.SHOP and not t.bought_extra and s.treasures.count > 0:
        _offer_price(choices, Act.BUY_TREASURE.value, kit.treasure_price, purse, rations)
    allow_if(choices, Act.DRINK_POTION, t.fresh_potion != 0 and _can_heal(s))


@rule
def _can_heal(s: Thunderstone) -> bool:
    return s.players[s.table.seat].wounds + wound_cards(s.table) > 0


@rule
def _is_possible(s: Thunderstone, kit: Kit, step: Step, source: int) -> bool:
    """Whether `step` can be done. A cost must be paid in full; any other step need only have something to act on."""
    t, player, verb = s.table, s.players[s.table.seat], step.verb
    if verb == Verb.PAY:
        return gold(t) >= step.amount
    if is_gear_or_xp(verb):
        return (player.xp if verb == Verb.XP else player.gear[verb - Verb.RATIONS]) + step.amount >= 0
    if verb == Verb.RAID:
        return can_raid(t)
    if not is_question(verb):
        return True
    if step.is_cost:
        found = 0
        for index in range(t.count):
            if matches(t, index, step.cards, source, holder_of(t, source)):
                found += 1
        return found >= step.amount
    targets = blank(Choices)
    _offer_targets(s, kit, verb, step, source, targets)
    return targets.count > 0


@rule
def timing_of(task: Task) -> int:
    """The timing of the abilities that an ABILITIES or EXPLORE question offers."""
    return task.amount if task.verb == Verb.ABILITIES else Timing.DUNGEON.value


@rule
def mark_used(t: PlayArea, source: int, offset: int) -> None:
    """Note that `source` has used its ability number `offset` this turn."""
    t.used[source] |= 1 << offset


@rule
def _is_used(t: PlayArea, source: int, offset: int) -> bool:
    return t.used[source] & (1 << offset) != 0


@rule
def is_ready(s: Thunderstone, kit: Kit, source: int, timing: int, number: int) -> bool:
    """Whether the kit's ability of that number, which is one of `source`'s, can be used now."""
    t, ability = s.table, kit.abilities[number]
    ready = ability.timings & timing != 0 and not _is_used(t, source, number - text_of(s, kit, t, source).first)
    ready = ready and holds(s, kit, t, ability, source, holder_of(t, source))
    for index in range(ability.first_step, ability.first_step + ability.steps):
        if ready and (kit.steps[index].is_cost or kit.steps[index].is_needed):
            ready = _is_possible(s, kit, kit.steps[index], source)
    return ready


@rule
def ready_ability(s: Thunderstone, kit: Kit, source: int, timing: int) -> int:
    """The first of `source`'s abilities that can be used now, or NONE."""
    text = text_of(s, kit, s.table, source)
    if text.timings & timing:
        for number in range(text.first, text.first + text.count):
            if is_ready(s, kit, source, timing, number):
                return number
    return NONE


@rule
def action_for(s: Thunderstone, source: int) -> int:
    """The action that uses an ability of `source`."""
    if is_card(source):
        return PICK[s.table.cards[source].kind]
    return Act.USE_QUEST.value + source - QUEST if source < FIRST_RANK else USE_RANK + source - FIRST_RANK


@rule
def _offer_abilities(s: Thunderstone, kit: Kit, timing: int, choices: Choices) -> None:
    t, player = s.table, s.players[s.table.seat]
    for number in range(source_count(s, t)):
        source = nth_source(t, number)
        text = kit.cards[t.cards[source].kind].text if is_card(source) else board_text(s, kit, t, source)
        if not text.timings & timing:
            continue
        ability = ready_ability(s, kit, source, timing)
        if ability != NONE:
            allow(choices, action_for(s, source))
            if kit.abilities[ability].automation == Automation.AT_ONCE:
                choices.automatic = source
    if timing == Timing.VILLAGE or timing == Timing.DUNGEON:
        allow_if(choices, Act.DRINK_POTION, player.gear[POTIONS] > 0 and _can_heal(s))
    if timing == Timing.VILLAGE and player.gear[RATIONS] > 0:
        allow_if(choices, Act.RATIONS_FOR_GOLD, _lacks_gold(s, kit))
    trains = timing == Timing.SPOILS and kit.revision >= 1  # before, training was a question of its own
    if trains and t.ranks_earned > 0 and _can_pay_for(s, kit, t.ranks_earned):
        allow(choices, Act.TRAIN_1.value + t.ranks_earned - 1)


@rule
def _can_pay_for(s: Thunderstone, kit: Kit, ranks: int) -> bool:
    player, price = s.players[s.table.seat], 0
    for rank in range(player.rank + 1, player.rank + ranks + 1):
        price += kit.ranks[rank].price
    return price <= player.xp


@rule
def _lacks_gold(s: Thunderstone, kit: Kit) -> bool:
    """Whether Iron Rations could make up the price of an unused Village ability."""
    t = s.table
    for number in range(source_count(s, t)):
        source = nth_source(t, number)
        text = text_of(s, kit, t, source)
        if t.used[source] or not has_timing(text, Timing.VILLAGE):
            continue
        for offset in range(text.count):
            step = kit.steps[kit.abilities[text.first + offset].first_step]
            if step.verb == Verb.PAY and 0 < step.amount - gold(t) <= s.players[t.seat].gear[RATIONS]:
                return True
    return False


@rule
def _offer_exploring(s: Thunderstone, kit: Kit, choices: Choices) -> None:
    t, player = s.table, s.players[s.table.seat]
    if not t.moving:
        _offer_abilities(s, kit, Timing.DUNGEON.value, choices)
        _offer_wielding(s, kit, choices)
        allow_if(choices, Act.SPEND_LANTERN_TOKEN, player.gear[LANTERNS] > 0 and not t.raiding)
    if not t.raiding:
        for room in range(ROOMS):
            if adjoins(player.room, room) and not t.visited[room] and kit.rooms[room].light <= max(light_in_hand(t), 0):
                allow(choices, MOVE + room)
    allow(choices, Act.FIGHT.value)


@rule
def _offer_wielding(s: Thunderstone, kit: Kit, choices: Choices) -> None:
    t, has_hero, has_weapon = s.table, False, False
    for item in range(t.count):
        card = t.cards[item]
        has_hero = has_hero or (card.present != 0 and has_tag(card, Tag.HERO))
        # Skill may be added in advance, to a Hero that is armed already.
        needs_skill = card.present != 0 if kit.revision >= 1 else is_loose(kit, t, item)  # before, it could not
        has_weapon = has_weapon or (needs_skill and kit.cards[card.kind].is_wielded != 0)
    if not has_hero or not has_weapon:  # Skill is good for nothing else
        return
    allow_if(choices, Act.RATIONS_FOR_SKILL, s.players[t.seat].gear[RATIONS] > 0)
    for item in range(t.count):
        if not is_loose(kit, t, item) or choices.legal[WIELD[t.cards[item].kind]]:
            continue
        for hero in range(t.count):
            if can_hold(s, kit, t, item, hero):
                allow(choices, WIELD[t.cards[item].kind])
                break


@rule
def _offer_before_reveal(s: Thunderstone, kit: Kit, task: Task, choices: Choices) -> None:
    verb, player = task.verb, s.players[task.seat]
    if verb == Verb.PREPARE:
        for place in range(Act.DUNGEON.value, Act.MARKETPLACE.value + 1):
            if (place != Act.GUARDIAN or s.last_round) and (place != Act.MARKETPLACE or is_epic(kit)):
                allow(choices, place)
    elif verb == Verb.TEMPLE or verb == Verb.LAST_DISCARD:
        _offer_pile(kit, player.hand, kit.steps[ANY_CARD], choices)
    elif verb == Verb.MAKE_ROOM:
        for slot in range(TYPED_SLOTS, MARKET):
            allow(choices, PICK[s.market[slot]])
    elif verb == Verb.RESTOCK:
        for kind in range(len(kit.cards)):
            if s.undealt.of[kind] > 0:
                for deck in range(len(MARKET_TYPES)):
                    if kit.cards[kind].tags & MARKET_TYPES[deck]:
                        allow(choices, Act.RESTOCK_ITEM.value + deck)
    elif verb == Verb.TAKE_CLASS:
        allow(choices, Act.TAKE_SAVANT.value)
    elif verb == Verb.KEEP_QUEST:
        for quest in range(len(kit.quests)):
            if player.dealt_quests[quest]:
                allow(choices, KEEP[quest])
    else:
        for guild in range(len(kit.guilds)):
            if kit.has_guild[guild]:
                allow(choices, JOIN[guild])


@rule
def is_too_heavy(s: Thunderstone, kit: Kit, index: int) -> bool:
    card = s.table.cards[index]
    return card.holder != NONE and kit.cards[card.kind].is_wielded != 0 and s.table.cards[card.holder].spare_skill < 0


@rule
def _offer_the_rest(s: Thunderstone, kit: Kit, task: Task, choices: Choices) -> None:
    t, verb = s.table, task.verb
    if verb == Verb.HAND_TO or verb == Verb.STRIP:
        for index in range(t.count):
            if is_too_heavy(s, kit, index) if verb == Verb.STRIP else can_hold(s, kit, t, task.source, index):
                allow(choices, PICK[t.cards[index].kind])
    elif verb == Verb.PROMOTE:
        for stack in range(CLASSES):
            if s.supply.of[s.heroes[stack]] > 0:
                allow(choices, PICK[s.heroes[stack]])
    elif verb == Verb.ORDER:
        allow(choices, Act.MONSTER_FIRST.value)
        both = strikes(s, kit, ROOM, task.amount) and strikes(s, kit, MONSTER, monster_timings(t, task.amount))
        allow_if(choices, Act.ROOM_FIRST, both)
    elif verb == Verb.PICK_TREASURE:
        _offer_pile(kit, t.treasures, kit.steps[ANY_CARD], choices)
    elif verb == Verb.PICK_ABILITY:
        text = text_of(s, kit, t, task.source)
        for offset in range(text.count):
            if is_ready(s, kit, task.source, task.amount, text.first + offset):
                allow(choices, Act.ABILITY_1.value + offset)
    else:
        for ranks in range(1, t.ranks_earned + 1):
            if _can_pay_for(s, kit, ranks):
                allow(choices, Act.TRAIN_1.value + ranks - 1)
