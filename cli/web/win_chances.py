"""One seat's chance of winning through a game, and the moves that cost it most."""

import threading
from typing import Any

import numpy as np

from ...evaluation.records import Match
from ...evaluation.review import ITS_OWN_MOVE, PLAYOUTS, Playouts, judge

CURVE_PLAYOUTS = 100
POINTS_AT_ONCE, MOST_POINTS = 8, 60


class WinChances:
    """Playouts take a while, so this works on a copy of the match, under a lock of its own."""

    def __init__(self, playouts: Playouts) -> None:
        self._playouts, self._lock = playouts, threading.Lock()
        self._chances: dict[int, float] = {}
        self._costly: list[dict[str, Any]] | None = None

    def extend(self, match: Match) -> dict[str, Any]:
        """Work out some more of it, and return all that is known."""
        seat = self._playouts.seat
        with self._lock:
            missing = [number for number in _points(match, seat) if number not in self._chances][-POINTS_AT_ONCE:]
            rng, lost = np.random.default_rng(missing), match.over and match.batch.payoffs[0, seat] < 0
            if missing:
                positions, own = match.positions(missing), np.full(len(missing), ITS_OWN_MOVE)
                wins = self._playouts.wins(positions, positions.all, own, CURVE_PLAYOUTS, rng)
                self._chances |= dict(zip(missing, wins.mean(axis=1).tolist(), strict=True))
            elif lost and self._costly is None:
                self._costly = judge(match, self._playouts, PLAYOUTS, rng)["costly_moves"]
            return {
                "player": self._playouts.adviser.label,
                "playouts": CURVE_PLAYOUTS,
                "chances": dict(self._chances),
                "costly_moves": self._costly or [],
                "done": not missing,
            }


def _points(match: Match, seat: int) -> list[int]:
    """Return the seat's decisions, thinned by halves so that a growing game keeps the points that it has."""
    numbers = [number for number, batch in enumerate(match.history()) if batch.to_act[0] == seat]
    return sorted({*numbers[:: 1 << (len(numbers) // MOST_POINTS).bit_length()], *numbers[-1:]})
