"""Who sits where in each game of a tournament."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..matches.arena import Lineup, deal_chunks

MAX_LISTED_TABLES = 64
GAMES_AT_ONCE = 16_384  # changing it changes the choices that a seed gives a random agent


class Schedule:
    """Every table plays each deal once in each rotation of its seats.

    With two seats, or few enough agents, the tables are all the ways to choose the players. Fewer agents than seats
    take several seats each, in equal shares. With too many tables to list, each deal splits the field at random.
    """

    def __init__(self, agents: int, seats: int) -> None:
        self._agents, self._seats = agents, seats
        self._listed: np.ndarray | None = None
        if agents < seats:
            firsts = np.arange(0, agents, math.gcd(agents, seats))
            self._listed = (firsts[:, None] + np.arange(seats)) % agents
        elif seats == 2 or math.comb(agents, seats) <= MAX_LISTED_TABLES:
            self._listed = np.array(list(itertools.combinations(range(agents), seats)))
        self.tables = math.ceil(agents / seats) if self._listed is None else len(self._listed)

    def lineups(self, games: int, seed: int) -> Iterator[Lineup]:
        """A listed table has lineups and random choices of its own, so its games do not depend on who else enters."""
        for tables in [None] if self._listed is None else self._listed[:, None]:
            at_once = max(GAMES_AT_ONCE // (self._seats * (self.tables if tables is None else 1)), 1)
            for chunk in deal_chunks(math.ceil(games / self._seats), seed, at_once=at_once):
                seating = self._seating(tables, len(chunk.deals), rng := chunk.rng())
                deal, rotation = np.indices(seating.shape[:3])[0], np.arange(self._seats)[:, None]
                wanted = chunk.numbers[deal] * self._seats + rotation < games  # the last deal may get fewer rotations
                yield Lineup(seating[wanted], chunk.deals[deal[wanted]], chunk.numbers[deal[wanted]], rng)

    def _seating(self, listed: np.ndarray | None, deals: int, rng: np.random.Generator) -> np.ndarray:
        """Return the index of the agent at each seat, shaped (deals, rotations, tables, seats)."""
        if listed is None:
            order = rng.permuted(np.tile(np.arange(self._agents), (deals, 1)), axis=1)
            tables = order[:, np.arange(self.tables * self._seats) % self._agents].reshape(deals, self.tables, -1)
        else:
            tables = np.tile(listed, (deals, 1, 1))
        if self._seats > 2:
            tables = rng.permuted(tables, axis=2)  # rotation alone would never change who follows whom
        return np.stack([np.roll(tables, turn, axis=2) for turn in range(self._seats)], axis=1)
