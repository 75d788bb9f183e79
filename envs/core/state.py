"""What every game's state starts with: whose move it is, who is out, and what that pays."""

from typing import Annotated, Any

from .jit.compiler import rule
from .records import Record

MAX_SEATS = 8
NOBODY = -1


class State(Record):
    seats: int
    seats_in: int
    to_act: int  # the rules set it; NOBODY once the game is over
    over: bool
    truncated: bool
    lost_in_place: Annotated[list[int], MAX_SEATS]  # 0 while a seat is in; the first out of six is 6th


@rule
def is_in(s: State, seat: int) -> bool:
    return s.lost_in_place[seat] == 0


@rule
def next_in(s: State, seat: int) -> int:
    """The next seat clockwise that is still in."""
    for step in range(1, s.seats + 1):
        if is_in(s, (seat + step) % s.seats):
            return (seat + step) % s.seats
    return NOBODY


@rule
def finish(s: State) -> None:
    """End the game. The seats still in have won; if that is all of several, it is a draw."""
    s.over = True
    s.to_act = NOBODY


@rule
def truncate(s: State) -> None:
    """End a game that has hit a limit from outside its rules."""
    s.truncated = True
    finish(s)


@rule
def knock_out(s: State, seat: int) -> None:
    """`seat` has lost. That ends the game unless at least two others play on."""
    s.lost_in_place[seat] = s.seats_in
    s.seats_in -= 1
    if s.seats_in <= 1:
        finish(s)


@rule
def standard_forfeit(s: State, _kit: Any, seat: int) -> None:
    knock_out(s, seat)
    if s.to_act == seat:
        s.to_act = next_in(s, seat)


@rule
def standard_payoff(s: State, _kit: Any, seat: int) -> float:
    """What `seat` has earned so far. Solo: +1 or -1. Otherwise the winners share the losers' stakes."""
    stake = 1.0 / max(s.seats - 1, 1)
    if not is_in(s, seat):
        return -stake
    if not s.over:
        return 0.0
    if s.seats == 1:
        return 0.0 if s.truncated else 1.0
    return stake * (s.seats - s.seats_in) / s.seats_in


@rule
def crown(s: State, standings: tuple[Any, ...]) -> None:
    """End the game. The last seat is put out until those left are level."""
    while not s.over:
        last = first = next_in(s, 0)
        for seat in range(s.seats):
            if is_in(s, seat) and standings[seat] < standings[last]:
                last = seat
            if is_in(s, seat) and standings[seat] > standings[first]:
                first = seat
        if first == last:
            finish(s)
        else:
            knock_out(s, last)
