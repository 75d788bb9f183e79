"""The server's open games, by key."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...envs.core import InputError, Variant
from ...evaluation.matches import Entrant
from ...evaluation.play import PlaySession
from ...evaluation.review import Playouts, plays_out_quickly
from .catalog import Catalog
from .session import BrowserSession

MAX_SESSIONS = 64


class Missing(InputError):
    """The request names something that the server does not have."""


class SessionStore:
    def __init__(self, catalog: Catalog, seed: int | None) -> None:
        self._catalog, self._rng = catalog, np.random.default_rng(seed)
        self._sessions: dict[str, BrowserSession] = {}  # the longest idle first
        self._lock = threading.Lock()

    def begin(self, variant: Variant, players: Sequence[str | None], adviser: str | None) -> str:
        """Start a game, and return its key. None among `players` is the person."""
        if len(players) != variant.seats or players.count(None) > 1:
            raise InputError(f"Give {variant.seats} player(s), with yourself at one seat at most.")
        warnings: list[str] = []
        entrants = [None if name is None else self._catalog.games.entrant(name, variant, warnings) for name in players]
        _warm_up(variant, [entrant for entrant in entrants if entrant])
        play = PlaySession.begin(variant, entrants, self._new_rng())
        return self._open(play, adviser, players.index(None) if None in players else None, 0, warnings)

    def replay(self, key: str, adviser: str | None) -> str:
        record = self._catalog.records.open(key)
        return self._open(PlaySession(record.match, [], self._new_rng()), adviser, None, record.seat, [])

    def listings(self) -> list[dict[str, Any]]:
        """The most recently used come first."""
        with self._lock:
            return [{"id": key, **session.listing()} for key, session in reversed(self._sessions.items())]

    @contextmanager
    def use(self, key: str) -> Iterator[BrowserSession]:
        """Lock a session for one request, and mark it as the most recently used."""
        with self._lock:
            if key not in self._sessions:
                raise Missing(f"This table is closed. The server keeps the {MAX_SESSIONS} last used, until it stops.")
            session = self._sessions[key] = self._sessions.pop(key)
        with session.lock:
            yield session

    def _new_rng(self) -> np.random.Generator:
        with self._lock:
            return self._rng.spawn(1)[0]

    def _open(self, play: PlaySession, adviser: str | None, person: int | None, focus: int, warnings: list[str]) -> str:
        variant, key, load = play.match.variant, secrets.token_urlsafe(12), self._catalog.games.entrant
        advising = load(adviser or self._catalog.games.adviser(variant), variant, warnings)

        def playouts(seat: int) -> Playouts:
            """They run beside the game, so their player is loaded afresh."""
            name = advising.label if plays_out_quickly(advising) else self._catalog.games.adviser(variant)
            return Playouts(variant, play.match.names, seat, load(name, variant, []))

        session = BrowserSession(play, advising, playouts, person, focus, warnings)
        session.advance()
        with self._lock:
            self._sessions[key] = session
            if len(self._sessions) > MAX_SESSIONS:
                del self._sessions[next(iter(self._sessions))]
        return key


def _warm_up(variant: Variant, entrants: Sequence[Entrant]) -> None:
    """Compile and load our agents now, so that the first move is answered as fast as the rest."""
    for entrant in entrants:
        if entrant.built_in:
            spare = PlaySession.begin(variant, [entrant] * variant.seats, np.random.default_rng(0))
            spare.advance(0)
