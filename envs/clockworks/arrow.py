"""One round: how the cards turn the arrow, and whom it hits."""

from ..core import EVERYONE, NOBODY, report, rule
from .state import SEATS, Board, BySeat, Card, Color, Kit

CLOCKWISE, COUNTER_CLOCKWISE = 1, -1
EARLY_REMOVALS = 3  # orange and green work while at most this many players are out


@rule
def removed_count(board: Board) -> int:
    return SEATS - board.players_left


@rule
def step(board: Board, seat: int, direction: int, skipped: int) -> int:
    """The next seat that stands and is not `skipped`."""
    seat = (seat + direction) % SEATS
    while not board.standing[seat] or seat == skipped:
        seat = (seat + direction) % SEATS
    return seat


@rule
def turn(board: Board, seat: int, spins: int, skipped: int) -> int:
    for _ in range(abs(spins)):
        seat = step(board, seat, CLOCKWISE if spins > 0 else COUNTER_CLOCKWISE, skipped)
    return seat


@rule
def spins_to(board: Board, seat: int) -> int:
    """How many clockwise spins first bring the arrow to `seat`, which stands."""
    spins = 0
    for offset in range(1, (seat - board.arrow) % SEATS + 1):
        spins += board.standing[(board.arrow + offset) % SEATS]
    return spins


@rule
def landing(board: Board, kit: Kit, cards: BySeat) -> int:
    """The seat that the arrow stops on."""
    early = removed_count(board) <= EARLY_REMOVALS
    spins, doubled, yellow, green = 0, False, False, NOBODY
    for seat in range(SEATS):
        if cards[seat] == Card.ONE:
            spins += 1
        elif cards[seat] == Card.SPECIAL:
            color = board.colors[seat]
            if color == Color.RED:
                spins += kit.red_spins
            elif color == Color.BLUE:
                spins += kit.blue_spins
            elif color == Color.YELLOW:
                yellow = True
            elif color == Color.ORANGE and early:
                doubled = True
            elif color == Color.GREEN and early:
                green = seat
    if doubled:
        spins *= 2
    if yellow and kit.module_ruleset:
        spins += module_yellow(board, doubled)
    arrow, jumps = board.arrow, yellow and not doubled and not kit.module_ruleset
    report(EVERYONE, "#spin The arrow {:spins}.", (spins, jumps), arrow)
    if kit.module_ruleset:
        return turn(board, arrow, spins, green)
    if jumps:
        arrow = step(board, arrow + SEATS // 2 - 1, CLOCKWISE, green)
    arrow = turn(board, arrow, spins, green)
    return step(board, arrow, CLOCKWISE, green) if arrow == green else arrow


@rule
def module_yellow(board: Board, doubled: bool) -> int:
    """The published module adds spins for yellow, where the manual moves the arrow."""
    spins = 1 + board.standing[(board.arrow + 1) % SEATS] + board.standing[(board.arrow + 2) % SEATS]
    if doubled:
        spins += 1 + board.standing[(board.arrow - 1) % SEATS] + board.standing[(board.arrow - 2) % SEATS]
    return spins


@rule
def escapes(board: Board, cards: BySeat, seat: int) -> bool:
    return cards[seat] == Card.SPECIAL and board.colors[seat] == Color.CYAN


@rule
def play_cards(board: Board, kit: Kit, cards: BySeat) -> int:
    """Move the arrow and spend the special cards. Returns the seat that is hit, or NOBODY."""
    board.arrow = landing(board, kit, cards)
    for seat in range(SEATS):
        if cards[seat] == Card.SPECIAL:
            board.specials[seat] = False
    return NOBODY if escapes(board, cards, board.arrow) else board.arrow


@rule
def remove(board: Board, seat: int) -> None:
    board.standing[seat] = False
    board.players_left -= 1
    if board.arrow == seat:
        board.arrow = step(board, seat, CLOCKWISE, NOBODY)
