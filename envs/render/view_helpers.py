"""Helpers that the views and texts of all multi-player games share."""

from ..core import NOBODY, State, View, is_in

WATCHED = "watched"  # a key that is added to a view whose seat is not the viewer's own


def seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)


def winners_of(s: State) -> list[int] | None:
    """The seats that won: all of them in a draw, and None until the game is over."""
    return [seat for seat in range(s.seats) if is_in(s, seat)] if s.over else None


def seat_name(view: View, seat: int) -> str:
    return f"player_{seat}" + (" (in view)" if view.get(WATCHED) else " (you)") * (seat == view["seat"])


def won_by(view: View) -> str:
    return f"Won by {' and '.join(seat_name(view, seat) for seat in view['winners'])}"
