"""The stacks: what is for sale, buying, and levelling."""

from ...core import EVERYONE, blank, report, report_points, rule
from ..actions import LEVELS, Act
from ..components.kit import CLASSES, MARKET, NONE, Kit, Setup
from ..state import WILDERNESS, Pile, PlayArea, Thunderstone
from ..vocabulary import Tag, Timing, Verb
from .agenda import push, push_optional
from .conditions import has_tag
from .piles import add, take, take_any
from .zones import gain, leave_play

STACKS = CLASSES + MARKET
TYPED_SLOTS = 6  # two each of Items, Spells and Weapons; the last two take any
MARKET_TYPES = (Tag.ITEM.value, Tag.SPELL.value, Tag.WEAPON.value)
LEVEL_SURCHARGE = 2


@rule
def visit(s: Thunderstone, place: int) -> None:
    """Push the steps of a Village turn: reveal, use abilities, buy, heal and level."""
    push_errands(s, place)
    push_arrival(s, place)


@rule
def push_errands(s: Thunderstone, place: int) -> None:
    if place != Act.TEMPLE:
        push_optional(s, Verb.ABILITIES, Timing.AFTER_VILLAGE.value)
        push_optional(s, Verb.LEVEL, 2 if place == Act.GUILDS_QUARTER else 1)
    push_optional(s, Verb.HEAL, 2 if place == Act.TEMPLE else 1)
    push_optional(s, Verb.SHOP, 1)


@rule
def push_arrival(s: Thunderstone, place: int) -> None:
    s.players[s.table.seat].room = WILDERNESS
    push_optional(s, Verb.ABILITIES, Timing.VILLAGE.value)
    push(s, Verb.REVEAL, 1)
    if place == Act.TEMPLE:
        push(s, Verb.TEMPLE, s.players[s.table.seat].hand.count)
    elif place == Act.MARKETPLACE and s.undealt.count > 0:
        push(s, Verb.RESTOCK, 1)
        if s.market[TYPED_SLOTS] != NONE and s.market[TYPED_SLOTS + 1] != NONE:
            push(s, Verb.MAKE_ROOM, 1)


@rule
def is_epic(kit: Kit) -> bool:
    return kit.setup == Setup.EPIC or kit.setup == Setup.EPIC_WITH_PILES


@rule
def can_raid(t: PlayArea) -> bool:
    return not t.raiding and t.place != Act.TEMPLE


@rule
def on_sale(s: Thunderstone, kit: Kit, stack: int) -> int:
    """The top card of a stack, or NONE if there is none or it has no price."""
    kind = s.heroes[stack] if stack < CLASSES else s.market[stack - CLASSES]
    if kind == NONE:
        return NONE
    while s.supply.of[kind] == 0 and 0 < kit.cards[kind].level < LEVELS and kit.setup != Setup.EPIC_WITH_PILES:
        kind += 1
    return kind if s.supply.of[kind] > 0 and kit.cards[kind].cost != NONE else NONE


@rule
def gain_from_supply(s: Thunderstone, kit: Kit, kind: int) -> None:
    take(s.supply, kind)
    for stack in range(len(s.hero_piles)):
        if s.heroes[stack] == kind and s.hero_piles[stack].count > 0:
            s.heroes[stack] = take_any(s.hero_piles[stack], s.market_luck)
            add(s.supply, s.heroes[stack], 1)
            report(EVERYONE, "{:card} comes on sale.", s.heroes[stack])
    if is_epic(kit):
        for slot in range(MARKET):
            if s.market[slot] == kind:
                s.market[slot] = turn_up(s, kit, MARKET_TYPES[slot // 2]) if slot < TYPED_SLOTS else NONE
    gain(s, kit, kind)


@rule
def of_type(kit: Kit, pile: Pile, tag: int, found: Pile) -> None:
    for kind in range(len(pile.of)):
        if kit.cards[kind].tags & tag:
            add(found, kind, pile.of[kind])


@rule
def turn_up(s: Thunderstone, kit: Kit, tag: int) -> int:
    """Epic mode: the top card of one of the three decks comes on sale."""
    deck = blank(Pile)
    of_type(kit, s.undealt, tag, deck)
    if deck.count == 0:
        return NONE
    kind = take_any(deck, s.market_luck)
    take(s.undealt, kind)
    add(s.supply, kind, 1)
    report(EVERYONE, "{:card} comes on sale.", kind)
    return kind


@rule
def buy(s: Thunderstone, kit: Kit, kind: int) -> None:
    s.table.spent += kit.cards[kind].cost
    report(EVERYONE, "{:seat} pays {} gold.", s.table.seat, kit.cards[kind].cost)
    push_optional(s, Verb.ABILITIES, Timing.ON_BUY.value)
    gain_from_supply(s, kit, kind)


@rule
def level_price(kit: Kit, kind: int) -> int:
    return kit.cards[kind].level + LEVEL_SURCHARGE


@rule
def can_level(s: Thunderstone, kit: Kit, index: int, free: bool) -> bool:
    card = s.table.cards[index]
    level = kit.cards[card.kind].level
    if not has_tag(card, Tag.HERO) or card.borrowed or card.has_risen or s.table.place == Act.TEMPLE:
        return False
    if not free and s.players[s.table.seat].xp < level_price(kit, card.kind):
        return False
    if level > 0:
        return level < LEVELS and s.supply.of[card.kind + 1] > 0
    if has_tag(card, Tag.LEVEL_0):
        for stack in range(CLASSES):
            if s.supply.of[s.heroes[stack]] > 0:
                return True
    return False


@rule
def level_up(s: Thunderstone, kit: Kit, index: int, free: bool) -> None:
    kind = s.table.cards[index].kind
    if not free:
        seat, price = s.table.seat, level_price(kit, kind)
        s.players[seat].xp -= price
        report_points(seat, -price, "{:seat} pays {} XP, and has {} left.", seat, price, s.players[seat].xp)
    leave_play(s, kit, index, Verb.DESTROY.value)
    if kit.cards[kind].level == 0:
        push(s, Verb.PROMOTE, 1)
    else:
        rise_to(s, kit, kind + 1)


@rule
def rise_to(s: Thunderstone, kit: Kit, kind: int) -> None:
    s.table.risen[kind] += 1
    gain_from_supply(s, kit, kind)
