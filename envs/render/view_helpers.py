"""What the views and texts of all multi-player games say alike."""

from ..core import NOBODY, State, View, is_in


def seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)


def winners_of(s: State) -> list[int] | None:
    """None until the game is over. In a draw, every seat."""
    return [seat for seat in range(s.seats) if is_in(s, seat)] if s.over else None


def seat_name(view: View, seat: int) -> str:
    return f"player_{seat}" + " (you)" * (seat == view["seat"])


def won_by(view: View) -> str:
    return f"Won by {' and '.join(seat_name(view, seat) for seat in view['winners'])}"
