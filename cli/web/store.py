"""The server's open games, by key."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from ...agents import built_in_name, default_opponent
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

    def visit(self, run_key: str, playing: bool) -> str:
        """Start a game with a run's best agent, as it was trained. In a solo game it advises the person who plays."""
        if not (run := self._catalog.runs.find(run_key)):
            raise Missing("That run is no longer there.")
        agent = self._catalog.runs.agent_name(run)
        variant = self._catalog.games.home_of(agent, str(run.summary()["game"]))
        other = default_opponent(variant.game) if variant.has_rivals and not playing else agent
        players = [None if playing else agent, *[other] * (variant.seats - 1)]
        return self.begin(variant, players, agent if playing and variant.seats == 1 else None)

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
                raise Missing(f"This game is closed. The server keeps the {MAX_SESSIONS} most recent, until it stops.")
            session = self._sessions[key] = self._sessions.pop(key)
        with session.lock:
            yield session

    def _new_rng(self) -> np.random.Generator:
        with self._lock:
            return self._rng.spawn(1)[0]

    def _is_quick(self, name: str, variant: Variant) -> bool:
        """Whether a record's player is a built-in one that is on offer and can make playouts."""
        with suppress(InputError):
            return bool(built_in_name(name, variant.game)) and plays_out_quickly(
                self._catalog.games.entrant(name, variant, [])
            )
        return False

    def _open(self, play: PlaySession, adviser: str | None, person: int | None, focus: int, warnings: list[str]) -> str:
        variant, key, load = play.match.variant, secrets.token_urlsafe(12), self._catalog.games.entrant
        advising = load(adviser or self._catalog.games.adviser(variant), variant, warnings)

        def playouts(seat: int, by_its_own_player: bool) -> Playouts:
            """They run beside the game, so their players are loaded afresh."""
            names, quick = play.match.names, {at: one for at, one in play.entrants.items() if plays_out_quickly(one)}
            name = advising.label if plays_out_quickly(advising) else self._catalog.games.adviser(variant)
            if by_its_own_player and (seat in quick or self._is_quick(names[seat], variant)):
                name = names[seat]
            others = {one.label for at, one in quick.items() if at != seat and not one.built_in}
            return Playouts(variant, names, seat, load(name, variant, []), [load(one, variant, []) for one in others])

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
