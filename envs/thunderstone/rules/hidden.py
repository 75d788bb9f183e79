"""Redrawing what a seat cannot know: others' hands, deck tops and Side Quests, and face-down Monsters."""

from ...core import blank, clear, rule
from ..actions import KINDS, QUESTS, ROOMS
from ..components.kit import KEY, NONE, Kit
from ..state import Heap, Player, Thunderstone
from .piles import add, pour, take_any


@rule
def redraw(s: Thunderstone, kit: Kit, seat: int) -> None:
    for other in range(s.seats):
        if other != seat:
            _redraw_cards(s, s.players[other])
    _redraw_quests(s, kit, seat)
    for room in range(ROOMS):
        if s.lairs[room].face_down:
            add(s.monsters[s.lairs[room].deck], s.lairs[room].monster, 1)
    for from_setup in (True, False):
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
    for kind in range(KINDS if player.known.count else 0):
        add(player.deck, kind, -player.known.of[kind])
        add(player.hand, kind, player.known.of[kind])
    for place in range(player.top_count):
        add(player.deck, player.tops[place], 1 if player.top_is_secret[place] else 0)
    for place in range(player.top_count):
        if player.top_is_secret[place]:
            player.tops[place] = take_any(player.deck, s.guesses)
    for _ in range(unknown):
        add(player.hand, take_any(player.deck, s.guesses), 1)


@rule
def _redraw_quests(s: Thunderstone, kit: Kit, seat: int) -> None:
    """The others were dealt from what this seat has not seen."""
    unseen, dealt, each = blank(Heap), blank(Heap), 0
    for quest in range(QUESTS):
        seen = s.players[seat].dealt_quests[quest] != 0
        each += seen
        for other in range(s.seats):
            seen = seen or (s.players[other].quest_revealed != 0 and s.players[other].quest == quest)
        add(unseen, quest, 1 if kit.has_quest[quest] and not seen else 0)
    for other in range(s.seats if each else 0):
        player = s.players[other]
        if other == seat:
            continue
        clear(dealt)
        if player.quest_revealed:
            add(dealt, player.quest, 1)
        while dealt.count < each:
            add(dealt, take_any(unseen, s.guesses), 1)
        for quest in range(QUESTS):
            player.dealt_quests[quest] = dealt.of[quest] > 0
        if player.quest != NONE and not player.quest_revealed:
            player.quest = take_any(dealt, s.guesses)
