"""The exact solver. Nothing is random once the serial is known, so it searches every line of play."""

from typing import Annotated, Any

from ....envs.clockworks.arrow import play_cards, remove
from ....envs.clockworks.personalities import choose_for_opponents
from ....envs.clockworks.state import CARDS, MAX_ROUNDS, NO_CARD, YOU, Board, BySeat, Card, Clockworks, Kit
from ....envs.core import NOBODY, Record, Stream, blank, copy_into, rule


class Ply(Record):
    board: Board
    cards: BySeat  # yours is the one being tried
    strikes: int


class Line(Record):
    plies: Annotated[list[Ply], MAX_ROUNDS + 1]


@rule
def play_perfectly(s: Clockworks, kit: Kit, _style: Any, _mask: Any, _agent_rng: Stream) -> int:
    """The first card of a win with the fewest strikes; `zero` if there is no win."""
    for strikes in range(kit.strikes - s.strikes):
        card = winning_card(s, kit, strikes)
        if card != NO_CARD:
            return card
    return Card.ZERO


@rule
def winning_card(s: Clockworks, kit: Kit, strikes_allowed: int) -> int:
    """The first card of a win with at most `strikes_allowed` strikes, or NO_CARD.

    The search is depth-first, on a stack of its own because rules cannot recurse.
    """
    line, depth = blank(Line), 0
    copy_into(line.plies[0].board, s.board)
    _open(line.plies[0], kit, s.characters)
    while depth >= 0:
        ply, following = line.plies[depth], line.plies[depth + 1]
        ply.cards[YOU] += 1
        if ply.cards[YOU] == (CARDS if ply.board.specials[YOU] else CARDS - 1):
            depth -= 1
            continue
        copy_into(following.board, ply.board)
        hit = play_cards(following.board, kit, ply.cards)
        following.strikes = ply.strikes + 1 if hit == YOU else ply.strikes
        if hit != YOU and hit != NOBODY:
            remove(following.board, hit)
        if following.board.players_left == 1:
            return line.plies[0].cards[YOU]
        if following.strikes <= strikes_allowed:
            _open(following, kit, s.characters)
            depth += 1
    return NO_CARD


@rule
def _open(ply: Ply, kit: Kit, characters: BySeat) -> None:
    choose_for_opponents(ply.board, kit, characters, ply.cards)
    ply.cards[YOU] = NO_CARD
