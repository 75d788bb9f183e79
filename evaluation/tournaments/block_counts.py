"""A tournament's counts, kept by block of deals so that the bootstrap can resample whole deals."""

import itertools

import numpy as np

from ..matches.arena import wins_of
from ..statistics import BLOCKS


class BlockCounts:
    """Wins and pairwise results in at most BLOCKS blocks. Games on one deal are correlated, so they share a block."""

    def __init__(self, agents: int, seats: int, deals: int) -> None:
        self.deals, self.blocks = deals, min(deals, BLOCKS)
        self.ahead = np.zeros((self.blocks, agents, agents))  # times the row outlasted the column; a tie is half
        self.returns_against = np.zeros_like(self.ahead)  # the row's returns in its games with the column
        self.games, self.wins, self.returns = np.zeros((3, self.blocks, agents))
        self.tables, self.seat_wins = np.zeros(self.blocks), np.zeros((self.blocks, seats))

    def add(self, games: np.ndarray, seating: np.ndarray, deal_numbers: np.ndarray) -> None:
        block, wins, places = deal_numbers % self.blocks, wins_of(games["returns"]), games["places"]
        np.add.at(self.games, (block[:, None], seating), 1.0)
        np.add.at(self.wins, (block[:, None], seating), wins * 1.0)
        np.add.at(self.returns, (block[:, None], seating), games["returns"])
        np.add.at(self.tables, block, 1.0)
        np.add.at(self.seat_wins, block, wins * 1.0)
        for seat, other in itertools.permutations(range(seating.shape[1]), 2):
            points = (1 + np.sign(places[:, other] - places[:, seat])) / 2
            rivals = seating[:, seat] != seating[:, other]
            np.add.at(self.ahead, (block, seating[:, seat], seating[:, other]), points * rivals)
            returns = games["returns"][:, seat] * rivals
            np.add.at(self.returns_against, (block, seating[:, seat], seating[:, other]), returns)
