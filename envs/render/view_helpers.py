"""Helpers that the views, texts and pictures of all games share."""

import itertools
from typing import Any

from ..core import LAST_MOVE, LAST_VIEW, NAMES, NOBODY, State, View, is_in, named


def seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)


def winners_of(s: State) -> list[int] | None:
    """The seats that won: all of them in a draw, and None until the game is over."""
    return [seat for seat in range(s.seats) if is_in(s, seat)] if s.over else None


def seat_name(view: View, seat: int) -> str:
    if names := view.get(NAMES):
        return names[seat]
    return f"player_{seat}" + " (you)" * (seat == view["seat"])


def worded(view: View, sentence: str) -> str:
    """`sentence` with the view's names and their grammar, for a picture. Texts, moves and notes get them anyway."""
    return named(sentence, view.get(NAMES, ()))


def won_by(view: View) -> str:
    winners = " and ".join(seat_name(view, seat) for seat in view["winners"])
    return worded(view, f"{winners} win{'s' * (len(view['winners']) == 1)}") if view.get(NAMES) else f"Won by {winners}"


def happened(view: View, kind: str, since: str | None = None) -> list[tuple[Any, ...]]:
    """The values of each event of `kind` after the viewer's last look and any of the kind `since`, oldest first."""
    latest = itertools.takewhile(lambda event: event["kind"] != since, reversed(view.get(LAST_MOVE, ())))
    return [event["values"] for event in latest if event["kind"] == kind][::-1]


def last_view(view: View) -> View:
    """The view at the viewer's last look, or else `view` itself, in which nothing has changed."""
    return view.get(LAST_VIEW) or view
