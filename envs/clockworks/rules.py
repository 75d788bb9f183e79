"""The rules of Clockworks: the module against a serial's five opponents, and the open table."""

from typing import Any

from ..core import (
    EVERYONE,
    NOBODY,
    below,
    blank,
    copy_into,
    finish,
    knock_out,
    next_in,
    report,
    report_round,
    rule,
    shuffle,
)
from .arrow import play_cards, remove
from .deduction import Evidence, draw_fitting_serial, gather_evidence
from .personalities import card_at, choose_for_opponents
from .serial import draw_serial, seat_characters
from .state import CARDS, NO_CARD, NO_CHARACTER, SEATS, YOU, Board, Card, Clockworks, Kit


@rule
def is_module(s: Clockworks) -> bool:
    return s.seats == 1


@rule
def chair(s: Clockworks, seat: int) -> int:
    """Where one of the core's seats sits at the table."""
    return YOU if is_module(s) else seat


@rule
def first_shown(s: Clockworks, kit: Kit) -> int:
    """The index of the first round that observations and views show."""
    return max(s.rounds_played - 1, 0) if kit.hides_history else 0


@rule
def setup(s: Clockworks, kit: Kit) -> None:
    s.board.players_left = SEATS
    for seat in range(SEATS):
        s.board.colors[seat] = seat
        s.board.standing[seat] = s.board.specials[seat] = True
        s.characters[seat], s.chosen[seat] = NO_CHARACTER, NO_CARD
    shuffle(s.board.colors, s.color_order)
    s.board.arrow = below(s.arrow_start, SEATS)
    if is_module(s):
        draw_serial(s.serial, kit, s.serial_draw)
        seat_characters(s.serial, s.characters)


@rule
def legal(s: Clockworks, _kit: Kit, seat: int, mask: Any) -> None:
    mask[Card.ZERO] = mask[Card.ONE] = True
    mask[Card.SPECIAL] = s.board.specials[chair(s, seat)]


@rule
def resolve_round(s: Clockworks, kit: Kit) -> int:
    """Turn the cards over and record the round. Returns the seat that was hit, or NOBODY."""
    played = s.rounds[s.rounds_played]
    s.rounds_played += 1
    copy_into(played.before, s.board)
    for seat in range(SEATS):
        played.cards[seat], s.chosen[seat] = s.chosen[seat], NO_CARD
    report_round("Round {}.", s.rounds_played)
    report(EVERYONE, "{:cards}", played)
    hit = play_cards(s.board, kit, played.cards)
    chair_hit = s.board.colors, s.board.arrow
    played.strike = is_module(s) and hit == YOU
    played.removed = NOBODY if played.strike else hit
    if played.removed != NOBODY:
        report(EVERYONE, "{:chair} is hit, and is out.", chair_hit)
        remove(s.board, hit)
    elif played.strike:
        report(EVERYONE, "{:chair} is hit: strike {} of {}.", chair_hit, s.strikes + 1, kit.strikes)
    else:
        report(EVERYONE, "{:chair} is hit, but survives by the cyan special.", chair_hit)
    played.arrow = s.board.arrow if s.board.players_left > 1 else NOBODY
    return hit


@rule
def apply_in_module(s: Clockworks, kit: Kit, card: int) -> None:
    s.chosen[YOU] = card
    choose_for_opponents(s.board, kit, s.characters, s.chosen)
    if resolve_round(s, kit) == YOU:
        s.strikes += 1
    if s.strikes == kit.strikes:
        knock_out(s, 0)
    elif s.board.players_left == 1:
        finish(s)


@rule
def redraw_in_module(s: Clockworks, kit: Kit, _seat: int) -> None:
    if not kit.reveal:
        evidence = blank(Evidence)
        gather_evidence(s, kit, evidence)
        draw_fitting_serial(evidence, kit, s.guesses)
        for position in range(SEATS):
            s.serial[position] = evidence.serial[position]
        seat_characters(s.serial, s.characters)


@rule
def apply_at_table(s: Clockworks, kit: Kit, card: int) -> None:
    in_character = s.is_redrawn and s.to_act != s.redrawn_for and s.characters[s.to_act] != NO_CHARACTER
    s.chosen[s.to_act] = card_at(s.board, kit, s.characters, s.to_act) if in_character else card
    ask_next_seat(s, kit)


@rule
def forfeit_at_table(s: Clockworks, kit: Kit, seat: int) -> None:
    """The seat leaves before the cards are turned over."""
    at_round_start = s.rounds[s.rounds_played].before  # for redraws, until `resolve_round` replaces it
    if at_round_start.players_left == 0:
        copy_into(at_round_start, s.board)
    remove(s.board, seat)
    knock_out(s, seat)
    if not s.over:
        ask_next_seat(s, kit)


@rule
def ask_next_seat(s: Clockworks, kit: Kit) -> None:
    if next_in(s, s.to_act) > s.to_act:
        s.to_act = next_in(s, s.to_act)
        return
    hit = resolve_round(s, kit)
    if hit != NOBODY:
        knock_out(s, hit)
    if not s.over:
        s.to_act = next_in(s, SEATS - 1)


@rule
def redraw_at_table(s: Clockworks, kit: Kit, seat: int) -> None:
    """Guess this round's cards. Characters are announced, so theirs follow from the board on which they chose."""
    s.is_redrawn, s.redrawn_for = True, seat
    board, at_round_start = blank(Board), s.rounds[s.rounds_played].before
    copy_into(board, at_round_start if at_round_start.players_left else s.board)
    for other in range(SEATS):
        if board.standing[other] and not s.board.standing[other]:  # it forfeited in this round
            remove(board, other)
        elif other != seat and s.chosen[other] != NO_CARD:
            if s.characters[other] == NO_CHARACTER:
                s.chosen[other] = below(s.guesses, CARDS if board.specials[other] else CARDS - 1)
            else:
                s.chosen[other] = card_at(board, kit, s.characters, other)
