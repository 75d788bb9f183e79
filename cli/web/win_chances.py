"""One seat's chance of winning through a game."""

import threading
from typing import Any

import numpy as np

from ...evaluation.matches import wins_of
from ...evaluation.records import Match
from ...evaluation.review import ITS_OWN_MOVE, Playouts, playout_starts

CURVE_PLAYOUTS = 100
POINTS_AT_ONCE, MOST_POINTS = 8, 60


class WinChances:
    """Playouts take a while, so this works on a copy of the match, under a lock of its own."""

    def __init__(self, playouts: Playouts) -> None:
        self._playouts, self._lock = playouts, threading.Lock()
        self._chances: dict[int, float] = {}
        self._actions: list[int] = []  # those that the chances are for

    def extend(self, match: Match, movers: list[int], moves: int) -> dict[str, Any]:
        """Work out some more of the first `moves` positions, and return all that is known of them."""
        seat = self._playouts.seat
        with self._lock:
            self._forget_what_was_taken_back(match.actions)
            decisions = [number for number, mover in enumerate([*movers, match.to_act][: moves + 1]) if mover == seat]
            if missing := [one for one in _thinned(decisions) if one not in self._chances][-POINTS_AT_ONCE:]:
                positions = playout_starts(match, missing)
                own, rng = np.full(len(missing), ITS_OWN_MOVE), np.random.default_rng(missing)
                wins = self._playouts.wins(positions, positions.all, own, CURVE_PLAYOUTS, rng)
                self._chances |= dict(zip(missing, wins.mean(axis=1).tolist(), strict=True))
            ending = {len(movers): float(wins_of(match.batch.payoffs)[0, seat])} if match.over else {}
            return {
                "player": self._playouts.adviser.label,
                "playouts": CURVE_PLAYOUTS,
                "chances": {number: one for number, one in (self._chances | ending).items() if number <= moves},
                "done": not missing,
            }

    def _forget_what_was_taken_back(self, actions: list[int]) -> None:
        pairs = enumerate(zip(self._actions, actions, strict=False))
        shared = next((number for number, (old, new) in pairs if old != new), len(actions))
        self._chances = {number: chance for number, chance in self._chances.items() if number <= shared}
        self._actions = actions


def _thinned(numbers: list[int]) -> list[int]:
    """Thin by halves, so that a growing game keeps the points that it has."""
    return sorted({*numbers[:: 1 << (len(numbers) // MOST_POINTS).bit_length()], *numbers[-1:]})
