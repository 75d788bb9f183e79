"""Laying out the Village and the Dungeon, and dealing."""

from ...core import NOBODY, below, blank, clear, report, rule, top
from ..actions import LEVELS, ROOMS
from ..components.kit import (
    CLASSES,
    DEPTHS,
    GIANT_RAT,
    GROUP_SIZE,
    GROUPS,
    KEY,
    MARKET,
    NONE,
    RATIONS,
    Kit,
    Setup,
)
from ..state import WILDERNESS, Pile, Thunderstone
from ..vocabulary import Tag, Verb
from .agenda import push, push_optional
from .conditions import has_tag
from .dungeon import depth_of
from .piles import add, take_any
from .scoring import FULL_HP
from .turns import begin_turn
from .village import MARKET_TYPES, TYPED_SLOTS, is_epic, turn_up
from .zones import draw_to_hand

CLASS_TAGS = (Tag.CLERIC.value, Tag.FIGHTER.value, Tag.ROGUE.value, Tag.WIZARD.value)
NOT_FOR_SALE = Tag.STARTER | Tag.WOUND | Tag.TREASURE | Tag.LEGENDARY
QUESTS_DEALT = 3


@rule
def setup(s: Thunderstone, kit: Kit) -> None:
    lay_out(s, kit)
    begin_turn(s, 0)
    offer_boards(s, kit)
    s.to_act = top(s).seat


@rule
def lay_out(s: Thunderstone, kit: Kit) -> None:
    _stock_heroes(s, kit)
    if kit.setup == Setup.EPIC_WITH_PILES:
        _pile_heroes(s, kit)
    _stock_market(s, kit)
    _fill_dungeon(s, kit)
    for seat in range(s.seats):
        player = s.players[seat]
        player.guild, player.quest, player.gear[RATIONS] = NONE, NONE, seat
        for kind in range(len(kit.cards)):
            add(player.deck, kind, kit.cards[kind].starter_copies)
            add(player.owned, kind, kit.cards[kind].starter_copies)


@rule
def _stock_heroes(s: Thunderstone, kit: Kit) -> None:
    for slot in range(CLASSES):
        fitting = blank(Pile)
        for kind in range(len(kit.cards)):
            if kit.cards[kind].level == 1 and kit.cards[kind].tags & CLASS_TAGS[slot] and s.supply.of[kind] == 0:
                add(fitting, kind, 1)
        s.heroes[slot] = kit.heroes[slot] if kit.setup == Setup.LISTED else take_any(fitting, s.setup_luck)
        for kind in range(s.heroes[slot], s.heroes[slot] + LEVELS):
            add(s.supply, kind, kit.cards[kind].copies)


@rule
def _pile_heroes(s: Thunderstone, kit: Kit) -> None:
    """One of each level 1 Hero: those drawn on top, the others under their first class. The rest wait in the box."""
    for kind in range(len(kit.cards)):
        card, on_top = kit.cards[kind], s.supply.of[kind] > 0
        if card.level > 1:
            add(s.supply, kind, card.copies - s.supply.of[kind])
        elif card.level == 1 and on_top:
            add(s.supply, kind, 1 - card.copies)
        elif card.level == 1:
            for pile in range(len(s.hero_piles)):
                if card.tags & CLASS_TAGS[pile]:
                    add(s.hero_piles[pile], kind, 1)
                    break


@rule
def _stock_market(s: Thunderstone, kit: Kit) -> None:
    for kind in range(len(kit.cards)):
        card = kit.cards[kind]
        if card.level > 0:
            continue
        if card.tags & NOT_FOR_SALE:
            add(s.treasures if has_tag(card, Tag.TREASURE) else s.supply, kind, card.copies)
        elif card.copies > 0 and kit.setup != Setup.LISTED:
            add(s.undealt, kind, 1)
    left_out = below(s.setup_luck, len(MARKET_TYPES))  # the other two types get a third stack
    for slot in range(MARKET):
        if kit.setup == Setup.LISTED:
            s.market[slot] = kit.market[slot]
        elif slot < TYPED_SLOTS or kit.setup == Setup.RANDOM:
            kinds = slot // 2 if slot < TYPED_SLOTS else (left_out + slot - TYPED_SLOTS + 1) % len(MARKET_TYPES)
            s.market[slot] = turn_up(s, kit, MARKET_TYPES[kinds])
        else:
            s.market[slot] = NONE
        if not is_epic(kit):
            add(s.supply, s.market[slot], kit.cards[s.market[slot]].copies - s.supply.of[s.market[slot]])
    if kit.setup == Setup.RANDOM:
        clear(s.undealt)


@rule
def _fill_dungeon(s: Thunderstone, kit: Kit) -> None:
    for deck in range(DEPTHS):
        if is_epic(kit):
            _mix_monsters(s, kit, deck)
            continue
        groups = blank(Pile)
        for group in range(GROUPS):
            if kit.group_levels[group] == deck + 1:
                add(groups, group, 1)
        group = kit.groups[deck] if kit.setup == Setup.LISTED else take_any(groups, s.setup_luck)
        for monster in range(len(kit.monsters)):
            if kit.monsters[monster].group == group:
                add(s.monsters[deck], monster, kit.monsters[monster].copies)
    s.lairs[WILDERNESS].monster = GIANT_RAT
    for room in range(1, ROOMS):
        lair, deck = s.lairs[room], depth_of(room) - 1
        lair.monster = take_any(s.monsters[deck], s.monster_luck[deck])
        lair.deck, lair.face_down, lair.from_setup = deck, kit.rooms[room].face_down, True
    for deck in range(DEPTHS):
        add(s.monsters[deck], KEY, deck + 1)


@rule
def _mix_monsters(s: Thunderstone, kit: Kit, deck: int) -> None:
    """Epic mode: ten different titles. Where a level has fewer, each comes round again."""
    titles = blank(Pile)
    for _ in range(GROUP_SIZE):
        if titles.count == 0:
            for monster in range(len(kit.monsters)):
                if kit.monsters[monster].level == deck + 1 and kit.monsters[monster].group != NONE:
                    add(titles, monster, 1)
        add(s.monsters[deck], take_any(titles, s.setup_luck), 1)


@rule
def offer_boards(s: Thunderstone, kit: Kit) -> None:
    """Each seat may take the Savant, then each keeps a Side Quest and joins a Guild. Only then are hands drawn."""
    quests, guilds = blank(Pile), blank(Pile)
    has_classes = kit.prestige != 0 and kit.revision >= 1  # before, nobody was asked
    for quest in range(len(kit.quests)):
        if kit.has_quest[quest]:
            add(quests, quest, 1)
    for guild in range(len(kit.guilds)):
        if kit.has_guild[guild]:
            add(guilds, guild, 1)
    asks_guilds = guilds.count > 0 and not kit.deal_guilds
    each = min(QUESTS_DEALT, quests.count // s.seats)
    if not asks_guilds and not has_classes and each == 0:
        deal_hands(s)
    else:
        push(s, Verb.DEAL, 1).seat = NOBODY
    if asks_guilds:
        for seat in range(s.seats - 1, -1, -1):
            push(s, Verb.JOIN_GUILD, 1).seat = seat
    if each > 0:
        for seat in range(s.seats - 1, -1, -1):
            push(s, Verb.KEEP_QUEST, 1).seat = seat
            for _ in range(each):
                s.players[seat].dealt_quests[take_any(quests, s.setup_luck)] = True
    if has_classes:
        for seat in range(s.seats - 1, -1, -1):
            push_optional(s, Verb.TAKE_CLASS, 1).seat = seat
    if kit.deal_guilds and guilds.count > 0:
        for seat in range(s.seats):
            s.players[seat].guild = take_any(guilds, s.setup_luck)
            add(guilds, s.players[seat].guild, 1)  # several Champions may be in one Guild


@rule
def deal_hands(s: Thunderstone) -> None:
    for seat in range(s.seats):
        draw_to_hand(s, s.players[seat], FULL_HP)
        report(seat, "{:seat} is dealt {:cards}.", seat, s.players[seat].hand)
