"""What every game's state starts with: whose move it is, who is out, and what that pays."""

from typing import Annotated, Any

from .jit import rule
from .records import Record

MAX_SEATS = 8
NOBODY = -1


class State(Record):
    """The base class of a game's state. Extend it with the game's own fields, as for any `Record`.

    A new state is all zeros, except that `seats` and `seats_in` are set and every `Stream` is seeded. Rules set
    `to_act` directly, and change the other fields through `knock_out`, `finish` and `truncate`.

    Attributes:
        seats: How many seats (players) the game has. They are numbered from 0.
        seats_in: How many of them have not been knocked out.
        to_act: The seat whose move it is, or `NOBODY` once the game is over.
        over: Whether the game has ended.
        truncated: Whether it was ended by a limit from outside its rules.
        lost_in_place: For each seat, 0 while it is in, and then its finishing place: the first out of six is 6th.

    Example:
        >>> from clockwork_rl.envs.core import State, blank
        >>> class Nim(State):
        ...     stones: int
        >>> s = blank(Nim)
        >>> s.stones = 21
        >>> int(s.stones), int(s.to_act)
        (21, 0)
    """

    seats: int
    seats_in: int
    to_act: int
    over: bool
    truncated: bool
    lost_in_place: Annotated[list[int], MAX_SEATS]


@rule
def is_in(s: State, seat: int) -> bool:
    """Tell whether a seat is still in the game.

    Args:
        s: The state.
        seat: The seat's number.

    Returns:
        False once it has been knocked out. When the game is over, the seats still in are its winners.

    Example:
        >>> from clockwork_rl.envs.core import State, blank, is_in, knock_out
        >>> s = blank(State)
        >>> s.seats = s.seats_in = 2
        >>> knock_out(s, 1)
        >>> bool(is_in(s, 0)), bool(is_in(s, 1))
        (True, False)
    """
    return s.lost_in_place[seat] == 0


@rule
def next_in(s: State, seat: int) -> int:
    """Find the next seat in turn order that is still in.

    Args:
        s: The state.
        seat: The seat to count on from.

    Returns:
        That seat; `seat` itself if it is the only one in; `NOBODY` if all are out.

    Example:
        >>> from clockwork_rl.envs.core import State, blank, knock_out, next_in
        >>> s = blank(State)
        >>> s.seats = s.seats_in = 3
        >>> knock_out(s, 1)
        >>> int(next_in(s, 0)), int(next_in(s, 2))
        (2, 0)
    """
    for step in range(1, s.seats + 1):
        if is_in(s, (seat + step) % s.seats):
            return (seat + step) % s.seats
    return NOBODY


@rule
def finish(s: State) -> None:
    """End the game. The seats still in have won, but if several play and none is out, it is a draw.

    Args:
        s: The state.

    Example:
        >>> from clockwork_rl.envs.core import State, blank, finish
        >>> s = blank(State)
        >>> s.seats = s.seats_in = 2
        >>> finish(s)
        >>> bool(s.over), int(s.to_act)
        (True, -1)
    """
    s.over = True
    s.to_act = NOBODY


@rule
def truncate(s: State) -> None:
    """End a game that has hit a limit from outside its rules, such as a cap on turns.

    Environments then report `truncated` instead of `terminated`, and a solo game pays 0.

    Args:
        s: The state.

    Example:
        >>> from clockwork_rl.envs.core import State, blank, truncate
        >>> s = blank(State)
        >>> s.seats = s.seats_in = 1
        >>> truncate(s)
        >>> bool(s.over), bool(s.truncated)
        (True, True)
    """
    s.truncated = True
    finish(s)


@rule
def knock_out(s: State, seat: int) -> None:
    """Put a seat out of the game, as a loser. That ends the game unless at least two others are still in.

    If play continues, the rules must still set `to_act` to a seat that is in.

    Args:
        s: The state.
        seat: A seat that is still in.

    Example:
        >>> from clockwork_rl.envs.core import State, blank, knock_out
        >>> s = blank(State)
        >>> s.seats = s.seats_in = 2
        >>> knock_out(s, 0)
        >>> bool(s.over)
        True
    """
    s.lost_in_place[seat] = s.seats_in
    s.seats_in -= 1
    if s.seats_in <= 1:
        finish(s)


@rule
def lose_together(s: State) -> None:
    """End a `cooperative` game with a loss for every seat. `finish` ends it with a win for all.

    Args:
        s: The state.

    Example:
        >>> from clockwork_rl.envs.core import State, blank, is_in, lose_together
        >>> s = blank(State)
        >>> s.seats = s.seats_in = 2
        >>> lose_together(s)
        >>> bool(s.over), bool(is_in(s, 0)), bool(is_in(s, 1))
        (True, False, False)
    """
    for seat in range(s.seats):
        s.lost_in_place[seat] = s.seats
    s.seats_in = 0
    finish(s)


@rule
def team_forfeit(s: State, _kit: Any, _seat: int) -> None:
    lose_together(s)


@rule
def team_payoff(s: State, _kit: Any, _seat: int) -> float:
    """Pay every seat as if the team were one solo player."""
    if s.seats_in < s.seats:
        return -1.0
    return 1.0 if s.over and not s.truncated else 0.0


@rule
def standard_forfeit(s: State, _kit: Any, seat: int) -> None:
    knock_out(s, seat)
    if s.to_act == seat:
        s.to_act = next_in(s, seat)


@rule
def standard_payoff(s: State, _kit: Any, seat: int) -> float:
    """Return `seat`'s reward so far. Solo: +1 or -1. Otherwise the winners share the losers' stakes."""
    if is_in(s, seat) and not s.over:
        return 0.0
    stake = 1.0 / max(s.seats - 1, 1)
    if not is_in(s, seat):
        return -stake
    if s.seats == 1:
        return 0.0 if s.truncated else 1.0
    return stake * (s.seats - s.seats_in) / s.seats_in


@rule
def crown(s: State, standings: tuple[Any, ...]) -> None:
    """End the game by `standings`, a score for each seat. The lowest is knocked out until those left are level."""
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
