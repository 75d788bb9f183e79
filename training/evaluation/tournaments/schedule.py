"""Who sits where in each game of a tournament."""

import itertools
import math

import numpy as np

MAX_LISTED_TABLES = 64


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

    def seating(self, deals: int, rng: np.random.Generator) -> np.ndarray:
        """Return the index of the agent at each seat, shaped (deals, rotations, tables, seats)."""
        if self._listed is None:
            order = rng.permuted(np.tile(np.arange(self._agents), (deals, 1)), axis=1)
            tables = order[:, np.arange(self.tables * self._seats) % self._agents].reshape(deals, self.tables, -1)
        else:
            tables = np.tile(self._listed, (deals, 1, 1))
        if self._seats > 2:
            tables = rng.permuted(tables, axis=2)  # rotation alone would never change who follows whom
        return np.stack([np.roll(tables, turn, axis=2) for turn in range(self._seats)], axis=1)
