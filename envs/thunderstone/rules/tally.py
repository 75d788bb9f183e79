"""Adding up the cards in play, with their traits, and who can wield what."""

from typing import Any

from ...core import blank, byte, clear, rule
from ...core.jit import int64
from ..components.kit import LARGEST_VALUE, NONE, Kit, Text
from ..state import MAX_IN_PLAY, MONSTER, ROOM, Pile, PlayArea, Sums, Thunderstone
from ..vocabulary import PLAYER_VALUES, Tag, Timing, Verb
from .conditions import amount_of, board_text, has_tag, has_timing, holds, is_active, is_card, nth_source, source_count


@rule
def raise_value(values: Any, verb: int, amount: int) -> None:
    values[verb] = max(min(amount + values[verb], LARGEST_VALUE), -LARGEST_VALUE)


@rule
def boost(t: PlayArea, giver: int, hero: int, verb: int, amount: int) -> None:
    """Add to a Hero's value, and note which card gave it, for `end_boosts`."""
    bonus = t.cards[hero].bonus
    before = int64(bonus[verb])
    raise_value(bonus, verb, amount)
    for entry in range(len(t.boosts)):
        noted = t.boosts[entry]
        if noted.amount == 0 and is_card(giver):
            noted.giver, noted.hero, noted.verb, noted.amount = giver, hero, verb, bonus[verb] - before
            return


@rule
def end_boosts(t: PlayArea, giver: int) -> None:
    for entry in range(len(t.boosts)):
        noted = t.boosts[entry]
        if noted.amount != 0 and noted.giver == giver:
            raise_value(t.cards[noted.hero].bonus, int64(noted.verb), -int64(noted.amount))
            noted.amount = 0


@rule
def clear_table(t: PlayArea, seat: int) -> None:
    clear(t)
    _claim(t, seat)


@rule
def _claim(t: PlayArea, seat: int) -> None:
    t.seat, t.foe, t.chosen, t.gained = seat, NONE, NONE, NONE


@rule
def lay(kit: Kit, t: PlayArea, kind: int) -> int:
    """Put a card into play and return its index. Ask `has_room` first."""
    card = t.cards[t.count]
    card.kind, card.tags, card.holder, card.present = kind, kit.cards[kind].tags, NONE, True
    t.count += 1
    return t.count - 1


@rule
def lay_all(kit: Kit, t: PlayArea, pile: Pile) -> None:
    kind, end = 0, t.count + pile.count
    while t.count < end:
        for _ in range(pile.of[kind]):
            lay(kit, t, kind)
        kind += 1


@rule
def preview(s: Thunderstone, kit: Kit, t: PlayArea, seat: int) -> None:
    """Fill `t`, which must be blank, as if `seat` had revealed its hand."""
    _claim(t, seat)
    lay_all(kit, t, s.players[seat].kept)
    lay_all(kit, t, s.players[seat].hand)
    tally(s, kit, t)


@rule
def add_traits(s: Thunderstone, kit: Kit, t: PlayArea, text: Text, source: int, holder: int, values: Any) -> int:
    """Add to `values` the traits of `text` whose conditions hold, and return the keywords that they grant."""
    keywords = 0
    for number in range(text.first, text.first + text.count):
        ability = kit.abilities[number]
        if has_timing(ability, Timing.ALWAYS) and holds(s, kit, t, ability, source, holder):
            for index in range(ability.first_step, ability.first_step + ability.steps):
                step = kit.steps[index]
                if step.verb == Verb.KEYWORDS:
                    keywords |= step.cards.first
                else:
                    raise_value(values, step.verb, amount_of(s, kit, t, step, source, holder))
    return keywords


@rule
def tally(s: Thunderstone, kit: Kit, t: PlayArea) -> None:
    """Bring every card's tags and values, and the totals, up to date."""
    for index in range(t.count):
        t.cards[index].tags = kit.cards[t.cards[index].kind].tags
        t.cards[index].weapons = 0
    for index in range(t.count):
        card = t.cards[index]
        if card.holder != NONE and kit.cards[card.kind].is_wielded:
            card.tags |= Tag.WIELDED.value
            if has_tag(card, Tag.WEAPON):
                t.cards[card.holder].tags |= Tag.ARMED.value
                t.cards[card.holder].weapons += 1
    # Heroes go first, because the keywords that they gain can matter to what they hold.
    for heroes in (True, False):
        for index in range(t.count):
            if has_tag(t.cards[index], Tag.HERO) == heroes:
                _value_card(s, kit, t, index)
    _add_up(s, kit, t)


@rule
def _value_card(s: Thunderstone, kit: Kit, t: PlayArea, index: int) -> None:
    card = t.cards[index]
    printed = kit.cards[card.kind]
    for verb in range(PLAYER_VALUES):
        card.values[verb] = byte(printed.values[verb] + card.bonus[verb])
    if has_timing(printed.text, Timing.ALWAYS) and is_active(kit, t, index):
        card.tags |= add_traits(s, kit, t, printed.text, index, card.holder, card.values)
    card.spare_skill = card.values[Verb.SKILL]
    if card.holder != NONE:
        t.cards[card.holder].spare_skill += card.values[Verb.SKILL] - max(card.values[Verb.SKILL_NEEDED], 0)


@rule
def _add_up(s: Thunderstone, kit: Kit, t: PlayArea) -> None:
    boards = blank(Sums)
    for number in range(t.count, source_count(s, t)):
        source = nth_source(t, number)
        if source in (MONSTER, ROOM):
            continue
        text = board_text(s, kit, t, source)
        if has_timing(text, Timing.ALWAYS):
            add_traits(s, kit, t, text, source, NONE, boards.values)
    for verb in range(PLAYER_VALUES):
        t.totals[verb] = t.extra[verb] + boards.values[verb]
    t.starter_physical, t.starter_magic, t.overloaded = 0, 0, False
    for index in range(t.count):
        card = t.cards[index]
        if is_active(kit, t, index):
            for verb in range(PLAYER_VALUES):
                t.totals[verb] += card.values[verb]
            if has_tag(card, Tag.STARTER):
                t.starter_physical += card.values[Verb.PHYSICAL]
                t.starter_magic += card.values[Verb.MAGIC]
            if card.spare_skill < 0:
                t.overloaded = True
        elif card.present:
            t.totals[Verb.GOLD] += card.values[Verb.GOLD]


@rule
def gold(t: PlayArea) -> int:
    return max(t.totals[Verb.GOLD] - t.spent, 0)


@rule
def has_room(t: PlayArea) -> bool:
    return t.count < MAX_IN_PLAY


@rule
def is_loose(kit: Kit, t: PlayArea, index: int) -> bool:
    """Whether the card can still be handed to a Hero: a Weapon, an Item that needs Skill, or a Skill boost."""
    card = t.cards[index]
    handed = kit.cards[card.kind].is_wielded or kit.cards[card.kind].is_boost
    return handed != 0 and card.present != 0 and card.holder == NONE and not card.stripped


@rule
def skill_needed(s: Thunderstone, kit: Kit, t: PlayArea, item: int, hero: int) -> int:
    printed, traits = kit.cards[t.cards[item].kind], blank(Sums)
    if has_timing(printed.text, Timing.ALWAYS):
        add_traits(s, kit, t, printed.text, item, hero, traits.values)
    return max(printed.values[Verb.SKILL_NEEDED] + traits.values[Verb.SKILL_NEEDED], 0)


@rule
def has_free_hand(kit: Kit, t: PlayArea, item: int, hero: int) -> bool:
    card = t.cards[hero]
    if not card.present or not has_tag(card, Tag.HERO):
        return False
    limit = kit.cards[card.kind].weapon_limit
    return limit == 0 or card.weapons < limit or not has_tag(t.cards[item], Tag.WEAPON)


@rule
def can_hold(s: Thunderstone, kit: Kit, t: PlayArea, item: int, hero: int) -> bool:
    return has_free_hand(kit, t, item, hero) and skill_needed(s, kit, t, item, hero) <= t.cards[hero].spare_skill
