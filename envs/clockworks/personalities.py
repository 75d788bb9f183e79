"""Which card each character plays."""

from ..core import rule
from .arrow import removed_count, spins_to
from .state import (
    BASE,
    BY_TEMPER,
    NO_CARD,
    NO_CHARACTER,
    PERSONALITIES,
    SEATS,
    YOU,
    Board,
    BySeat,
    Card,
    Kit,
    Personality,
    Special,
    Threat,
)


@rule
def traits_of(kit: Kit, character: int) -> tuple[int, int, bool]:
    """A character's personality, its number C, and whether it is Active."""
    if character < BASE:
        return int(kit.personality[character]), int(character), bool(kit.active[character])
    new = kit.new_characters[character - BASE]
    return int(new.personality), int(new.number), bool(new.active)


@rule
def mimicry_of(kit: Kit, personality: int) -> tuple[int, int]:
    """The way round the table that it looks, or 0 if it is no mimic, and what it is if it finds nobody to mimic."""
    if personality == Personality.COPYCAT:
        return -1, Personality.TRAUMATISED.value
    if personality == Personality.SEER:
        return 1, Personality.PARANOIAC.value
    if personality < PERSONALITIES:
        return 0, 0
    new = kit.new_personalities[personality - PERSONALITIES]
    return int(new.looks), int(new.otherwise)


@rule
def habits_of(kit: Kit, personality: int) -> tuple[int, int, int]:
    """When it is threatened, when it plays its special, and any card that it plays otherwise whatever its temper."""
    if personality == Personality.TOXIC:
        return Threat.NEVER.value, Special.PLAYERS_LEFT.value, Card.ONE.value
    if personality == Personality.HALF_DEAD:
        return Threat.NEVER.value, Special.PLAYERS_LEFT.value, Card.ZERO.value
    if personality < PERSONALITIES:
        return int(personality), Special.THREATENED_AND_OUT.value, BY_TEMPER
    new = kit.new_personalities[personality - PERSONALITIES]
    return int(new.threat), int(new.special), int(new.card)


@rule
def is_mimic(kit: Kit, personality: int) -> bool:
    return mimicry_of(kit, personality)[0] != 0


@rule
def acts_as(kit: Kit, characters: BySeat, seat: int) -> int:
    """The personality that `seat` plays by, once any mimicry is followed to its end."""
    own = traits_of(kit, characters[seat])[0]
    direction, fallback = mimicry_of(kit, own)
    if direction == 0:
        return own
    for distance in range(1, SEATS):
        character = characters[(seat + direction * distance) % SEATS]
        if character == NO_CHARACTER:
            break
        theirs = traits_of(kit, character)[0]
        if not is_mimic(kit, theirs):
            return theirs
        if mimicry_of(kit, theirs)[0] != direction:  # it looks back
            break
    return fallback


@rule
def is_threatened(board: Board, seat: int, number: int, threat: int) -> bool:
    if threat == Threat.HALF_WAY:
        return _reached_after(board, seat, board.players_left // 2)
    if threat == Threat.BESIDE_ARROW:
        return beside_arrow(board, seat)
    if threat == Threat.AHEAD:
        return _reached_after(board, seat, number % 6 + 1)
    if threat == Threat.BEHIND:
        return _reached_after(board, seat, -(number % 6 + 1))
    if threat == Threat.UNDER_ARROW:
        return board.arrow == seat
    if threat == Threat.EVEN_OUT:
        return removed_count(board) % 2 == 0
    if threat == Threat.ODD_OUT:
        return removed_count(board) % 2 == 1
    return threat == Threat.ALWAYS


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
    (_, number, active), (threat, special, card) = traits_of(kit, character), habits_of(kit, personality)
    threatened = is_threatened(board, seat, number, threat)
    if board.specials[seat] and _plays_special(board, number, special, threatened):
        return Card.SPECIAL.value
    if card != BY_TEMPER:
        return card
    return Card.ONE.value if threatened == active else Card.ZERO.value


@rule
def _plays_special(board: Board, number: int, special: int, threatened: bool) -> bool:
    if special == Special.THREATENED_AND_OUT:
        return threatened and removed_count(board) == number % 5
    if special == Special.PLAYERS_LEFT:
        return board.players_left == number % 5 + 2
    return threatened and special == Special.FIRST_THREAT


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
