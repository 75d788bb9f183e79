"""The observation, which has all that a player at the table sees, and the figures reported about a game."""

from typing import Annotated

import numpy as np

from ...core import Bounds, ByteFeatures, Features, blank, prefetch, rule, top
from ...core.jit import int64
from ..actions import KINDS, QUESTS, RANKS, ROOMS, WIELD
from ..components.kit import CLASSES, DEPTHS, GROUPS, MARKET, MAX_PLAYERS, MONSTERS, NONE, Kit, Setup
from ..rules.conditions import is_card
from ..rules.dungeon import is_savant, light_in_hand, shown_monster, unseen_monsters
from ..rules.piles import total_worth
from ..rules.scoring import score
from ..rules.tally import gold
from ..rules.village import on_sale
from ..rules.zones import MOST_KEPT
from ..state import MAX_IN_PLAY, MAX_TOPS, Pile, Player, Thunderstone
from ..vocabulary import Timing, Verb
from .summary import COUNT, GAP, Summary, clamp, counted, show_question, show_summary

# A card's code counts from 1 among the cards that are no Hero's level, and from -1 among those that are.
CODES = np.where(WIELD >= 0, np.cumsum(WIELD >= 0), -np.cumsum(WIELD < 0, dtype=np.int64))


class Standing(ByteFeatures):
    asked: Annotated[bool, "It must answer the question"]
    has_turn: Annotated[bool, "It is this seat's turn"]
    savant: Annotated[bool, "It is a Savant"]
    behind: Annotated[int, GAP, "Your score minus its score"]
    turns: Annotated[int, COUNT, "Turns that it has finished"]
    piles: Annotated[list[int], 3, COUNT, "Cards in its hand, its deck and its discards"]
    strength: Annotated[list[int], 3, COUNT, "Printed Attack, gold and Light on all the cards that it owns"]


class Holdings(ByteFeatures):
    owned: Annotated[list[int], KINDS, COUNT, "By card: owned by that seat, anywhere"]
    discards: Annotated[list[int], KINDS, COUNT, "By card: in its discards"]
    static: Annotated[list[int], MOST_KEPT, GAP, "The codes of the Static cards that it keeps in play"]


class InPlay(ByteFeatures):
    card: Annotated[int, GAP, "The code of each card in play, in the order played"]
    holder: Annotated[int, COUNT, "The 1-based index, in this list, of the Hero that holds it"]
    spare_skill: Annotated[int, GAP, "Skill that it has left"]
    borrowed: Annotated[bool, "It returns to the destroyed pile"]


class Details(ByteFeatures):
    over: Annotated[list[bool], 2, "The game is over; it was truncated"]
    asking: Annotated[int, GAP, "The code of the card that asks the question"]
    after_battle: Annotated[bool, "The choice of order is about After Battle effects"]
    totals: Annotated[list[int], 4, GAP, "Attack, magic Attack, gold and Light in play, whoever's turn it is"]
    face_down: Annotated[list[bool], ROOMS, "By room: a Monster lies face down there"]
    on_sale: Annotated[list[int], CLASSES + MARKET, GAP, "The code of each stack's top card"]
    deck_top: Annotated[list[int], MAX_TOPS, GAP, "The codes of the cards that you put on your deck, top first"]
    quests_dealt: Annotated[list[bool], QUESTS, "The Side Quests that you were dealt"]
    hand: Annotated[list[int], KINDS, COUNT, "By card: in your hand, and not yet played"]
    destroyed: Annotated[list[int], KINDS, COUNT, "By card: in the destroyed pile"]
    hero_piles: Annotated[list[int], KINDS, COUNT, "By card: under the top of an Epic Hero pile"]
    monsters: Annotated[
        list[list[int]], DEPTHS, MONSTERS, COUNT, "By deck and Monster: copies left, including any dealt face down"
    ]
    holdings: Annotated[list[Holdings], MAX_PLAYERS]
    in_play: Annotated[list[InPlay], MAX_IN_PLAY]


class Overview(Summary):
    seat: Annotated[list[bool], MAX_PLAYERS, "Your place in the turn order"]
    ranks_earned: Annotated[int, COUNT, "Ranks that this turn's win lets its Champion pay for"]
    rank_prices: Annotated[list[int], 2, COUNT, "The XP that your next two Ranks cost"]
    groups: Annotated[list[bool], GROUPS, "By Monster group: one of its Monsters is face up"]
    standings: Annotated[list[Standing], MAX_PLAYERS]


class Observation(Overview):
    details: Details


class Figures(Features):
    score: Annotated[int, Bounds(-999, 9999), "Score"]
    lead: Annotated[int, Bounds(-9999, 9999), "Lead over the best rival"]
    turns: Annotated[int, Bounds(0, 999), "Turns"]
    kills: Annotated[int, Bounds(0, 999), "Monsters killed"]
    keys: Annotated[int, Bounds(0, 9), "Keys found"]
    rank: Annotated[int, Bounds(0, 9), "Savant Rank"]
    cards: Annotated[int, Bounds(0, 999), "Cards owned"]
    guardian_xp: Annotated[int, Bounds(0, 999), "XP from the Guardian"]
    quest_done: Annotated[bool, "Side Quest revealed"]


@rule
def measure(s: Thunderstone, kit: Kit, seat: int, figures: Figures) -> None:
    player, best = s.players[seat], -999
    for other in range(s.seats):
        if other != seat:
            best = max(best, score(kit, s.players[other]))
    figures.score, figures.lead = score(kit, player), score(kit, player) - best
    figures.turns, figures.kills, figures.keys, figures.rank = player.turns, player.kills, player.keys, player.rank
    figures.cards, figures.guardian_xp = player.owned.count, player.guardian_xp
    figures.quest_done = player.quest_revealed


@rule
def observe(s: Thunderstone, kit: Kit, seat: int, o: Observation) -> None:
    prefetch(s.destroyed)
    observe_overview(s, kit, seat, o)
    show_details(s, kit, seat, o.details)


@rule
def observe_overview(s: Thunderstone, kit: Kit, seat: int, o: Overview) -> None:
    show_summary(s, kit, seat, o)
    player = s.players[seat]
    o.seat[seat], o.ranks_earned = True, s.table.ranks_earned
    for ahead in range(min(len(o.rank_prices), RANKS - player.rank)):
        o.rank_prices[ahead] = kit.ranks[player.rank + ahead + 1].price
    for step in range(s.seats):
        other, shown = (seat + step) % s.seats, o.standings[step]
        shown.asked, shown.has_turn = s.to_act == other, s.table.seat == other and not s.over
        shown.behind = int64(o.champions[0].score) - o.champions[step].score
        _show_standing(kit, s.players[other], shown)
    for room in range(ROOMS):
        monster = shown_monster(s, room)
        if monster != NONE and kit.monsters[monster].group != NONE:
            o.groups[kit.monsters[monster].group] = True
    if not s.over:
        show_question(s, kit, o)


@rule
def show_details(s: Thunderstone, kit: Kit, seat: int, details: Details) -> None:
    for step in range(s.seats):
        _show_holdings(s.players[(seat + step) % s.seats], details.holdings[step])
    _show_own_cards(s.players[seat], details)
    _show_piles(s, kit, details)
    details.over[0], details.over[1] = s.over, s.truncated
    if not s.over:
        _show_table(s, details)


@rule
def _show_standing(kit: Kit, player: Player, shown: Standing) -> None:
    shown.savant, shown.turns = is_savant(kit, player), player.turns
    shown.piles[0], shown.piles[1] = counted(player.hand.count), counted(player.deck.count + player.top_count)
    shown.piles[2] = counted(player.discards.count)
    for value in range(len(shown.strength)):
        shown.strength[value] = counted(total_worth(player.owned, kit.strengths[value].of))


@rule
def copy_counts(counts: list[int], pile: Pile) -> None:
    for kind in range(len(counts)):
        counts[kind] = pile.of[kind]


@rule
def _show_holdings(player: Player, shown: Holdings) -> None:
    copy_counts(shown.owned, player.owned)
    copy_counts(shown.discards, player.discards)
    if player.kept.count > 0:
        place = 0
        for kind in range(KINDS):
            for _ in range(player.kept.of[kind]):
                shown.static[place], place = CODES[kind], place + 1


@rule
def show_deck_top(player: Player, codes: list[int]) -> None:
    for place in range(player.top_count):
        codes[place] = CODES[player.tops[player.top_count - 1 - place]]


@rule
def _show_own_cards(player: Player, shown: Details) -> None:
    copy_counts(shown.hand, player.hand)
    show_deck_top(player, shown.deck_top)
    for quest in range(QUESTS):
        shown.quests_dealt[quest] = player.dealt_quests[quest]


@rule
def _show_piles(s: Thunderstone, kit: Kit, shown: Details) -> None:
    copy_counts(shown.destroyed, s.destroyed)
    unseen = blank(Pile)
    for deck in range(DEPTHS):
        unseen_monsters(s, deck, unseen)
        copy_counts(shown.monsters[deck], unseen)
    for room in range(ROOMS):
        shown.face_down[room] = s.lairs[room].face_down
    for stack in range(CLASSES + MARKET):
        kind = on_sale(s, kit, stack)
        shown.on_sale[stack] = 0 if kind == NONE else CODES[kind]
    if kit.setup == Setup.EPIC_WITH_PILES:
        for pile in range(CLASSES):
            for kind in range(KINDS):
                shown.hero_piles[kind] += s.hero_piles[pile].of[kind]


@rule
def _show_table(s: Thunderstone, shown: Details) -> None:
    t, task = s.table, top(s)
    shown.asking = CODES[t.cards[task.source].kind] if is_card(task.source) else 0
    shown.after_battle = task.verb == Verb.ORDER and task.amount == Timing.AFTER
    for place, total in enumerate((t.totals[Verb.PHYSICAL], t.totals[Verb.MAGIC], gold(t), light_in_hand(t))):
        shown.totals[place] = clamp(total, -127, 127)
    for index in range(t.count):
        card, row = t.cards[index], shown.in_play[index]
        if card.present:
            row.card, row.holder, row.borrowed = CODES[card.kind], card.holder + 1, card.borrowed
            row.spare_skill = clamp(card.spare_skill, -127, 127)
