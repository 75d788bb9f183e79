"""The open tables."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from ...envs.core import InputError, Variant
from ...training.evaluation import Entrant
from ...training.play import PlaySession, default_adviser
from .catalog import Offers
from .session import Table

MAX_TABLES = 64


class Missing(InputError):
    pass


class Hall:
    def __init__(self, offers: Offers, seed: int | None) -> None:
        self._offers, self._rng = offers, np.random.default_rng(seed)
        self._tables: dict[str, Table] = {}  # the longest idle first
        self._lock = threading.Lock()

    def begin(self, variant: Variant, players: Sequence[str | None], adviser: str | None) -> str:
        """None among `players` is the person."""
        if len(players) != variant.seats or players.count(None) > 1:
            raise InputError(f"Give {variant.seats} player(s), with yourself at one seat at most.")
        entrants = [None if name is None else self._offers.entrant(name, variant) for name in players]
        _warm_up(variant, [entrant for entrant in entrants if entrant])
        sitting = PlaySession.begin(variant, entrants, self._new_rng())
        return self._open(sitting, adviser, players.index(None) if None in players else None)

    def replay(self, key: str, adviser: str | None) -> str:
        record = self._offers.record(key)
        return self._open(PlaySession(record.match, [], self._new_rng()), adviser, None, record.seat)

    @contextmanager
    def table(self, key: str) -> Iterator[Table]:
        with self._lock:
            if key not in self._tables:
                raise Missing(f"This table is closed. The server keeps the {MAX_TABLES} last used, until it stops.")
            table = self._tables[key] = self._tables.pop(key)
        with table.lock:
            yield table

    def _new_rng(self) -> np.random.Generator:
        with self._lock:
            return self._rng.spawn(1)[0]

    def _open(self, sitting: PlaySession, adviser: str | None, person: int | None, focus: int = 0) -> str:
        variant, key = sitting.match.variant, secrets.token_urlsafe(12)
        table = Table(sitting, self._offers.entrant(adviser or default_adviser(variant.game), variant), person, focus)
        table.advance()
        with self._lock:
            self._tables[key] = table
            if len(self._tables) > MAX_TABLES:
                del self._tables[next(iter(self._tables))]
        return key


def _warm_up(variant: Variant, entrants: Sequence[Entrant]) -> None:
    """Compile and load our agents now, so that the first move is answered as fast as the rest."""
    for entrant in entrants:
        if entrant.built_in:
            spare = PlaySession.begin(variant, [entrant] * variant.seats, np.random.default_rng(0))
            spare.advance(0)
