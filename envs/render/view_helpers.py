"""Helpers that the views, texts and pictures of all games share."""

import itertools
from collections.abc import Sequence
from typing import Any

from ..core import LAST_MOVE, LAST_VIEW, NAMES, NOBODY, State, View, is_in, named


def seat_or_none(seat: int) -> int | None:
    return None if seat == NOBODY else int(seat)


def winners_of(s: State) -> list[int] | None:
    """The seats that won: all of them in a draw, and None until the game is over."""
    return [seat for seat in range(s.seats) if is_in(s, seat)] if s.over else None


def finishing_order(s: State, points: Sequence[int] = ()) -> list[int]:
    """The seats from first to last. Those that share a place go by their `points`, if any are given."""
    return sorted(range(s.seats), key=lambda seat: (s.lost_in_place[seat], -points[seat] if points else 0))


def seat_name(view: View, seat: int) -> str:
    """Return the name to show for a seat: its player's name where that is known, and otherwise `player_N`.

    Args:
        view: The view that `text` or `picture` was given. Its key `seat` must hold the viewer's seat.
        seat: The seat to name.

    Example:
        >>> from clockwork_rl.envs import render
        >>> render.seat_name({"seat": 0}, 0), render.seat_name({"seat": 0}, 1)
        ('player_0 (you)', 'player_1')
    """
    if names := view.get(NAMES):
        return names[seat]
    return f"player_{seat}" + " (you)" * (seat == view["seat"])


def worded(view: View, sentence: str) -> str:
    """Put the seats' names into a `sentence` for a picture. The core does this for texts, moves and notes."""
    return named(sentence, view.get(NAMES, ()))


def won_by(view: View) -> str:
    winners = " and ".join(seat_name(view, seat) for seat in view["winners"])
    return worded(view, f"{winners} win{'s' * (len(view['winners']) == 1)}") if view.get(NAMES) else f"Won by {winners}"


def last_events(view: View, since: str | None = None) -> list[dict[str, Any]]:
    """The events after the viewer's last look, and after any of the kind `since`, oldest first."""
    return list(itertools.takewhile(lambda event: event["kind"] != since, reversed(view.get(LAST_MOVE, ()))))[::-1]


def happened(view: View, kind: str, since: str | None = None) -> list[tuple[Any, ...]]:
    """Return the events of one kind since the viewer last saw the game, so that a picture can mark them.

    An event has a kind if its text begins with one, as in `report(EVERYONE, "#hit {:seat} takes {}.", seat, damage)`.

    Args:
        view: The view that `picture` was given.
        kind: The kind, without its `#`.
        since: Another kind. Only the events after the last one of that kind are returned.

    Returns:
        The values of each such event that the viewer may know, oldest first. An `rgb_array` frame has none.

    Example:
        >>> from clockwork_rl.envs import render
        >>> def picture(view, variant):
        ...     canvas = render.Canvas(200, 100)
        ...     for seat, damage in render.happened(view, "hit"):
        ...         canvas.text((10, 20 + 20 * seat), f"-{damage}")
        ...     return canvas
    """
    return [event["values"] for event in last_events(view, since) if event["kind"] == kind]


def last_view(view: View) -> View:
    """Return the view that the viewer saw before this one, so that a picture can mark what has changed.

    Args:
        view: The view that `picture` was given.

    Returns:
        The earlier view, or `view` itself if there is none.

    Example:
        >>> from clockwork_rl.envs import render
        >>> render.last_view({"pot": 2})
        {'pot': 2}
    """
    return view.get(LAST_VIEW) or view
