"""Which card each character plays."""

from ..core import rule
from .arrow import removed_count, spins_to
from .state import NO_CARD, NO_CHARACTER, SEATS, YOU, Board, BySeat, Card, Kit, Personality


@rule
def is_mimic(personality: int) -> bool:
    return personality == Personality.COPYCAT or personality == Personality.SEER


@rule
def acts_as(kit: Kit, characters: BySeat, seat: int) -> int:
    """The personality that `seat` plays by, once any mimicry is followed to its end."""
    own = kit.personality[characters[seat]]
    if own == Personality.COPYCAT:
        return _mimicked(kit, characters, seat, -1, Personality.SEER.value, Personality.TRAUMATISED.value)
    if own == Personality.SEER:
        return _mimicked(kit, characters, seat, 1, Personality.COPYCAT.value, Personality.PARANOIAC.value)
    return own


@rule
def _mimicked(kit: Kit, characters: BySeat, seat: int, direction: int, looks_back: int, fallback: int) -> int:
    for distance in range(1, SEATS):
        character = characters[(seat + direction * distance) % SEATS]
        if character == NO_CHARACTER or kit.personality[character] == looks_back:
            break
        if kit.personality[character] != kit.personality[characters[seat]]:
            return kit.personality[character]
    return fallback


@rule
def is_threatened(board: Board, seat: int, character: int, personality: int) -> bool:
    if personality == Personality.CALCULATING:
        return _reached_after(board, seat, board.players_left // 2)
    if personality == Personality.EMPATHETIC:
        return beside_arrow(board, seat)
    if personality == Personality.APPREHENSIVE:
        return _reached_after(board, seat, character % 6 + 1)
    if personality == Personality.TIME_TRAVELLER:
        return _reached_after(board, seat, -(character % 6 + 1))
    if personality == Personality.TRAUMATISED:
        return board.arrow == seat
    if personality == Personality.STRANGE:
        return removed_count(board) % 2 == 0
    if personality == Personality.OCCULTIST:
        return removed_count(board) % 2 == 1
    return True  # Paranoiac


@rule
def _reached_after(board: Board, seat: int, spins: int) -> bool:
    return spins % board.players_left == spins_to(board, seat)


@rule
def beside_arrow(board: Board, seat: int) -> bool:
    """Whether `seat` is next to the arrow's. Empty seats count, so the table does not close up."""
    return (seat + 1) % SEATS == board.arrow or (seat - 1) % SEATS == board.arrow


@rule
def card_of(board: Board, kit: Kit, seat: int, character: int, personality: int) -> int:
    """The card that `character` plays when acting as `personality`. A mimic keeps its own number and temper."""
    if personality == Personality.TOXIC or personality == Personality.HALF_DEAD:
        if board.specials[seat] and board.players_left == character % 5 + 2:
            return Card.SPECIAL.value
        return Card.ONE.value if personality == Personality.TOXIC else Card.ZERO.value
    threatened = is_threatened(board, seat, character, personality)
    if threatened and board.specials[seat] and removed_count(board) == character % 5:
        return Card.SPECIAL.value
    return Card.ONE.value if threatened == bool(kit.active[character]) else Card.ZERO.value


@rule
def card_at(board: Board, kit: Kit, characters: BySeat, seat: int) -> int:
    if not board.standing[seat]:
        return NO_CARD
    return card_of(board, kit, seat, characters[seat], acts_as(kit, characters, seat))


@rule
def choose_for_opponents(board: Board, kit: Kit, characters: BySeat, cards: BySeat) -> None:
    """Fill in the cards of the module's five opponents."""
    for seat in range(YOU):
        cards[seat] = card_at(board, kit, characters, seat)
