"""Reading a card's text against the table: filters, counts and conditions.

`source` is the card or board that asks, and `holder` the Hero that holds it, or might.
"""

from ...core import rule
from ..components.kit import NONE, Ability, Card, Filter, Kit, Measure, Step, Text
from ..state import FIRST_RANK, GUILD, MAX_IN_PLAY, MONSTER, QUEST, ROOM, PlayArea, Played, Thunderstone
from ..vocabulary import Count, Tag, Timing, Verb


@rule
def has_tag(card: Card | Played, tag: Tag) -> bool:
    return card.tags & tag.value != 0


@rule
def has_timing(text: Text | Ability, timing: Timing) -> bool:
    return text.timings & timing.value != 0


@rule
def is_card(source: int) -> bool:
    """Whether `source` is the index of a card in play, rather than a board, a Monster or a room."""
    return source < MAX_IN_PLAY


@rule
def _has_all(tags: int, wanted: int) -> bool:
    return tags & wanted == wanted


@rule
def fits(cards: Filter, kind: int, tags: int) -> bool:
    if tags & cards.without or (cards.kind != NONE and cards.kind != kind):
        return False
    return _has_all(tags, cards.first) or (cards.second != 0 and _has_all(tags, cards.second))


@rule
def holder_of(t: PlayArea, source: int) -> int:
    return t.cards[source].holder if is_card(source) else NONE


@rule
def tags_for(t: PlayArea, index: int, source: int, holder: int) -> int:
    """The tags of the card at `index`, with those that say how it stands to `source`."""
    card = t.cards[index]
    tags = card.tags | (Tag.THIS.value if index == source else Tag.OTHER.value)
    if index == t.chosen:
        tags |= Tag.CHOSEN.value
    if index == holder:
        tags |= Tag.HOLDER.value
    if card.holder == source:
        tags |= Tag.HELD.value
    return tags


@rule
def matches(t: PlayArea, index: int, cards: Filter, source: int, holder: int) -> bool:
    return t.cards[index].present != 0 and fits(cards, t.cards[index].kind, tags_for(t, index, source, holder))


@rule
def is_active(kit: Kit, t: PlayArea, index: int) -> bool:
    """A card that must be wielded gives nothing but gold until it is."""
    card = t.cards[index]
    return card.present != 0 and (card.holder != NONE or not kit.cards[card.kind].is_wielded)


@rule
def text_of(s: Thunderstone, kit: Kit, t: PlayArea, source: int) -> Text:
    if not is_card(source):
        return board_text(s, kit, t, source)
    text = kit.cards[t.cards[source].kind].text
    # Nothing is wielded in the Village, yet a Dagger can be destroyed on buying.
    on_buy = t.cards[source].present != 0 and has_timing(text, Timing.ON_BUY)
    return text if on_buy or is_active(kit, t, source) else kit.blank


@rule
def board_text(s: Thunderstone, kit: Kit, t: PlayArea, source: int) -> Text:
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
def source_count(s: Thunderstone, t: PlayArea) -> int:
    """How many sources of abilities there are: the cards in play, then the boards. `nth_source` lists them."""
    return t.count + FIRST_RANK - MAX_IN_PLAY + s.players[t.seat].rank


@rule
def nth_source(t: PlayArea, number: int) -> int:
    return number if number < t.count else MAX_IN_PLAY + number - t.count


@rule
def has_pair(t: PlayArea, cards: Filter) -> bool:
    """Whether two different cards in play match the two sides of the filter."""
    has_first, has_second, matching = False, False, 0
    for index in range(t.count):
        card = t.cards[index]
        first, second = _has_all(card.tags, cards.first), _has_all(card.tags, cards.second)
        if card.present and (first or second):
            has_first, has_second, matching = has_first or first, has_second or second, matching + 1
    return has_first and has_second and matching > 1


@rule
def wound_cards(t: PlayArea) -> int:
    cards = 0
    for index in range(t.count):
        if t.cards[index].present and has_tag(t.cards[index], Tag.WOUND):
            cards += 1
    return cards


@rule
def count(s: Thunderstone, kit: Kit, t: PlayArea, measure: Measure, source: int, holder: int) -> int:
    what = measure.count
    if what == Count.CARDS or what == Count.LEVELS:
        total = 0
        for index in range(t.count):
            if matches(t, index, measure.of, source, holder):
                total += 1 if what == Count.CARDS else kit.cards[t.cards[index].kind].level
        return total
    if what == Count.PAIR:
        return 1 if has_pair(t, measure.of) else 0
    if what == Count.MONSTER:
        return 1 if t.foe != NONE and fits(measure.of, NONE, kit.monsters[t.foe].tags) else 0
    if what == Count.MONSTER_LEVEL:
        return kit.monsters[t.foe].level if t.foe != NONE else 0
    if what == Count.WOUNDS:
        return s.players[t.seat].wounds + (wound_cards(t) if kit.revision >= 1 else 0)  # before, only tokens
    if what == Count.LIGHT:
        return t.totals[Verb.LIGHT]
    if what == Count.KEYS:
        return s.keys
    if what == Count.ROLL:
        return t.roll
    if what == Count.PREVIOUS:
        return t.previous
    return t.wounds_taken if what == Count.WOUNDS_TAKEN else t.caches_won


@rule
def holds(s: Thunderstone, kit: Kit, t: PlayArea, ability: Ability, source: int, holder: int) -> bool:
    """Whether all of an ability's conditions are met."""
    for index in range(ability.conditions):
        condition = ability.needs[index]
        if not condition.at_least <= count(s, kit, t, condition.measure, source, holder) < condition.below:
            return False
    return True


@rule
def amount_of(s: Thunderstone, kit: Kit, t: PlayArea, step: Step, source: int, holder: int) -> int:
    amount = step.amount
    if step.per.count != Count.NOTHING:
        amount *= count(s, kit, t, step.per, source, holder)
    if step.limit.count != Count.NOTHING:
        amount = min(amount, count(s, kit, t, step.limit, source, holder))
    return amount
