"""Reading a card's text against the table: filters, counts and conditions.

`source` is the card or board that asks, and `holder` the Hero that holds it, or might.
"""

from ...core import rule
from ..components.kit import NONE, Ability, Filter, Kit, Measure, Step, Text
from ..state import FIRST_RANK, GUILD, MONSTER, QUEST, ROOM, TABLE, Table, Thunderstone
from ..vocabulary import Count, Tag, Timing, Verb


@rule
def fits(cards: Filter, kind: int, tags: int) -> bool:
    if tags & cards.without or (cards.kind != NONE and cards.kind != kind):
        return False
    return tags & cards.first == cards.first or (cards.second != 0 and tags & cards.second == cards.second)


@rule
def holder_of(t: Table, source: int) -> int:
    return t.cards[source].holder if source < TABLE else NONE


@rule
def tags_for(t: Table, index: int, source: int, holder: int) -> int:
    tags = t.cards[index].tags | (Tag.THIS.value if index == source else Tag.OTHER.value)
    tags |= Tag.CHOSEN.value * (index == t.chosen) | Tag.HOLDER.value * (index == holder)
    return tags | Tag.HELD.value * (t.cards[index].holder == source)


@rule
def matches(t: Table, index: int, cards: Filter, source: int, holder: int) -> bool:
    return t.cards[index].present != 0 and fits(cards, t.cards[index].kind, tags_for(t, index, source, holder))


@rule
def is_active(kit: Kit, t: Table, index: int) -> bool:
    """A card that must be wielded gives nothing but gold until it is."""
    card = t.cards[index]
    return card.present != 0 and (card.holder != NONE or not kit.cards[card.kind].is_wielded)


@rule
def text_of(s: Thunderstone, kit: Kit, t: Table, source: int) -> Text:
    if source >= TABLE:
        return board_text(s, kit, t, source)
    text = kit.cards[t.cards[source].kind].text
    # Nothing is wielded in the Village, yet a Dagger can be destroyed on buying.
    on_buy = t.cards[source].present != 0 and text.timings & Timing.ON_BUY.value != 0
    return text if on_buy or is_active(kit, t, source) else kit.blank


@rule
def board_text(s: Thunderstone, kit: Kit, t: Table, source: int) -> Text:
    player = s.players[t.seat]
    if source == QUEST and player.quest != NONE:
        return kit.quests[player.quest].powers if player.quest_revealed else kit.quests[player.quest].goal
    if source == GUILD and player.guild != NONE:
        return kit.guilds[player.guild]
    if source == MONSTER and t.foe != NONE:
        return kit.monsters[t.foe].text
    if source == ROOM and t.foe != NONE:
        return kit.rooms[t.battle_room].text
    return kit.ranks[source - FIRST_RANK + 1].text if source >= FIRST_RANK else kit.blank


@rule
def source_count(s: Thunderstone, t: Table) -> int:
    """The cards in play, then the boards."""
    return t.count + FIRST_RANK - TABLE + s.players[t.seat].rank


@rule
def nth_source(t: Table, number: int) -> int:
    return number if number < t.count else TABLE + number - t.count


@rule
def has_pair(t: Table, cards: Filter) -> bool:
    """Two different cards, one for each side of the filter."""
    firsts = seconds = either = 0
    for index in range(t.count):
        card = t.cards[index]
        first, second = card.tags & cards.first == cards.first, card.tags & cards.second == cards.second
        if card.present and (first or second):
            firsts, seconds, either = firsts + first, seconds + second, either + 1
    return firsts > 0 and seconds > 0 and either > 1


@rule
def count(s: Thunderstone, kit: Kit, t: Table, measure: Measure, source: int, holder: int) -> int:
    what = measure.count
    if what == Count.CARDS:
        total = 0
        for index in range(t.count):
            if matches(t, index, measure.of, source, holder):
                total += 1
        return total
    if what == Count.PAIR:
        return 1 if has_pair(t, measure.of) else 0
    if what == Count.MONSTER:
        return 1 if t.foe != NONE and fits(measure.of, NONE, kit.monsters[t.foe].tags) else 0
    if what == Count.MONSTER_LEVEL:
        return kit.monsters[t.foe].level if t.foe != NONE else 0
    wounds, light = s.players[t.seat].wounds, t.totals[Verb.LIGHT]
    if what <= Count.KEYS:
        return wounds if what == Count.WOUNDS else light if what == Count.LIGHT else s.keys
    if what <= Count.PREVIOUS:
        return t.roll if what == Count.ROLL else t.previous
    return t.wounds_taken if what == Count.WOUNDS_TAKEN else t.caches_won


@rule
def holds(s: Thunderstone, kit: Kit, t: Table, ability: Ability, source: int, holder: int) -> bool:
    for index in range(ability.conditions):
        condition = ability.needs[index]
        if not condition.at_least <= count(s, kit, t, condition.measure, source, holder) < condition.below:
            return False
    return True


@rule
def amount_of(s: Thunderstone, kit: Kit, t: Table, step: Step, source: int, holder: int) -> int:
    amount = step.amount
    if step.per.count != Count.NOTHING:
        amount *= count(s, kit, t, step.per, source, holder)
    if step.limit.count != Count.NOTHING:
        amount = min(amount, count(s, kit, t, step.limit, source, holder))
    return amount
