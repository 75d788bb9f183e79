"""Redrawing what a seat cannot know: others' hands, deck tops and Side Quests, and face-down Monsters."""

from ...core import blank, clear, rule
from ..actions import ROOMS
from ..components.kit import KEY, NONE, Kit
from ..state import Pile, Player, Thunderstone
from .piles import add, pour, take_any


@rule
def redraw(s: Thunderstone, kit: Kit, seat: int) -> None:
    for other in range(s.seats):
        if other != seat:
            _redraw_cards(s, s.players[other])
    _redraw_quests(s, kit, seat)
    redraw_monsters(s)


@rule
def redraw_monsters(s: Thunderstone) -> None:
    for room in range(ROOMS):
        if s.lairs[room].face_down:
            add(s.monsters[s.lairs[room].deck], s.lairs[room].monster, 1)
    for from_setup in (True, False):  # those laid at setup first, since they cannot be Keys
        for room in range(ROOMS):
            lair = s.lairs[room]
            if lair.face_down and (lair.from_setup != 0) == from_setup:
                deck = s.monsters[lair.deck]
                keys = deck.of[KEY] if from_setup else 0
                add(deck, KEY, -keys)
                lair.monster = take_any(deck, s.guesses)
                add(deck, KEY, keys)


@rule
def _redraw_cards(s: Thunderstone, player: Player) -> None:
    unknown = player.hand.count - player.known.count
    pour(player.hand, player.deck)
    if player.known.count > 0:
        for kind in range(len(player.known.of)):
            add(player.deck, kind, -player.known.of[kind])
            add(player.hand, kind, player.known.of[kind])
    for place in range(player.top_count):
        if player.top_is_secret[place]:
            add(player.deck, player.tops[place], 1)
    for place in range(player.top_count):
        if player.top_is_secret[place]:
            player.tops[place] = take_any(player.deck, s.guesses)
    for _ in range(unknown):
        add(player.hand, take_any(player.deck, s.guesses), 1)


@rule
def _redraw_quests(s: Thunderstone, kit: Kit, seat: int) -> None:
    """Deal the others' Side Quests again, from those that `seat` has not seen."""
    unseen, dealt, each = blank(Pile), blank(Pile), 0
    for quest in range(len(kit.quests)):
        seen = s.players[seat].dealt_quests[quest] != 0
        if seen:
            each += 1
        for other in range(s.seats):
            seen = seen or (s.players[other].quest_revealed != 0 and s.players[other].quest == quest)
        if kit.has_quest[quest] and not seen:
            add(unseen, quest, 1)
    if each == 0:
        return
    for other in range(s.seats):
        player = s.players[other]
        if other == seat:
            continue
        clear(dealt)
        if player.quest_revealed:
            add(dealt, player.quest, 1)
        while dealt.count < each:
            add(dealt, take_any(unseen, s.guesses), 1)
        for quest in range(len(kit.quests)):
            player.dealt_quests[quest] = dealt.of[quest] > 0
        if player.quest != NONE and not player.quest_revealed:
            player.quest = take_any(dealt, s.guesses)
