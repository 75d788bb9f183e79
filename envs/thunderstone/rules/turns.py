"""The start and end of a turn, and the last round."""

from ...core import EVERYONE, NOBODY, clear, is_in, next_in, report, report_points, report_round, rule, truncate
from ..actions import ROOMS, Act, is_village_place
from ..components.kit import DEPTHS, GUARDIAN, KEY, NONE, Kit
from ..state import WILDERNESS, Thunderstone
from ..vocabulary import Verb
from .agenda import push
from .piles import add
from .scoring import end_game, hit_points, starting_score
from .tally import clear_table, lay_all
from .village import visit
from .zones import draw_to_hand, put_away

LAST_DRAW, LAST_DISCARDS = 6, 4


@rule
def begin_turn(s: Thunderstone, seat: int) -> None:
    clear_table(s.table, seat)
    report_round("{:seat}'s turn {}.", seat, s.players[seat].turns + 1)
    push(s, Verb.END_TURN, 1).seat = NOBODY  # nobody's, so that it outlasts a forfeit
    push(s, Verb.PREPARE, 1)


@rule
def prepare(s: Thunderstone, place: int) -> None:
    s.table.place = place
    if place == Act.GUARDIAN:
        s.players[s.table.seat].room = WILDERNESS
    if is_village_place(place):
        visit(s, place)
    else:
        push(s, Verb.EXPLORE, 1)
        push(s, Verb.REVEAL, 1)


@rule
def reveal(s: Thunderstone, kit: Kit) -> None:
    player = s.players[s.table.seat]
    report(EVERYONE, "{:seat} plays {:cards}.", s.table.seat, player.hand)
    lay_all(kit, s.table, player.kept)
    lay_all(kit, s.table, player.hand)
    clear(player.kept)
    clear(player.hand)
    clear(player.known)
    s.table.revealed = True


@rule
def _is_cleared(s: Thunderstone) -> bool:
    """Whether no Monster is left. Only a kill finds a Key, so the Guardian must then come out without the rest."""
    for room in range(WILDERNESS + 1, ROOMS):
        if s.lairs[room].monster != NONE and s.lairs[room].monster != KEY:
            return False
    monsters = 0
    for deck in range(DEPTHS):
        monsters += s.monsters[deck].count - s.monsters[deck].of[KEY]
    return monsters == 0


@rule
def tidy_up(s: Thunderstone, kit: Kit) -> None:
    """Discard and draw a new hand, return the Keys that were not kept, and clear the table."""
    t, player = s.table, s.players[s.table.seat]
    if t.revealed:
        hand_size = hit_points(kit, player, t.totals[Verb.HP])
        put_away(s)
        draw_to_hand(s, player, hand_size)
        hand = player.hand.count, player.wounds // kit.wounds_a_card
        report(EVERYONE, "{:seat} ends the turn, and draws {:hand}.", t.seat, hand)
        report(t.seat, "{:seat} now holds {:cards}.", t.seat, player.hand)
    for deck in range(DEPTHS):
        add(s.monsters[deck], KEY, t.keys_aside[deck])
    clear_table(t, t.seat)


@rule
def end_turn(s: Thunderstone, kit: Kit) -> None:
    t, player = s.table, s.players[s.table.seat]
    tidy_up(s, kit)
    if player.turns == 0 and starting_score(kit) != 0:  # told here, since nobody hears the setup
        report_points(t.seat, starting_score(kit), "{:seat}'s Starter cards count{:vp}.", t.seat, starting_score(kit))
    player.turns, player.had_last_turn = player.turns + 1, s.last_round
    push(s, Verb.NEXT_TURN, 1).seat = NOBODY
    if (s.keys >= kit.keys_needed or _is_cleared(s)) and not s.last_round:
        s.last_round, s.lairs[WILDERNESS].monster = True, GUARDIAN
        report(EVERYONE, "The Guardian, {:monster}, enters the Wilderness.", GUARDIAN)
        report(EVERYONE, "Everyone draws {} more cards, discards {}, and has a last turn.", LAST_DRAW, LAST_DISCARDS)
        for later in range(s.seats, 0, -1):
            seat = (t.seat + later) % s.seats
            if is_in(s, seat):
                draw_to_hand(s, s.players[seat], LAST_DRAW)
                report(seat, "{:seat} now holds {:cards}.", seat, s.players[seat].hand)
                push(s, Verb.LAST_DISCARD, LAST_DISCARDS).seat = seat


@rule
def next_turn(s: Thunderstone, kit: Kit) -> None:
    seat = next_in(s, s.table.seat)
    if s.players[seat].had_last_turn:
        end_game(s, kit)
    elif s.players[seat].turns >= kit.turns and not s.last_round:
        truncate(s)
    else:
        begin_turn(s, seat)
